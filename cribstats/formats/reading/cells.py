"""Turns a path or a stream into bytes, then text, then lines, then rows of cells.

The `csv` module is given one row at a time, so that a stray quotation mark spoils only its own row,
and so that a lone one can be a ditto mark.
"""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, tee
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.clutter import holds_a_hand, is_comment
from cribstats.formats.reading.fields import DITTO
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
    """Yields each line with its number, from 1, without making a second copy of a large text."""
    for number, line in enumerate(re.finditer(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        if len(written := line[1]) > LONGEST_LINE:
            raise InputError(
                f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters."
            )
        yield number, written.strip("\ufeff\x1a")  # files that were joined have marks in the middle


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"The file is larger than the limit of {LARGEST_FILE >> 30} GB. Split it.")


class Row(NamedTuple):
    line: int  # where the row starts
    cells: list[str]
    fault: str = ""  # why the cells cannot be trusted


def split_rows(lines: Iterable[tuple[int, str]], delimiter: str | None) -> Iterator[Row]:
    """Splits numbered lines into rows of cells. With no delimiter, each line is one cell."""
    if delimiter is None:
        return (Row(number, [line]) for number, line in lines)
    return _aligned_rows(lines) if delimiter == ALIGNED else _delimited_rows(iter(lines), delimiter)


def _aligned_rows(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """Yields the rows of a table whose columns are lined up with spaces, split into cells.

    In a row with cells missing, each of the others goes under the nearest heading.
    """
    headings: list[int] = []  # how far along its line each one starts
    for number, line in lines:
        found = {cell.start(): cell[0] for cell in re.finditer(r"\S+( \S+)*", line)}
        cells = list(found.values())
        if names_the_cards(cells):
            headings = list(found)
        if len(headings) not in (0, 1, len(cells)):
            nearest = {at: min(headings, key=lambda start: abs(start - at)) for at in found}
            cells = [" ".join(found[at] for at in found if nearest[at] == h) for h in headings]
        yield Row(number, cells)


def _delimited_rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    while numbered := next(lines, None):
        number, line = numbered
        if '"' not in line:
            yield Row(number, line.split(delimiter))
        elif cells := _csv_cells(line, delimiter):
            yield Row(number, _with_dittos(line, delimiter) or cells)
        elif is_comment(line):
            yield Row(number, [line])
        else:  # a quotation mark is left open: a cell of several lines, a ditto mark or a slip
            lines, ahead = tee(lines)
            if cells := _over_several_lines(line, ahead, delimiter):
                lines = ahead
                fault = f"A quoted cell has more than the limit of {_MOST_BREAKS} line breaks."
                too_long = any(cell.count("\n") > _MOST_BREAKS for cell in cells)
                yield Row(number, cells, fault if too_long else "")
            elif cells := _with_dittos(line, delimiter):
                yield Row(number, cells)
            else:
                yield Row(number, line.split(delimiter), "A quotation mark is never closed.")


def _over_several_lines(line: str, ahead: Iterator[tuple[int, str]], delimiter: str) -> list[str]:
    """Returns the cells of a CSV row in which a quoted cell runs on from `line` into `ahead`.

    It returns [] if the quotation mark never closes, or would swallow another hand or a header.
    """
    # A cell may begin with a line break, so a lone mark that ends the line need not be a ditto.
    dittoed = _with_dittos(line, delimiter)
    if dittoed and (dittoed[-1] != DITTO or dittoed.count(DITTO) > 1):
        return []
    text, hands = line, int(holds_a_hand(line.split(delimiter)))
    for _, later in islice(ahead, _FARTHEST_CLOSE):
        has_dittos = _with_dittos(later, delimiter)
        swallowed = (later if has_dittos else later.partition('"')[0]).split(delimiter)
        # A remark may quote a hand, but it does not go on to fill a row's other cells.
        hands += len(swallowed) >= min(line.count(delimiter) + 1, 3) and holds_a_hand(swallowed)
        if hands > 1 or names_known(swallowed) > 2:
            break
        text += "\n" + later
        if '"' in later and (cells := _csv_cells(text, delimiter)):
            return [] if dittoed and has_dittos else cells
        if '"' in later and not _csv_cells(text + '"', delimiter):
            break  # no later line could mend the row
    return []


def _with_dittos(line: str, delimiter: str) -> list[str]:
    """Splits a CSV line in which a lone quotation mark means "the same as above".

    It returns the cells with `DITTO` for each such mark, or [] if the line has none.
    """
    edge = re.escape(delimiter)
    marked, dittos = re.subn(f'(?<![^{edge}]) *" *(?![^{edge}])', DITTO, line)
    return _csv_cells(marked, delimiter) if dittos and marked.count('"') % 2 == 0 else []


def _csv_cells(text: str, delimiter: str) -> list[str]:
    """The cells of one row of CSV, or [] if it is unsound. Spaces may surround a quoted cell."""
    for attempt in (text, re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', text)):
        with suppress(csv.Error):
            return next(
                csv.reader([attempt], delimiter=delimiter, strict=True, skipinitialspace=True)
            )
    return []
