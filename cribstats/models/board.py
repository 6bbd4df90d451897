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
        """Returns the chances of a win and of each skunk at every score, given only the dealer's
        chances of winning. A skunk is taken to be a win against a head start: see
        `Rules.head_starts`."""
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
        """Returns these chances as seen from the end of the previous deal, for valuing the scores
        on which it may end. They are [pone's score, dealer's score, result], in that deal's
        roles."""
        return after_the_deal(self.chances)


def after_the_deal(chances: np.ndarray) -> np.ndarray:
    """Returns the chances before a deal with the players' roles swapped, so that they value the
    scores at the end of the previous deal.

    The result is again [pone's score, dealer's score, result], but in the roles of the deal that
    has ended.
    """
    swapped = np.swapaxes(chances, 0, 1)[..., [WIN, PONE_SKUNKS, DEALER_SKUNKS]]
    swapped[..., WIN] = 1 - swapped[..., WIN]
    return np.ascontiguousarray(swapped)
