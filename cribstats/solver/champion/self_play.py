"""Plays many deals out at once, with a champion in both seats."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import sort_cards
from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.knowledge import Knowledge, Side, side_that_threw
from cribstats.analysis.champion.replies import hand_tables
from cribstats.analysis.champion.rough import win_after_show
from cribstats.analysis.pegging.lines import Front, hands_on_turn
from cribstats.cards import JACK, rank_of
from cribstats.combinatorics import splits
from cribstats.models.champion import Champion
from cribstats.models.network import draw_from
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import DEALER, OVER, PONE
from cribstats.rules import HEELS
from cribstats.scoring.tables import show_scores
from cribstats.solver.lines import first_lead, moved


class CutDeals(NamedTuple):
    cards: np.ndarray  # [seat, deal, position], sorted
    scores: np.ndarray  # [seat, deal]
    starters: np.ndarray
    # [deal, seat, cards held]: these decide the mixed choices. Lines of one deal share them, so
    # that they differ by less luck.
    draws: np.ndarray

    @classmethod
    def cut(cls, cards: np.ndarray, scores: np.ndarray, random: np.random.Generator) -> "CutDeals":
        """With a starter from the rest of the pack."""
        order = random.random((cards.shape[1], 52), np.float32)
        np.put_along_axis(order, np.hstack(list(cards)), 1, axis=1)
        draws = random.random((len(order), 2, 5), np.float32)
        return cls(cards, scores, order.argmin(axis=1).astype(np.uint8), draws)

    def pick(self, deals: np.ndarray) -> "CutDeals":
        cards, scores, starters, draws = self
        return CutDeals(cards[:, deals], scores[:, deals], starters[deals], draws[deals])


class LineResults(NamedTuple):
    """Of some lines, once their deals have been counted."""

    endings: np.ndarray  # [line, seat, way to win]: its chance, with the ways as in the count
    dealer_nets: np.ndarray  # [line]: the dealer's score after the play, less pone's

    @property
    def dealer_wins(self) -> np.ndarray:
        return np.asarray(self.endings[:, DEALER].sum(axis=1))


class SelfPlay:
    """Some deals from the cut on, after the throws at `places[seat, deal]`."""

    def __init__(
        self, champion: Champion, expert: Opponent, deals: CutDeals, places: np.ndarray
    ) -> None:
        self._champion, self._draws = champion, deals.draws
        self.rules, self.policy = expert.rules, expert.play_policy
        thrown, kept = (
            np.take_along_axis(deals.cards, positions[places], axis=2)
            for positions in splits(self.rules.dealt, self.rules.thrown)
        )
        cut = rank_of(deals.starters).astype(np.intp)

        def side(seat: int) -> Side:
            ranks, shows = rank_of(kept[seat]), show_scores(kept[seat], deals.starters, crib=False)
            return side_that_threw(champion, seat, ranks, rank_of(thrown[seat]), cut, shows)

        scores = deals.scores + np.outer((0, HEELS), cut == JACK)
        self.known = Knowledge.of(side(PONE), side(DEALER), scores, cut)
        self.strategy = ChampionPlay(champion, self.policy, self.known)
        self._cribs = show_scores(sort_cards(np.hstack(list(thrown))), deals.starters, crib=True)

    def leads(self) -> Front:
        """A line for each deal, before any card is laid."""
        return first_lead(self.policy, *(self.known.keeps - FIRST[self.rules.kept]))

    def still_playing(self, front: Front) -> np.ndarray:
        """The numbers of the lines in which cards are left to lay, and nobody has gone out."""
        nobody_out = self._scores(front).max(axis=0) < self.rules.target
        return np.flatnonzero(nobody_out & (self.policy.machine.turn.take(front.state) != OVER))

    def finish(self, front: Front) -> LineResults:
        """Plays each line to its end, and counts the show."""
        target, deal, pegged = self.rules.target, front.lines.pair, self._play_on(front)
        pone, dealer = np.minimum(pegged, target) + self.known.shows.take(deal, axis=1)
        dealer += self._cribs.take(deal)
        pegs_out = pegged >= target
        counts_out = np.array([pone >= target, (pone < target) & (dealer >= target)])
        counts_out &= ~pegs_out.any(axis=0)
        dealer_wins = win_after_show(self._champion.board, "dealer")[dealer, pone]
        later = np.array([1 - dealer_wins, dealer_wins]) * (np.maximum(pone, dealer) < target)
        return LineResults(np.array([pegs_out, counts_out, later]).T, pegged[DEALER] - pegged[PONE])

    def _play_on(self, front: Front) -> np.ndarray:
        """[seat, line]: the scores once each line's play is over, or somebody has pegged out."""
        scores, lines = self._scores(front), np.arange(len(front.state))
        while len(playing := self.still_playing(front)):
            front, lines = front.pick(playing), lines.take(playing)
            seat = self.policy.machine.turn.take(front.state)
            hand = hands_on_turn(self.policy, front)
            draw = self._draws[front.lines.pair, seat, hand_tables().size.take(hand)]
            option = draw_from(self.strategy.chances(front), draw)
            front = moved(self.policy, front, hand, option).front
            scores[:, lines] = self._scores(front)
        return scores

    def _scores(self, front: Front) -> np.ndarray:
        """[seat, line]: as they stand."""
        pegged = np.array([front.lines.pone, front.lines.dealer])
        return np.asarray(self.known.scores.take(front.lines.pair, axis=1) + pegged)
