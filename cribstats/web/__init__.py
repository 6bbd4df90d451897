"""What the site's page asks of Python, and the records that it is given to show.

Start with `answers.py`. The page itself, and its build, are in the repository's `web/`.
"""
