"""Settles the throws and the play of a last deal together, one score after another."""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np

from cribstats.analysis.bulk.deals import every_rank_deal, suited_at_random
from cribstats.analysis.champion.deals import hands_of
from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.last_deals import Prospects, prospects_of
from cribstats.combinatorics import set_count, splits
from cribstats.models.champion import Champion
from cribstats.models.last_deals import LastDeal, Needs
from cribstats.models.play_machine import DEALER, PONE, PlayMachine
from cribstats.rules import Rules
from cribstats.solver.last_deals.play import Discounts, LastPlay, Range

_SUITINGS = 3  # of each set of ranks that pone may be dealt, for its flushes and nobs
_ANY_THROW = 1e-4  # each is allowed this chance, so that every keep gets a sound strategy
_HEAD_START = 4  # the regrets from the score before count as so many iterations


class LastDealSolver:
    def __init__(
        self, rules: Rules, machine: PlayMachine, most: Needs, random: np.random.Generator,
        pool: Executor,
    ) -> None:  # fmt: skip
        self._rules, self._most = rules, most
        self._play = LastPlay(machine, most.dealer, pool)
        self._throws = [_Throws(rules, seat, random) for seat in (PONE, DEALER)]

    def solve_row(
        self, champion: Champion, iterations: int, advance: Callable[[], None]
    ) -> list[LastDeal]:
        """For the dealer's next need beyond the champion's solutions, and each of pone's.

        It goes from pone's greatest need down, which only ever cuts lines off the play. A row
        starts afresh, so that a checkpoint need not hold the regrets.
        """
        self._play.regrets[:] = 0
        for throws in self._throws:
            throws.regrets[:] = 0
        row: list[LastDeal] = []
        for pone_need in range(self._most.pone, 0, -1):
            needs = Needs(pone_need, len(champion.last_deals.sizes) + 1)
            for throws in self._throws:
                throws.prospects = prospects_of(champion, self._rules, throws.hands, needs)
            if not row:
                self._solve(needs, iterations, head_start=0)
            row.insert(0, self._solve(needs, iterations, _HEAD_START))
            advance()
        return row

    def _solve(self, needs: Needs, iterations: int, head_start: int) -> LastDeal:
        """Discounted CFR. The answer is the mean of the iterations, the later the weightier."""
        wins, first_cards = (_Mean(), _Mean()), (_Mean(), _Mean())
        for done in range(iterations):
            gains, weight = (done + head_start) ** 1.5, (done + 1) ** 2
            discounts = Discounts(gains / (gains + 1), 0.5)
            for seat in (PONE, DEALER):
                theirs = self._throws[1 - seat].range()
                # A strategy counts in the mean as much as the hand is held.
                held = (theirs.kinds if seat == DEALER else theirs.keeps) + 1e-12
                first_cards[1 - seat].add(
                    self._play.first_cards(1 - seat), weight * held[..., None]
                )
                pone_wins = self._play.improve(seat, needs, theirs, discounts)
                self._throws[seat].improve(pone_wins, discounts)
                wins[seat].add(pone_wins, weight)
        leads, replies = (mean.value for mean in first_cards)
        return LastDeal((wins[PONE].value, wins[DEALER].value), leads, replies)


class _Throws:
    """One seat's choice from each deal, by regret matching."""

    prospects: Prospects

    def __init__(self, rules: Rules, seat: int, random: np.random.Generator) -> None:
        deals, counts = every_rank_deal(rules)
        times = _SUITINGS if seat == PONE else 1
        cards = suited_at_random(deals.cards.repeat(times, axis=0), random)
        self.regrets = np.zeros((len(cards), len(splits(rules.dealt, rules.thrown)[0])))
        self.hands: Hands = hands_of(cards, seat, np.zeros_like(self.regrets), rules)
        self._shares = counts.repeat(times)[:, None] / (times * counts.sum())
        self._no_heels = 1 - self.hands.on_heels.sum(axis=2)
        self._keeps = set_count(rules.kept)

    def range(self) -> Range:
        thrown = self._shares * (self._chances() + _ANY_THROW)

        def by_keep(chances: np.ndarray) -> np.ndarray:
            keeps = self.prospects.keeps.ravel()
            return np.bincount(keeps, (thrown * chances).ravel(), self._keeps)

        kinds = map(by_keep, np.moveaxis(self.prospects.kinds, 2, 0))
        return Range(by_keep(self._no_heels), np.array(list(kinds)))

    def improve(self, pone_wins: np.ndarray, discounts: Discounts) -> None:
        values = self.prospects.pone_wins(pone_wins) * (1 if self.hands.seat == PONE else -1)
        mean = (values * self._chances()).sum(axis=1, keepdims=True)
        self.regrets *= np.where(self.regrets > 0, *discounts)
        self.regrets += values - mean

    def _chances(self) -> np.ndarray:
        gains = np.maximum(self.regrets, 0)
        gains += ~gains.any(axis=1, keepdims=True)
        return np.asarray(gains / gains.sum(axis=1, keepdims=True))


class _Mean:
    def __init__(self) -> None:
        self._sum = self._weight = np.zeros(())

    def add(self, values: np.ndarray, weight: np.ndarray | float) -> None:
        self._sum, self._weight = self._sum + weight * values, self._weight + weight

    @property
    def value(self) -> np.ndarray:
        return np.asarray(self._sum / self._weight)
