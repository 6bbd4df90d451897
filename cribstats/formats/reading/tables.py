"""Gives the rows of a file or a DataFrame, choosing a text's separator or a workbook's sheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard, cast

from cribstats.errors import InputError
from cribstats.formats.reading.cells import (
    ALIGNED,
    DELIMITERS,
    File,
    Row,
    contents_of,
    is_workbook,
    split_rows,
    text_in,
    text_lines,
)
from cribstats.formats.reading.clutter import has_cards, holds_a_hand, is_comment, looks_like_cards
from cribstats.formats.reading.fields import text_of
from cribstats.formats.reading.headers import names_known, names_the_cards, no_cards
from cribstats.formats.reading.layout import sources_in
from cribstats.formats.reading.sections import sections_in, with_hands
from cribstats.notation import card_name, read_cards

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "File | pd.DataFrame"

_HEAD = 300  # lines in which the first header must lie


class FoundTable(NamedTuple):
    """The rows of a source, headers and titles included, and the sheet that they came from."""

    rows: Callable[[], Iterable[Row]]  # each call goes through them afresh
    sheet: str = ""  # its name, if the workbook has several
    other_sheets: Sequence[str] = ()  # that have hands too


def is_frame(source: object) -> "TypeGuard[pd.DataFrame]":
    return hasattr(source, "itertuples")  # without loading pandas to ask it


def table_in(source: Source) -> FoundTable:
    if is_frame(source):
        return _frame(source)
    data = contents_of(cast(File, source))
    return _workbook(data) if is_workbook(data) else _text(text_in(data))


def _text(text: str) -> FoundTable:
    _check_header_is_early(Row(at, re.split(r"[\t;,|]", line)) for at, line in text_lines(text))
    delimiter = _delimiter(list(islice(text_lines(text), _HEAD)))
    return FoundTable(lambda: split_rows(text_lines(text), delimiter))


def _delimiter(head: list[tuple[int, str]]) -> str | None:
    """Guesses a text file's column separator from its first lines, or returns None if it has none.

    It picks the one that gives a header with the most known column names. With no header, it picks
    the first that gives a recognisable column of cards.
    """
    splits = {delimiter: list(split_rows(head, delimiter)) for delimiter in (*DELIMITERS, ALIGNED)}
    headers = {delimiter: _best_header(rows) for delimiter, rows in splits.items()}
    best = max(headers, key=lambda delimiter: headers[delimiter])
    _, width = headers[best]
    if width > 1:
        return best
    for delimiter in DELIMITERS:
        _check_no_strange_header(splits[delimiter])
    for delimiter, rows in splits.items():
        sections = sections_in(rows)
        if sources_in((with_hands(sections) or [sections[0]])[0]):
            return delimiter
    return None


def _best_header(rows: list[Row]) -> tuple[int, int]:
    """Returns (known column names, cells) for the header with the most known names in these rows.

    The delimiter that does best by these counts is taken for the file's.
    """
    sections = sections_in(rows)
    headed = with_hands(sections) or sections.values()
    return max((names_known(section.header), section.width) for section in headed)


def _workbook(data: bytes) -> FoundTable:
    """Returns the rows of the sheet to read in an .xlsx file, given the file's bytes.

    That is the first sheet that has hands, preferring one with a header.
    """
    from cribstats.formats.reading.workbooks import workbook_sheets

    sheets = workbook_sheets(data)
    signs = {name: _signs_of_hands(rows[: 2 * _HEAD]) for name, rows in sheets.items()}
    name = max(signs, key=lambda name: signs[name], default="")
    rows = sheets.get(name, [])
    _check_header_is_early(rows)
    if not with_hands(sections_in(rows[:_HEAD])):
        _check_no_strange_header(rows[:_HEAD])
    others = [other for other in sheets if other != name and signs[other][0]]
    return FoundTable(lambda: rows, name if len(sheets) > 1 else "", others)


def _signs_of_hands(rows: list[Row]) -> tuple[bool, bool, bool]:
    """Returns a sort key for choosing which sheet of a workbook to read: the highest is best.

    Its parts say whether the sheet surely has a hand, whether it has rows like hands under a
    header, and whether it has such rows above any header.
    """
    sections = sections_in(rows)
    surely = any(holds_a_hand(row.cells) for row in rows)
    return surely, bool(with_hands(sections)), bool(sections[0].hands)


def _frame(frame: "pd.DataFrame") -> FoundTable:
    """Returns a DataFrame as rows of text, so that it can be read as a file of hands is.

    Rows are numbered as if it were saved as CSV, so the first under the header is line 2.
    """
    if frame.empty:
        raise InputError("There are no hands in this DataFrame.")
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = [Row(line, list(map(_frame_cell, row))) for line, row in enumerate(values, 2)]
    if not all(isinstance(name, int) for name in frame.columns):
        names = [str(name) for name in frame.columns]
        if not names_the_cards(names):
            raise InputError(no_cards(1, names))
        rows.insert(0, Row(1, names))
    elif frame.shape[1] > 1 and all(dtype.kind in "iu" for dtype in frame.dtypes):
        raise InputError("Name the DataFrame's columns. For card integers, use analyse_many.")
    return FoundTable(lambda: rows)


def _frame_cell(value: object) -> str:
    """Returns a DataFrame's cell as text to be parsed. A list is taken for cards or two scores."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return text_of(value)
    items = list(value)
    if len(items) > 2 and not any(isinstance(item, str) for item in items):
        with suppress(InputError):
            return " ".join(map(card_name, read_cards(items)))
    return " ".join(map(text_of, items))


def _check_header_is_early(rows: Iterable[Row]) -> None:
    """Raises InputError if the header comes before any hand, but too far down to be detected."""
    for line, cells, _ in rows:
        if holds_a_hand(cells) or (line <= _HEAD and has_cards(cells)):
            return
        if line > _HEAD and sum(map(bool, cells)) > 1 and names_the_cards(cells):
            raise InputError(
                f"The header is on line {line}, and must be within the first {_HEAD} lines. "
                "Delete some of what is above it."
            )


def _check_no_strange_header(rows: Sequence[Row]) -> None:
    """Raises InputError if the row above the first hand looks like a header, but is not known.

    Guessing the columns of such a table might take the wrong one for the cards.
    """
    filled = [row for row in rows if any(row.cells) and not is_comment(row.cells[0])]
    for (line, cells, _), below in pairwise(filled):
        if holds_a_hand(cells) or any(map(looks_like_cards, cells)):
            return
        named = [cell for cell in cells if cell.strip()]
        wordy = all(any(map(str.isalpha, cell)) for cell in named)
        is_data = has_cards if names_known(cells) > 1 else holds_a_hand
        heads = len(cells) == len(below.cells) and is_data(below.cells)
        if len(named) > 1 and wordy and heads:
            raise InputError(no_cards(line, named))
