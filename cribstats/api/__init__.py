"""The public functions: they check arguments, call down, and return records and DataFrames.

Start with `discard.py`.
"""
