"""How points become a chance of winning the game.

Start with `race.py`, then `throw_races.py`.
"""
