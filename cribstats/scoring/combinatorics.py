"""Rank sets: hands with the suits forgotten, numbered so that tables can be indexed by them.

Sets of one size are ordered by their highest rank, then their next highest, and so on. The
few that hold five of a rank keep their numbers, and there are no ways to deal them.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

FULL_PACK = np.full(13, 4)

# What the rank at each sorted position adds to a set's number.
_STEPS = [[comb(rank + at, at + 1) for rank in range(13)] for at in range(7)]
_STEP_ARRAY = np.array(_STEPS)
# Three bits a rank: the keys of two sets add up to the key of their union.
_RANK_KEYS = 8 ** np.arange(13, dtype=np.int64)


def set_count(size: int) -> int:
    return comb(12 + size, size)


@cache
def rank_sets(size: int) -> np.ndarray:
    """Returns every rank set (a hand with its suits ignored) of `size` cards, as [set, position].

    Each row is sorted, low rank first. Its index is the set's number, by which tables are indexed.
    """
    # Stored by column, since most work goes a card at a time.
    sets = np.empty((size, set_count(size)), np.intp)
    if size:
        smaller = rank_sets(size - 1).T
        for top, start in enumerate(_STEPS[size - 1]):
            width = comb(top + size - 1, size - 1)
            sets[:-1, start : start + width] = smaller[:, :width]
            sets[-1, start : start + width] = top
    return sets.T


def set_number(ranks: Iterable[int]) -> int:
    """Returns the index of a hand with these ranks, in any order, in tables that ignore suits."""
    return sum([_STEPS[at][rank] for at, rank in enumerate(sorted(ranks))])


def set_numbers(ranks: np.ndarray) -> np.ndarray:
    """Returns the index of each of many hands in tables that ignore suits, as `set_number` does.

    Each hand's ranks lie along the last axis, and must be sorted.
    """
    numbers = np.zeros(ranks.shape[:-1], np.intp)
    for at in range(ranks.shape[-1]):
        numbers += _STEP_ARRAY[at].take(ranks[..., at])
    return numbers


@cache
def rank_counts(size: int) -> np.ndarray:
    """Returns how many cards of each rank every rank set of `size` cards has, as [set, rank].

    A rank set is a hand with its suits ignored.
    """
    counts: np.ndarray = (_keys(size)[:, None] >> 3 * np.arange(13)) & 7
    return counts


@cache
def unions(size: int, other: int) -> np.ndarray:
    """Returns a table for adding cards to a hand, such as a starter to a keep, ignoring suits.

    The entry at [set of `size` ranks, set of `other` ranks] is the number (the index in
    `rank_sets`) of the set that the two make together.
    """
    # Each row of sums is in order, which the search is quickest with.
    return np.asarray(
        _keys(size + other).searchsorted(_keys(other)[:, None] + _keys(size)).T.copy()
    )


@cache
def without_card(size: int) -> np.ndarray:
    """Returns a table for taking one card out of a hand, as when it is laid, ignoring suits.

    The entry at [set of `size` ranks, position] is the number (the index in `rank_sets`) of the set
    that is left without the card at that position.
    """
    return np.asarray(
        _keys(size - 1).searchsorted(_keys(size)[:, None] - _RANK_KEYS[rank_sets(size)])
    )


def ways(size: int, unseen: Sequence[int] | np.ndarray) -> np.ndarray:
    """Returns how many ways each set of `size` ranks can be dealt, as [..., set].

    The pack has `unseen[..., rank]` cards of each rank. The counts weight the hands that may be
    held.
    """
    factors = _CHOICES.take(unseen, axis=0)
    factors = factors.reshape(*factors.shape[:-2], -1)
    if size > 4:  # the sets with one top rank begin as the first of the smaller sets do
        smaller = ways(size - 1, unseen)
        starts = [smaller[..., : comb(top + size - 1, size - 1)] for top in range(13)]
        return np.asarray(
            np.concatenate(starts, axis=-1) * factors.take(_copies(size)[-1], axis=-1)
        )
    first, *rest = _copies(size)
    product: np.ndarray = factors.take(first, axis=-1)
    for copy in rest:
        product *= factors.take(copy, axis=-1)
    return product


@cache
def splits(dealt: int, thrown: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns every way to throw `thrown` of `dealt` cards, as positions in the hand.

    The first array has the positions thrown and the second those kept, with a row for each discard.
    """
    throws = list(combinations(range(dealt), thrown))
    keeps = [[at for at in range(dealt) if at not in throw] for throw in throws]
    return np.array(throws, np.intp), np.array(keeps, np.intp)


@cache
def split_sets(dealt: int, thrown: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns the ranks thrown and the ranks kept by every discard from every hand, ignoring suits.

    Both arrays are [dealt set, discard], and hold set numbers (indexes in `rank_sets`), by which
    the values of cribs and keeps are looked up.
    """
    throws, keeps = splits(dealt, thrown)
    sets = rank_sets(dealt)
    return set_numbers(sets[:, throws]), set_numbers(sets[:, keeps])


# [unseen, copy]: multiplied over the copies of a rank, these make a binomial coefficient.
_CHOICES = np.maximum(np.arange(5)[:, None] - np.arange(8), 0) / np.arange(1, 9)


@cache
def _keys(size: int) -> np.ndarray:
    keys: np.ndarray = _RANK_KEYS.take(rank_sets(size).T).sum(axis=0)
    return keys


@cache
def _copies(size: int) -> np.ndarray:
    """Returns where `ways` finds each card's factor when it counts the ways to deal a set of ranks.

    The entry at [position, set] is the card's rank times 8, plus how many of that rank come before
    it in the set.
    """
    ranks = rank_sets(size).T
    copies = ranks * 8
    for at in range(1, size):
        copies[at] += (ranks[at] == ranks[at - 1]) * ((copies[at - 1] & 7) + 1)
    return np.asarray(copies)
