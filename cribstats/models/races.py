"""A stretch of a deal as a race to the last hole, summed up so that it serves every score.

Who goes out in it depends on what each player scores, and where both would score enough, on who
gets there first. A `Race` holds just those two things.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

PEGGED = 16  # a keep's race tells apart so many amounts, from 0. The last stands for any more
_BYTE = 255


class Race(NamedTuple):
    ends: np.ndarray  # [..., pone's points, dealer's points]: the chance, were nobody to stop
    # [..., pone's need, dealer's need]: if both score so many, the chance that the dealer is first.
    order: np.ndarray

    @classmethod
    def of(cls, ends: np.ndarray, dealer_out: np.ndarray) -> Self:
        """Returns the summary of a stretch of a deal that tells who goes out in it, from any score.

        `ends` is the chance of [pone's points, dealer's points], and `dealer_out` the chance that
        the dealer goes out first at [pone's need, dealer's need].
        """
        both = _at_least(ends)[..., :-1, :-1]
        dealer_alone = both[..., :1, :] - both
        order = np.clip((dealer_out - dealer_alone) / np.maximum(both, 1e-14), 0, 1)
        order[..., 1:, 0] = 1  # his heels leave the dealer needing nothing
        return cls(ends, order)

    def outs(self, pone_needs: np.ndarray, dealer_needs: np.ndarray) -> np.ndarray:
        """Returns each player's chance of going out first in this stretch of the deal, when they
        need these points to win. It is [seat, ..., *the shape of the needs]."""
        size, at_least = self.ends.shape[-1], _at_least(self.ends)
        pone, dealer = np.broadcast_arrays(pone_needs.clip(0, size), dealer_needs.clip(0, size))
        both = at_least[..., pone, dealer]
        dealer_first = both * self.order[..., pone.clip(0, size - 1), dealer.clip(0, size - 1)]
        pone_out = at_least[..., pone, 0] - dealer_first
        return np.array([pone_out, at_least[..., 0, dealer] - both + dealer_first])

    def mean(self, weights: Sequence[float] | None = None) -> Self:
        """Returns the weighted average of the races along the first axis: the chances of both
        players' points, and of who scores them first, when it is not known which race applies."""
        _, dealer_out = self.outs(*np.indices(self.ends.shape[-2:]))
        return self.of(np.average(self.ends, 0, weights), np.average(dealer_out, 0, weights))

    def reweighted(self, dealer_nets: np.ndarray) -> Self:
        """Returns these chances of both players' points, tilted so that the dealer's mean lead is
        about `dealer_nets`. This fits a keep's stored pegging to a mean that allows for my throw.

        The weights are exponential in the dealer's net points, so no result becomes possible or
        impossible.
        """
        pone, dealer = np.indices(self.ends.shape[-2:]).reshape(2, -1)
        ends, nets = self.ends.reshape(-1, len(pone)), dealer - pone
        means = ends @ nets
        slopes = (dealer_nets - means) / (ends @ nets**2 - means**2)
        ends = ends * np.exp(np.outer(slopes, nets))
        return self._replace(ends=(ends / ends.sum(axis=1)[:, None]).reshape(self.ends.shape))


class KeepRaces(NamedTuple):
    """The play with each keep of mine against one opponent. Each array is [my seat, keep, ...]."""

    pegging: np.ndarray  # my mean pegging less theirs
    roots: np.ndarray  # the square roots of `Race.ends`, in a byte each
    order: np.ndarray  # `Race.order`, in a byte each

    @classmethod
    def packed(cls, pegging: np.ndarray, races: Race) -> Self:
        """Returns each keep's pegging chances in compact form for a model file, rounded to one byte
        each. Whatever can happen keeps a chance above 0."""
        roots = np.maximum(np.rint(np.sqrt(races.ends) * _BYTE), races.ends > 0)
        order = np.rint(races.order * _BYTE)
        return cls(pegging.astype(np.float32), roots.astype(np.uint8), order.astype(np.uint8))

    @classmethod
    def mixed(cls, parts: Sequence[Self], weights: Sequence[float]) -> Self:
        """Returns how each keep pegs against an opponent who plays in one of several styles.
        `parts` has the tables against each style, and `weights` the chance of each."""
        pegging, roots, order = map(np.array, zip(*parts, strict=True))
        races = cls(pegging, roots, order).races()
        return cls.packed(np.average(pegging, 0, weights), races.mean(weights))

    def races(self, *index: int | np.ndarray) -> Race:
        """Returns the chances of both players' pegging, and of who pegs it first, unpacked from
        their stored bytes. `index` picks a seat and some keeps, or is empty for all."""
        ends = np.square(self.roots[index], dtype=float)
        return Race(ends / ends.sum(axis=(-2, -1), keepdims=True), self.order[index] / _BYTE)


def _at_least(ends: np.ndarray) -> np.ndarray:
    """Returns the chance that both players score at least [..., pone's points, dealer's points],
    from the chances of exact points in `ends`. It tells whether they reach what they need.

    It is one larger each way than `ends`, for the amounts that nobody scores.
    """
    size = ends.shape[-1]
    reaches = np.triu(np.ones((size + 1, size)))
    return np.asarray(reaches @ ends @ reaches.T)
