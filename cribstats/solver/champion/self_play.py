"""Deals the hands that the networks learn from, and plays them out between two champions.

The count takes a hundred times as long as playing a deal out, and training needs millions of
opponents. So they throw by a rougher count, in which their cards tell nothing of the other hand,
or by the solution where the last deal is solved.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.bulk import Valuer
from cribstats.analysis.champion.cards import ChampionPlay, Knowledge, hand_tables
from cribstats.analysis.champion.tables import (
    last_deal,
    point_worth,
    win_after_show,
    wins_with_their_hand,
)
from cribstats.analysis.deals import number_deals, sort_cards
from cribstats.analysis.own_choice import throw_chances
from cribstats.analysis.pegging import LinesInPlay, hands_on_turn
from cribstats.analysis.winning.count import after_scoring
from cribstats.cards import JACK, RANKS, rank_of
from cribstats.models.board import WIN
from cribstats.models.champion import Champion, Needs
from cribstats.models.memory import kept_with_model
from cribstats.models.network import draw_from
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, FIRST, OVER, PONE
from cribstats.models.races import PEGGED
from cribstats.rules import HEELS, TWO_SEATS, Rules
from cribstats.scoring.combinatorics import set_numbers, split_sets, splits
from cribstats.scoring.tables import SCORES, show_scores
from cribstats.solver.last_deals.scores import Hands, hands_of, prospects_of
from cribstats.solver.lines import first_lead, moved
from cribstats.stakes import WINS

# Hands that are rich in some ranks are rare, and the least like an average one. Each is drawn from
# a pack in which one of these sets of ranks is eight times as likely.
_FAVOURED = (*RANKS, "9TJQK", "9TJQK", "5", "456", "A234", "678", "A2", "23", "34", "A23456", "789")
_IS_FAVOURED = np.array([[rank in ranks for rank in RANKS] for ranks in _FAVOURED]).repeat(
    4, axis=1
)
_RICHNESS = 8

# How often to draw a score, from the variance of its result, pone's need and the dealer's.
ScoreWeight = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def late_score(champion: Champion, weight: ScoreWeight, random: np.random.Generator) -> np.ndarray:
    """Draws an endgame score to train at, as pone's and the dealer's points. Each score at which
    the networks are used is drawn in proportion to its `weight`."""
    target = len(champion.board.chances)
    late = np.array(np.nonzero(champion.weight_at(*np.indices((target, target)))))
    wins = champion.board.chances[*late, WIN]
    weights = weight(wins * (1 - wins), *(target - late))
    return late[:, random.choice(len(weights), p=weights / weights.sum())]


def draw_hands(
    rules: Rules, rich: np.ndarray, random: np.random.Generator, beside: np.ndarray | None = None
) -> np.ndarray:
    """Deals a sorted hand for each flag in `rich`, as [deal, position], with no card of the hand
    `beside` it. A flagged hand favours a few ranks, so that training meets such rare hands."""
    favoured = random.choice(_IS_FAVOURED, len(rich)) & rich[:, None]
    waits = random.exponential(np.where(favoured, 1 / _RICHNESS, 1))  # the soonest are drawn
    if beside is not None:
        np.put_along_axis(waits, beside, np.inf, axis=1)
    return sort_cards(waits.argpartition(rules.dealt, axis=1)[:, : rules.dealt])


class QuickThrows:
    """A rough, fast stand-in for the champion's throws from many hands, `cards[deal, position]`.
    The `scores` that its methods take are pone's and the dealer's."""

    def __init__(self, champion: Champion, expert: Opponent, cards: np.ndarray, seat: int) -> None:
        self._champion, self._expert, self._seat = champion, expert, seat
        self._hands = hands_of(cards, seat, expert.rules)
        tables = Valuer(expert, TWO_SEATS[seat], by_tables=True).tables()
        assert tables
        self._totals = tables.standings(number_deals(cards, expert.rules))

    def chances(self, scores: np.ndarray) -> np.ndarray:
        """Returns roughly how often the champion makes each [deal, throw] at pone's and the
        dealer's `scores`. It is fast enough to choose the millions of throws that training
        needs."""
        points, seat = point_worth(self._champion, self._expert.rules, WINS), self._seat
        point = points[seat, scores[seat], scores[1 - seat]]
        return throw_chances(self.wins(scores), self._totals, point)

    def wins(self, scores: np.ndarray) -> np.ndarray:
        """Returns a fast estimate of the thrower's chance of winning after each [deal, throw], at
        pone's and the dealer's `scores`. Players in training choose their throws by it."""
        champion, rules, seat = self._champion, self._expert.rules, self._seat
        needs = rules.target - scores
        if not champion.last_deals.cover(*needs):
            return _counted_wins(champion, self._expert, self._hands, scores)
        solved = Needs(*needs.tolist())
        prospects = prospects_of(champion, rules, self._hands, solved)
        pone_wins = prospects.pone_wins(last_deal(champion, solved).pone_wins[seat])
        return pone_wins if seat == PONE else 1 - pone_wins


def _counted_wins(
    champion: Champion, expert: Opponent, hands: Hands, scores: np.ndarray
) -> np.ndarray:
    """Returns a fast estimate of the thrower's chance of winning after each [deal, throw], for a
    score with no solved last deal. It treats the effects of the keep and the crib as additive."""
    rules, seat, needs = expert.rules, hands.seat, expert.rules.target - scores
    ahead = wins_with_their_hand(champion, seat)[scores[seat] :, scores[1 - seat] :]
    ahead = np.pad(ahead, (0, SCORES), "edge")
    cribs, rows = champion.averages.cribs[seat].mean(axis=1), PEGGED + SCORES - 1
    if seat == DEALER:
        with_crib = after_scoring(cribs, rows) @ ahead[: rows + SCORES, :PEGGED]
    else:
        with_crib = ahead[:rows, : PEGGED + SCORES] @ after_scoring(cribs, PEGGED).swapaxes(1, 2)
    # My chance for [thrown set, my hand's points, their pegging, mine], if nobody pegs out.
    mine, theirs = np.arange(PEGGED) < needs[seat], np.arange(PEGGED) < needs[1 - seat]
    after_play = sliding_window_view(with_crib, PEGGED, axis=1) * np.outer(theirs, mine)
    after_play = after_play.reshape(len(cribs), SCORES, -1)

    pegging, pegs_out = _pegging(expert, seat)
    by_keep = pegging @ after_play.mean(axis=0).T + pegs_out[:, *needs.clip(0, PEGGED), None]
    by_throw = after_play @ pegging.mean(axis=0)
    thrown, kept = (sets[hands.ranks] for sets in split_sets(rules.dealt, rules.thrown))
    by_show = by_keep[kept] + (by_throw - by_throw.mean(axis=0))[thrown]
    return np.asarray(np.einsum("dts,dts->dt", hands.shows, by_show))


@kept_with_model()
def _pegging(expert: Opponent, seat: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns two tables of how each keep pegs in this seat against an expert, for estimating a
    throw's chance of winning.

    The first is the chance of [keep, their points and mine on one flattened axis]. The second is my
    chance of pegging out first, at [keep, pone's need, dealer's need].
    """
    races = expert.races.races(seat)
    ends = races.ends if seat == DEALER else races.ends.swapaxes(1, 2)
    return ends.reshape(len(ends), -1), races.outs(*np.indices((PEGGED + 1,) * 2))[seat]


