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
_STARTER_RANK, _STARTER_SUIT = np.divmod(np.arange(52), 4)
_NOT_JACK = _STARTER_RANK != JACK
_MATCHES = np.eye(4, dtype=np.uint8)[:, _STARTER_SUIT]  # [suit, starter]
# [set of jacks, a bit a suit; starter]
_NOBS = ((np.arange(16)[:, None] >> _STARTER_SUIT & 1) * _NOT_JACK).astype(np.uint8)
_DUST = 1e-15


class Cribs(NamedTuple):
    """[throw, case, points] holds distributions; `case[throw, starter]` says which applies."""

    distributions: np.ndarray
    case: np.ndarray

    def by_starter(self) -> np.ndarray:
        """[throw, starter, points]."""
        chances: np.ndarray = self.distributions[np.arange(len(self.case))[:, None], self.case]
        return chances


def starter_chances(seen: Hand, unseen: np.ndarray) -> np.ndarray:
    """[starter]. Without suits, what is left of a rank is spread over all four of them."""
    left = 52 - len(seen.cards)
    if not seen.suited:
        return np.asarray(unseen.repeat(4) / (4 * left))
    chances = np.full(52, 1 / left)
    chances[list(seen.cards)] = 0
    return chances


def hand_scores(keeps: Sequence[Sequence[Card]], numbers: np.ndarray, suited: bool) -> np.ndarray:
    """[keep, starter]: the show, given the keeps and the numbers of their rank sets."""
    size = len(keeps[0])
    points: np.ndarray = hand_points(size).take(numbers, axis=0).repeat(4, axis=1)
    for at, keep in enumerate(keeps):
        if suited and (suit := _one_suit(keep)) is not None:
            points[at] += size + _MATCHES[suit]
    points += nobs_points(keeps)
    return points


def nobs_points(holdings: Sequence[Sequence[Card]]) -> np.ndarray:
    """[holding, starter]."""
    return np.asarray(_NOBS.take([_jacks(cards) for cards in holdings], axis=0))


def crib_scores(
    throws: Sequence[Sequence[Card]], seen: Hand, unseen: np.ndarray, rest: np.ndarray
) -> Cribs:
    """`rest[starter's rank, rank set]` is the chance of the crib's other cards."""
    size = len(throws[0])
    cells, jack_cells, with_jack, jacks_in = _cells(size)
    numbers = [set_number([card >> 2 for card in throw]) for throw in throws]
    distributions = np.zeros((len(throws), 4, 13, SCORES))
    plain = _tally(cells.take(numbers, axis=0), rest)
    distributions[:, _PLAIN] = plain
    distributions[:, _MY_JACK, :, 1:] = plain[..., :-1]
    right_jack = rest.take(with_jack, axis=1) * (jacks_in / max(unseen[JACK], 1))
    nobs = _tally(jack_cells.take(numbers, axis=0), right_jack)
    distributions[:, _THEIR_JACK] = _moved(plain, nobs, 1)

    their_jacks = _NOBS[15 ^ _jacks(seen.cards)]
    kind = nobs_points(throws) * _MY_JACK + their_jacks * _THEIR_JACK
    if seen.suited:
        _add_flushes(distributions, kind, throws, numbers, seen, unseen, rest)
    return Cribs(distributions.reshape(len(throws), 52, SCORES), kind * 13 + _STARTER_RANK)


def joint_chances(starters: np.ndarray, hands: np.ndarray, cribs: Cribs) -> np.ndarray:
    """[discard, hand's points, crib's points], both on the same starter."""
    discards = len(hands)
    cells = (np.arange(discards)[:, None] * SCORES + hands) * 52 + cribs.case
    weights = np.bincount(cells.ravel(), np.tile(starters, discards), discards * SCORES * 52)
    joint: np.ndarray = weights.reshape(discards, SCORES, 52) @ cribs.distributions
    joint[joint < _DUST] = 0
    return joint


def _add_flushes(
    distributions: np.ndarray,
    kind: np.ndarray,
    throws: Sequence[Sequence[Card]],
    numbers: list[int],
    seen: Hand,
    unseen: np.ndarray,
    rest: np.ndarray,
) -> None:
    suited = {at: suit for at, throw in enumerate(throws) if (suit := _one_suit(throw)) is not None}
    if not suited:
        return
    size = len(throws[0])
    rows, suits = np.array(list(suited)), list(suited.values())
    held = [0] * 4
    for card in seen.cards:
        held[card & 3] |= 1 << (card >> 2)
    rank_bits, all_different, holds_jack = _flush_shapes(CRIB_SIZE - size)
    # Of the ways to deal these ranks, just one is all of the suit.
    one_way = rest * all_different / np.maximum(ways(CRIB_SIZE - size, unseen), 1)
    free = (np.array([held[suit] for suit in suits])[:, None] & rank_bits) == 0
    before = kind.reshape(-1, 13, 4)[rows, :, suits]  # [row, starter's rank]
    nobs = (before == _MY_JACK)[:, :, None] | holds_jack
    cells = _cells(size)[0].take([numbers[at] for at in suited], axis=0) + nobs
    flushes = _tally(cells, one_way * free[:, None, :])
    unsuited = distributions[rows[:, None], before, np.arange(13)]
    distributions[rows, _SUITED] = _moved(unsuited, flushes, 5)
    kind.reshape(-1, 13, 4)[rows, :, suits] = _SUITED


def _tally(cells: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """[throw, starter's rank, points]: adds up the chances, which are alike for every throw."""
    rows, width = len(cells), 13 * SCORES
    weights = np.empty(cells.shape)
    weights[...] = chances
    flat = cells + np.arange(0, rows * width, width)[:, None, None]
    tally = np.bincount(flat.ravel(), weights.ravel(), rows * width)
    return tally[: rows * width].reshape(rows, 13, SCORES)


def _moved(chances: np.ndarray, part: np.ndarray, points: int) -> np.ndarray:
    """The distribution once `part` of it has scored these points more."""
    moved: np.ndarray = chances - part
    # No show passes 29, so nothing spills from one row into the next.
    moved.ravel()[points:] += part.ravel()[:-points]
    return moved


def _one_suit(cards: Sequence[Card]) -> int | None:
    suit = cards[0] & 3
    for card in cards:
        if card & 3 != suit:
            return None
    return suit


def _jacks(cards: Sequence[Card]) -> int:
    return sum([1 << (card & 3) for card in cards if card >> 2 == JACK])


@cache
def _cells(thrown: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each crib's cell in a [starter's rank, points] table; then the same for those with jacks."""
    cells = crib_points(thrown) + (np.arange(13, dtype=np.int16) * SCORES)[:, None]
    jacks = rank_counts(CRIB_SIZE - thrown)[:, JACK]
    with_jack = np.flatnonzero(jacks)
    return cells, cells.take(with_jack, axis=2), with_jack, jacks[with_jack]


@cache
def _flush_shapes(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts = rank_counts(size)
    all_different = (counts.T == 0) & (counts.max(axis=1) == 1)
    rank_bits = np.bitwise_or.reduce(1 << rank_sets(size), axis=1)
    return rank_bits, all_different, counts[:, JACK] > 0
