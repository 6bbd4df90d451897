"""What to tell a player: grades, reasons, explanations, reviews and drills.

Start with `throws.py` and `cards.py`. Each grades a choice, and works out and words its reason.
"""