class CutDeals(NamedTuple):
    """Many deals with their starters cut, and with all the luck that is still to come in them."""

    cards: np.ndarray  # [seat, deal, position], sorted
    scores: np.ndarray  # [seat, deal]
    starters: np.ndarray
    # [deal, seat, cards held]: these decide the mixed choices. Lines of one deal share them, so
    # that they differ by less luck.
    draws: np.ndarray

    @classmethod
    def cut(cls, cards: np.ndarray, scores: np.ndarray, random: np.random.Generator) -> "CutDeals":
        """Cuts a random starter for each deal, and returns the deals ready for self-play.

        `cards` is [seat, deal, position], and `scores` is the game scores, [seat, deal].
        """
        order = random.random((cards.shape[1], 52), np.float32)
        np.put_along_axis(order, np.hstack(list(cards)), 1, axis=1)
        draws = random.random((len(order), 2, 5), np.float32)
        return cls(cards, scores, order.argmin(axis=1).astype(np.uint8), draws)

    def pick(self, deals: np.ndarray) -> "CutDeals":
        """Returns the deals at these indices. An index may repeat, so that one deal can be played
        with several throws."""
        cards, scores, starters, draws = self
        return CutDeals(cards[:, deals], scores[:, deals], starters[deals], draws[deals])


