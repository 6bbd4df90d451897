"""Saves a long solve as it goes, so that the same command can take it up again."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from cribstats.errors import ModelError
from cribstats.system.files import replacing


class Checkpoint:
    """A file of a solve's arrays. One saved under another `schedule` of settings is refused."""

    def __init__(self, path: Path, schedule: tuple[object, ...]) -> None:
        self._path, self._schedule = path, repr(schedule)

    def save(self, **arrays: Any) -> None:
        """Saves these arrays so that a stopped solve can resume. The file is replaced atomically,
        so an interruption cannot leave it half written."""
        with replacing(self._path) as stream:
            np.savez(stream, schedule=self._schedule, **arrays)

    def load(self, **in_place: np.ndarray) -> dict[str, np.ndarray]:
        """Fills the arrays given from the saved ones of the same names, and returns the other saved
        arrays by name. If there is no file yet, it returns an empty dictionary."""
        if not self._path.exists():
            return {}
        try:
            with self._path.open("rb") as stream, np.load(stream) as saved:
                if str(saved["schedule"]) != self._schedule:
                    raise ValueError("another schedule")
                for name, array in in_place.items():
                    array[:] = saved[name]
                return {name: saved[name] for name in saved.files if name not in in_place}
        except (ValueError, KeyError, EOFError, BadZipFile):
            raise ModelError(
                f"Cannot resume from {self._path}. Delete it to start afresh."
            ) from None
