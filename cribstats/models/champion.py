"""What the champion has learnt about playing to the score, in a two-player game."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cribstats.models.board import Board
from cribstats.models.last_deals import LastDeals
from cribstats.models.network import Network

PEGGED = 13  # `keep_pegging` tells apart so many amounts, from 0. The last stands for any more


class Averages(NamedTuple):
    """Of a deal between experts. The networks start from the estimates that these give."""

    pegging: np.ndarray  # [seat, points]: the chance, with his heels
    hands: np.ndarray  # [seat, points]: the chance
    cribs: np.ndarray  # [seat, thrown set, starter's rank, points]: the chance, given both


class Ranges(NamedTuple):
    """How often the champion holds each keep, at some scores of the endgame."""

    needs: np.ndarray  # [step]: the points needed at which they were counted, fewest first
    keeps: np.ndarray  # [seat, pone's step, dealer's step, keep]: the chance


_PARTS: dict[str, Any] = {
    "cards": Network,
    "throws": Network,
    "second_look": Network,
    "board": Board,
    "averages": Averages,
    "ranges": Ranges,
    "last_deals": LastDeals,
}
CHAMPION_ARRAYS = [
    *(f"{part}.{name}" for part, kind in _PARTS.items() for name in kind._fields),
    "endgame",
    "keep_pegging",
]
# A champion of model format 2 takes no second look at its throws.
NO_SECOND_LOOK = {
    name: np.zeros(0)
    for name in CHAMPION_ARRAYS
    if name.startswith(("second_look", "keep_pegging"))
}


@dataclass(frozen=True, eq=False)
class Champion:
    cards: Network  # how much better each card is than the others, in points' worth of winning
    throws: Network  # what each throw adds to the first estimate of its log odds of winning
    board: Board
    averages: Averages
    ranges: Ranges
    last_deals: LastDeals  # where one is solved, it takes the place of the networks
    # [leader, trailer; in full, not at all]: the points needed at which the networks take over.
    endgame: np.ndarray
    second_look: Network  # what it adds to the log odds that `throws` or `last_deals` give
    # [seat, keep, my pegging and theirs]: the chance between experts, with his heels.
    keep_pegging: np.ndarray

    @property
    def looks_twice(self) -> bool:
        return bool(self.keep_pegging.size)

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Champion":
        parts = {
            part: kind(*(arrays[f"{part}.{name}"] for name in kind._fields))
            for part, kind in _PARTS.items()
        }
        return cls(**parts, endgame=arrays["endgame"], keep_pegging=arrays["keep_pegging"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{part}.{name}": array
            for part in _PARTS
            for name, array in getattr(self, part)._asdict().items()
        } | {"endgame": self.endgame, "keep_pegging": self.keep_pegging}
