"""From a path or a stream to bytes that can be read twice, and on to lines of text."""

import codecs
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TypeAlias

from cribstats.errors import InputError, quoted

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

LONGEST_LINE = 100_000
LARGEST_FILE = 1 << 30
_IN_MEMORY = 1 << 25  # more of a stream than this waits in a temporary file

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
RESAVE = "Save it as CSV or .xlsx."


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Bytes that are not UTF-8 are read as Windows-1252, so a file need not be read twice.
codecs.register_error("cribstats.cp1252", _as_windows_1252)


@contextmanager
def opened(file: File) -> Iterator[IO[bytes]]:
    """A stream that can be rewound."""
    if not isinstance(file, str | os.PathLike):
        with _copied(file) as copy:
            yield copy
        return
    try:
        stream = Path(file).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    with stream:
        status = os.fstat(stream.fileno())
        _check_size(status.st_size)
        with nullcontext(stream) if stat.S_ISREG(status.st_mode) else _copied(stream) as whole:
            yield whole


@contextmanager
def _copied(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    if not callable(getattr(stream, "read", None)):
        raise InputError(
            f"Give a path, an open file or a DataFrame, not {quoted(stream)}. "
            "A list of hands is for analyse_many."
        )
    with SpooledTemporaryFile(_IN_MEMORY) as copy:
        while block := stream.read(1 << 20):
            data = block.encode(errors="replace") if isinstance(block, str) else block
            copy.write(data)
            _check_size(copy.tell())
            if copy.tell() == len(data) == 1 << 20 and not is_workbook(copy):
                next(text_lines(copy))  # an endless stream of anything else is refused at once
            copy.seek(0, os.SEEK_END)
        yield copy


def is_workbook(stream: IO[bytes]) -> bool:
    stream.seek(0)
    head = stream.read(4)
    if head == b"\xd0\xcf\x11\xe0":
        raise InputError(f"This is an old .xls workbook, or one with a password. {RESAVE}")
    return head == b"PK\x03\x04"


def text_lines(stream: IO[bytes]) -> Iterator[tuple[int, str]]:
    """From the start of the stream."""
    stream.seek(0)
    head = stream.read(4096)
    encoding = next((name for mark, name in _MARKS if head.startswith(mark)), "utf-8")
    if encoding == "utf-8" and head.count(0) > len(head) // 4:  # UTF-16 with no mark
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    errors = "cribstats.cp1252" if encoding == "utf-8" else "replace"
    sample = head.decode(encoding, errors).rstrip("\0")
    controls = sum(character < " " and not character.isspace() for character in sample)
    if controls > max(2, len(sample) // 50) or head.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(f"This is not a plain text file. {RESAVE}")
    stream.seek(0)
    text = io.TextIOWrapper(io.BufferedReader(_Borrowed(stream)), encoding, errors, newline=None)
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 2), ""), 1):
        line = line.removesuffix("\n")
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"Line {number} is longer than the limit of {LONGEST_LINE:,} characters."
            )
        # Files that were joined together carry marks in the middle.
        yield number, line.replace("\0", "").strip("\ufeff\x1a")


class _Borrowed(io.RawIOBase):
    """Keeps a text reader from closing the stream, which has to be read again."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"The file is larger than the limit of {LARGEST_FILE >> 30} GB. Split it.")
