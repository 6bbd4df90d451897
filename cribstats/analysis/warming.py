"""A table, or compiled code, is slow to get ready. So it waits for a run of work to pay for it."""

from functools import cache
from importlib import import_module


class Warming:
    def __init__(self, calls: int) -> None:
        """`calls` is about how many could be done the plain way while the quick one gets ready."""
        self.left: float = calls

    def expect(self, calls: int) -> None:
        """Work that is known to be coming need not wait to be counted."""
        if calls > self.left:
            self.left = 0

    def is_warm(self, calls: float = 1) -> bool:
        """Counts some calls, or a part of one."""
        self.left -= calls
        return self.left < 0


class Compiling(Warming):
    def is_warm(self, calls: float = 1) -> bool:
        """It is never so where numba cannot be had."""
        return super().is_warm(calls) and _has_numba()


@cache
def _has_numba() -> bool:
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


SEARCHES, SCORED_THROWS, SHOWS = Compiling(200), Compiling(25), Compiling(2000)
