"""The one search for the best card. Its callers differ only in the settings that they name.

Start with `settings.py`, then `search.py`.
"""
