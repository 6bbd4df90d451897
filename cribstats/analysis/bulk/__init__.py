"""The same average points for many deals at once, by look-up in tables.

Start with `valuer.py`, which decides when the tables are worth building.
"""
