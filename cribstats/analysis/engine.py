"""How a job's sums are done: plainly in numpy, or in ways that are quick but slow to get ready.

Whoever starts a job chooses once, by its size, and passes the choice down. Every engine gives the
same figures, but for rounding.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from cribstats.errors import note_once, quoted

# About where each starts to pay for the second or so that it takes to get ready.
MANY_DEALS = 200
MANY_SCORED_DEALS = 25


Result = TypeVar("Result")
_numba_faults: list[Exception] = []  # after one, it is not tried again


class Engine(NamedTuple):
    tables: bool  # points are looked up in tables of every deal
    compiled: bool  # races run in compiled code, wherever numba works

    def either(self, compiled: Callable[[], Result], plain: Callable[[], Result]) -> Result:
        """The result of one of two twins. The first is to import its compiled code itself."""
        if not self.compiled or _numba_faults:
            return plain()
        try:
            return compiled()
        except Exception as fault:  # numba raises all kinds, in loading and in compiling
            result = plain()  # which raises too, if the fault is not numba's
            _numba_faults.append(fault)
            if not isinstance(fault, ImportError):
                note_once(f"numba failed ({quoted(fault)}), so this will take longer.")
            return result


PLAIN = Engine(tables=False, compiled=False)  # for one question
LONG_RUN = Engine(tables=True, compiled=True)


def engine_for(deals: int, scored_deals: int) -> Engine:
    """The quickest for a job that values so many deals for points, and so many at a score."""
    return Engine(deals > MANY_DEALS, scored_deals > MANY_SCORED_DEALS)