class LineResults(NamedTuple):
    """How some plays ended, once the show has been counted. A line is one of those plays."""

    endings: np.ndarray  # [line, seat, way to win]: its chance, with the ways as in the count
    dealer_nets: np.ndarray  # [line]: the dealer's score after the play, less pone's

    @property
    def dealer_wins(self) -> np.ndarray:
        """Returns the dealer's chance of winning the game after each play, whether by pegging out,
        by counting out or in a later deal."""
        return np.asarray(self.endings[:, DEALER].sum(axis=1))


class SelfPlay:
    """Many deals between champions, from the cut on. `places[seat, deal]` says which throw each
    player made, in the order of `combinatorics.splits`."""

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
        shows = np.array([show_scores(keep, deals.starters, crib=False) for keep in kept])
        keeps = FIRST[self.rules.kept] + set_numbers(rank_of(kept))
        scores = deals.scores + np.outer((0, HEELS), cut == JACK)
        self.known = Knowledge.of(champion, keeps, shows, scores, cut, rank_of(thrown))
        self.strategy = ChampionPlay(champion, self.policy, self.known)
        self._cribs = show_scores(sort_cards(np.hstack(list(thrown))), deals.starters, crib=True)

    def leads(self) -> LinesInPlay:
        """Returns each deal's pegging with no card yet laid, for self-play to start from."""
        return first_lead(self.policy, *(self.known.keeps - FIRST[self.rules.kept]))

    def still_playing(self, in_play: LinesInPlay) -> np.ndarray:
        """Returns the indices of the plays that must go on: cards remain, and nobody has won."""
        nobody_out = self._scores(in_play).max(axis=0) < self.rules.target
        return np.flatnonzero(nobody_out & (self.policy.machine.turn.take(in_play.state) != OVER))

    def finish(self, in_play: LinesInPlay) -> LineResults:
        """Plays out each unfinished deal and counts the show, for the networks to learn from.

        It returns each seat's chance of winning in each way, and the dealer's lead before the show.
        """
        target, deal, pegged = self.rules.target, in_play.lines.pair, self._play_on(in_play)
        pone, dealer = np.minimum(pegged, target) + self.known.shows.take(deal, axis=1)
        dealer += self._cribs.take(deal)
        pegs_out = pegged >= target
        counts_out = np.array([pone >= target, (pone < target) & (dealer >= target)])
        counts_out &= ~pegs_out.any(axis=0)
        dealer_wins = win_after_show(self._champion.board, pone, dealer)
        later = np.array([1 - dealer_wins, dealer_wins]) * (np.maximum(pone, dealer) < target)
        return LineResults(np.array([pegs_out, counts_out, later]).T, pegged[DEALER] - pegged[PONE])

    def _play_on(self, in_play: LinesInPlay) -> np.ndarray:
        """Lets the champion lay for both seats until the cards run out or somebody pegs out. It
        returns the game scores before the show, as [seat, play]."""
        scores, lines = self._scores(in_play), np.arange(len(in_play.state))
        while len(playing := self.still_playing(in_play)):
            in_play, lines = in_play.pick(playing), lines.take(playing)
            seat = self.policy.machine.turn.take(in_play.state)
            hand = hands_on_turn(self.policy, in_play)
            draw = self._draws[in_play.lines.pair, seat, hand_tables().size.take(hand)]
            option = draw_from(self.strategy.chances(in_play), draw)
            in_play = moved(self.policy, in_play, option)
            scores[:, lines] = self._scores(in_play)
        return scores

    def _scores(self, in_play: LinesInPlay) -> np.ndarray:
        """Returns both players' game scores in each play, as [seat, play]. They include the pegging
        so far, and so tell whether anybody has pegged out."""
        pegged = np.array([in_play.lines.pone, in_play.lines.dealer])
        return np.asarray(self.known.scores.take(in_play.lines.pair, axis=1) + pegged)
