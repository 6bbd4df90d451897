"""Solved arrays that ship in the wheel, and the one object that finds and caches them.

Start with `library.py`, then `opponents.py`.
"""
