"""The exact distribution of hand and crib, starter by starter, for the discards of one deal.

Ranks carry the work. A starter's suit changes the crib in only a few ways, so each discard
needs four distributions for each starter rank: see `_PLAIN` and its neighbours.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.cards import JACK, Card, Hand
from cribstats.combinatorics import rank_counts, rank_sets, set_number, ways
from cribstats.rules import CRIB_SIZE
from cribstats.scoring.tables import SCORES, crib_points, hand_points

# The jack of the starter's suit is out of the crib, may be thrown by another, or is my throw;
# or the starter matches the suit of my whole throw, and may make a flush.
_PLAIN, _THEIR_JACK, _MY_JACK, _SUITED = range(4)
_CASE = 13 * SCORES  # the cells that each of those takes

_STARTER_RANK, _STARTER_SUIT = np.divmod(np.arange(52), 4)
_MIXED = 4  # in place of a suit, for cards of several
_FOLLOWS = np.arange(_MIXED + 1)[:, None] == _STARTER_SUIT  # [suit, starter]
# [set of jacks, a bit a suit; starter]
_NOBS = (np.arange(16)[:, None] >> _STARTER_SUIT & 1) * (_STARTER_RANK != JACK)
_DUST = 1e-15


class Holdings(NamedTuple):
    """Some keeps, or some throws, by all that the show depends on."""

    size: int
    ranks: list[int]  # the number of the rank set
    jacks: list[int]  # a bit a suit
    suits: list[int]  # of all its cards, or _MIXED

    def nobs(self) -> np.ndarray:
        """[holding, starter]: points."""
        return np.asarray(_NOBS.take(self.jacks, axis=0))


class Cribs(NamedTuple):
    """[throw, case, points] holds distributions; `case[throw, starter]` says which applies."""

    distributions: np.ndarray
    case: np.ndarray

    def by_starter(self) -> np.ndarray:
        """[throw, starter, points]."""
        return np.asarray(self.distributions[np.arange(len(self.case))[:, None], self.case])


def holdings_of(card_sets: Sequence[Sequence[Card]], suited: bool) -> Holdings:
    ranks, jacks, suits = [], [], []
    for cards in card_sets:
        suit, held = cards[0] & 3 if suited else _MIXED, 0
        for card in cards:
            if card & 3 != suit:
                suit = _MIXED
            if card >> 2 == JACK:
                held |= 1 << (card & 3)
        ranks.append(_rank_set(tuple([card >> 2 for card in cards])))
        jacks.append(held)
        suits.append(suit)
    return Holdings(len(card_sets[0]), ranks, jacks, suits)


def starter_chances(seen: Hand, unseen: np.ndarray) -> np.ndarray:
    """[starter]. Without suits, what is left of a rank is spread over all four of them."""
    left = 52 - len(seen.cards)
    if not seen.suited:
        return np.asarray(unseen.repeat(4) / (4 * left))
    chances = np.full(52, 1 / left)
    chances.put(seen.cards, 0)
    return chances


def hand_scores(keeps: Holdings) -> np.ndarray:
    """[keep, starter]: the show."""
    points = keeps.nobs()
    points += hand_points(keeps.size).take(keeps.ranks, axis=0).repeat(4, axis=1)
    for at, suit in enumerate(keeps.suits):
        if suit != _MIXED:
            points[at] += keeps.size + _FOLLOWS[suit]
    return points


def crib_scores(throws: Holdings, seen: Hand, unseen: np.ndarray, rest: np.ndarray) -> Cribs:
    """`rest[starter's rank, rank set]` is the chance of the crib's other cards."""
    shapes = _shapes(CRIB_SIZE - throws.size)
    held = [0] * 4  # for each suit, a bit a rank
    for card in seen.cards:
        held[card & 3] |= 1 << (card >> 2)
    their_jacks = sum([1 << suit for suit in range(4) if not held[suit] >> JACK & 1])

    # One tally serves two cases: every crib, then the chance that nobs moves up a point.
    nobs = (rest.take(shapes.with_jack, axis=1) * (shapes.jacks / max(unseen[JACK], 1))).ravel()
    chances = np.concatenate([rest.ravel(), -nobs, nobs])
    flat = np.empty((len(throws.ranks), 4 * _CASE))
    for at, ranks in enumerate(throws.ranks):
        flat[at] = np.bincount(_cells(throws.size, ranks), chances, 4 * _CASE)
    cases = flat.reshape(-1, 4, _CASE)
    cases[:, _THEIR_JACK] += cases[:, _PLAIN]
    # No show passes 29, so a shift never spills from one starter's row into the next.
    cases[:, _MY_JACK, 1:] = cases[:, _PLAIN, :-1]
    case = throws.nobs() * (13 * _MY_JACK) + _first_cases(their_jacks)
    cribs = Cribs(flat.reshape(-1, 52, SCORES), case)

    # Of the ways to deal some different ranks, just one is all of a given suit.
    one_way = rest * shapes.all_different / np.maximum(ways(CRIB_SIZE - throws.size, unseen), 1)
    for suit in set(throws.suits) - {_MIXED}:
        flushes = (one_way * (shapes.rank_bits & held[suit] == 0)).ravel()
        for at, throw_suit in enumerate(throws.suits):
            if throw_suit == suit:
                cells = _flush_cells(throws.size, throws.ranks[at])
                moved = np.bincount(cells, flushes, _CASE)
                suited = cases[at, _SUITED]
                cribs.distributions[at].take(case[at, suit::4], 0, suited.reshape(13, SCORES))
                suited -= moved
                suited[5:] += moved[:-5]
                case[at, suit::4] = _SUITED_CASES
    return cribs


