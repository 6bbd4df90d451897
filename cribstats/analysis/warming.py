"""Compiled code takes a second to load, so it is used only once there is a run of work for it."""

from functools import cache
from importlib import import_module


class Warming:
    def __init__(self, calls: int) -> None:
        """`calls` is about how many the numpy twin could do while the compiled one loads."""
        self.left: float = calls

    def expect(self, calls: int) -> None:
        """Work that is known to be coming need not wait to be counted."""
        if calls > self.left:
            self.left = 0

    def is_warm(self, calls: float = 1) -> bool:
        """Counts a call, or a part of one. It is never so where numba cannot be had."""
        self.left -= calls
        return self.left < 0 and _has_numba()


@cache
def _has_numba() -> bool:
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


SEARCHES, SCORED_THROWS = Warming(200), Warming(25)
