"""Cards as small integers: `rank * 4 + suit`."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

Card: TypeAlias = int
Rank: TypeAlias = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
FIVE: Rank = 4
JACK: Rank = 10
PIPS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)


class Hand(NamedTuple):
    """Distinct cards, in the order given.

    Where only ranks are known, `suited` is false and the suits are placeholders.
    """

    cards: tuple[Card, ...]
    suited: bool = True

    def name(self, card: Card) -> str:
        return NAMES[card] if self.suited else RANKS[card >> 2]

    def text(self, cards: Iterable[Card]) -> str:
        """Some of the cards as output writes them, low rank first."""
        return " ".join([self.name(card) for card in sorted(cards)])

    def __str__(self) -> str:
        return self.text(self.cards)


def card_text(cards: Iterable[Card]) -> str:
    """Cards as output writes them: `5H TD`."""
    return " ".join([NAMES[card] for card in sorted(cards)])


def rank_text(ranks: Iterable[Rank]) -> str:
    return " ".join([RANKS[rank] for rank in ranks])


def unseen_by_rank(seen: Iterable[Card]) -> list[int]:
    """How many cards of each rank are left when `seen` are out of the pack."""
    unseen = [4] * 13
    for card in seen:
        unseen[card >> 2] -= 1
    return unseen
