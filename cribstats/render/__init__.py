"""Turns results into text, tables and pictures, with about one file for each command.

Most give blocks, which `formats/blocks.py` sets for a terminal or as HTML. `pages.py` fills the
`templates/`, and `charts/` draws with matplotlib.
"""
