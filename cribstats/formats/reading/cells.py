"""Turns a path or a stream into bytes, then text, then lines, then rows of cells.

Lines are split so that one stray quotation mark spoils only its own row.
"""

import csv
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.fields import DITTO, holds_a_hand
from cribstats.formats.reading.headers import names_known, names_the_cards

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

LONGEST_LINE = 100_000
LARGEST_FILE = 1 << 30
RESAVE = "Save it as CSV or .xlsx."
_BLOCK = 1 << 20
_CONTROL_CODE = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROL_CODES = 0.01  # of the characters. About a tenth of a binary file's bytes are such

DELIMITERS = ("\t", ";", ",", "|")
ALIGNED = "  "  # in place of a delimiter: columns that are lined up with spaces
_MOST_BREAKS = 50  # in one cell
_FARTHEST_CLOSE = 1000  # lines: beyond this, a quote is taken never to close
_CELL_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")


def contents_of(file: File) -> bytes:
    if not isinstance(file, str | os.PathLike):
        return _read(file)
    try:
        with Path(file).open("rb") as stream:
            _check_size(os.fstat(stream.fileno()).st_size)
            return _read(stream)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None


def _read(stream: IO[bytes]) -> bytes:
    if not callable(getattr(stream, "read", None)):
        raise InputError(
            f"Give a path, an open file or a DataFrame, not {quoted(stream)}. "
            "A list of hands is for analyse_many."
        )
    data = bytearray()
    while block := stream.read(_BLOCK):
        data += block.encode(errors="replace") if isinstance(block, str) else block
        _check_size(len(data))
        if len(data) == _BLOCK and not is_workbook(data):  # so that no endless line is waited for
            next(text_lines(data.decode("latin-1")))
    return bytes(data)


def is_workbook(data: bytes | bytearray) -> bool:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"This is an old .xls workbook, or one with a password. {RESAVE}")
    return data.startswith(b"PK\x03\x04")


def text_in(data: bytes) -> str:
    """Decodes a file's bytes, or refuses them if they are not text.

    A byte-order mark decides, then valid UTF-8. Anything else is Windows-1252, or Mac Roman if it
    has an old Mac's line ends.
    """
    from ftfy import guess_bytes

    refusal = InputError(f"This is not a plain text file. {RESAVE}")
    try:
        text, _ = guess_bytes(data)
    except UnicodeDecodeError:  # it starts with the mark of UTF-16, and does not go on as that
        raise refusal from None
    if _is_binary(text[:_BLOCK]):
        raise refusal
    return text.replace("\0", "").removeprefix("\ufeff")


def _is_binary(text: str) -> bool:
    """Whether there are more control codes or NULs than the stray few that text may have.

    A NUL beside every letter is allowed: that is UTF-16 with no mark, readable if it is Western.
    """
    few = max(1, _MOST_CONTROL_CODES * len(text))
    text = text.rstrip("\0")  # some programs pad a file with them
    nuls_are_harmless = text.count("\0") <= few or not (
        text[::2].strip("\0") and text[1::2].strip("\0")
    )
    has_control_codes = len(_CONTROL_CODE.findall(text)) > few
    return text.startswith(("%PDF", "{\\rtf")) or has_control_codes or not nuls_are_harmless


def text_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.finditer(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        if len(line[1]) > LONGEST_LINE:
            raise InputError(
                f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters."
            )
        yield number, line[1].strip("\ufeff\x1a")  # files that were joined have marks in the middle


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"The file is larger than the limit of {LARGEST_FILE >> 30} GB. Split it.")


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""  # why the cells cannot be trusted


def split_rows(lines: Iterable[tuple[int, str]], delimiter: str | None) -> Iterator[Row]:
    """Splits numbered lines into rows of cells. With no delimiter, each line is one cell."""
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
    """Whether it starts with # or //. An error such as #N/A is no comment: its row must show."""
    text = text.lstrip(' \t"')
    return text.startswith(("#", "//")) and not _CELL_ERROR.match(text)


def _lined_up(cells: dict[int, str], starts: list[int]) -> list[str]:
    """A row from cells keyed by offset. If some are missing, each goes to the nearest heading."""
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
    """The row for a line with an unclosed quote: a cell of several lines, a ditto or a slip."""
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
    """A multi-line row's count of breaks and its cells, or None if it would swallow a row."""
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
