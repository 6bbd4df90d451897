"""The scores and hands that the networks learn from, and a quick way to throw from them.

The count takes a hundred times as long as playing a deal out, and training needs millions of
opponents. So they throw by a rougher count, in which their cards tell nothing of the other hand,
or by the solution where the last deal is solved.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.bulk.deals import number_deals, sort_cards
from cribstats.analysis.bulk.valuer import Valuer
from cribstats.analysis.champion.last_deals import last_deal
from cribstats.analysis.champion.rough import point_worth, wins_with_their_hand
from cribstats.analysis.own_choice import throw_chances
from cribstats.analysis.winning.count import after_scoring
from cribstats.cards import RANKS
from cribstats.combinatorics import split_sets
from cribstats.models.board import WIN
from cribstats.models.champion import Champion
from cribstats.models.last_deals import Needs
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER, PONE
from cribstats.models.races import PEGGED
from cribstats.rules import TWO_SEATS, Rules
from cribstats.scoring.tables import SCORES
from cribstats.solver.last_deals.prospects import Hands, hands_of, prospects_of
from cribstats.stakes import WINS

# Hands that are rich in some ranks are rare, and the least like an average one. Each is drawn from
# a pack in which one of these kinds of card is eight times as likely.
_KINDS = (*RANKS, "9TJQK", "9TJQK", "5", "456", "A234", "678", "A2", "23", "34", "A23456", "789")
_IS_OF_KIND = np.array([[rank in kind for rank in RANKS] for kind in _KINDS]).repeat(4, axis=1)
_RICHNESS = 8

# From how far the game is in doubt (up to a quarter), pone's need and the dealer's.
ScoreWeight = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def late_score(champion: Champion, weight: ScoreWeight, random: np.random.Generator) -> np.ndarray:
    """[seat]: drawn from the scores at which the networks have a say."""
    target = len(champion.board.chances)
    late = np.array(np.nonzero(champion.weight_at(*np.indices((target, target)))))
    wins = champion.board.chances[*late, WIN]
    weights = weight(wins * (1 - wins), *(target - late))
    return late[:, random.choice(len(weights), p=weights / weights.sum())]


def draw_hands(
    rules: Rules, rich: np.ndarray, random: np.random.Generator, beside: np.ndarray | None = None
) -> np.ndarray:
    """[deal, position]: a sorted hand for each of `rich[deal]`, with no card of those `beside`."""
    favoured = random.choice(_IS_OF_KIND, len(rich)) & rich[:, None]
    waits = random.exponential(np.where(favoured, 1 / _RICHNESS, 1))  # the soonest are drawn
    if beside is not None:
        np.put_along_axis(waits, beside, np.inf, axis=1)
    return sort_cards(waits.argpartition(rules.dealt, axis=1)[:, : rules.dealt])


class QuickThrows:
    """From `cards[deal, position]` in one seat. Each `scores` is pone's and the dealer's."""

    def __init__(self, champion: Champion, expert: Opponent, cards: np.ndarray, seat: int) -> None:
        self._champion, self._expert, self._seat = champion, expert, seat
        self._hands = hands_of(cards, seat, expert.rules)
        tables = Valuer(expert, TWO_SEATS[seat], by_tables=True).tables()
        assert tables
        self._totals = tables.standings(number_deals(cards, expert.rules))

    def chances(self, scores: np.ndarray) -> np.ndarray:
        """[deal, throw]: how often it is made."""
        points, seat = point_worth(self._champion, self._expert.rules, WINS), self._seat
        point = points[seat, scores[seat], scores[1 - seat]]
        return throw_chances(self.wins(scores), self._totals, point)

    def wins(self, scores: np.ndarray) -> np.ndarray:
        """[deal, throw]: my chance."""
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
    """What the keep's pegging and the throw's crib each do for my hand, added together."""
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
    """For each keep, the chance of [their pegging and mine], and that I peg out at [both needs]."""
    races = expert.races.races(seat)
    ends = races.ends if seat == DEALER else races.ends.swapaxes(1, 2)
    return ends.reshape(len(ends), -1), races.outs(*np.indices((PEGGED + 1,) * 2))[seat]
