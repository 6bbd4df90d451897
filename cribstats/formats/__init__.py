"""Users' files in, CSV and JSON out, the log, and the notation of a play.

Start with `reading/hand_file.py` for what comes in, and `records.py` for what goes out.
"""
