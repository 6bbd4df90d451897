"""What the cards that I keep will show, with each starter."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cribstats.cards import JACK, Card, Hand, rank_of, suit_of
from cribstats.combinatorics import set_number
from cribstats.scoring.tables import hand_points

MIXED = 4  # in place of a suit, for cards of several
_STARTERS = np.arange(52)
# [set of jacks, a bit a suit; starter]: the point for his nobs
NOBS = (np.arange(16)[:, None] >> suit_of(_STARTERS) & 1) * (rank_of(_STARTERS) != JACK)
_FOLLOWS_SUIT = np.arange(4)[:, None] == suit_of(_STARTERS)  # [suit, starter]
# Added up, the keys of some cards count each rank and each suit in three bits, and mark the jacks.
_SUITS_AT, _JACKS_AT = 39, 51
_RANK_BITS = (1 << _SUITS_AT) - 1
_KEYS = [
    8 ** rank_of(card)
    + (8 ** suit_of(card) << _SUITS_AT)
    + ((rank_of(card) == JACK) << _JACKS_AT + suit_of(card))
    for card in range(52)
]


class Holdings(NamedTuple):
    """Some keeps, or some throws, each by all that the show depends on."""

    size: int
    ranks: list[int]  # the number of the rank set
    jacks: list[int]  # a bit a suit
    suits: list[int]  # of all its cards, or MIXED

    def nobs(self) -> np.ndarray:
        """[holding, starter]: 1 where it has the jack of the starter's suit."""
        return np.asarray(NOBS.take(self.jacks, axis=0))


def holdings_of(card_sets: Sequence[Sequence[Card]], suited: bool) -> Holdings:
    """The sets are all of one size. If they are not `suited`, none counts as a flush."""
    return _holdings(
        [sum(map(_KEYS.__getitem__, cards)) for cards in card_sets], len(card_sets[0]), suited
    )


def every_split(hand: Hand, thrown: int) -> tuple[Holdings, Holdings]:
    """The keeps and the throws, in the order of `combinatorics.splits`."""
    keys = [_KEYS[card] for card in hand.cards]
    whole, throws = sum(keys), list(map(sum, combinations(keys, thrown)))
    keeps = _holdings([whole - throw for throw in throws], len(keys) - thrown, hand.suited)
    return keeps, _holdings(throws, thrown, hand.suited)


def _holdings(keys: list[int], size: int, suited: bool) -> Holdings:
    suits = [_one_suit(key >> _SUITS_AT & 0o7777) if suited else MIXED for key in keys]
    ranks = [_set_number(key & _RANK_BITS) for key in keys]
    return Holdings(size, ranks, [key >> _JACKS_AT for key in keys], suits)


def starter_chances(seen: Hand, unseen: np.ndarray) -> np.ndarray:
    """[starter]: its chance. Without suits, what is left of a rank is spread over all four."""
    left = 52 - len(seen.cards)
    if not seen.suited:
        return np.asarray(unseen.repeat(4) / (4 * left))
    chances = np.full(52, 1 / left)
    chances.put(seen.cards, 0)
    return chances


def hand_scores(keeps: Holdings) -> np.ndarray:
    """[keep, starter]: the points in the show, flush and nobs included."""
    points = keeps.nobs()
    points += hand_points(keeps.size).take(keeps.ranks, axis=0).repeat(4, axis=1)
    for at, suit in enumerate(keeps.suits):
        if suit != MIXED:
            points[at] += keeps.size + _FOLLOWS_SUIT[suit]
    return points


@cache
def _set_number(counts: int) -> int:
    return set_number(rank for rank in range(13) for _ in range(counts >> 3 * rank & 7))


@cache
def _one_suit(counts: int) -> int:
    present = [suit for suit in range(4) if counts >> 3 * suit & 7]
    return present[0] if len(present) == 1 else MIXED
