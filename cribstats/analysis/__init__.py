"""What a choice is worth: a throw, a card in the play, a place on the board.

Start with `discard.py`, which values a throw in points. `throw_advice.py` and `card_advice.py`
gather all the figures for a choice. `ranking.py` alone decides what is best, what ties and what a
choice loses.
"""
