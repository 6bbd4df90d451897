"""Solves the throws and the play of a last deal together, one score after another.

`prospects_of` values each throw from what each keep is worth in the play. `LastDealSolver` improves
the throws and the play in turn. A *kind* is a bucket of pone's hands, by how far their show falls
short of going out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.champion.tables import last_deal, scoring, wins_with_their_hand
from cribstats.analysis.deals import every_rank_deal, suited_at_random
from cribstats.cards import JACK, cards_of_rank, rank_of, suit_of
from cribstats.models.champion import Champion, LastDeal, Needs, kinds_of
from cribstats.models.play import DEALER, PONE, PlayMachine
from cribstats.rules import HEELS, Rules
from cribstats.scoring.combinatorics import set_count, set_numbers, split_sets, splits
from cribstats.scoring.tables import SCORES, hand_points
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

_SUITINGS = 3  # of each set of ranks that pone may be dealt, for its flushes and nobs
_ANY_THROW = 1e-4  # each is allowed this chance, so that every keep gets a sound strategy
_HEAD_START = 4  # the regrets from the score before count as so many iterations


class Hands(NamedTuple):
    """Some deals to one seat, with the throws in the order of `combinatorics.splits`."""

    seat: int
    ranks: np.ndarray  # [deal]: the dealt set
    shows: np.ndarray  # [deal, throw, points]: the chance that the keep shows that many
    on_heels: np.ndarray  # the part of that in which the starter is a jack


class ThrowProspects(NamedTuple):
    """What each [deal, throw] of one seat may come to, at one score."""

    keeps: np.ndarray  # the number of the rank set that is kept
    kinds: np.ndarray  # [deal, throw, kind]: its chance, with a starter that is no jack
    otherwise: np.ndarray  # pone's chance after his heels, or when neither player gets out

    def pone_wins(self, by_keep: np.ndarray) -> np.ndarray:
        """Returns pone's chance of winning the game after each [deal, throw], for comparing throws.
        `by_keep` is pone's chance in the play with each keep, as in this seat's
        `LastDeal.pone_wins`."""
        return np.asarray(self.otherwise + _worth(self.keeps, self.kinds, by_keep))


def hands_of(cards: np.ndarray, seat: int, rules: Rules) -> Hands:
    """Returns the chance, over all starters, of each score that the keep may show after each throw
    from the sorted hands `cards[deal, position]`. Throws near the end are valued from it."""
    keeps = cards[:, splits(rules.dealt, rules.thrown)[1]]
    ranks, suits = rank_of(keeps), suit_of(keeps)
    follows = suits[..., None] == np.arange(4, dtype=np.uint8)  # [deal, throw, position, suit]
    flush = follows.all(axis=2)
    nobs = (follows & (ranks == JACK)[..., None]).any(axis=2)
    by_suit = (flush.any(axis=2, keepdims=True) * rules.kept + flush + nobs).astype(np.uint8)
    by_rank = hand_points(rules.kept).take(set_numbers(ranks), axis=0)
    points = by_rank.repeat(4, axis=2) + np.tile(by_suit, 13)  # [deal, throw, starter]
    # A spare score takes the starters that are in my own hand.
    points[np.arange(len(cards))[:, None], :, cards] = SCORES
    shape = points.shape[:2]
    cells = points + np.arange(np.prod(shape)).reshape(*shape, 1) * (SCORES + 1)

    def chances(cells: np.ndarray) -> np.ndarray:
        counts = np.bincount(cells.ravel(), minlength=np.prod(shape) * (SCORES + 1))
        starters = counts.reshape(*shape, -1)[..., :SCORES]
        return starters.astype(np.float32) / (52 - rules.dealt)

    shows, on_heels = chances(cells), chances(cells[..., cards_of_rank(JACK)])
    return Hands(seat, set_numbers(rank_of(cards)), shows, on_heels)


def prospects_of(champion: Champion, rules: Rules, hands: Hands, needs: Needs) -> ThrowProspects:
    """Returns all that is needed to value each throw in a last deal, except how the pegging goes.

    That is the keep, the chances of how far its show leaves pone short, and pone's chance of
    winning after his heels or in a later deal.
    """
    keeps = split_sets(rules.dealt, rules.thrown)[1].take(hands.ranks, axis=0)
    short = needs.pone - np.arange(SCORES)
    kinds = kinds_of(short) if hands.seat == PONE else np.ones((SCORES, 1))
    kinds = kinds.astype(hands.shows.dtype)
    otherwise = _if_nobody_is_out(champion, rules, hands, needs)
    if needs.dealer > HEELS:
        after_heels = last_deal(champion, needs._replace(dealer=needs.dealer - HEELS))
        otherwise += _worth(keeps, hands.on_heels @ kinds, after_heels.pone_wins[hands.seat])
    return ThrowProspects(keeps, (hands.shows - hands.on_heels) @ kinds, otherwise)


def _worth(keeps: np.ndarray, kinds: np.ndarray, by_keep: np.ndarray) -> np.ndarray:
    """Returns pone's chance of winning after each [deal, throw], from the chance with its keep in
    `by_keep[kind, keep]`. A kind is how far pone's show falls short, and `kinds` has their
    chances."""
    return np.asarray(np.einsum("dtk,dtk->dt", kinds, by_keep.T.take(keeps, axis=0)))


def _if_nobody_is_out(champion: Champion, rules: Rules, hands: Hands, needs: Needs) -> np.ndarray:
    """Returns the chance, by [deal, throw], that the dealer fails to count out and pone wins later.
    The solved play leaves that case out. It is rare, so average pegging is good enough for it."""
    seat, scores = hands.seat, rules.target - np.array(needs)
    wins = wins_with_their_hand(champion, seat)
    own, theirs = (scoring(champion.averages.pegging[at], len(wins)) for at in (seat, 1 - seat))
    wins = (own @ wins @ theirs.T)[scores[seat] :, scores[1 - seat] :]
    # My chance for [the crib's points, my hand's points].
    if seat == DEALER:
        wins = sliding_window_view(wins[: 2 * SCORES - 1, 0], SCORES)
    else:
        wins = wins[:SCORES, :SCORES].T
    sure_to_count_out = wins[-1]  # with the best of cribs
    to_pone = (sure_to_count_out - wins) if seat == DEALER else (wins - sure_to_count_out)
    by_throw = (champion.averages.cribs[seat].mean(axis=1) @ to_pone).astype(hands.shows.dtype)
    thrown = split_sets(rules.dealt, rules.thrown)[0].take(hands.ranks, axis=0)
    return np.asarray((hands.shows * by_throw.take(thrown, axis=0)).sum(axis=2))


class LastDealSolver:
    """The last deal as a game for `cfr.solve`, at one score at a time."""

    def __init__(
        self, rules: Rules, machine: PlayMachine, most: Needs, random: np.random.Generator
    ) -> None:
        self._rules, self._most, self._needs = rules, most, most
        self._play = LastPlay(machine, most.dealer)
        self._throws = [_ThrowRegrets(rules, seat, random) for seat in (PONE, DEALER)]
        self._wins, self._first_cards = (_Mean(), _Mean()), (_Mean(), _Mean())

    def solve_row(self, champion: Champion, stop: Stop) -> Iterator[tuple[LastDeal, Solved]]:
        """Solves the last deal at each number of points that pone may need, for the least need of
        the dealer's that the champion lacks. It yields each solution and how well it converged.

        It goes from pone's greatest need down, and each solve starts from the regrets of the one
        before. Each row has a new solver, so that a checkpoint need not hold the regrets.
        """
        for pone_need in range(self._most.pone, 0, -1):
            self._needs = Needs(pone_need, len(champion.last_deals.sizes) + 1)
            for throws in self._throws:
                throws.prospects = prospects_of(champion, self._rules, throws.hands, self._needs)
            if pone_need == self._most.pone:  # no score before it gives it a head start
                solve(self, Discounting(), stop)
            self._wins, self._first_cards = (_Mean(), _Mean()), (_Mean(), _Mean())
            solved = solve(self, Discounting(), stop, regretted=_HEAD_START)
            pone, dealer = (mean.value for mean in self._wins)
            leads, replies = (mean.value for mean in self._first_cards)
            yield LastDeal((pone, dealer), leads, replies), solved

    def improve(self, seat: int, discounts: Discounts) -> None:
        """Runs one CFR update of the seat's pegging and throws. It also adds to the running
        averages of the keeps' values and the first cards, which become the stored solution."""
        theirs = self._throws[1 - seat].range()
        # A strategy counts in the mean as much as the hand is held.
        held = (theirs.kinds if seat == DEALER else theirs.keeps) + 1e-12
        first_cards = self._play.first_cards(1 - seat)
        self._first_cards[1 - seat].add(first_cards, discounts.weight * held[..., None])
        pone_wins = self._play.improve(seat, self._needs, theirs, discounts)
        self._throws[seat].improve(pone_wins, discounts)
        self._wins[seat].add(pone_wins, discounts.weight)

    def exploitability(self) -> float:
        """Returns the share of games that a best response gains, by throws and cards together.

        It measures the latest strategy, as an average of the whole play would double the memory.
        """
        gains = []
        for seat, throws in enumerate(self._throws):
            asked = seat, self._needs, self._throws[1 - seat].range()
            present, best = (self._play.pone_wins(*asked, best) for best in (False, True))
            gains.append(throws.gain(present, best))
        return sum(gains) / 2


