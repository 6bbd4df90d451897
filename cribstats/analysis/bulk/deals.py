"""Many deals as arrays: sorted, numbered for the tables, or listed in full."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.rank_values import hand_values
from cribstats.analysis.bulk.suit_patterns import suit_patterns
from cribstats.cards import JACK, Hand, card_of, rank_of, suit_of
from cribstats.combinatorics import FULL_PACK, rank_sets, set_numbers, ways
from cribstats.rules import Rules

_DRAWN_FOR_ONE = 30  # of the deals in an even sample


class Deals(NamedTuple):
    cards: np.ndarray  # [deal, position], low card first
    ranks: np.ndarray  # the number of the rank set
    pattern: np.ndarray  # which cards share a suit
    jacks: np.ndarray  # a bit for each position that holds one
    suited: np.ndarray

    def part(self, rows: slice | np.ndarray) -> "Deals":
        return Deals(*(column[rows] for column in self))


def sort_cards(cards: np.ndarray) -> np.ndarray:
    """Each row in order. On a million short rows, swapping columns beats `numpy.sort`."""
    columns = list(np.ascontiguousarray(cards.T, np.uint8))
    for last in range(1, len(columns)):
        for at in range(last, 0, -1):
            low, high = columns[at - 1], columns[at]
            columns[at - 1], columns[at] = np.minimum(low, high), np.maximum(low, high)
    return np.array(columns).T


def deals_of(hands: Sequence[Hand], rules: Rules) -> Deals:
    cards = np.array([hand.cards for hand in hands], np.uint8).reshape(-1, rules.dealt)
    return number_deals(cards, rules, np.array([hand.suited for hand in hands], bool))


def number_deals(cards: np.ndarray, rules: Rules, suited: np.ndarray | bool = True) -> Deals:
    """From sorted rows of distinct cards."""
    patterns = suit_patterns(rules)
    ranks = rank_of(cards)
    suits, jacks = np.zeros((2, len(cards)), np.uint16)
    for at in range(rules.dealt):
        suits |= suit_of(cards[:, at]).astype(np.uint16) << 2 * at
        jacks |= (ranks[:, at] == JACK).astype(np.uint16) << at
    pattern = np.where(suited, patterns.number.take(suits), len(patterns.groups) - 1)
    return Deals(cards, set_numbers(ranks), pattern, jacks, np.broadcast_to(suited, len(cards)))


@cache
def every_deal(rules: Rules) -> tuple[Deals, np.ndarray]:
    """One deal of each kind that differs by more than a renaming of suits, and how many like it."""
    kinds = [
        _with_suit_sizes(sizes)
        for sizes in combinations_with_replacement(range(rules.dealt, -1, -1), 4)
        if sum(sizes) == rules.dealt
    ]
    cards, counts = map(np.concatenate, zip(*kinds, strict=True))
    cards = sort_cards(cards)
    order = np.lexsort([*cards.T[::-1], *rank_of(cards).T[::-1]])
    return number_deals(cards[order], rules), counts[order]


def every_rank_deal(rules: Rules) -> tuple[Deals, np.ndarray]:
    """Each rank set with its suits unknown, and how many deals have those ranks."""
    counts = np.rint(ways(rules.dealt, FULL_PACK)).astype(np.int64)
    order = np.lexsort(rank_sets(rules.dealt).T[::-1])
    order = order[counts[order] > 0]
    cards = card_of(rank_sets(rules.dealt)[order], 0).astype(np.uint8)
    for at in range(1, rules.dealt):
        cards[:, at] = np.maximum(cards[:, at], cards[:, at - 1] + 1)
    return number_deals(cards, rules, suited=False), counts[order]


def suited_at_random(cards: np.ndarray, random: "np.random.Generator") -> np.ndarray:
    """Renaming the suits of each rank apart makes every way to suit a deal equally likely."""
    suits = random.permuted(np.tile(np.arange(4, dtype=np.uint8), (len(cards), 13, 1)), axis=2)
    renamed = np.take_along_axis(suits.reshape(len(cards), 52), cards, axis=1)
    return sort_cards(card_of(rank_of(cards), 0) + renamed)


def even_sample(rules: Rules, size: int, seed: int = 0) -> np.ndarray:
    """[deal, position]: sorted deals that stand for them all better than random ones would.

    They are spread evenly from the worst hand to the best, and from low cards to high.
    """
    random = np.random.default_rng(seed)
    packs = np.tile(np.arange(52, dtype=np.uint8), (_DRAWN_FOR_ONE * size, 1))
    cards = sort_cards(random.permuted(packs, axis=1)[:, : rules.dealt])
    best_hands = hand_values(rules).take(set_numbers(rank_of(cards)), axis=0).max(axis=1)
    order = np.lexsort([rank_of(cards).sum(axis=1), best_hands.round()])
    return np.asarray(cards[order[random.integers(_DRAWN_FOR_ONE) :: _DRAWN_FOR_ONE]])


def _with_suit_sizes(sizes: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """As `every_deal`, for the deals with so many cards in each suit, longest first."""
    holdings = [
        card_of(np.array(list(combinations(range(13), size)), np.uint8), suit)
        for suit, size in enumerate(sizes)
    ]
    picks = np.indices([len(holding) for holding in holdings]).reshape(4, -1)
    for suit in range(3):
        if sizes[suit] == sizes[suit + 1]:
            picks = picks[:, picks[suit] <= picks[suit + 1]]
    names = picks + np.array(sizes)[:, None] * 10_000
    symmetries = sum((names[list(order)] == names).all(axis=0) for order in permutations(range(4)))
    cards = np.hstack([holding[pick] for holding, pick in zip(holdings, picks, strict=True)])
    return cards, np.asarray(24 // symmetries)
