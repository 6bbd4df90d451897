"""What cards score: in the show, itemised and as numpy tables, and in the play.

Start with `show.py`, then `play.py`.
"""
