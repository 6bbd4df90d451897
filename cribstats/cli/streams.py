"""The standard streams and the signals, as a process may find them."""

import errno
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from cribstats.formats.blocks import wrapped


class Terminated(KeyboardInterrupt):
    """Another signal to stop, which tidies up just as Ctrl-C does. Its argument is the number."""


def stop_tidily_on_signals() -> None:
    def stop(number: int, frame: object) -> NoReturn:
        raise Terminated(number)

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), stop)


def prepare_streams() -> None:
    """Makes the standard streams safe to use at start-up. If the process began with standard input
    or output closed, using it then raises a clear error, and a closed standard error discards its
    text. Characters that cannot be encoded or decoded are replaced."""
    for name, words in (("stdin", "input"), ("stdout", "output"), ("stderr", "error")):
        if getattr(sys, name) is None:
            # This takes its number, which a user's file would otherwise get.
            nowhere = os.fdopen(os.open(os.devnull, os.O_RDWR), "w", closefd=False)
            closed = io.TextIOWrapper(_Closed(words), "utf-8", write_through=True)
            setattr(sys, name, nowhere if name == "stderr" else closed)
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def drop_unwritten_output() -> None:
    """Discards output that cannot be written, so that Python does not fail again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def note(text: str) -> None:
    """Prints a note on standard error: wrapped for a terminal, and otherwise as one line."""
    click.echo("\n".join(wrapped(text, hang="  ")) if sys.stderr.isatty() else text, err=True)


def shows_colour() -> bool:
    """Returns whether output to the terminal may use colour codes, which NO_COLOR or a dumb
    terminal rules out. On Windows it also turns them on in the console."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform != "win32":
        return True
    try:
        return bool(import_module("colorama.winterm").enable_vt_processing(sys.stdout.fileno()))
    except (ImportError, AttributeError, OSError):
        return False


class _Closed(io.RawIOBase):
    def __init__(self, name: str) -> None:
        self.name = name

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        raise OSError(errno.EBADF, f"Standard {self.name} is closed.")

    def write(self, data: Any) -> int:
        return self.readinto(data) if data else 0
