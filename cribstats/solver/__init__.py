"""Offline work: computes the shipped models.

Start with `rebuild.py`.
"""
