"""The chances of winning, skunking and being skunked, and of each way that a game may end."""

from typing import NamedTuple

import numpy as np

from cribstats.rules import Role
from cribstats.stakes import COLUMNS, Stakes


class Outcome(NamedTuple):
    """One role's chances of a win and of each skunk, as arrays of one shape such as [throw].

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
        """Makes the dealer's outcome from a board's array, whose last axis is the chances that the
        dealer wins, that the dealer skunks and that pone skunks."""
        return cls("dealer", *np.moveaxis(results, -1, 0))

    @classmethod
    def of_contests(cls, role: Role, chances: np.ndarray) -> "Outcome":
        """Makes an outcome from separate forecasts of winning, skunking and escaping a skunk. It
        makes them agree, so that a skunk is never likelier than a win."""
        win, skunk, escape = chances
        return cls(role, win, np.minimum(skunk, win), (1 - np.maximum(escape, win)).round(14))

    def contests(self) -> np.ndarray:
        """Returns the chances to win, to skunk and to escape a skunk, stacked in one array. Each is
        a race to some score, so one method can forecast all three."""
        return np.array([self.win, self.skunk, 1 - self.skunked])

    def seen_by(self, role: Role) -> "Outcome":
        """Returns the same chances from the point of view of `role`. For the other player, wins
        become losses, and skunking and being skunked change places."""
        return self if role == self.role else Outcome(role, 1 - self.win, self.skunked, self.skunk)

    def worth(self, stakes: Stakes) -> np.ndarray:
        return stakes.worth(self.win, self.skunk, self.skunked)

    def figures(self) -> dict[str, np.ndarray]:
        """Returns the outcome as columns for a table of results: `win`, the expected `game_points`
        and `net_games`, `skunk` and `skunked`."""
        worth = {name: self.worth(stakes) for name, stakes in COLUMNS.items()}
        return worth | {"skunk": self.skunk, "skunked": self.skunked}


class Endings(NamedTuple):
    """How the game may end. The chances add up to 1.

    Pegging out includes his heels, and counting out includes the crib.
    """

    peg_out: float
    count_out: float
    win_later: float
    they_peg_out: float
    they_count_out: float
    lose_later: float

    @property
    def win(self) -> float:
        return self.out + self.win_later

    @property
    def out(self) -> float:
        """Returns the chance that I win the game in this deal, by pegging out or counting out."""
        return self.peg_out + self.count_out

    @property
    def they_are_out(self) -> float:
        return self.they_peg_out + self.they_count_out

    @property
    def another_deal(self) -> float:
        return self.win_later + self.lose_later


def unproven(chances: np.ndarray | float) -> np.ndarray:
    """Clips chances to just inside 0 and 1, which are reserved for proved results."""
    return np.asarray(np.clip(chances, 1e-6, 1 - 1e-6))
