"""Turns records into something to look at, a file a command, and computes nothing.

Most give blocks, which `formats/blocks.py` sets for a terminal or as HTML. `pages.py` fills the
`templates/`, and `charts/` draws with matplotlib.
"""
