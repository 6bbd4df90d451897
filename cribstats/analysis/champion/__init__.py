"""How the champion throws and pegs: what its networks are shown, and what they answer.

Start with `stakes.py`, then `throws.py` and `cards.py`. `solver/champion/` trains the networks,
and `solver/last_deals/` solves the scores at which `last_deals.py` overrules them.
A network knows its features by their order and scale, so changing either means training it again.
The odd factors among them only bring each feature to about the size of 1.
"""
