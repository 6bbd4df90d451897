"""What the others hold and throw, given the cards that I can see.

Start with `their_cards.py`.
"""
