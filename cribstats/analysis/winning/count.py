"""The count: what each player may score in a deal, after each throw and on each starter.

It has four parts, which it takes to be independent given the starter: my keep's pegging, which is
a stored `Race`; their hand; my hand; and the crib. None of them depends on the score, so one count
serves every score. `finishes.py` turns it into chances.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.beliefs.their_suits import suit_extras
from cribstats.analysis.discard.values import ThrowValues
from cribstats.cards import JACK, Card
from cribstats.combinatorics import rank_counts
from cribstats.models.play_machine import DEALER, seat_of
from cribstats.models.races import Race
from cribstats.rules import HEELS
from cribstats.scoring.tables import SCORES, hand_points

# A cut is the starters of one rank that give my keep the same show. Each rank has two, since a
# starter's suit may add to my hand or not.
CUT_RANKS = np.arange(13).repeat(2)
CUT_HEELS = HEELS * (CUT_RANKS == JACK)
DEALER_SCORES = HEELS + 2 * SCORES  # more than his heels, a hand and a crib can come to


class Count(NamedTuple):
    """For some throws from one deal."""

    seat: int  # mine
    keeps: np.ndarray  # [throw]: the number of the rank set that is kept
    kept: np.ndarray  # [throw, rank]: the copies
    thrown: np.ndarray
    chances: np.ndarray  # [throw, cut]: of that cut
    shows: np.ndarray  # [throw, cut]: my hand's points
    pegging: Race  # [throw]
    # [row, points]: the chance. Many cuts share a row: if I am pone, all that give me one show, and
    # otherwise all of one rank.
    pone_hands: np.ndarray
    pone_rows: np.ndarray  # [throw, cut]: the row of `pone_hands` that applies
    dealer_shows: np.ndarray  # [throw, cut, points]: the chance, for heels, hand and crib together


def count_deal(
    values: ThrowValues, places: Sequence[int] | None = None, cut: Sequence[Card] | None = None
) -> Count:
    """For every throw, or for those at `places`. The starter is any, or one of those in `cut`."""
    chosen, seat = list(places or range(len(values.throws))), seat_of(values.role)
    starters = values.starters * (1 if cut is None else np.bincount(cut, minlength=52))
    by_suit = values.hands[chosen].reshape(-1, 13, 4)
    shows = np.stack([by_suit.min(axis=2), by_suit.max(axis=2)], axis=2)
    adds = by_suit > shows[..., :1]
    in_cut = np.stack([~adds, adds], axis=2) * starters.reshape(13, 1, 4) / starters.sum()
    chances = in_cut.sum(axis=3)  # [throw, rank, whether its suit adds]
    cribs = in_cut @ values.cribs.by_starter()[chosen].reshape(-1, 13, 4, SCORES)
    cribs /= np.maximum(chances, 1e-300)[..., None]
    chances, shows = chances.reshape(len(chosen), -1), shows.reshape(len(chosen), -1)

    if seat == DEALER:
        pone_hands, pone_rows = _their_hands(values), np.broadcast_to(CUT_RANKS, shows.shape)
        dealer_shows = _with_more(cribs.reshape(*shows.shape, -1), shows + CUT_HEELS)
    else:
        pone_hands, pone_rows = np.eye(shows.max() + 1, SCORES), shows
        with_hands = cribs @ after_scoring(_their_hands(values), SCORES)
        dealer_shows = _with_more(with_hands.reshape(*shows.shape, -1), CUT_HEELS)

    # The race is stored for the keep alone. Its mean is known for these very cards.
    keeps = np.take(values.keep_sets, chosen)
    dealer_nets = values.figures["pegging"][chosen] * (1 if seat == DEALER else -1)
    pegging = values.opponent.races.races(seat, keeps).reweighted(dealer_nets)
    kept = rank_counts(values.opponent.rules.kept)[keeps]
    thrown = 4 - values.unseen - kept
    return Count(
        seat, keeps, kept, thrown, chances, shows, pegging, pone_hands, pone_rows, dealer_shows
    )


def after_scoring(chances: np.ndarray, size: int) -> np.ndarray:
    """[..., points before, points after]: the chance, when a show has the `chances[..., points]`.

    There are `size` rows, and SCORES more columns.
    """
    shape = chances.shape[:-1]
    rows = np.zeros((*shape, size, size + SCORES + 1))
    rows[..., :SCORES] = chances[..., None, :]
    # Read with rows one shorter, each starts a place further on.
    return rows.reshape(*shape, -1)[..., :-size].reshape(*shape, size, size + SCORES)


def _their_hands(values: ThrowValues) -> np.ndarray:
    """[starter's rank, points]: the chance of their show, given that rank and my cards."""
    opponent = values.opponent
    their_role = opponent.rules.others(values.role)[0]
    keeps = their_cards(opponent, their_role, values.unseen).keeps_by_starter()
    cells = (hand_points(opponent.rules.kept) + np.arange(13) * SCORES).T.ravel()
    hands = np.zeros((13, SCORES))
    for points, chances in suit_extras(opponent, their_role):
        by_ranks = np.bincount(cells, (keeps * chances).ravel(), hands.size).reshape(hands.shape)
        hands[:, points:] += by_ranks[:, : SCORES - points]
    return hands


def _with_more(shows: np.ndarray, points: np.ndarray) -> np.ndarray:
    """[throw, cut, points]: the chances in `shows`, each moved up by some points that are sure."""
    moved = np.zeros((*shows.shape[:2], DEALER_SCORES))
    np.put_along_axis(moved, np.atleast_2d(points)[..., None] + np.arange(shows.shape[2]), shows, 2)
    return moved
