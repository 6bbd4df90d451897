"""How the play may go, and my best card in it.

Start with `lines.py`, then `best_reply.py`.
"""
