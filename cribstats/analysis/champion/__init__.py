"""How the champion throws and pegs: what its networks are shown, and what they answer.

Start with `stakes.py`, then `throws.py` and `cards.py`. `solver/champion/` trains the networks.
"""
