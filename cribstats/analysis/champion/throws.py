"""What the throw network makes of each throw, and how often the champion then makes it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.estimate import (
    SUREST_ESTIMATE,
    Estimate,
    Hands,
    average_cribs,
    chance_of,
    first_estimate,
    odds_times,
)
from cribstats.analysis.champion.rough import need_levels, point_worth
from cribstats.analysis.discard.values import ThrowValues
from cribstats.cards import JACK, cards_of_rank, ranks_of
from cribstats.combinatorics import rank_counts, set_number, split_sets
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.network import Inputs, softmax
from cribstats.models.network_inputs import THROW_INPUTS
from cribstats.models.play_machine import DEALER, PONE, seat_of
from cribstats.rules import Rules
from cribstats.scoring.tables import SCORES, hand_points
from cribstats.stakes import A_POINT, WINS, Stakes

# A throw that is behind by this many points' worth of winning is made 1/e times as often.
# Always making the top throw would tell the opponent too much about the keep.
THROW_TEMPERATURE = 0.025
SHORTFALLS = 4  # the hand is out, one point short, two short, or further
# The most that the network may add to the log odds of an estimate, or take off: a factor of 20.
MOST_ADDED = 3
_SHORT_BY = np.arange(14)  # the shortfalls of the hand that the network is shown


class Judgement(NamedTuple):
    estimate: Estimate
    inputs: Inputs
    wins: np.ndarray  # [deal, throw]: my chance


def judge_throws(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray
) -> Judgement:
    """The first estimate of each throw, as the network corrects it. Each deal has its scores.

    What the keep shows on each starter is counted, not learnt. The network only says how much
    better or worse than usual the rest will go, with a number for each of the `SHORTFALLS`.
    """
    estimate = first_estimate(champion, rules, hands, own, theirs)
    inputs = throw_inputs(champion, rules, hands, own, theirs, estimate)
    added = np.clip(champion.throws(inputs), -MOST_ADDED, MOST_ADDED)
    if added.ndim == 1:  # a network of model format 2 has one number for all starters together
        wins = chance_of(estimate.log_odds + added.reshape(hands.totals.shape))
        return Judgement(estimate, inputs, wins)
    factors = np.exp(added.reshape(*hands.totals.shape, -1) + estimate.hidden_log_odds[..., None])
    shortfalls = shortfall_of((rules.target - own)[:, None, None], np.arange(SCORES))
    usual = np.clip(estimate.by_show, SUREST_ESTIMATE, 1 - SUREST_ESTIMATE)
    by_show = odds_times(usual, np.take_along_axis(factors, shortfalls, axis=2))
    wins = np.einsum("dts,dts->dt", hands.shows, by_show)
    return Judgement(estimate, inputs, np.clip(wins, SUREST_ESTIMATE, 1 - SUREST_ESTIMATE))


def shortfall_of(need: np.ndarray, show: np.ndarray) -> np.ndarray:
    """Which of the network's numbers serves a hand of so many points."""
    return np.asarray(np.clip(need - show, 0, SHORTFALLS - 1))


def throw_chances(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    worths: np.ndarray, stakes: Stakes = WINS,
) -> np.ndarray:  # fmt: skip
    """[deal, throw]: how often the champion makes each throw, given its view of their `worths`."""
    point = point_worth(champion, rules, stakes)[hands.seat, own, theirs, None] + A_POINT
    return softmax((worths + A_POINT * hands.totals) / (THROW_TEMPERATURE * point))


def one_hand(values: ThrowValues) -> Hands:
    """A deal that has been valued, in double precision, so that throws which are alike tie.

    Those of the same ranks are given the same crib. The networks would make more of its chance of a
    flush than there is, and as likely the wrong way. So they tie too, and points decide.
    """
    dealt, jacks = np.array([set_number(ranks_of(values.hand.cards))]), cards_of_rank(JACK)
    shows, hand = values.joint.sum(axis=2), values.figures["hand"]
    same_ranks = np.equal.outer(values.keep_sets, values.keep_sets)
    totals = hand + same_ranks @ (values.figures["total"] - hand) / same_ranks.sum(axis=1)
    on_heels = values.starters[jacks] @ np.eye(SCORES)[values.hands[:, jacks]]
    return Hands(seat_of(values.role), dealt, shows[None], on_heels[None], totals[None])


def throw_inputs(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    estimate: Estimate,
) -> Inputs:  # fmt: skip
    """What the network is shown: the score, then each keep and what its throw gives the crib."""
    (deals, width), dtype, need = hands.totals.shape, hands.shows.dtype, rules.target - own
    needs = np.hstack([need_levels(need), need_levels(rules.target - theirs), np.ones((deals, 1))])
    situation = {
        # Each seat has columns of its own for the score, which means something else to each.
        "needs_as_pone": needs * (hands.seat == PONE),
        "needs_as_dealer": needs * (hands.seat == DEALER),
        "jacks": rank_counts(rules.dealt)[hands.ranks, JACK] / 2,  # they make his heels less likely
        "bias": np.ones(deals),
    }
    enough = np.arange(SCORES)[:, None] >= (need[:, None] - _SHORT_BY)[:, None, :]
    thrown, kept = (
        sets.take(hands.ranks, axis=0).ravel() for sets in split_sets(rules.dealt, rules.thrown)
    )
    option = {name: by_keep.take(kept, axis=0) for name, by_keep in _about_keeps(rules).items()}
    option |= {
        "crib_at_least": _cribs_at_least(champion)[hands.seat].take(thrown, axis=0),
        "short_by_at_most": (hands.shows @ enough.astype(dtype)).reshape(len(kept), -1),
        "estimated_log_odds": estimate.log_odds.ravel() / 3,
        "estimated_win": chance_of(estimate.log_odds).ravel(),
        "hidden_points": estimate.hidden_points.ravel(),
    }
    return THROW_INPUTS.joined(situation, option, np.arange(deals).repeat(width), dtype)


@cache
def _about_keeps(rules: Rules) -> dict[str, np.ndarray]:
    """The inputs that depend on the keep alone, each [keep, ...]."""
    copies, shows = rank_counts(rules.kept), hand_points(rules.kept).astype(np.float32)
    least = shows.min(axis=1, keepdims=True)
    inputs = {
        "ranks_kept": copies > 0,
        "pairs_kept": np.maximum(copies - 1, 0),
        "gain_by_starter": (shows - least) / 6,
        "least_show": least / 8,
        "jacks_kept": copies[:, JACK] / 2,
    }
    return {name: values.astype(np.float32) for name, values in inputs.items()}


@kept_with_model()
def _cribs_at_least(champion: Champion) -> np.ndarray:
    """[seat, thrown set, 4]: the chance of a crib of at least 2, 4, 8 and 12."""
    at_least = average_cribs(champion)[..., ::-1].cumsum(axis=2)[..., ::-1]
    return np.ascontiguousarray(at_least[..., [2, 4, 8, 12]])
