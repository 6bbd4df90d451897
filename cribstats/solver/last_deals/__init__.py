"""Solves the last deals of a two-player game, throws and play together, for the chance of winning.

Start with `scores.py`, then `play.py`.
"""
