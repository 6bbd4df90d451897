"""A player's own cards as they were written down, where any of them may lack its suit."""

from collections.abc import Sequence
from typing import NamedTuple

from cribstats.cards import Card, Rank, card_of, ranks_of
from cribstats.notation import Written


class PlacedCards(NamedTuple):
    keep: tuple[Card, ...]
    throw: tuple[Card, ...]
    starter: Card | None
    suited: tuple[Card, ...]  # those whose suits were written


class OwnCards(NamedTuple):
    """What the writer knew before the play began. Any part may be missing."""

    keep: list[Written]
    throw: list[Written]
    starter: Written | None

    @property
    def written(self) -> list[Written]:
        return [*self.keep, *self.throw, *([self.starter] if self.starter else [])]

    def placed(self, others: Sequence[Card] = ()) -> PlacedCards:
        """A card that lacks its suit is given one that none of these or the `others` has."""
        suited = tuple(card_of(rank, suit) for rank, suit in self.written if suit is not None)
        spare = [card for card in range(52) if card not in (*suited, *others)]
        cards = [
            _take(spare, rank) if suit is None else card_of(rank, suit)
            for rank, suit in self.written
        ]
        kept, thrown = len(self.keep), len(self.keep) + len(self.throw)
        starter = cards[-1] if self.starter else None
        return PlacedCards(tuple(cards[:kept]), tuple(cards[kept:thrown]), starter, suited)


def _take(pack: list[Card], rank: Rank) -> Card:
    return pack.pop(ranks_of(pack).index(rank))
