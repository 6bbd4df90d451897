"""The rules in motion: a state that moves are applied to, its events, players and matches.

Start with `state.py`, then `referee.py`, which asks the players for their moves.
"""
