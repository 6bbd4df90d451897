"""The chances of the four ends of a game, with whose side they are from."""

from typing import NamedTuple

import numpy as np

from cribstats.rules import Role
from cribstats.stakes import STAKES


class Outcome(NamedTuple):
    """The arrays are of one shape, such as [throw]. What `win` leaves is the chance of losing.

    >>> dealer = Outcome.of_dealer(np.array([0.75, 0.25, 0.125]))
    >>> [float(chance) for chance in dealer.seen_by("pone")[1:]]
    [0.25, 0.125, 0.25]
    """

    role: Role
    win: np.ndarray  # by any margin
    skunk: np.ndarray  # the part of `win` in which they are skunked
    skunked: np.ndarray

    @classmethod
    def of_dealer(cls, results: np.ndarray) -> "Outcome":
        """From [..., result], as a board stores it and a race sums it."""
        return cls("dealer", *np.moveaxis(results, -1, 0))

    def results(self) -> np.ndarray:
        """The reverse of `of_dealer`."""
        return np.stack(self.seen_by("dealer")[1:], axis=-1)

    def seen_by(self, role: Role) -> "Outcome":
        """The same games, from that side."""
        return self if role == self.role else Outcome(role, 1 - self.win, self.skunked, self.skunk)

    def with_win(self, win: np.ndarray) -> "Outcome":
        """Another chance of winning, with skunks the same share of the wins and of the losses."""
        skunk = self.skunk * win / np.maximum(self.win, 1e-12)
        skunked = self.skunked * (1 - win) / np.maximum(1 - self.win, 1e-12)
        return Outcome(self.role, win, skunk, skunked)

    def figures(self) -> dict[str, np.ndarray]:
        """By column name: what it is worth at each of the stakes, then `skunk` and `skunked`."""
        worth = {name: stakes.worth(*self[1:]) for name, stakes in STAKES.items()}
        return worth | {"skunk": self.skunk, "skunked": self.skunked}
