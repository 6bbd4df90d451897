"""Offline work: computes the shipped models."""
