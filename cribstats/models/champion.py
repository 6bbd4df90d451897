"""What the champion has learnt about playing to the score, in a two-player game.

That is two networks, a board, and solutions of the last deals: the scores at which the dealer is
all but sure to be out if pone is not. A solution buckets pone's hands by how far their points leave
pone short of the game, which is known once the starter is cut. A bucket is called a *kind*. The
dealer's hands are all of one kind.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cribstats.models.board import Board
from cribstats.models.network import Network
from cribstats.models.play import MOST_CHOICES, STEPS
from cribstats.scoring.tables import SCORES

SHORT_BY = (0, 1, 2, 3, 4, 5, 6, 8)  # each of pone's kinds
KINDS = len(SHORT_BY)

_FADING = 0.55  # beyond the last kind, what a further point short leaves of pone's chance
_CERTAIN = 4000  # the stored number for a chance of 1
_SHIFTS = 4 * np.arange(MOST_CHOICES, dtype=np.uint16)
_PART_ENDS = np.cumsum([KINDS, 1, KINDS, 13])  # where each part of a LastDeal ends, in stored rows


class Needs(NamedTuple):
    """The points that each player needs."""

    pone: int
    dealer: int


class LastDeal(NamedTuple):
    """The solved last deal at one score: each keep's worth, the lead and the reply."""

    # Pone's chance, if the dealer is sure to count out. By seat, for that seat's [kind, keep].
    pone_wins: tuple[np.ndarray, np.ndarray]
    leads: np.ndarray  # [kind, keep, option]: its chance
    replies: np.ndarray  # [rank led, keep, option]


class LastDeals(NamedTuple):
    """Every solved last deal, each compressed alone since a question needs only one or two."""

    sizes: np.ndarray  # [dealer's need - 1, pone's need - 1]: in bytes
    data: np.ndarray

    @classmethod
    def none(cls) -> "LastDeals":
        return cls(np.zeros((0, 0), np.int64), np.zeros(0, np.uint8))

    def cover(self, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
        """Returns whether the game's last deal has been solved, at each pair of points that pone
        and the dealer need to win."""
        most_dealer, most_pone = self.sizes.shape
        solved = (pone_need <= most_pone) & (dealer_need <= most_dealer)
        return np.asarray(solved & (pone_need > 0) & (dealer_need > 0))

    def at(self, needs: Needs) -> LastDeal:
        pone, dealer, leads, replies = self._inflated(needs)
        return LastDeal((pone / _CERTAIN, dealer / _CERTAIN), _unpacked(leads), _unpacked(replies))

    def pone_wins(self, needs: Needs) -> tuple[np.ndarray, np.ndarray]:
        """Returns pone's chance of winning with each keep of pone's and of the dealer's, in the
        last deal solved at these needs. It is quicker than `at`, which also unpacks the
        strategies."""
        pone, dealer, _, _ = self._inflated(needs)
        return pone / _CERTAIN, dealer / _CERTAIN

    def _inflated(self, needs: Needs) -> list[np.ndarray]:
        place = (needs.dealer - 1) * self.sizes.shape[1] + needs.pone - 1
        stored = self.data[self.sizes.flat[:place].sum() :][: self.sizes.flat[place]]
        inflated = np.frombuffer(zlib.decompress(stored.data), np.uint8)
        low, high = inflated.reshape(2, _PART_ENDS[-1], -1)
        return np.split(low + high * np.uint16(256), _PART_ENDS[:-1])

    def with_row(self, row: Sequence[LastDeal]) -> "LastDeals":
        """Returns a copy with the solutions for a dealer who needs one point more than any so far.
        `row` has one for each number of points that pone may need, fewest first."""
        stored = [_deflated(deal) for deal in row]
        sizes = np.append(self.sizes, [len(part) for part in stored]).reshape(-1, len(row))
        return LastDeals(sizes, np.append(self.data, np.frombuffer(b"".join(stored), np.uint8)))


def kinds_of(short: np.ndarray) -> np.ndarray:
    """Returns the weight to give each of pone's solved strategies in a last deal, as [..., kind],
    for a hand whose show leaves pone `short` points from going out.

    There is a strategy, or kind, for each shortfall in SHORT_BY. Those between are interpolated,
    and beyond the last the weight fades.
    """
    short = np.clip(short, 0, SCORES)
    between = np.stack([np.interp(short, SHORT_BY, kind) for kind in np.eye(KINDS)], axis=-1)
    return np.asarray(between * _FADING ** np.maximum(short - SHORT_BY[-1], 0)[..., None])


def _deflated(deal: LastDeal) -> bytes:
    """Returns one solved last deal as compressed bytes, for the model file. The low and high bytes
    of its numbers are stored apart, since they compress better so."""
    wins = np.rint(np.concatenate(deal.pone_wins) * _CERTAIN).astype(np.uint16)
    rows = np.concatenate([wins, _packed(deal.leads), _packed(deal.replies)])
    return zlib.compress(np.array([rows % 256, rows // 256], np.uint8).tobytes(), 9)


def _packed(chances: np.ndarray) -> np.ndarray:
    """Packs each decision's chances, [..., option], into one 16-bit number for the model file. Each
    is rounded to fifteenths, and takes four bits."""
    steps = np.diff(np.rint(chances.cumsum(axis=-1) * STEPS), prepend=0).astype(np.uint16)
    return np.asarray((steps << _SHIFTS).sum(axis=-1, dtype=np.uint16))


def _unpacked(numbers: np.ndarray) -> np.ndarray:
    return np.asarray((numbers[..., None] >> _SHIFTS & 15) / np.float32(STEPS))


class Averages(NamedTuple):
    """What experts score in a deal, from which the card network is told a point's worth."""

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
        """Returns the weight of the champion's networks in a forecast at these scores. It is 0
        before the endgame, and rises to 1 as both players near the last hole."""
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
