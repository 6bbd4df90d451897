"""A second look at each throw, for two things that the throw network and the solutions overlook.

The network knows little of how a particular keep pegs. And neither knows that the cards which I
throw cannot be in their hand: with two fours thrown, a third is safe to lead.

So a second network gives each throw 14 numbers, in log odds: a correction for the keep, and what
a card of each rank in their hand would do to my chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.champion.estimate import Hands, odds_times, open_log_odds
from cribstats.analysis.champion.last_deals import last_deal, nearest_solved, solved_among
from cribstats.analysis.champion.rough import rough_chances
from cribstats.analysis.champion.throws import MOST_ADDED, Judgement
from cribstats.combinatorics import rank_counts, split_sets
from cribstats.models.champion import PEGGED, Champion
from cribstats.models.last_deals import SHORT_BY, kinds_of
from cribstats.models.network import Inputs
from cribstats.models.network_inputs import SECOND_LOOK_INPUTS, Named
from cribstats.models.play_hands import FIRST, play_hands
from cribstats.models.play_machine import GO, PONE
from cribstats.rules import Rules
from cribstats.scoring.tables import SCORES

NUMBERS = 1 + 13  # for each throw
_NEAR_SOLVED = 5  # a solution's leads are a guide to the scores fewer than so many holes away
_MINE, _THEIRS = np.indices((PEGGED, PEGGED)).reshape(2, -1)  # the points in each cell
_LEVELS = np.array([1, 2, 3, 4, 5, 6, 8, 10])  # of pegging, whose chances the network is shown


class Throws(NamedTuple):
    """Some of the throws from each hand. Each is [deal, throw, ...]."""

    rows: np.ndarray  # among all the throws of all the deals
    keeps: np.ndarray
    kept: np.ndarray  # [..., rank]: the copies
    thrown: np.ndarray

    @classmethod
    def at(cls, places: np.ndarray, hands: Hands, rules: Rules) -> "Throws":
        """`places` is [deal, throw], or [throw] for the same ones from every hand."""
        deals, width = hands.totals.shape
        throws, keeps = (
            s[hands.ranks[:, None], places] for s in split_sets(rules.dealt, rules.thrown)
        )
        kept, thrown = rank_counts(rules.kept)[keeps], rank_counts(rules.thrown)[throws]
        return cls(width * np.arange(deals)[:, None] + places, keeps, kept, thrown)

    def of(self, by_throw: np.ndarray) -> np.ndarray:
        """Their part of an array that is [deal, every throw, ...]."""
        return by_throw.reshape(-1, *by_throw.shape[2:]).take(self.rows, axis=0)


def second_look(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    first: Judgement,
) -> np.ndarray:  # fmt: skip
    """[deal, throw]: the `first` chances, with their odds corrected. A certainty stays certain."""
    throws = Throws.at(np.arange(hands.totals.shape[1]), hands, rules)
    numbers = champion.second_look(
        second_inputs(champion, rules, hands, own, theirs, first, throws)
    )
    added = added_by(numbers, taken_from_them(throws, rules).reshape(len(numbers), -1))
    factors = np.exp(np.clip(added, -MOST_ADDED, MOST_ADDED))
    return odds_times(first.wins, factors.reshape(first.wins.shape))


def added_by(numbers: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """[row]: what the network's numbers add to the log odds, with those cards `taken` away."""
    return np.asarray(numbers[:, 0] - (numbers[:, 1:] * taken).sum(axis=1))


def dealt_to_them(held: np.ndarray, rules: Rules) -> np.ndarray:
    """[..., rank]: how many they are dealt on average, when I have the copies in `held`."""
    unseen = 4 - held.astype(np.float32)
    return np.asarray(rules.dealt * unseen / unseen.sum(axis=-1, keepdims=True))


def taken_from_them(throws: Throws, rules: Rules) -> np.ndarray:
    """[deal, throw, rank]: how many fewer they are dealt on average, for the cards that I throw."""
    return np.asarray(
        dealt_to_them(throws.kept, rules) - dealt_to_them(throws.kept + throws.thrown, rules)
    )


