"""What a choice is worth: a throw, a card in the play, a place on the board.

Start with `throw_advice.py` or `card_advice.py`, which gather the figures from the folders
here. `ranking.py` alone decides what is best, what ties and what a choice loses.
"""
