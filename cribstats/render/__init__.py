"""Turns records into something to look at, and computes nothing.

The `words` files hold the sentences that several outputs share. `text/` is for a terminal, `html/`
for a page, and `charts/` draws with matplotlib.
"""
