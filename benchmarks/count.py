"""How true the count is: against the sum over lines, and against games with weaker players."""

import numpy as np
from endgames import forecaster, on_every_core, opponent
from measuring import report

import cribstats
from cribstats.analysis.discard import value_throws
from cribstats.cards import Hand
from cribstats.position import Position
from cribstats.rules import STANDARD, TWO_SEATS
from tests.played_out import some_hands
from tests.sum_over_lines import summed_win


def errors_of(job):
    """For one hand at one score: the mean error, the worst, and what the count's throw loses."""
    seed, is_late = job
    random, (cards,) = np.random.default_rng(seed), some_hands(STANDARD, 1, seed).tolist()
    values = value_throws(Hand(tuple(cards)), TWO_SEATS[seed % 2], opponent("expert"))
    while True:
        position = Position(*random.integers(0, STANDARD.target, 2).tolist())
        if (forecaster("champion").endgame_weight(position) > 0) == is_late:
            break
    counted = forecaster("expert").after_throw(values, position).win
    summed = np.array([summed_win(values, place, position) for place in range(len(counted))])
    errors = abs(counted - summed)
    return errors.mean(), errors.max(), summed.max() - summed[counted.argmax()]


def count():
    """every throw from seeded hands against the sum over lines, between experts"""
    for name, hands, is_late, limits in (
        ("before the endgame", 100, False, (0.1, None, None)),
        ("in it", 300, True, (0.5, 3, 0.05)),
    ):
        jobs = [(seed, is_late) for seed in range(hands)]
        mean, worst, lost = 100 * np.array(on_every_core(errors_of, jobs)).T
        report(f"{hands} hands {name}: mean error", mean.mean(), "%", most=limits[0])
        report("  the worst", worst.max(), "%", most=limits[1])
        report("  its throw loses", lost.mean(), "%", most=limits[2])


class Follower:
    """Takes the advice of `discard` and `peg` against a named opponent."""

    def __init__(self, against):
        self.against = against

    def discard(self, view):
        return cribstats.analyse(view, opponent=self.against).best.discard

    def play(self, view):
        if len(view.legal) == 1:
            return view.legal[0]
        return cribstats.peg(view, opponent=self.against).advice[0].card


def share_won(job):
    """Of two games on the same cards, one from each seat."""
    name, seed = job
    result = cribstats.simulate([Follower(name), name], games=2, seed=seed)
    return result.players[0].win_rate


def match_ups():
    """odds at 0-0, and the share of duplicate games that is won by following the advice"""
    for name, games in (("book", 600), ("casual", 400), ("random", 100)):
        odds = np.mean([cribstats.odds((0, 0), role, opponent=name).win for role in TWO_SEATS])
        shares = on_every_core(share_won, [(name, seed) for seed in range(games // 2)])
        won, within = np.mean(shares), 1.96 * np.std(shares) / len(shares) ** 0.5
        print(
            f"{name}: odds says {odds:.1%}, and {won:.1%} of {games} games are won, ± {within:.1%}"
        )
        report(
            "  the gap, beyond that interval", 100 * max(abs(won - odds) - within, 0), "%", most=2
        )
