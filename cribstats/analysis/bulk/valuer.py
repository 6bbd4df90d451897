"""Values deals in points: one at a time, or by tables if a job has many."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import Deals
from cribstats.analysis.bulk.tables import DiscardTables, Means
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.ranking import THROW_TIE_BREAKS, best_of, losses, rank_choices
from cribstats.cards import Card, Hand
from cribstats.combinatorics import splits
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.rules import Role

MANY_DEALS = 200  # beyond about so many, the tables repay the second that they take to build


class RankedDeals(NamedTuple):
    """Each array is [deal, throw], best throw first."""

    places: np.ndarray  # in the order of `combinatorics.splits`
    ranks: np.ndarray
    figures: dict[str, np.ndarray]  # hand, crib, net, pegging, total and loss


class Valuer(NamedTuple):
    opponent: Opponent
    role: Role
    by_tables: bool  # either way gives the same figures, but for rounding

    def tables(self) -> DiscardTables | None:
        """Built once for an opponent and a role, and shared by every job that wants them."""
        return _tables(self.opponent, self.role) if self.by_tables else None

    def standings(self, cards: tuple[Card, ...], by: str) -> np.ndarray:
        """[throw]: the total, net or hand of one sorted deal, give or take a common term."""
        if tables := self.tables():
            return tables.standings_of(cards, by)
        return value_throws(Hand(cards), self.role, self.opponent).figures[by]

    def rank(self, deals: Deals, by: str, every: bool) -> RankedDeals:
        """The best throw from each deal, or `every` one."""
        tables, rules = self.tables(), self.opponent.rules
        if tables and by == "total" and not every:  # the other throws need no figures
            best = best_of(tables.standings(deals))[:, None]
            figures = self._figures(tables.means(deals, best)) | {"loss": np.zeros(best.shape)}
            return RankedDeals(best, np.ones(best.shape, np.int64), figures)

        throws = len(splits(rules.dealt, rules.thrown)[0])
        means = (
            tables.means(deals, np.arange(throws)[None]) if tables else self._singly(deals, throws)
        )
        figures = self._figures(means)
        order, ranks = rank_choices(figures, by, THROW_TIE_BREAKS)
        figures["loss"] = losses(figures[by])
        order = order if every else order[:, :1]
        in_order = {name: np.take_along_axis(cells, order, 1) for name, cells in figures.items()}
        return RankedDeals(order, np.take_along_axis(ranks, order, 1), in_order)

    def _singly(self, deals: Deals, throws: int) -> Means:
        hands = map(Hand, map(tuple, deals.cards.tolist()), deals.suited.tolist())
        each = [value_throws(hand, self.role, self.opponent).figures for hand in hands]
        columns = ([figures[name] for figures in each] for name in Means._fields)
        return Means(*(np.array(column).reshape(-1, throws) for column in columns))

    def _figures(self, means: Means) -> dict[str, np.ndarray]:
        hand, crib, pegging = means
        net = hand + self.opponent.rules.crib_share(self.role) * crib
        return {"hand": hand, "crib": crib, "net": net, "pegging": pegging, "total": net + pegging}


@kept_with_model()
def _tables(opponent: Opponent, role: Role) -> DiscardTables:
    return DiscardTables(opponent, role)