def joint_chances(starters: np.ndarray, hands: np.ndarray, cribs: Cribs) -> np.ndarray:
    """[discard, hand's points, crib's points], both on the same starter."""
    discards, rows = len(hands), hands.max() + 1
    cells = (hands + np.arange(0, discards * rows, rows)[:, None]) * 52 + cribs.case
    weights = np.bincount(cells.T.ravel(), starters.repeat(discards), discards * rows * 52)
    found = weights.reshape(discards, rows, 52) @ cribs.distributions
    joint = np.zeros((discards, SCORES, SCORES))
    # The dust that subtraction leaves would pass for a possible score.
    np.multiply(found, found > _DUST, out=joint[:, :rows])
    return joint


class _Shapes(NamedTuple):
    """About the rank sets of the crib's other cards."""

    with_jack: np.ndarray  # the sets that hold any
    jacks: np.ndarray  # how many each of those holds
    rank_bits: np.ndarray
    all_different: np.ndarray  # [starter's rank, set]


_SUITED_CASES = 13 * _SUITED + np.arange(13)
_rank_set = cache(set_number)


@cache
def _shapes(size: int) -> _Shapes:
    counts = rank_counts(size)
    with_jack = np.flatnonzero(counts[:, JACK])
    rank_bits = np.bitwise_or.reduce(1 << rank_sets(size), axis=1)
    all_different = (counts.T == 0) & (counts.max(axis=1) == 1)
    return _Shapes(with_jack, counts[with_jack, JACK], rank_bits, all_different.astype(float))


@cache
def _first_cases(their_jacks: int) -> np.ndarray:
    return np.asarray(_NOBS[their_jacks] * (13 * _THEIR_JACK) + _STARTER_RANK)


def _plain_cells(size: int, throw: int) -> np.ndarray:
    """[starter's rank, set]: each crib's place in a table of [starter's rank, points]."""
    return np.asarray(crib_points(size)[throw] + np.arange(0, _CASE, SCORES)[:, None])


@cache
def _cells(size: int, throw: int) -> np.ndarray:
    plain = _plain_cells(size, throw)
    jack = plain[:, _shapes(CRIB_SIZE - size).with_jack].ravel() + _THEIR_JACK * _CASE
    return np.concatenate([plain.ravel(), jack, jack + 1])


@cache
def _flush_cells(size: int, throw: int) -> np.ndarray:
    """Where cribs of one suit stand before their flush is counted. Any jack in them is nobs."""
    nobs = rank_counts(CRIB_SIZE - size)[:, JACK] + rank_counts(size)[throw, JACK] > 0
    return np.asarray(_plain_cells(size, throw) + nobs).ravel()
