"""Records as lines for an 80-column terminal, a file a subject.

Start with `terminal.py`, which lays out tables and wraps sentences for the rest.
"""
