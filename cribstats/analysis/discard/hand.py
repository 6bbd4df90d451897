"""What the cards that I keep will show, with each starter."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.cards import JACK, Card, Hand, Rank, rank_of, suit_of
from cribstats.combinatorics import set_number
from cribstats.scoring.tables import hand_points

MIXED = 4  # in place of a suit, for cards of several
_STARTERS = np.arange(52)
# [set of jacks, a bit a suit; starter]: the point for his nobs
NOBS = (np.arange(16)[:, None] >> suit_of(_STARTERS) & 1) * (rank_of(_STARTERS) != JACK)
_FOLLOWS_SUIT = np.arange(4)[:, None] == suit_of(_STARTERS)  # [suit, starter]
_RANK_AND_SUIT = [(rank_of(card), suit_of(card)) for card in range(52)]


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
    holdings = Holdings(len(card_sets[0]), [], [], [])
    for cards in card_sets:
        ranks, jacks = [], 0
        one_suit = suit_of(cards[0]) if suited else MIXED
        for card in cards:
            rank, suit = _RANK_AND_SUIT[card]
            ranks.append(rank)
            if suit != one_suit:
                one_suit = MIXED
            if rank == JACK:
                jacks |= 1 << suit
        holdings.ranks.append(_set_number(tuple(ranks)))
        holdings.jacks.append(jacks)
        holdings.suits.append(one_suit)
    return holdings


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
def _set_number(ranks: tuple[Rank, ...]) -> int:
    return set_number(ranks)
