"""A first estimate of each throw's chance of winning, from the board and average pegging."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.champion.rough import rough_chances
from cribstats.combinatorics import split_sets
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.play_machine import DEALER
from cribstats.rules import Rules
from cribstats.scoring.tables import SCORES

# These two shape an input of the throw network, so a change needs a new version of its inputs.
SUREST_ESTIMATE = 1e-5  # none is nearer than this to a certainty, whose log odds are infinite
MOST_FOR_A_POINT = 0.5  # in log odds. Near a certainty, the gradient holds for less than a point


class Hands(NamedTuple):
    """Some deals to one seat, with the throws in the order of `combinatorics.splits`."""

    seat: int
    ranks: np.ndarray  # [deal]: the dealt set
    shows: np.ndarray  # [deal, throw, points]: the chance that the keep shows that many
    on_heels: np.ndarray  # the part of that in which the starter is a jack
    totals: np.ndarray  # [deal, throw]: points against an expert, give or take a common term

    def part(self, deals: np.ndarray | slice) -> "Hands":
        return Hands(self.seat, *(part[deals] for part in self[1:]))


class Estimate(NamedTuple):
    """A first estimate of each throw's chance, which knows only how an average keep pegs."""

    log_odds: np.ndarray  # [deal, throw]
    by_show: np.ndarray  # [deal, throw, points]: the chance if the keep shows that many
    hidden_points: np.ndarray  # [deal, throw]: what `totals` has beyond average hands and cribs
    hidden_log_odds: np.ndarray  # [deal, throw]: what those add to `log_odds`, but not to `by_show`


def first_estimate(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray
) -> Estimate:
    rough, seat = rough_chances(champion), hands.seat
    i_peg_out = rough.peg_out[seat, own, theirs, None, None]
    they_peg_out = rough.peg_out[1 - seat, theirs, own, None, None]
    wins = i_peg_out + (1 - i_peg_out - they_peg_out) * wins_by_show(champion, seat, own, theirs)
    cribs = cribs_of(champion, rules, hands)
    by_show = cribs @ wins
    win = np.clip((hands.shows * by_show).sum(axis=2), SUREST_ESTIMATE, 1 - SUREST_ESTIMATE)

    # The pegging, and what my other cards take out of the crib, are added at the worth of a point.
    points = np.arange(SCORES, dtype=np.float32)
    hidden = hands.totals - hands.shows @ points - (cribs @ points) * (2 * hands.seat - 1)
    hidden -= hidden.mean(axis=1, keepdims=True)
    one_more = (hands.shows[..., :-1] * np.diff(by_show)).sum(axis=2)
    per_point = np.clip(one_more / (win * (1 - win)), 0, MOST_FOR_A_POINT)
    return Estimate(log_odds_of(win) + per_point * hidden, by_show, hidden, per_point * hidden)


def log_odds_of(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(chances / (1 - chances)))


def open_log_odds(chances: np.ndarray) -> np.ndarray:
    """Finite even for a certainty."""
    return log_odds_of(np.clip(chances, SUREST_ESTIMATE, 1 - SUREST_ESTIMATE))


def odds_times(chances: np.ndarray, factor: np.ndarray | float) -> np.ndarray:
    """The chances, once their odds are multiplied by the factor. A certainty stays certain."""
    raised = chances * factor
    return np.asarray(raised / (raised + (1 - chances)))


def chance_of(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))


def wins_by_show(champion: Champion, seat: int, own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """[deal, crib's points, my hand's points]: my chance, if the play puts nobody out."""
    wins = rough_chances(champion).before_play[seat]
    if seat == DEALER:
        rows = sliding_window_view(wins, 2 * SCORES - 1, axis=0)[own, theirs]
        return sliding_window_view(rows, SCORES, axis=1)
    return np.asarray(sliding_window_view(wins.T, (SCORES, SCORES))[theirs, own])


def cribs_of(champion: Champion, rules: Rules, hands: Hands) -> np.ndarray:
    """[deal, throw, points]: the chance of such a crib, going by the ranks thrown alone."""
    thrown = split_sets(rules.dealt, rules.thrown)[0].take(hands.ranks, axis=0)
    return np.asarray(average_cribs(champion)[hands.seat].take(thrown, axis=0), hands.shows.dtype)


@kept_with_model()
def average_cribs(champion: Champion) -> np.ndarray:
    """[seat, thrown set, points]: the chance, whatever the starter."""
    return np.asarray(champion.averages.cribs.mean(axis=2), np.float32)
