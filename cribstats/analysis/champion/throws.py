"""The champion's chance of winning after each throw, and how often it makes each."""

import numpy as np

from cribstats.analysis.champion.estimate import (
    Estimate,
    Hands,
    average_cribs,
    first_estimate,
    log_odds_of,
)
from cribstats.analysis.champion.last_deals import nearest_solved, with_solved_wins
from cribstats.analysis.champion.stakes import need_levels, stakes_of
from cribstats.cards import JACK
from cribstats.combinatorics import rank_counts, split_sets
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.network import Inputs, softmax
from cribstats.rules import Rules
from cribstats.scoring.tables import SCORES, hand_points

# A throw that is behind by this many points' worth of winning is made 1/e times as often.
# Always making the top throw would tell the opponent too much about the keep.
_TEMPERATURE = 0.025
_LEAST_POINT = 1e-4  # what a point counts for even where the game is decided
_FADES_IN = 5  # holes from the solved last deals, over which their bearing falls to none
_SURE = 1e-3  # the network's error is not measured nearer than this to a certainty
_SHORT_BY = np.arange(14)  # the shortfalls of the hand that the network is shown


def throw_wins(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """[deal, throw]: my chance of winning. Each deal has its scores, `own` and `theirs`.

    It holds only at the scores that have some `Champion.endgame_weight`.
    """
    log_odds = _by_network(champion, rules, hands, own, theirs)
    return _heeding_solutions(champion, rules, hands, own, theirs, log_odds)


def throw_chances(
    champion: Champion, hands: Hands, own: np.ndarray, theirs: np.ndarray, wins: np.ndarray
) -> np.ndarray:
    """[deal, throw]: how often the champion makes each throw, given what it thinks each `wins`."""
    point = np.abs(stakes_of(champion).point[hands.seat, own, theirs, None]) + _LEAST_POINT
    return softmax((wins + _LEAST_POINT * hands.totals) / (_TEMPERATURE * point))


def champion_throws(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """[deal, throw]: how often the champion makes each throw, at any scores.

    Before the endgame it goes by the first estimate, which there is all but exact.
    """
    weight = champion.endgame_weight(own, theirs)[:, None]
    if weight.any():
        log_odds = _by_network(champion, rules, hands, own, theirs, weight)
        wins = _heeding_solutions(champion, rules, hands, own, theirs, log_odds)
    else:
        wins = chance_of(first_estimate(champion, rules, hands, own, theirs).log_odds)
    return throw_chances(champion, hands, own, theirs, wins)


def _by_network(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    weight: np.ndarray | float = 1,
) -> np.ndarray:  # fmt: skip
    """[deal, throw]: the log odds of winning, with this `weight` on what the network adds."""
    estimate = first_estimate(champion, rules, hands, own, theirs)
    added = champion.throws(throw_inputs(champion, rules, hands, own, theirs, estimate))
    return np.asarray(estimate.log_odds + weight * added.reshape(hands.totals.shape))


def _heeding_solutions(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    log_odds: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """[deal, throw]: my chance, from the network's `log_odds` and the solved last deals.

    Just short of those, the network errs on a hand much as it does at the nearest of them. So a
    share of that error is taken off, and the chances take no step where the two meet.
    """
    nearest, holes = nearest_solved(champion, hands.seat, own, theirs)
    beside = np.flatnonzero((holes > 0) & (holes < _FADES_IN))
    if len(beside):
        there = champion, rules, hands.part(beside), nearest[0][beside], nearest[1][beside]
        learnt = chance_of(_by_network(*there))
        learnt, solved = np.clip([learnt, with_solved_wins(*there, learnt)], _SURE, 1 - _SURE)
        error = log_odds_of(learnt) - log_odds_of(solved)
        log_odds = log_odds.copy()
        log_odds[beside] -= error * (1 - holes[beside, None] / _FADES_IN)
    return with_solved_wins(champion, rules, hands, own, theirs, chance_of(log_odds))


def throw_inputs(
    champion: Champion,
    rules: Rules,
    hands: Hands,
    own: np.ndarray,
    theirs: np.ndarray,
    estimate: Estimate,
) -> Inputs:
    """What the network is shown: the score, then each keep and what its throw gives the crib."""
    deals, width = hands.totals.shape
    dtype, need = hands.shows.dtype, rules.target - own
    # Each seat has columns of its own for the score, which means something else to each.
    needs = np.hstack([need_levels(need), need_levels(rules.target - theirs), np.ones((deals, 1))])
    by_seat = [needs * (hands.seat == seat) for seat in range(2)]
    jacks = rank_counts(rules.dealt)[hands.ranks, JACK, None] / 2  # they make his heels less likely
    situations = np.concatenate([*by_seat, jacks, np.ones((deals, 1))], axis=1, dtype=dtype)

    # The chance that the hand leaves me short by no more than each amount.
    enough = np.arange(SCORES)[:, None] >= (need[:, None] - _SHORT_BY)[:, None, :]
    thrown, kept = (
        sets.take(hands.ranks, axis=0) for sets in split_sets(rules.dealt, rules.thrown)
    )
    numbers = [estimate.log_odds / 3, chance_of(estimate.log_odds), estimate.hidden_points]
    options = np.concatenate(
        [
            _about_keeps(champion, rules).take(kept, axis=0),
            _about_throws(champion)[hands.seat].take(thrown, axis=0),
            hands.shows @ enough.astype(dtype),
            np.stack(numbers, axis=2),
        ],
        axis=2,
        dtype=dtype,
    )
    return Inputs(situations, options.reshape(deals * width, -1), np.arange(deals).repeat(width))


def chance_of(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))


@kept_with_model()
def _about_keeps(champion: Champion, rules: Rules) -> np.ndarray:
    """[keep, feature]: its ranks, its pairs, and what each other rank would score with it."""
    copies = rank_counts(rules.kept)
    shows = hand_points(rules.kept).astype(np.float32)
    least = shows.min(axis=1, keepdims=True)
    features = [copies > 0, np.maximum(copies - 1, 0), (shows - least) / 6, least / 8]
    return np.concatenate([*features, copies[:, JACK, None] / 2], axis=1, dtype=np.float32)


@kept_with_model()
def _about_throws(champion: Champion) -> np.ndarray:
    """[seat, thrown set, feature]: the chance of a crib of at least 2, 4, 8 and 12."""
    at_least = average_cribs(champion)[..., ::-1].cumsum(axis=2)[..., ::-1]
    return np.ascontiguousarray(at_least[..., [2, 4, 8, 12]])
