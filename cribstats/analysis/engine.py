"""How a job's sums are done: plainly in numpy, or in ways that are quick but slow to get ready.

Whoever starts a job chooses once, by its size, and passes the choice down. Every engine gives the
same figures, but for rounding.
"""

from functools import cache
from importlib import import_module
from typing import NamedTuple

# About where each starts to pay for the second or so that it takes to get ready.
MANY_DEALS = 200
MANY_SCORED_DEALS = 25


class Engine(NamedTuple):
    tables: bool  # points are looked up in tables of every deal
    wants_compiled: bool

    @property
    def compiled(self) -> bool:
        """Whether races and searches run in compiled code. Without numba they never do."""
        return self.wants_compiled and _has_numba()


PLAIN = Engine(tables=False, wants_compiled=False)  # for one question
LONG_RUN = Engine(tables=True, wants_compiled=True)


def engine_for(deals: int, scored_deals: int) -> Engine:
    """The quickest for a job that values so many deals for points, and so many at a score."""
    return Engine(deals > MANY_DEALS, scored_deals > MANY_SCORED_DEALS)


@cache
def _has_numba() -> bool:
    try:
        import_module("numba")
    except ImportError:
        return False
    return True
