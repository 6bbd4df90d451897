"""Deals cards at chosen scores, for champions to play against each other."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import number_deals, sort_cards
from cribstats.analysis.bulk.tables import DiscardTables
from cribstats.analysis.champion.deals import Thrown, hands_of, play_on, throw_and_cut
from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.lines import Front
from cribstats.analysis.winning.race import win_after_show
from cribstats.cards import RANKS, rank_of
from cribstats.models.board import WIN
from cribstats.models.champion import Champion
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER, PONE
from cribstats.position import by_seat
from cribstats.rules import TWO_SEATS

_RICHNESS = 8  # how many times as likely a card is to be drawn, for a hand that is rich in it

# From how far the game is in doubt (up to a quarter), pone's need and the dealer's.
ScoreWeight = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class RichHands(NamedTuple):
    """Hands that are rich in some ranks are rare, and the least like an average one."""

    share: float = 0  # of each seat's hands
    kinds: tuple[str, ...] = ()  # the ranks that each kind is rich in


FAIR = RichHands()


class Deals(NamedTuple):
    cards: np.ndarray  # [seat, deal, position], sorted
    starters: np.ndarray
    scores: np.ndarray  # [seat, deal]
    draws: np.ndarray  # as `play_on` takes them
    rich: np.ndarray  # [seat, deal]: whether the hand was drawn to be rich in some ranks

    def pick(self, deals: np.ndarray) -> "Deals":
        cards, starters, scores, draws, rich = self
        return Deals(
            cards[:, deals], starters[deals], scores[:, deals], draws[deals], rich[:, deals]
        )

    def own_first(self, seat: int) -> tuple[np.ndarray, np.ndarray]:
        return self.scores[seat], self.scores[1 - seat]


class Results(NamedTuple):
    """Each is [line], once its deal has been counted."""

    dealer_wins: np.ndarray  # the chance
    dealer_nets: np.ndarray  # the dealer's score after the play, less pone's


class SelfPlay:
    def __init__(self, expert: Opponent) -> None:
        self._expert, self.rules, self.policy = expert, expert.rules, expert.play_policy
        self._tables = [DiscardTables(expert, role) for role in TWO_SEATS]

    def forecaster(self, champion: Champion) -> Forecaster:
        return Forecaster(self._expert, trainee=champion)

    def late_scores(
        self, champion: Champion, count: int, weight: ScoreWeight, random: np.random.Generator
    ) -> np.ndarray:
        """[seat, deal]: drawn from the scores at which the champion's models have a say."""
        scores = np.array(self.forecaster(champion).endgame_scores())
        wins = champion.board.chances[*scores, WIN]
        weights = weight(wins * (1 - wins), *(self.rules.target - scores))
        return scores[:, random.choice(len(weights), count, p=weights / weights.sum())]

    def deal(self, scores: np.ndarray, random: np.random.Generator, mix: RichHands = FAIR) -> Deals:
        """Fresh cards at each of `scores[seat, deal]`."""
        count, dealt = scores.shape[1], self.rules.dealt
        packs = random.permuted(np.tile(np.arange(52, dtype=np.uint8), (count, 1)), axis=1)
        rich = np.zeros((2, count), bool)
        if mix.share:
            rich[:] = random.random(count) // mix.share == np.array([[PONE], [DEALER]])
            either = rich.any(axis=0)
            packs[either] = _with_a_rich_hand(packs[either], dealt, mix.kinds, random)
        cards = np.array([sort_cards(packs[:, at : at + dealt]) for at in (0, dealt)])
        cards = np.where(rich[DEALER, :, None], cards[::-1], cards)
        return Deals(cards, packs[:, -1], scores, random.random((count, 2, 5), np.float32), rich)

    def deal_beside(
        self, held: np.ndarray, seat: int, scores: np.ndarray, random: np.random.Generator
    ) -> Deals:
        """Fresh cards for the other player and the starter, where `seat` has `held[deal]`."""
        count, order = len(held), random.random((len(held), 52), np.float32)
        np.put_along_axis(order, held, 1, axis=1)  # so that they come last
        starters, *others = order.argsort(axis=1)[:, : 1 + self.rules.dealt].astype(np.uint8).T
        cards = np.array(by_seat(held, sort_cards(np.column_stack(others)), TWO_SEATS[seat]))
        draws = random.random((count, 2, 5), np.float32)
        return Deals(cards, starters, scores, draws, np.zeros((2, count), bool))

    def hands(self, cards: np.ndarray, seat: int) -> Hands:
        totals = self._tables[seat].standings(number_deals(cards, self.rules))
        return hands_of(cards, seat, totals, self.rules)

    def throw(self, champion: Champion, deals: Deals, places: np.ndarray) -> Thrown:
        """`places` is [seat, deal]."""
        cards, starters, scores, *_ = deals
        return throw_and_cut(champion, self.rules, cards, places, starters, scores)

    def finish(self, champion: Champion, deals: Deals, thrown: Thrown, front: Front) -> Results:
        """Plays each line to its end, and counts the show."""
        target, deal = self.rules.target, front.lines.pair
        pegged = play_on(champion, self.policy, thrown.known, front, deals.draws)
        pone, dealer = np.minimum(pegged, target) + thrown.known.shows.take(deal, axis=1)
        counted = win_after_show(champion.board, "dealer")[dealer + thrown.crib.take(deal), pone]
        wins = np.where(pegged[DEALER] >= target, 1, counted)
        return Results(wins, pegged[DEALER] - pegged[PONE])


def _with_a_rich_hand(
    packs: np.ndarray, dealt: int, kinds: tuple[str, ...], random: np.random.Generator
) -> np.ndarray:
    """Each shuffled pack with such a hand brought to the top, and the rest in their order."""
    rich_in = np.array([[rank in kind for rank in RANKS] for kind in kinds])
    favoured = np.take_along_axis(random.choice(rich_in, len(packs)), rank_of(packs), axis=1)
    waits = random.exponential(np.where(favoured, 1 / _RICHNESS, 1))  # the soonest are drawn
    drawn = waits.argsort(axis=1).argsort(axis=1) < dealt
    return np.take_along_axis(packs, np.argsort(~drawn, axis=1, kind="stable"), axis=1)
