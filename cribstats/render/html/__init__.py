"""A review, and the sheet, each as one self-contained page.

Start with `page.py`, then the template `review.html`.
"""
