"""Writes a file so that a failure or Ctrl-C never spoils what was there."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cribstats.errors import InputError


def check_writable(path: Path) -> None:
    """Refuses a hopeless path before any long work starts."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Make it, or choose another.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: permission denied. Choose another place.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended well."""
    check_writable(path)
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()  # write through a link, not over it
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        with draft.open("wb") as stream:
            yield stream
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
