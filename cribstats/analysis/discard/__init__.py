"""What each throw from one deal is worth in points, summed over every starter and crib.

Start with `values.py`.
"""
