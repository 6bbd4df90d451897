"""From the bytes of a file to numbered lines of text, or to the rows of a workbook."""

import codecs
import datetime
import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from cribstats.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | IO[bytes]

LONGEST_LINE = 100_000
LARGEST_FILE = 1 << 30
LARGEST_WORKBOOK = 1 << 28  # unpacked

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_RESAVE = "Save it as CSV or .xlsx."


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Bytes that are not UTF-8 are read as Windows-1252, so a file need not be read twice.
codecs.register_error("cribstats.cp1252", _as_windows_1252)


class _Limited(io.RawIOBase):
    """A stream with its first bytes put back, which refuses to run past the limit."""

    def __init__(self, head: bytes, stream: IO[bytes]) -> None:
        self._head, self._stream, self._read = head, stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head[: len(buffer)] or self._stream.read(len(buffer))
        self._head = self._head[len(data) :]
        self._read += len(data)
        _check_size(self._read)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(source: Source) -> Iterator[tuple[bytes, IO[bytes]]]:
    """The first bytes, and a stream of the whole."""
    if not isinstance(source, str | os.PathLike):
        head = source.read(4096)
        if isinstance(head, str):
            raise InputError("Give a path, or a file that is opened in binary mode.")
        yield head, io.BufferedReader(_Limited(head, source))
        return
    try:
        stream = Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    with stream:
        _check_size(os.fstat(stream.fileno()).st_size)
        with opened(stream) as found:
            yield found


def is_workbook(head: bytes) -> bool:
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"This is an old .xls workbook, or one with a password. {_RESAVE}")
    return head.startswith(b"PK\x03\x04")


def text_lines(head: bytes, stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), "utf-8")
    if encoding == "utf-8" and head.count(0) > len(head) // 4:  # UTF-16 with no mark
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    errors = "cribstats.cp1252" if encoding == "utf-8" else "replace"
    sample = head.decode(encoding, errors).rstrip("\0")
    controls = sum(character < " " and not character.isspace() for character in sample)
    if controls > max(2, len(sample) // 50) or head.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"This is not a plain text file. {_RESAVE}")
    text = io.TextIOWrapper(stream, encoding, errors, newline=None)
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 2), ""), 1):
        line = line.removesuffix("\n")
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters."
            )
        # Files that were joined together carry marks in the middle.
        yield number, line.replace("\0", "").strip("\ufeff\x1a")


def workbook_sheets(stream: IO[bytes]) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each visible sheet's name and numbered rows."""
    import zipfile

    import openpyxl

    data = io.BytesIO(stream.read(LARGEST_WORKBOOK + 1))
    with _workbook_faults():
        too_large = len(data.getbuffer()) > LARGEST_WORKBOOK
        if (
            too_large
            or sum(p.file_size for p in zipfile.ZipFile(data).infolist()) > LARGEST_WORKBOOK
        ):
            raise InputError(
                f"The workbook unpacks to more than {LARGEST_WORKBOOK >> 20} MB. Save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs record them wrongly
            yield sheet.title, _sheet_rows(sheet.iter_rows(values_only=True))


def _sheet_rows(rows: Iterator[tuple[object, ...]]) -> Iterator[tuple[int, list[str]]]:
    with _workbook_faults():
        for number, row in enumerate(rows, 1):
            yield number, [_cell_text(cell) for cell in row]


@contextmanager
def _workbook_faults() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"This is not a readable .xlsx workbook. {_RESAVE}") from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"The file is larger than the limit of {LARGEST_FILE >> 30} GB. Split it.")
