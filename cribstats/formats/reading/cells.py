"""Splits lines of text into cells, so that one stray quote spoils only its own row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import NamedTuple

from cribstats.formats.reading.clutter import holds_a_hand
from cribstats.formats.reading.fields import DITTO
from cribstats.formats.reading.headers import names_known, names_the_cards

DELIMITERS = ("\t", ";", ",", "|")
ALIGNED = "  "  # in place of a delimiter: columns that are lined up with spaces
_MOST_BREAKS = 50  # in one cell
_FARTHEST_CLOSE = 1000  # lines: beyond this, a quote is taken never to close
_CELL_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""  # why the cells cannot be trusted


def split_rows(lines: Iterable[tuple[int, str]], delimiter: str | None) -> Iterator[Row]:
    """With no delimiter, each line is one cell."""
    source, starts = _Lines(lines), list[int]()
    for number, line in source:
        if delimiter is None:
            yield Row(number, [line])
        elif delimiter == ALIGNED:
            found = {cell.start(): cell[0] for cell in re.finditer(r"\S+( \S+)*", line)}
            starts = list(found) if names_the_cards(list(found.values())) else starts
            yield Row(number, _lined_up(found, starts))
        elif '"' not in line:
            yield Row(number, line.split(delimiter))
        elif (cells := _quoted(line, delimiter)) is not None:
            yield Row(number, _with_dittos(line, delimiter) or cells)
        elif is_comment(line):
            yield Row(number, [line])
        else:
            yield _with_open_quote(number, line, source, delimiter)


def is_comment(text: str) -> bool:
    """A spreadsheet's error, such as #N/A, is no comment: its row must not vanish."""
    text = text.lstrip(' \t"')
    return text.startswith(("#", "//")) and not _CELL_ERROR.match(text)


def _lined_up(cells: dict[int, str], starts: list[int]) -> list[str]:
    """From cells by where they start. If some are empty, each goes under the nearest heading."""
    if len(starts) in (0, 1, len(cells)):
        return list(cells.values())
    under = {at: min(starts, key=lambda start: abs(start - at)) for at in cells}
    return [" ".join(cells[at] for at in cells if under[at] == start) for start in starts]


class _Lines:
    """Numbered lines, with a view of those to come."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._source = iter(lines)
        self._ahead: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while numbered := (self._ahead.popleft() if self._ahead else next(self._source, None)):
            yield numbered

    def to_come(self) -> Iterator[str]:
        for at in count():
            if at == len(self._ahead):
                if (numbered := next(self._source, None)) is None:
                    return
                self._ahead.append(numbered)
            yield self._ahead[at][1]

    def skip(self, lines: int) -> None:
        for _ in range(lines):
            self._ahead.popleft()


def _with_open_quote(number: int, line: str, source: _Lines, delimiter: str) -> Row:
    """The quote starts a cell of several lines, or is a ditto mark, or is a slip."""
    dittoed = _with_dittos(line, delimiter)
    # A cell may begin with a line break, so a mark that ends the line could be either.
    if not dittoed or (dittoed[-1] == DITTO and dittoed.count(DITTO) == 1):
        breaks, cells = _over_several_lines(line, source, delimiter) or (0, [])
        closing = next(islice(source.to_come(), max(breaks - 1, 0), None), "")
        if breaks and not (dittoed and _with_dittos(closing, delimiter)):
            source.skip(breaks)
            too_long = f"A quoted cell has more than the limit of {_MOST_BREAKS} line breaks."
            return Row(number, cells, too_long * any(c.count("\n") > _MOST_BREAKS for c in cells))
    if dittoed:
        return Row(number, dittoed)
    return Row(number, line.split(delimiter), "A quotation mark is never closed.")


def _over_several_lines(line: str, source: _Lines, delimiter: str) -> tuple[int, list[str]] | None:
    """The line breaks in the row and its cells, unless it would swallow another row."""
    hands, text = int(holds_a_hand(line.split(delimiter))), line
    for breaks, later in enumerate(source.to_come(), 1):
        quoted = later if _with_dittos(later, delimiter) else later.partition('"')[0]
        cells = quoted.split(delimiter)
        # A remark may quote a hand, but it does not go on to fill a row's other cells.
        hands += len(cells) >= min(line.count(delimiter) + 1, 3) and holds_a_hand(cells)
        if hands > 1 or names_known(cells) > 2 or breaks > _FARTHEST_CLOSE:
            return None
        text += "\n" + later
        if '"' in later and (found := _quoted(text, delimiter)) is not None:
            return breaks, found
        if '"' in later and _quoted(text + '"', delimiter) is None:
            return None  # no later line could mend it
    return None


def _with_dittos(line: str, delimiter: str) -> list[str] | None:
    """The cells, if some are a lone quotation mark and the other marks pair up."""
    edge = re.escape(delimiter)
    marked, dittos = re.subn(f'(?<![^{edge}]) *" *(?![^{edge}])', DITTO, line)
    return _quoted(marked, delimiter) if dittos and marked.count('"') % 2 == 0 else None


def _quoted(text: str, delimiter: str) -> list[str] | None:
    for attempt in (text, re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text)):
        with suppress(csv.Error):
            return next(
                csv.reader([attempt], delimiter=delimiter, strict=True, skipinitialspace=True)
            )
    return None
