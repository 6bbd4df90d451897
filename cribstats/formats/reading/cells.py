"""Splits lines of text into cells, so that one stray quote spoils only its own row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeAlias

Row: TypeAlias = tuple[int, list[str] | None]  # None where a quote is never closed

DELIMITERS = ("\t", ";", ",", "|")
_MOST_LINES_IN_A_CELL = 50
_CELL_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")


def split_rows(lines: Iterable[tuple[int, str]], delimiter: str | None) -> Iterator[Row]:
    """With no delimiter, each line is one cell."""
    source = iter(lines)
    ahead: deque[tuple[int, str]] = deque()
    while numbered := (ahead.popleft() if ahead else next(source, None)):
        number, line = numbered
        if delimiter is None:
            yield number, [line]
        elif '"' not in line:
            yield number, line.split(delimiter)
        elif (cells := _quoted(line, delimiter)) is not None:
            yield number, cells
        elif is_comment(line):
            yield number, [line]
        else:
            while len(ahead) < _MOST_LINES_IN_A_CELL and (later := next(source, None)):
                ahead.append(later)
            yield number, _over_several_lines(line, ahead, delimiter)


def is_comment(text: str) -> bool:
    """A spreadsheet's error, such as #N/A, is no comment: its row must not vanish."""
    text = text.lstrip(' \t"')
    return text.startswith(("#", "//")) and not _CELL_ERROR.match(text)


def _over_several_lines(
    line: str, ahead: deque[tuple[int, str]], delimiter: str
) -> list[str] | None:
    for taken, (_, later) in enumerate(ahead, 1):
        line += "\n" + later
        if '"' in later and (cells := _quoted(line, delimiter)) is not None:
            for _ in range(taken):
                ahead.popleft()
            return cells
    return None


def _quoted(text: str, delimiter: str) -> list[str] | None:
    for attempt in (text, re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text)):
        try:
            return next(
                csv.reader([attempt], delimiter=delimiter, strict=True, skipinitialspace=True)
            )
        except csv.Error:
            continue
    return None
