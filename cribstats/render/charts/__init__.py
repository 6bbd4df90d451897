"""Records as matplotlib figures, all in one style.

Start with `choose.py`, which finds the picture that goes with a result.
"""
