"""What I know at my turn, and the lines that the solved strategy takes.

Start with `turn.py`, then `lines.py`.
"""
