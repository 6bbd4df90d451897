"""Reads users' files of hands, as people and spreadsheets save them.

Start with `hand_file.py`. A file is gone through twice: `survey.py` finds its headers and samples
its columns, from which `layout.py` decides what each holds; then `entries.py` checks each row.
"""
