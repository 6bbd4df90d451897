"""What the champion has learnt about playing to the score, in a two-player game."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cribstats.models.board import Board
from cribstats.models.last_deals import LastDeals
from cribstats.models.network import Network


class Averages(NamedTuple):
    """Of a deal between experts. The card network is told what a point is worth by these."""

    pegging: np.ndarray  # [seat, points]: the chance, with his heels
    hands: np.ndarray  # [seat, points]: the chance
    cribs: np.ndarray  # [seat, thrown set, starter's rank, points]: the chance, given both


class Ranges(NamedTuple):
    """How often the champion holds each keep, at some scores of the endgame.

    Only the play needs these, so they have a file of their own.
    """

    needs: np.ndarray  # [step]: the points needed at which they were counted, fewest first
    keeps: np.ndarray  # [seat, pone's step, dealer's step, keep]: the chance


_PARTS: dict[str, Any] = {
    "cards": Network,
    "throws": Network,
    "board": Board,
    "averages": Averages,
    "last_deals": LastDeals,
}
CHAMPION_ARRAYS = [
    *(f"{part}.{name}" for part, kind in _PARTS.items() for name in kind._fields),
    "endgame",
]


@dataclass(frozen=True, eq=False)
class Champion:
    cards: Network  # how much better each card is than the others, in points' worth of winning
    throws: Network  # what it adds to the count of a throw, or to a solved last deal
    board: Board
    averages: Averages
    last_deals: LastDeals  # where one is solved, it gives the first cards and the start for a throw
    # [leader, trailer; in full, not at all]: the points needed at which the networks take over.
    endgame: np.ndarray

    def weight_at(self, own: np.ndarray | int, theirs: np.ndarray | int) -> np.ndarray:
        """How much the networks count at these scores: 0 before the endgame, rising evenly to 1."""
        (leader, trailer), target = self.endgame, len(self.board.chances)
        near = np.interp(target - np.maximum(own, theirs), leader, (1, 0))
        return np.asarray(near * np.interp(target - np.minimum(own, theirs), trailer, (1, 0)))

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Champion":
        parts = {
            part: kind(*(arrays[f"{part}.{name}"] for name in kind._fields))
            for part, kind in _PARTS.items()
        }
        return cls(**parts, endgame=arrays["endgame"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{part}.{name}": array
            for part in _PARTS
            for name, array in getattr(self, part)._asdict().items()
        } | {"endgame": self.endgame}
