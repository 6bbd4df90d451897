"""The cores that this process may use."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


def usable_cores() -> int:
    if sys.platform == "emscripten":  # in a browser, Python has no threads
        return 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def side_by_side(work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """Returns `work(part)` for each part, in order, using threads if there are several cores.

    This speeds up work in numpy, which releases the GIL.
    """
    if min(len(parts), usable_cores()) < 2:
        return [work(part) for part in parts]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(work, parts))
