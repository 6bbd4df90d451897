"""Writes rows as an .xlsx workbook, in which text is never taken for a formula or a date."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from cribstats.errors import InputError
from cribstats.formats.records import Columns

MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767  # Excel's own limits
# These hold cards, so "5" is no number there. A sheet's `name` may be a lead.
_OF_CARDS = re.compile(
    r"((input|win|by|dealer|pone|partner)_)*"
    r"(cards?|discard|keep|best|starter|play|laid|low|high|lead|reply|answer)|name"
)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{1,6})?")  # "007" and long codes are text
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # as `_x000D_` is for a carriage return
_UNFIT_FOR_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_rows(rows: int) -> None:
    if rows >= MOST_ROWS:
        raise InputError(
            f"This is more than the {MOST_ROWS:,} rows that a workbook holds. Write CSV instead."
        )


@contextmanager
def workbook_in(stream: BinaryIO) -> Iterator[Callable[[Columns], None]]:
    """Yields a function that adds a chunk of rows to a new .xlsx workbook.

    The workbook is saved to `stream` when the `with` block ends without an error.
    """
    writer = _Writer()
    try:
        yield writer.add
        writer.save(stream)
    finally:
        writer.abandon()


class _Writer:
    def __init__(self) -> None:
        self._book, self._rows = Workbook(write_only=True), 0
        self._sheet = self._book.create_sheet("cribstats")

    def add(self, columns: Columns) -> None:
        if not self._rows:
            self._start(columns)
        self._rows += len(next(iter(columns.values())))
        check_rows(self._rows - 1)
        cards = [bool(_OF_CARDS.fullmatch(name)) for name in columns]
        for row in zip(*columns.values(), strict=True):
            self._sheet.append(list(map(self._cell, row, cards)))

    def save(self, stream: BinaryIO) -> None:
        whole = BytesIO()  # or a full disk would leave the library's archive open, to fail again
        self._book.save(whole)
        stream.write(whole.getbuffer())

    def abandon(self) -> None:
        """Closes an unfinished sheet, or openpyxl would complain of it as the program ends."""
        if not self._sheet.closed:
            self._sheet.close()

    def _start(self, columns: Columns) -> None:
        for at, (name, cells) in enumerate(columns.items(), 1):
            longest = max(len(text) for text in [name, *cells[:100]] if isinstance(text, str))
            width = min(max(longest, 7), 60) + 3
            self._sheet.column_dimensions[get_column_letter(at)].width = width
        self._sheet.freeze_panes = "A2"
        header = [self._text(name) for name in columns]
        for cell in header:
            cell.font = Font(bold=True)
        self._sheet.append(header)
        self._rows = 1

    def _cell(self, value: object, of_cards: bool) -> Any:
        if isinstance(value, float):
            return round(value, 10) + 0.0 if math.isfinite(value) else None
        if not isinstance(value, str):
            return value
        if not of_cards and _NUMBER.fullmatch(value):  # in a column of the user's own
            return float(value) if "." in value else int(value)
        return self._text(value) if value else None

    def _text(self, text: str) -> Any:
        if len(text) > _LONGEST_CELL:
            raise InputError(
                f"A cell of a workbook holds at most {_LONGEST_CELL:,} characters, and one here "
                f"has {len(text):,}. Write CSV instead."
            )
        escaped = _LIKE_AN_ESCAPE.sub("_x005F_", _UNFIT_FOR_XML.sub(" ", text))
        cell = WriteOnlyCell(self._sheet, escaped)
        cell.data_type, cell.number_format = "s", "@"
        return cell
