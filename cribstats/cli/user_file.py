"""Opens a user's file for a command, and reports its bad rows."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cribstats.cli.output import note
from cribstats.formats.reading.hand_file import Fault, HandFile, open_hands
from cribstats.rules import VARIANTS
from cribstats.words import counted


@contextmanager
def user_file(
    path: Path, variant: str, role: str | None, choices: bool
) -> Iterator[tuple[HandFile, Callable[[Fault], None]]]:
    """The hands, and what to call for a bad row. If there were any, exits 2 after the block."""
    faults = 0

    def on_fault(fault: Fault) -> None:
        nonlocal faults
        faults += 1
        note(str(fault))

    source = sys.stdin.buffer if path == Path("-") else path
    with open_hands(source, VARIANTS[variant], role, choices) as hands:
        for remark in hands.notes:
            note(remark)
        yield hands, on_fault
    if faults:
        note(f"Left out {counted(faults, 'bad row')}.")
        raise click.exceptions.Exit(2)
