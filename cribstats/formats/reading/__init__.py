"""Reads users' files of hands, as people and spreadsheets save them.

Start with `hand_file.py`. A file is gone through twice: `layout.py` finds its headers and decides
what each column holds, and then `entries.py` checks each row.
"""
