"""The one search for the best card, against any opponent and at any score or none.

`tree.py` lists every way that the play can go. `styles.py` says how each kind of player lays,
`beliefs.py` what they are therefore likely to hold, and `search.py` finds my best response.
"""
