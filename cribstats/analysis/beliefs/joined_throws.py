"""Joins the throws at a table of three or four into the chance of the rest of the crib.

Each player's throw is exact given my cards and the starter. What one hand says about another is
allowed for a pair of hands at a time: two hands must share no card, and a player who throws a
king is unlikely to be keeping one.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from cribstats.combinatorics import rank_sets, ways

_SAME = np.eye(13, dtype=np.intp)


def joined_throws(throws: Sequence[np.ndarray], unseen: np.ndarray) -> Iterator[np.ndarray]:
    """For each starter rank in turn, the chance of [..., set of three].

    `throws` has [..., starter's rank, rank thrown] for each other player, and the pack makes up
    any card that they do not throw. `unseen` is [..., rank].
    """
    kept = [_kept_given_throw(player, unseen) for player in throws]
    kept += [np.zeros_like(kept[0])] * (3 - len(throws))
    apart = {
        pair: _apart(kept[pair[0]], kept[pair[1]], unseen) for pair in combinations(range(3), 2)
    }
    orders = [rank_sets(3).T[list(order)] for order in permutations(range(3))]
    together = [
        np.prod(
            [both.take(ranks[i] * 13 + ranks[j], axis=-1) for (i, j), both in apart.items()], axis=0
        )
        for ranks in orders
    ]
    for starter in range(13):
        left = np.maximum(unseen - _SAME[starter], 0)
        per_card = [player[..., starter, :] / np.maximum(left, 1) for player in throws]
        chances = np.zeros_like(together[0])
        for ranks, weights in zip(orders, together, strict=True):
            for rates, thrown in zip(per_card, ranks, strict=False):
                weights = weights * rates.take(thrown, axis=-1)
            chances += weights
        chances *= ways(3, left)
        yield chances / np.maximum(chances.sum(axis=-1, keepdims=True), 1e-300)


def _kept_given_throw(throws: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """[..., rank, rank thrown]: the chance that one given card of the rank is among those kept.

    By Bayes' rule, from how much likelier the throw is when that card is the starter.
    """
    of_rank, pack = unseen[..., None], unseen.sum(axis=-1)[..., None, None]
    overall = (throws * of_rank).sum(axis=-2, keepdims=True) / pack
    not_held = throws / np.maximum(overall, 1e-300) * (pack - 5) / pack
    not_kept = not_held * of_rank / np.maximum(of_rank - _SAME, 1)
    return np.asarray(np.where((of_rank > _SAME) & (overall > 1e-12), 1 - not_kept, 0))


def _apart(one: np.ndarray, other: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """[..., one's throw * 13 + other's throw]: the chance that the two hands share no card."""
    one = np.swapaxes(one, -1, -2)
    chance = (1 - one) * (1 - other) * np.exp(-(one * unseen[..., None, :]) @ other)
    return np.asarray(chance.reshape(*chance.shape[:-2], -1))
