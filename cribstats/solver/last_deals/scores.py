"""Settles the throws and the play of a last deal together, one score after another."""

from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from cribstats.analysis.bulk.deals import every_rank_deal, suited_at_random
from cribstats.combinatorics import set_count, splits
from cribstats.models.champion import Champion
from cribstats.models.last_deals import LastDeal, Needs
from cribstats.models.play_machine import DEALER, PONE, PlayMachine
from cribstats.rules import Rules
from cribstats.solver.cfr import (
    Discounting,
    Discounts,
    Solved,
    Stop,
    add_regrets,
    regret_matching,
    solve,
)
from cribstats.solver.last_deals.play import LastPlay, Range
from cribstats.solver.last_deals.prospects import Prospects, hands_of, prospects_of

_SUITINGS = 3  # of each set of ranks that pone may be dealt, for its flushes and nobs
_ANY_THROW = 1e-4  # each is allowed this chance, so that every keep gets a sound strategy
_HEAD_START = 4  # the regrets from the score before count as so many iterations


class LastDealSolver:
    """One score at a time, as a game for `cfr.solve`."""

    def __init__(
        self, rules: Rules, machine: PlayMachine, most: Needs, random: np.random.Generator,
        pool: Executor,
    ) -> None:  # fmt: skip
        self._rules, self._most, self._needs = rules, most, most
        self._play = LastPlay(machine, most.dealer, pool)
        self._throws = [_Throws(rules, seat, random) for seat in (PONE, DEALER)]
        self._wins, self._first_cards = (_Mean(), _Mean()), (_Mean(), _Mean())

    def solve_row(self, champion: Champion, stop: Stop) -> Iterator[tuple[LastDeal, Solved]]:
        """For the dealer's next need beyond the champion's solutions, and each of pone's.

        It goes from pone's greatest need down, which only ever cuts lines off the play. A row
        starts afresh, so that a checkpoint need not hold the regrets.
        """
        self._play.regrets[:] = 0
        for throws in self._throws:
            throws.regrets[:] = 0
        for pone_need in range(self._most.pone, 0, -1):
            self._needs = Needs(pone_need, len(champion.last_deals.sizes) + 1)
            for throws in self._throws:
                throws.prospects = prospects_of(champion, self._rules, throws.hands, self._needs)
            if pone_need == self._most.pone:  # no score before it gives it a head start
                solve(self, Discounting(), stop)
            self._wins, self._first_cards = (_Mean(), _Mean()), (_Mean(), _Mean())
            solved = solve(self, Discounting(), stop, regretted=_HEAD_START)
            pone, dealer, leads, replies = (mean.value for mean in self._wins + self._first_cards)
            yield LastDeal((pone, dealer), leads, replies), solved

    def improve(self, seat: int, discounts: Discounts) -> None:
        theirs = self._throws[1 - seat].range()
        # A strategy counts in the mean as much as the hand is held.
        held = (theirs.kinds if seat == DEALER else theirs.keeps) + 1e-12
        first_cards = self._play.first_cards(1 - seat)
        self._first_cards[1 - seat].add(first_cards, discounts.weight * held[..., None])
        pone_wins = self._play.improve(seat, self._needs, theirs, discounts)
        self._throws[seat].improve(pone_wins, discounts)
        self._wins[seat].add(pone_wins, discounts.weight)

    def exploitability(self) -> float:
        """In games, over throws and cards together.

        It is that of the latest strategy. An average of the whole play would double the memory.
        """
        gains = []
        for seat, throws in enumerate(self._throws):
            asked = seat, self._needs, self._throws[1 - seat].range()
            present, best = (self._play.pone_wins(*asked, best) for best in (False, True))
            gains.append(throws.gain(present, best))
        return sum(gains) / 2


class _Throws:
    """One seat's choice from each deal, by regret matching."""

    prospects: Prospects

    def __init__(self, rules: Rules, seat: int, random: np.random.Generator) -> None:
        deals, counts = every_rank_deal(rules)
        times = _SUITINGS if seat == PONE else 1
        cards = suited_at_random(deals.cards.repeat(times, axis=0), random)
        self.regrets = np.zeros((len(cards), len(splits(rules.dealt, rules.thrown)[0])))
        self.hands = hands_of(cards, seat, rules)
        self._shares = counts.repeat(times)[:, None] / (times * counts.sum())
        self._no_heels = 1 - self.hands.on_heels.sum(axis=2)
        self._keeps = set_count(rules.kept)

    def range(self) -> Range:
        thrown = self._shares * (regret_matching(self.regrets) + _ANY_THROW)

        def by_keep(chances: np.ndarray) -> np.ndarray:
            keeps = self.prospects.keeps.ravel()
            return np.bincount(keeps, (thrown * chances).ravel(), self._keeps)

        kinds = map(by_keep, np.moveaxis(self.prospects.kinds, 2, 0))
        return Range(by_keep(self._no_heels), np.array(list(kinds)))

    def improve(self, pone_wins: np.ndarray, discounts: Discounts) -> None:
        add_regrets(self.regrets, self._values(pone_wins), discounts)

    def gain(self, present: np.ndarray, best: np.ndarray) -> float:
        """What the best throws and play gain, from pone's chances with each way of playing."""
        now = (self._values(present) * regret_matching(self.regrets)).sum(axis=1)
        return float(self._shares[:, 0] @ (self._values(best).max(axis=1) - now))

    def _values(self, pone_wins: np.ndarray) -> np.ndarray:
        """[deal, throw]: more is better for this seat."""
        values = self.prospects.pone_wins(pone_wins)
        return values if self.hands.seat == PONE else -values


class _Mean:
    def __init__(self) -> None:
        self._sum = self._weight = np.zeros(())

    def add(self, values: np.ndarray, weight: np.ndarray | float) -> None:
        self._sum, self._weight = self._sum + weight * values, self._weight + weight

    @property
    def value(self) -> np.ndarray:
        return np.asarray(self._sum / self._weight)