def second_inputs(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    first: Judgement, throws: Throws,
) -> Inputs:  # fmt: skip
    """All that the throw network was shown, what came of it, and how each keep is played."""
    wins, shows = throws.of(first.wins), throws.of(hands.shows)
    log_odds = open_log_odds(wins)
    nearest, holes = nearest_solved(champion, hands.seat, own, theirs)
    leading = np.flatnonzero((holes < _NEAR_SOLVED) & (hands.seat == PONE))
    leads = np.zeros(throws.kept.shape, shows.dtype)
    leads[leading] = _solved_leads(
        champion, rules, throws.keeps[leading], shows[leading], np.array(nearest)[:, leading]
    )
    situation = {
        "holes_from_solved": holes[:, None] <= np.arange(_NEAR_SOLVED),
        "first_situation": first.inputs.situations,
    }
    by_throw = {
        "first_option": first.inputs.options.take(throws.rows, axis=0),
        "log_odds": log_odds / 3,
        "doubt": 4 * wins * (1 - wins),
        "beyond_the_estimate": np.clip(log_odds - throws.of(first.estimate.log_odds), -3, 3),
        "leads": 2 * leads,
        "pairs_thrown": (throws.thrown * (throws.kept > 0)).sum(axis=2),
        **_how_it_pegs(champion, hands.seat, throws.keeps, shows, own, theirs, log_odds),
    }
    option = {name: part.reshape(wins.size, -1) for name, part in by_throw.items()}
    decision = np.arange(len(wins)).repeat(wins.shape[1])
    return SECOND_LOOK_INPUTS.joined(situation, option, decision, shows.dtype)


def _solved_leads(
    champion: Champion, rules: Rules, keeps: np.ndarray, shows: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """[deal, throw, rank]: how often pone leads it, at the solved `scores[seat, deal]`."""
    leads = np.zeros((*keeps.shape, GO), shows.dtype)
    for needs, deals in solved_among(champion, scores):
        held = keeps.take(deals, axis=0)
        kinds = shows[deals] @ kinds_of(np.minimum(needs.pone - np.arange(SCORES), SHORT_BY[-1]))
        options = np.einsum("dtk,kdto->dto", kinds, last_deal(champion, needs).leads[:, held])
        ranks = play_hands().ranks[FIRST[rules.kept] + held]
        leads[deals] = np.einsum("dto,dtor->dtr", options, np.eye(GO + 1, GO)[ranks])
    return leads


def _how_it_pegs(
    champion: Champion, seat: int, keeps: np.ndarray, shows: np.ndarray,
    own: np.ndarray, theirs: np.ndarray, log_odds: np.ndarray,
) -> Named:  # fmt: skip
    """What each keep would peg and allow between experts, and what that would come to."""
    dtype, target = shows.dtype, len(champion.board.chances)
    i_am_out, they_are_out = own[:, None] + _MINE >= target, theirs[:, None] + _THEIRS >= target
    after_play = rough_chances(champion).after_play[seat]
    ahead = sliding_window_view(after_play, (SCORES + PEGGED - 1, PEGGED))[own, theirs]
    by_show = sliding_window_view(ahead.reshape(len(own), -1), PEGGED**2, axis=1)[:, ::PEGGED]
    counted = shows @ np.ascontiguousarray(by_show, dtype)
    # If both peg enough, each is taken to get there first half of the time.
    pegged_out = (i_am_out * (1 - they_are_out / 2)).astype(dtype)
    wins = np.where((i_am_out | they_are_out)[:, None], pegged_out[:, None], counted)

    pegging = champion.keep_pegging[seat].take(keeps, axis=0).astype(dtype)
    usual = champion.averages.pegging[seat, _MINE] * champion.averages.pegging[1 - seat, _THEIRS]
    by_its_pegging = open_log_odds(np.einsum("dtp,dtp->dt", wins, pegging))
    by_usual_pegging = open_log_odds(wins @ (usual / usual.sum()))
    return {
        "i_peg_at_least": pegging @ (_MINE[:, None] >= _LEVELS).astype(dtype) * 3 - 1,
        "they_peg_at_least": pegging @ (_THEIRS[:, None] >= _LEVELS).astype(dtype) * 3 - 1,
        "pegging_out": pegging @ np.stack([i_am_out, they_are_out], axis=2).astype(dtype) * 2,
        "by_its_pegging": np.clip(by_its_pegging - log_odds, -3, 3) * 2,
        "beyond_usual_pegging": np.clip(by_its_pegging - by_usual_pegging, -3, 3) * 2,
    }
