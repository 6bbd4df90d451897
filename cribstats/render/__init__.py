"""Turns records into something to look at, and computes nothing.

`text/` is for a terminal, and `charts/` draws with matplotlib.
"""
