"""The champion's models at work: what its networks are shown, and what they answer.

Start with `throws.py` and `cards.py`. `forecaster.py`, above this folder, says how much each answer
counts. A network knows its inputs by their order and scale, which `models/network.py` lists.
The odd factors only bring each input to about the size of 1.
"""
