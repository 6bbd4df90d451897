"""Reads users' files of hands, as people and spreadsheets save them.

Start with `hand_file.py`.
"""
