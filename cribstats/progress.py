"""How long work reports its progress without printing."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


def quietly(done: int, total: int) -> None:
    """The default: report to nobody."""
