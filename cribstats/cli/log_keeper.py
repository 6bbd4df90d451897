"""Keeps the log up to date, without ever letting a locked file or a full disk end a game."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

import click

from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.files import cannot_write, replacing
from cribstats.formats.decision_log import Cells, DecisionLog


class LogKeeper:
    def __init__(self, path: Path) -> None:
        self.log, self._behind = DecisionLog(path), False

    def keep(self, rows: Iterable[Cells]) -> None:
        """Saves all the rows of this game or drill, as they now stand."""
        for number, cells in enumerate(rows):
            self.log.put(number, cells)
        self.save()

    def save(self) -> None:
        """A failure is told once, and every later call tries again."""
        try:
            self.log.save()
        except (OSError, InputError) as error:
            if not self._behind:
                cause = cannot_write(self.log.path, error) if isinstance(error, OSError) else error
                note(f"{cause} Play on: your choices are kept until it can be written.")
            self._behind = True
        else:
            if self._behind:
                note(f"{self.log.path} is up to date again.")
            self._behind = False

    def finish(self) -> None:
        """What the log still lacks goes to a file beside it, or failing that to the screen."""
        self.save()
        if not self._behind:
            return
        path = self.log.path
        names = (path.with_name(f"{path.stem}-unsaved-{number}.csv") for number in count(1))
        spare = next(name for name in names if not name.exists())
        try:
            with replacing(spare) as stream:
                stream.write(self.log.unsaved().encode())
            note(f"The rows that {path} lacks, or has only in part, are in {spare}.")
        except (OSError, InputError):
            note(f"These rows could not be written to {path}:")
            click.echo(self.log.unsaved(), err=True, nl=False)
