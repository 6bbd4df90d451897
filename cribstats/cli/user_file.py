"""Names a user's file for a command, and reports its bad rows."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cribstats.cli.streams import note
from cribstats.formats.reading.hand_file import Fault, Listener
from cribstats.formats.reading.tables import Source
from cribstats.words import counted


def source_of(path: Path) -> Source:
    return sys.stdin.buffer if path == Path("-") else path


@contextmanager
def bad_rows_reported() -> Iterator[Listener]:
    """Gives the block a listener that prints a file reader's bad rows and other remarks on standard
    error. If any row was bad, the command exits with status 2 once the block has finished."""
    faults = 0

    def on_fault(fault: Fault) -> None:
        nonlocal faults
        faults += 1
        note(str(fault))

    yield Listener(on_fault, note, note)
    if faults:
        note(f"Left out {counted(faults, 'bad row')}.")
        raise click.exceptions.Exit(2)
