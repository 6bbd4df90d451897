"""The command line: each command parses, calls and prints.

Start with `main.py`, then `advice.py`, which has `discard`.
"""
