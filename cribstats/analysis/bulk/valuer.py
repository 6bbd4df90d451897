"""Values deals in points: one at a time while they are few, and by tables once they are many."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import Deals
from cribstats.analysis.bulk.tables import DiscardTables, Means
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.ranking import THROW_TIE_BREAKS, best_of, rank_choices
from cribstats.analysis.warming import Warming
from cribstats.cards import Card, Hand
from cribstats.combinatorics import splits
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.rules import Role

FEW_DEALS = 200  # about where building the tables starts to pay


class RankedDeals(NamedTuple):
    """Each array is [deal, throw], best throw first."""

    places: np.ndarray  # in the order of `combinatorics.splits`
    ranks: np.ndarray
    figures: dict[str, np.ndarray]  # hand, crib, net, pegging, total and loss


class Valuer:
    """For one role against one opponent. Both ways give the same figures, but for rounding."""

    def __init__(self, opponent: Opponent, role: Role) -> None:
        self._opponent, self._role = opponent, role
        self._throws = len(splits(opponent.rules.dealt, opponent.rules.thrown)[0])
        self._warming = Warming(FEW_DEALS)
        self._tables: DiscardTables | None = None

    def standings(self, cards: tuple[Card, ...], by: str) -> np.ndarray:
        """[throw]: the total, net or hand of one sorted deal, give or take a common term."""
        if tables := self.tables_for(1):
            return tables.standings_of(cards, by)
        return value_throws(Hand(cards), self._role, self._opponent).figures[by]

    def rank(self, deals: Deals, by: str, every: bool) -> RankedDeals:
        """The best throw from each deal, or `every` one."""
        tables = self.tables_for(len(deals.cards))
        if tables and by == "total" and not every:  # the other throws need no figures
            best = best_of(tables.standings(deals))[:, None]
            figures = self._figures(tables.means(deals, best)) | {"loss": np.zeros(best.shape)}
            return RankedDeals(best, np.ones(best.shape, np.int64), figures)

        every_throw = np.arange(self._throws)[None, :]
        figures = self._figures(tables.means(deals, every_throw) if tables else self._singly(deals))
        order, ranks, figures["loss"] = rank_choices(figures, by, THROW_TIE_BREAKS)
        order = order if every else order[:, :1]
        in_order = {name: np.take_along_axis(cells, order, 1) for name, cells in figures.items()}
        return RankedDeals(order, np.take_along_axis(ranks, order, 1), in_order)

    def tables_for(self, deals: int) -> DiscardTables | None:
        """The tables, if these deals and the earlier ones are enough to pay for them."""
        if self._tables is None and self._warming.is_warm(deals):
            self._tables = DiscardTables(self._opponent, self._role)
        return self._tables

    def _singly(self, deals: Deals) -> Means:
        hands = map(Hand, map(tuple, deals.cards.tolist()), deals.suited.tolist())
        each = [value_throws(hand, self._role, self._opponent).figures for hand in hands]
        columns = ([figures[name] for figures in each] for name in Means._fields)
        return Means(*(np.array(column).reshape(-1, self._throws) for column in columns))

    def _figures(self, means: Means) -> dict[str, np.ndarray]:
        hand, crib, pegging = means
        net = hand + self._opponent.rules.crib_share(self._role) * crib
        return {"hand": hand, "crib": crib, "net": net, "pegging": pegging, "total": net + pegging}


@kept_with_model()
def valuer_for(opponent: Opponent, role: Role) -> Valuer:
    """The one that everybody shares, so that its tables are built once at most."""
    return Valuer(opponent, role)
