"""What the suits of a deal add to its discards, tabulated by which cards share a suit."""

from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import splits
from cribstats.rules import Rules


class SuitPatterns(NamedTuple):
    """Positions are those of the sorted deal. The last pattern stands for unknown suits."""

    number: np.ndarray  # [the suits, two bits a position]: the pattern
    groups: np.ndarray  # [pattern, suit]: a bit for each position in that suit
    throw_group: np.ndarray  # [pattern, discard]: the group that holds the whole throw, or 0
    keep_flush: np.ndarray  # [pattern, discard]
    hand: np.ndarray  # [pattern, jacks as a bit a position, discard]: flush and nobs
    crib: np.ndarray  # the same for the nobs of a jack that I throw


@cache
def suit_patterns(rules: Rules) -> SuitPatterns:
    dealt, left = rules.dealt, 52 - rules.dealt
    places = np.arange(dealt)
    suits = np.arange(4**dealt)[:, None] >> 2 * places & 3
    every_group = np.sort([(suits == suit) @ (1 << places) for suit in range(4)], axis=0).T
    groups, number = np.unique(every_group, axis=0, return_inverse=True)
    groups = np.vstack([groups, np.zeros(4, np.intp)])

    throws, keeps = splits(dealt, rules.thrown)
    throw_group, keep_group, card_group = (
        _group_of(groups, chosen) for chosen in (throws, keeps, places[:, None])
    )
    flush = np.where(keep_group > 0, rules.kept + _starter_follows(keep_group, left), 0)
    jacks = np.arange(1 << dealt)[:, None] >> places & 1
    nobs = jacks * _starter_follows(card_group, left)[:, None, :]
    # With suits unknown, any starter but a jack matches a jack one time in four.
    nobs[-1] = jacks * (left - 4 + jacks.sum(axis=1, keepdims=True)) / (4 * left)
    hand = nobs.take(keeps, axis=2).sum(axis=3) + flush[:, None, :]
    crib = nobs.take(throws, axis=2).sum(axis=3)
    return SuitPatterns(number.ravel(), groups, throw_group, keep_group > 0, hand, crib)


def _group_of(groups: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """[pattern, choice]: the group that holds all the chosen positions, or 0."""
    bits = (1 << chosen).sum(axis=1)
    holding: np.ndarray = np.where(groups[:, :, None] & bits == bits, groups[:, :, None], 0)
    return np.asarray(holding.sum(axis=1))


def _starter_follows(group: np.ndarray, left: int) -> np.ndarray:
    chance: np.ndarray = (13 - np.bitwise_count(group)) / left
    return chance
