"""Records as matplotlib figures, all in one style.

Start with `style.py`. `api/chart.py` finds the picture that goes with a result.
"""
