"""The chance of each score in the crib, for each throw and each starter.

Ranks carry the work. A starter's suit changes the crib in only four ways, so each throw needs
four cases for each rank of starter: see `PLAIN` and its neighbours.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.hand import MIXED, NOBS, Holdings
from cribstats.cards import JACK, Hand, Suit, rank_of, suit_of
from cribstats.combinatorics import rank_counts, rank_sets, ways
from cribstats.rules import CRIB_SIZE
from cribstats.scoring.tables import SCORES, crib_points

PLAIN = 0  # the jack of the starter's suit cannot be in the crib
THEIR_JACK = 1  # somebody else may have thrown it
MY_JACK = 2  # I threw it
SUITED = 3  # the starter matches the suit of my whole throw, and may make a flush
_CASE = 13 * SCORES  # the cells that each of those takes: [starter's rank, points]
_SUITED_ROWS = 13 * SUITED + np.arange(13)
FLUSH = CRIB_SIZE + 1


class Cribs(NamedTuple):
    distributions: np.ndarray  # [throw, case * 13 + starter's rank, points]: the chance
    row: np.ndarray  # [throw, starter]: which of those distributions applies

    def by_starter(self) -> np.ndarray:
        """[throw, starter, points]: the chance of that crib, given the starter."""
        return np.asarray(self.distributions[np.arange(len(self.row))[:, None], self.row])


def crib_chances(throws: Holdings, seen: Hand, unseen: np.ndarray, rest: np.ndarray) -> Cribs:
    """What the crib may score after each throw, when I have `seen` these cards.

    `rest[starter's rank, rank set]` is the chance of the crib's other cards.
    """
    held = _ranks_held_by_suit(seen)
    cribs = Cribs(_without_flushes(throws, unseen, rest), _rows_by_jack(throws, held))
    if suits := set(throws.suits) - {MIXED}:
        one_suit = _chance_in_one_suit(rest, CRIB_SIZE - throws.size, unseen)
        for suit in suits:
            _add_flushes(cribs, throws, suit, one_suit, held[suit])
    return cribs


def _ranks_held_by_suit(seen: Hand) -> list[int]:
    """For each suit, a bit for each rank of it that I hold."""
    held = [0] * 4
    for card in seen.cards:
        held[suit_of(card)] |= 1 << rank_of(card)
    return held


def _without_flushes(throws: Holdings, unseen: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """The distributions of the first three cases, with space left for the fourth."""
    sets = _other_cards(CRIB_SIZE - throws.size)
    right_jack = sets.jacks / max(unseen[JACK], 1)  # that a set's jacks include a given one
    nobs = (rest.take(sets.with_jack, axis=1) * right_jack).ravel()
    # One tally serves two cases: every crib, then the chance that nobs moves up a point.
    chances = np.concatenate([rest.ravel(), -nobs, nobs])
    flat = np.empty((len(throws.ranks), 4 * _CASE))
    for at, ranks in enumerate(throws.ranks):
        if (first := throws.ranks.index(ranks)) < at:
            flat[at] = flat[first]
        else:
            flat[at] = np.bincount(_cells(throws.size, ranks), chances, 4 * _CASE)
    cases = flat.reshape(-1, 4, _CASE)
    cases[:, THEIR_JACK] += cases[:, PLAIN]
    # No show passes 29, so a shift never spills from one starter's row into the next.
    cases[:, MY_JACK, 1:] = cases[:, PLAIN, :-1]
    return cases.reshape(-1, 4 * 13, SCORES)


def _rows_by_jack(throws: Holdings, held: list[int]) -> np.ndarray:
    """[throw, starter]: the distribution that applies, by where that suit's jack may be."""
    unseen_jacks = sum([1 << suit for suit in range(4) if not held[suit] >> JACK & 1])
    return np.asarray(throws.nobs() * (13 * MY_JACK) + _rows_without_my_jack(unseen_jacks))


def _chance_in_one_suit(rest: np.ndarray, size: int, unseen: np.ndarray) -> np.ndarray:
    """[starter's rank, set]: the chance that the other cards are that set, all of a given suit.

    Of the ways to deal some different ranks, just one is all of that suit.
    """
    return np.asarray(rest * _other_cards(size).all_different / np.maximum(ways(size, unseen), 1))


def _add_flushes(
    cribs: Cribs, throws: Holdings, suit: Suit, one_suit: np.ndarray, held: int
) -> None:
    """Fills in the fourth case for each throw of this suit. `held` is my ranks in the suit."""
    still_in_pack = _other_cards(CRIB_SIZE - throws.size).rank_bits & held == 0
    flushes = (one_suit * still_in_pack).ravel()
    for at, throw_suit in enumerate(throws.suits):
        if throw_suit == suit:
            suited = cribs.distributions[at, 13 * SUITED :]
            cribs.distributions[at].take(cribs.row[at, suit::4], axis=0, out=suited)
            moved = np.bincount(_flush_cells(throws.size, throws.ranks[at]), flushes, _CASE)
            cells = suited.reshape(-1)
            cells -= moved
            cells[FLUSH:] += moved[:-FLUSH]
            cribs.row[at, suit::4] = _SUITED_ROWS


class _OtherCards(NamedTuple):
    """About the rank sets that the crib's other cards can be."""

    with_jack: np.ndarray  # the sets that hold any
    jacks: np.ndarray  # how many each of those holds
    rank_bits: np.ndarray  # [set]: a bit for each rank in it
    all_different: np.ndarray  # [starter's rank, set]: 1 if no rank repeats


@cache
def _other_cards(size: int) -> _OtherCards:
    counts = rank_counts(size)
    with_jack = np.flatnonzero(counts[:, JACK])
    rank_bits = np.bitwise_or.reduce(1 << rank_sets(size), axis=1)
    all_different = (counts.T == 0) & (counts.max(axis=1) == 1)
    return _OtherCards(with_jack, counts[with_jack, JACK], rank_bits, all_different.astype(float))


@cache
def _rows_without_my_jack(unseen_jacks: int) -> np.ndarray:
    return np.asarray(NOBS[unseen_jacks] * (13 * THEIR_JACK) + rank_of(np.arange(52)))


def _plain_cells(size: int, throw: int) -> np.ndarray:
    """[starter's rank, set]: each crib's place in a table of [starter's rank, points]."""
    return np.asarray(crib_points(size)[throw] + np.arange(0, _CASE, SCORES)[:, None])


@cache
def _cells(size: int, throw: int) -> np.ndarray:
    """Where the tally puts every crib, then those with a jack, then the same with nobs."""
    plain = _plain_cells(size, throw)
    jack = plain[:, _other_cards(CRIB_SIZE - size).with_jack].ravel() + THEIR_JACK * _CASE
    return np.concatenate([plain.ravel(), jack, jack + 1])


@cache
def _flush_cells(size: int, throw: int) -> np.ndarray:
    """Where cribs of one suit stand before their flush is counted. Any jack in them is nobs."""
    nobs = rank_counts(CRIB_SIZE - size)[:, JACK] + rank_counts(size)[throw, JACK] > 0
    return np.asarray(_plain_cells(size, throw) + nobs).ravel()
