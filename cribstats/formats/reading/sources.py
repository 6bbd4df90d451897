"""From a path or a stream to its bytes, and on to lines of text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TypeAlias

from charset_normalizer import from_bytes

from cribstats.errors import InputError, quoted

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

LONGEST_LINE = 100_000
LARGEST_FILE = 1 << 30
RESAVE = "Save it as CSV or .xlsx."
_BLOCK = 1 << 20
_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_ODDITY = 0.4  # twice what the library allows of prose, since cards are full of symbols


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
    encodings = _NARROW + _WIDE if b"\0" in data else _NARROW
    found = from_bytes(data, cp_isolation=encodings, threshold=_ODDITY).best()
    if found is None or data.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"This is not a plain text file. {RESAVE}")
    return str(found).replace("\0", "")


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
