"""Writes a file so that a failure or Ctrl-C never spoils what was there."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cribstats.errors import InputError

_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}


class WriteError(OSError):
    """A failure to write, with a complete message that names the file as the user did."""


def check_writable(path: Path) -> None:
    """Raises InputError if a file cannot be written at `path`, so that long work is not wasted."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Make it, or choose another.")
    if not is_ordinary(path):
        return
    is_read_only = path.exists() and not os.access(path, os.W_OK)
    if is_read_only or not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"Cannot write {path}: permission denied. Choose another place.")
    if path.exists():
        try:
            path.open("ab").close()  # only this shows up the lock that Excel holds on Windows
        except OSError as error:
            raise InputError(cannot_write(path, error)) from None


def cannot_write(path: Path, error: OSError) -> str:
    if isinstance(error, WriteError):
        return str(error)
    if isinstance(error, PermissionError):
        return f"Cannot write {path}: it is locked. If it is open in Excel or the like, close it."
    return f"Cannot write {path}: {error.strerror or error}."


def is_ordinary(path: Path) -> bool:
    """Whether the path is a regular file or a new one, which can be written by replacing it.

    A device, a pipe or an open stream such as /dev/stdout can only be appended to.
    """
    return _descriptor(path) is None and (path.is_file() or not path.exists())


def same_file(one: Path, other: Path) -> bool:
    """Whether two paths name one file, even on a disk that ignores letter case."""
    with suppress(OSError):
        return one.samefile(other)
    new = not (one.exists() or other.exists())
    return new and os.path.realpath(one).casefold() == os.path.realpath(other).casefold()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yields a stream whose contents replace `path` only if the block ends without an error.

    A device or a pipe cannot be replaced, so it is written to directly.
    """
    check_writable(path)
    if not is_ordinary(path):
        with _open_to_add(path) as stream:
            yield stream
        return
    target = path.resolve()  # write through a link, not over it
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft), str(target), draft, target):
            raise
        raise WriteError(cannot_write(path, error)) from None  # never by the draft's name
    finally:
        draft.unlink(missing_ok=True)


def _open_to_add(path: Path) -> BinaryIO:
    """Opens a device or pipe to append. /dev/stdout goes on from where the shell left it."""
    number = _descriptor(path)
    return path.open("ab") if number is None else os.fdopen(os.dup(number), "wb")


def _descriptor(path: Path) -> int | None:
    """Returns the file descriptor that a path such as /dev/stdout or /dev/fd/3 names, or None.

    Such a path must be written through its descriptor, and never replaced.
    """
    for _ in range(10):  # links in a row
        name = os.path.normpath(path.absolute())
        if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", name):
            return int(numbered[1])
        if name in _STREAMS or not path.is_symlink():
            return _STREAMS.get(name)
        path = path.parent / path.readlink()
    return None
