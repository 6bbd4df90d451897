"""Writes rows as CSV or JSON, a chunk at a time. Only a DataFrame needs pandas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from cribstats.rules import WIN_COLUMNS

if TYPE_CHECKING:
    import pandas as pd

Columns: TypeAlias = dict[str, list[Any]]  # some rows, by column. None is an empty cell

_CHUNK = 20_000
_NUMBER = r"[-+]?\d+([.,]\d+)*([eE][-+]?\d+)?%?"
_FORMULA_STARTS = "=+-@\t\r＝＋－＠"


def columns_of(rows: Iterable[Any], names: Iterable[str]) -> Columns:
    """Turns rows (dicts or named tuples) into a list of cells for each of `names`, for output.

    A cell that a row lacks is None.
    """
    dicts = [row if isinstance(row, dict) else row._asdict() for row in rows]
    return {name: [row.get(name) for row in dicts] for name in names}


def columns_from(rows: Iterable[Sequence[Any]], names: Sequence[str]) -> Columns:
    """Turns rows (plain tuples) into a list of cells for each of `names`, for output.

    Each row has its cells in the order of `names`. A short row is filled out with None.
    """
    return columns_of([dict(zip(names, row, strict=False)) for row in rows], names)


def rows_of(columns: Columns) -> list[dict[str, Any]]:
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def frame_of(chunks: Sequence[Columns]) -> "pd.DataFrame":
    import pandas as pd

    columns = {name: [cell for chunk in chunks for cell in chunk[name]] for name in chunks[0]}
    # A figure that no row has would otherwise make a column of objects.
    unknown = [name for name, cells in columns.items() if all(cell is None for cell in cells)]
    figures = [name for name in unknown if name.endswith(("loss", "luck", "skill", *WIN_COLUMNS))]
    return pd.DataFrame(columns).astype(dict.fromkeys(figures, float))


def frame_chunks(frame: "pd.DataFrame") -> Iterator[Columns]:
    for start in range(0, max(len(frame), 1), _CHUNK):
        part = frame.iloc[start : start + _CHUNK]
        yield {
            str(name): (
                cells.astype(object).where(cells.notna(), None) if cells.hasnans else cells
            ).tolist()
            for name, cells in part.items()
        }


def csv_text(chunks: Iterable[Columns], header: bool = True) -> Iterator[str]:
    """Yields the rows as CSV text.

    `csv.writer` takes twice as long, and does not quote a cell that holds a semicolon or a tab.
    """
    for columns in chunks:
        if header:
            yield ",".join(map(_text_cell, columns)) + "\n"
            header = False
        forms = [_csv_column(cells) for cells in columns.values()]
        template = ",".join(form for form, _ in forms) + "\n"
        rows = zip(*(cells for _, cells in forms), strict=True)
        yield "".join([template % row for row in rows])


def json_text(value: object) -> str:
    import json

    return json.dumps(_plain(value), indent=2) + "\n"


def json_rows(chunks: Iterable[Columns]) -> Iterator[str]:
    """Yields the rows as the text of a JSON list, with one object a line."""
    import json

    before = "[\n"
    for columns in chunks:
        rows = zip(*map(_plain, columns.values()), strict=True)
        if text := ",\n".join([json.dumps(dict(zip(columns, row, strict=True))) for row in rows]):
            yield before + text
            before = ",\n"
    yield "[]\n" if before == "[\n" else "\n]\n"


def _text_cell(text: str) -> str:
    """The text as a CSV cell that a spreadsheet shows as it is, and never runs as a formula."""
    starts = text[:1] + text.lstrip()[:1]
    if any(start in _FORMULA_STARTS for start in starts) and not re.fullmatch(_NUMBER, text):
        text = "'" + text
    # Semicolons and tabs too: in some countries they are what splits cells.
    if re.search('[",;\t\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return text


def _csv_column(cells: list[Any]) -> tuple[str, list[Any]]:
    """Returns a %-format for a CSV column's cells, and the value to put in it for each row.

    A column of only numbers or only plain words skips the escaping of each cell, which is slow.
    """
    kinds = set(map(type, cells))
    if kinds == {float}:
        return "%.8f", [0.0 if -5e-9 < cell < 5e-9 else cell for cell in cells]
    if kinds == {int} or (kinds == {str} and not re.search("[^A-Za-z0-9 ]", "".join(cells))):
        return "%s", cells
    return "%s", [_csv_cell(cell) for cell in cells]


def _csv_cell(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:z.8f}"
    if isinstance(cell, str):
        return _text_cell(cell)
    return "" if cell is None else str(cell)


def _plain(value: Any) -> Any:
    """The value made ready for JSON: named tuples become dicts, and floats are rounded."""
    if isinstance(value, float):
        return round(value, 10) + 0.0  # adding 0 turns -0.0 into 0.0
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
