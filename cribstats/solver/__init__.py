"""Offline work: computes the shipped models. This is the only user of numba.

Start with `rebuild.py`.
"""
