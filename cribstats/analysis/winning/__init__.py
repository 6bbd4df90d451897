"""How points become a chance of winning the game. Start with `count.py`."""
