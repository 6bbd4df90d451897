"""The mean value of every discard from many deals, by look-up in tables of ranks and of suits."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import Deals
from cribstats.analysis.bulk.rank_values import crib_values, hand_values, pegging_by_deal
from cribstats.analysis.bulk.suit_patterns import suit_patterns
from cribstats.cards import JACK, Card, ranks_of, suit_of
from cribstats.combinatorics import set_number
from cribstats.models.opponents import Opponent
from cribstats.rules import Role

Numbers = np.ndarray | int


class Means(NamedTuple):
    hand: np.ndarray
    crib: np.ndarray
    pegging: np.ndarray


class DiscardTables:
    """For one role against one opponent. Building takes a second or so; a deal, next to nothing."""

    def __init__(self, opponent: Opponent, role: Role, *, pegging: bool = True) -> None:
        rules = opponent.rules
        self.share = rules.crib_share(role)
        self._groups = 1 << rules.dealt
        self._suits = suit_patterns(rules)
        self._hand = hand_values(rules)
        self._crib = crib_values(opponent, role)
        self._flush = np.where(np.arange(self._groups) > 0, self._crib.flush, 0)
        self._crib = self._crib._replace(flush=self._flush)  # or both would be kept
        self._pegging = pegging_by_deal(opponent, role) if pegging else np.zeros_like(self._hand)
        discards = self._hand.shape[1]
        self._suit_hand = self._suits.hand.reshape(-1, discards)
        self._suit_crib = self._suits.crib.reshape(-1, discards)
        self._rank_total = self._hand + self.share * self._crib.by_rank + self._pegging
        self._suit_total = self._suit_hand + self.share * self._suit_crib
        self._flush_total = self.share * self._flush

    def standings(self, deals: Deals, by: str = "total") -> np.ndarray:
        """[deal, discard]: the total, net or hand, less a term that is alike for each discard."""
        return self._standings(deals.ranks, deals.pattern, deals.jacks, by)

    def standings_of(self, cards: tuple[Card, ...], by: str) -> np.ndarray:
        """The same for one sorted deal."""
        suits = jacks = 0
        ranks = ranks_of(cards)
        for at, card in enumerate(cards):
            suits |= suit_of(card) << 2 * at
            jacks |= (ranks[at] == JACK) << at
        return self._standings(set_number(ranks), self._suits.number.item(suits), jacks, by)

    def _standings(self, ranks: Numbers, pattern: Numbers, jacks: Numbers, by: str) -> np.ndarray:
        suits = pattern * self._groups + jacks
        if by == "hand":
            return np.asarray(self._hand.take(ranks, axis=0) + self._suit_hand.take(suits, axis=0))
        values = self._rank_total.take(ranks, axis=0)
        values += self._suit_total.take(suits, axis=0)
        cells = self._suits.throw_group.take(pattern, axis=0)
        cells += np.asarray(ranks * self._groups)[..., None]
        values += self._flush_total.take(cells)
        if by == "net":
            values -= self._pegging.take(ranks, axis=0)
        return np.asarray(values)

    def means(self, deals: Deals, discards: np.ndarray) -> Means:
        """[deal, n]: the average points of the throws at the places `discards[deal, n]`."""
        width = self._hand.shape[1]
        ranks, pattern = deals.ranks[:, None], deals.pattern[:, None]
        by_rank = ranks * width + discards
        by_suit = (pattern * self._groups + deals.jacks[:, None]) * width + discards
        group = self._suits.throw_group.take(pattern * width + discards)
        crib = self._crib.by_rank.take(by_rank) + self._suit_crib.take(by_suit)
        crib += self._flush.take(ranks * self._groups + group) + self._their_nobs(deals)[:, None]
        hand = self._hand.take(by_rank) + self._suit_hand.take(by_suit)
        return Means(hand, crib, self._pegging.take(by_rank))

    def _their_nobs(self, deals: Deals) -> np.ndarray:
        """[deal]: what a jack from another player adds to the crib, whatever I throw."""
        first = deals.ranks * self._groups
        nobs = np.zeros(len(first))
        for group in self._suits.groups.T:
            nobs += self._crib.nobs.take(first + group.take(deals.pattern))
        unsuited = np.flatnonzero(~deals.suited)
        nobs[unsuited] = self._crib.unsuited_nobs.take(deals.ranks[unsuited])
        return nobs
