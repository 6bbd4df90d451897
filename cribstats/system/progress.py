"""How long work reports its progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from cribstats.errors import InputError, quoted

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the steps done and the steps in all, or 0 if that is not known."""

ProgressGiven: TypeAlias = Progress | bool | None  # True asks for a bar


def quietly(done: int, total: int) -> None:
    """Ignores a report of progress. It is the default for a `progress` callback."""


@contextmanager
def reporting(progress: ProgressGiven, unit: str) -> Iterator[Progress]:
    """Yields the progress callback for a public function's `progress=` argument.

    True gives a bar, counted in `unit`, and False gives silence. A function is yielded as it is,
    and None gives the default, `quietly`.
    """
    if progress is True:
        with _bar(unit, None) as report:
            yield report
    elif progress is False:
        yield lambda done, total: None  # not `quietly`, which allows a bar for a long wait
    elif progress is None or callable(progress):
        yield progress or quietly
    else:
        raise InputError(f"progress= takes a function, True or False, not {quoted(progress)}.")


@contextmanager
def progress_bar(
    unit: str, title: str | None = None, told: Progress = quietly
) -> Iterator[Progress]:
    """Yields a callback to which long work reports its progress, counted in `unit`.

    It is `told`, if the caller gave one. Otherwise it draws a bar in a terminal or a notebook, and
    does nothing elsewhere.
    """
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if told is not quietly or not watched:
        yield told
    else:
        with _bar(unit, title) as report:
            yield report


@contextmanager
def _bar(unit: str, title: str | None) -> Iterator[Progress]:
    """Yields a callback that draws a bar, once the work has taken half a second."""
    from tqdm import tqdm

    with tqdm(desc=title, unit=f" {unit}", delay=0.5, leave=False, dynamic_ncols=True) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total or None
            bar.update(done - bar.n)

        yield report
