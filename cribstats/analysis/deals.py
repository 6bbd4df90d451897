"""Many deals as arrays, and the lists of them that tables and solvers go through.

A deal is known by three numbers: its set of ranks, which of its cards share a suit, and where its
jacks are. `bulk.py` looks its throws up by those.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

import numpy as np

from cribstats.cards import JACK, Hand, card_of, rank_of, suit_of
from cribstats.rules import Rules
from cribstats.scoring.combinatorics import (
    FULL_PACK,
    rank_counts,
    rank_sets,
    set_numbers,
    split_sets,
    splits,
    ways,
)
from cribstats.scoring.tables import hand_points

# Suits


class SuitPatterns(NamedTuple):
    """What flushes and nobs add for each pattern: a way to share a sorted deal among the suits. The
    last pattern stands for unknown suits."""

    number: np.ndarray  # [the suits, two bits a position]: the pattern
    groups: np.ndarray  # [pattern, suit]: a bit for each position in that suit
    throw_group: np.ndarray  # [pattern, discard]: the group that holds the whole throw, or 0
    keep_flush: np.ndarray  # [pattern, discard]
    hand: np.ndarray  # [pattern, jacks as a bit a position, discard]: flush and nobs
    crib: np.ndarray  # the same for the nobs of a jack that I throw


@cache
def suit_patterns(rules: Rules) -> SuitPatterns:
    """Returns tables of every way that a deal's cards can share suits, with the mean points that
    flushes and nobs add after each throw. With them, many deals can be valued by look-up."""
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
    """Finds which keeps or throws are all of one suit, and so may make a flush.

    For each [suit pattern, row of `chosen` positions], it returns a bit mask of all the positions
    in the deal that have that suit, or 0 if the chosen cards' suits differ.
    """
    bits = (1 << chosen).sum(axis=1)
    holding: np.ndarray = np.where(groups[:, :, None] & bits == bits, groups[:, :, None], 0)
    return np.asarray(holding.sum(axis=1))


def _starter_follows(group: np.ndarray, left: int) -> np.ndarray:
    """Returns the chance that the starter is of a given suit, on which nobs and the last point of a
    flush depend. `group` has a bit set for each card of that suit in my deal, and `left` cards are
    unseen."""
    chance: np.ndarray = (13 - np.bitwise_count(group)) / left
    return chance


# Deals

_DRAWN_FOR_ONE = 30  # random deals drawn for each that `even_sample` keeps


class Deals(NamedTuple):
    cards: np.ndarray  # [deal, position], low card first
    ranks: np.ndarray  # the number of the rank set
    pattern: np.ndarray  # which cards share a suit
    jacks: np.ndarray  # a bit for each position that holds one
    suited: np.ndarray

    def part(self, rows: slice | np.ndarray) -> "Deals":
        return Deals(*(column[rows] for column in self))


def sort_cards(cards: np.ndarray) -> np.ndarray:
    """Returns each row's cards in order. On a million short rows, swapping columns beats
    `numpy.sort`."""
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
    """Makes `Deals` of sorted rows of cards, by adding the numbers with which `DiscardTables` looks
    up each deal's ranks, suits and jacks."""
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
    """Returns every possible deal, and how many real deals each stands for. Deals that differ only
    by a renaming of the suits are listed once, which keeps `table hands` short."""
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
    """Returns one deal for each possible set of ranks, with its suits unknown, and how many real
    deals have those ranks. The counts are the weights for an average over all deals."""
    counts = np.rint(ways(rules.dealt, FULL_PACK)).astype(np.int64)
    order = np.lexsort(rank_sets(rules.dealt).T[::-1])
    order = order[counts[order] > 0]
    cards = card_of(rank_sets(rules.dealt)[order], 0).astype(np.uint8)
    for at in range(1, rules.dealt):
        cards[:, at] = np.maximum(cards[:, at], cards[:, at - 1] + 1)
    return number_deals(cards, rules, suited=False), counts[order]


def suited_at_random(cards: np.ndarray, random: "np.random.Generator") -> np.ndarray:
    """Returns the same deals with suits drawn at random, to make real hands of bare ranks. Each way
    to suit the ranks is equally likely."""
    suits = random.permuted(np.tile(np.arange(4, dtype=np.uint8), (len(cards), 13, 1)), axis=2)
    renamed = np.take_along_axis(suits.reshape(len(cards), 52), cards, axis=1)
    return sort_cards(card_of(rank_of(cards), 0) + renamed)


def even_sample(rules: Rules, size: int, seed: int = 0) -> np.ndarray:
    """Returns a stratified sample of sorted deals, as [deal, position]. It averages better than a
    random one, being spread evenly from the worst hand to the best and from low cards to high."""
    random = np.random.default_rng(seed)
    packs = np.tile(np.arange(52, dtype=np.uint8), (_DRAWN_FOR_ONE * size, 1))
    cards = sort_cards(random.permuted(packs, axis=1)[:, : rules.dealt])
    best_hands = hand_values(rules).take(set_numbers(rank_of(cards)), axis=0).max(axis=1)
    order = np.lexsort([rank_of(cards).sum(axis=1), best_hands.round()])
    return np.asarray(cards[order[random.integers(_DRAWN_FOR_ONE) :: _DRAWN_FOR_ONE]])


def _with_suit_sizes(sizes: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the deals whose four suits have these numbers of cards, longest first, and how many
    real deals each stands for once suits are renamed. `every_deal` joins these lists."""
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


@cache
def hand_values(rules: Rules) -> np.ndarray:
    """Returns the mean fifteens, pairs and runs of the keep after each throw from every set of
    dealt ranks, as [dealt set, discard]. Flush and nobs are added later."""
    keeps = split_sets(rules.dealt, rules.thrown)[1]
    points = hand_points(rules.kept).take(keeps, axis=0)
    values: np.ndarray = np.einsum("mds,ms->md", points, unseen_beside(rules) / (52 - rules.dealt))
    return values


@cache
def unseen_beside(rules: Rules) -> np.ndarray:
    """Returns how many cards of each rank each deal leaves in the pack, as [dealt set, rank]."""
    unseen: np.ndarray = np.maximum(4 - rank_counts(rules.dealt), 0)
    return unseen
