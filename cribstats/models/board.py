"""The chances before a deal, at every score."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from cribstats.rules import Rules

WIN, DEALER_SKUNKS, PONE_SKUNKS = range(3)  # the results: WIN is the dealer's


@dataclass(frozen=True, eq=False)
class Board:
    """The chance of each result before a deal at every score, with what one deal scores."""

    chances: np.ndarray  # [pone's score, dealer's score, result]
    gains: np.ndarray  # [pone's points, dealer's points]: the chance of each in one deal
    cribs: np.ndarray  # [starter's rank, points]: for when my throw is not known

    # It is saved like a named tuple, but cannot be one: `kept_with_model` needs a `__dict__`.
    _fields: ClassVar = ("chances", "gains", "cribs")

    @classmethod
    def of_wins(
        cls, dealer_wins: np.ndarray, gains: np.ndarray, cribs: np.ndarray, rules: Rules
    ) -> "Board":
        """Builds a board from the dealer's chances of winning, for players who ignore the score.
        Their chance of a skunk is that of a win with a head start: see `Rules.head_starts`."""
        _, (_, holes), _ = rules.head_starts
        chances = np.zeros((*dealer_wins.shape, 3))
        chances[..., WIN] = dealer_wins
        chances[:-holes, :, DEALER_SKUNKS] = dealer_wins[holes:]
        chances[:, :-holes, PONE_SKUNKS] = 1 - dealer_wins[:, holes:]
        return cls(chances, gains, cribs)

    def _asdict(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in self._fields}

    @cached_property
    def onward(self) -> np.ndarray:
        """The chances at each score on which a deal may end, when the next deal is the other
        player's."""
        return after_the_deal(self.chances)


def after_the_deal(chances: np.ndarray) -> np.ndarray:
    """Turns a board's chances round, to value the scores at the end of the previous deal.

    The deal passes, so the one who was pone is the board's dealer. The result is again
    [pone's score, dealer's score, result], but with the roles of the deal that has ended.
    """
    swapped = np.swapaxes(chances, 0, 1)[..., [WIN, PONE_SKUNKS, DEALER_SKUNKS]]
    swapped[..., WIN] = 1 - swapped[..., WIN]
    return np.ascontiguousarray(swapped)