class _ThrowRegrets:
    """One seat's strategy for throwing from each deal, learnt by regret matching."""

    prospects: ThrowProspects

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
        """Returns how often this seat's current throws leave it each keep. The other seat's pegging
        is solved against this range."""
        thrown = self._shares * (regret_matching(self.regrets) + _ANY_THROW)

        def by_keep(chances: np.ndarray) -> np.ndarray:
            keeps = self.prospects.keeps.ravel()
            return np.bincount(keeps, (thrown * chances).ravel(), self._keeps)

        kinds = map(by_keep, np.moveaxis(self.prospects.kinds, 2, 0))
        return Range(by_keep(self._no_heels), np.array(list(kinds)))

    def improve(self, pone_wins: np.ndarray, discounts: Discounts) -> None:
        """Runs one CFR update of this seat's regrets for its throws. `pone_wins` is pone's chance
        in the play with each keep, as in `LastDeal.pone_wins`."""
        add_regrets(self.regrets, self._values(pone_wins), discounts)

    def gain(self, present: np.ndarray, best: np.ndarray) -> float:
        """Returns the share of games that this seat would gain by a best response, in both its
        throws and its pegging. The solver stops when that is small.

        `present` and `best` are pone's chances with each keep, under its current and best pegging.
        """
        now = (self._values(present) * regret_matching(self.regrets)).sum(axis=1)
        return float(self._shares[:, 0] @ (self._values(best).max(axis=1) - now))

    def _values(self, pone_wins: np.ndarray) -> np.ndarray:
        """Returns the payoff that this seat maximises, for each [deal, throw]: pone's chance of
        winning, negated for the dealer. `pone_wins` is pone's chance in the play with each keep."""
        values = self.prospects.pone_wins(pone_wins)
        return values if self.hands.seat == PONE else -values


class _Mean:
    """A weighted mean of arrays, to which each iteration adds one."""

    def __init__(self) -> None:
        self._sum = self._weight = np.zeros(())

    def add(self, values: np.ndarray, weight: np.ndarray | float) -> None:
        self._sum, self._weight = self._sum + weight * values, self._weight + weight

    @property
    def value(self) -> np.ndarray:
        return np.asarray(self._sum / self._weight)
