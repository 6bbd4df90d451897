"""The command line: a file a command, which parses, calls and prints.

Start with `main.py`, then `discard.py`.
"""
