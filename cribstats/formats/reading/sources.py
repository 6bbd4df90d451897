"""From a path or a stream to its bytes, and on to lines of text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TypeAlias

from cribstats.errors import InputError, quoted

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

LONGEST_LINE = 100_000
LARGEST_FILE = 1 << 30
RESAVE = "Save it as CSV or .xlsx."
_BLOCK = 1 << 20
_CONTROL_CODE = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROL_CODES = 0.01  # of the characters. About a tenth of a binary file's bytes are such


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
    """Goes by a byte-order mark, then by valid UTF-8, and otherwise takes it as Windows-1252, or
    as Mac Roman if it has an old Mac's line ends."""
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
    """Text may have a stray control code or NUL. It may also have a NUL beside every letter, as
    Western letters do in UTF-16 with no mark; other letters cannot be read from such a file."""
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
