"""Reads users' files of hands, as people and spreadsheets save them.

Start with `hand_file.py`, which goes through a file twice. The first pass settles its columns:

1. `tables.py` gives rows of cells, from a DataFrame, from `workbooks.py` or from text (`cells.py`).
2. `sections.py` finds the headers among the rows, and samples the cells under each.
3. `layout.py` decides which column holds what, by those cells and by the names (`headers.py`).

The second pass reads the hands:

4. `rows.py` takes each row apart into fields (`fields.py`), or `plain_lists.py` each plain line.
5. `entries.py` checks the fields and makes an `Entry`. A row that fails is reported as bad, unless
   `clutter.py` finds it to be a title or a total.
"""
