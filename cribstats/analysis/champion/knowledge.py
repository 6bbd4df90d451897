"""What each player knows as the play begins, which is all that the card network may be shown."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.replies import hand_tables
from cribstats.combinatorics import rank_counts, set_numbers
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import GO, MOVES
from cribstats.scoring.tables import SCORES


class Side(NamedTuple):
    """One player's part of `Knowledge`, with no axis for the seat."""

    keeps: np.ndarray
    unseen: np.ndarray
    shows: np.ndarray
    cribs: np.ndarray


class Knowledge(NamedTuple):
    """For many deals at once. A line's `pair` picks the deal."""

    keeps: np.ndarray  # [seat, deal], numbered as in `play_hands`
    unseen: np.ndarray  # [seat, deal, move]: the cards of each rank that the player has not seen
    shows: np.ndarray  # [seat, deal]: the points in the player's own hand
    cribs: np.ndarray  # [seat, deal]: the points that the player expects in the crib
    scores: np.ndarray  # [seat, deal]: what a line's pegging adds to
    starters: np.ndarray  # [deal]: the rank

    @classmethod
    def of(cls, pone: Side, dealer: Side, scores: np.ndarray, starters: np.ndarray) -> "Knowledge":
        """`scores` is [seat, deal], or [seat, 1] where all the deals share them."""
        keeps, unseen, shows, cribs = map(np.array, zip(pone, dealer, strict=True))
        return cls(keeps, unseen, shows, cribs, scores + np.zeros_like(starters), starters)


def side_that_threw(
    champion: Champion, seat: int, kept: np.ndarray, thrown: np.ndarray, starters: np.ndarray,
    shows: np.ndarray,
) -> Side:  # fmt: skip
    """From the sorted ranks [deal, position] that were kept and thrown, and the starters' ranks."""
    keeps, throws = FIRST[kept.shape[1]] + set_numbers(kept), set_numbers(thrown)
    seen = rank_counts(thrown.shape[1]).take(throws, axis=0) + rank_counts(1)[starters]
    return Side(keeps, _unseen(keeps, seen), shows, _mean_cribs(champion)[seat, throws, starters])


def side_that_keeps(
    champion: Champion, keeps: np.ndarray, starters: np.ndarray, shows: np.ndarray
) -> Side:
    """For a player whose throw I cannot know, and who is taken to expect the usual crib."""
    usual_cribs = champion.board.cribs @ np.arange(SCORES)
    return Side(keeps, _unseen(keeps, rank_counts(1)[starters]), shows, usual_cribs.take(starters))


def _unseen(keeps: np.ndarray, also_seen: np.ndarray) -> np.ndarray:
    unseen = np.zeros((len(keeps), MOVES), np.uint8)
    unseen[:, :GO] = np.maximum(4 - also_seen - hand_tables().copies[keeps, :GO], 0)
    return unseen


@kept_with_model()
def _mean_cribs(champion: Champion) -> np.ndarray:
    """[seat, thrown set, starter's rank]: the points that a player expects in the crib."""
    return np.asarray(champion.averages.cribs @ np.arange(SCORES, dtype=np.float32))
