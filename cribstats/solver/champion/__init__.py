"""Trains the champion, by playing it against itself at every score.

Start with `training.py`, then `self_play.py`.
"""
