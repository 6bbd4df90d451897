"""Trains the champion, by playing it against itself at endgame scores.

Start with `training.py`, then `self_play.py`.
"""
