"""Cards as small integers: `rank * 4 + suit`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    import numpy as np

Card: TypeAlias = int
Rank: TypeAlias = int
Suit: TypeAlias = int
OneOrMany = TypeVar("OneOrMany", int, "np.ndarray")

RANKS = "A23456789TJQK"
SUITS = "CDHS"
FIVE: Rank = 4
JACK: Rank = 10
PIPS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
_RANK_BY_CARD = tuple(RANKS.index(name[0]) for name in NAMES)
CARD_PIPS = tuple(PIPS[rank] for rank in _RANK_BY_CARD)  # what each card adds to a count


def rank_of(card: OneOrMany) -> OneOrMany:
    """A card's rank: 0 for an ace, up to 12 for a king. An array of cards gives an array.

    >>> RANKS[rank_of(NAMES.index("5H"))]
    '5'
    """
    rank: OneOrMany = card >> 2
    return rank


def suit_of(card: OneOrMany) -> OneOrMany:
    """A card's suit: 0 to 3, for clubs, diamonds, hearts and spades. An array gives an array.

    >>> SUITS[suit_of(NAMES.index("5H"))]
    'H'
    """
    suit: OneOrMany = card & 3
    return suit


def card_of(rank: OneOrMany, suit: Suit) -> OneOrMany:
    """The card with this rank and suit.

    >>> NAMES[card_of(JACK, SUITS.index("D"))]
    'JD'
    """
    card: OneOrMany = rank * 4 + suit
    return card


def cards_of_rank(rank: Rank) -> range:
    return range(card_of(rank, 0), card_of(rank + 1, 0))


def ranks_of(cards: Iterable[Card]) -> list[Rank]:
    return [_RANK_BY_CARD[card] for card in cards]


class Hand(NamedTuple):
    """Distinct cards, in the order given.

    Where only ranks are known, `suited` is false and the suits are placeholders.
    """

    cards: tuple[Card, ...]
    suited: bool = True

    def name(self, card: Card) -> str:
        return NAMES[card] if self.suited else RANKS[rank_of(card)]

    def text(self, cards: Iterable[Card]) -> str:
        """Returns some of the hand's cards as text, low rank first: "5H TD", or "5 T" with no
        suits."""
        return " ".join([self.name(card) for card in sorted(cards)])

    def __str__(self) -> str:
        return self.text(self.cards)


def hand_text(cards: Iterable[Card]) -> str:
    """Returns the cards as text for output, low card first, such as "5H TD"."""
    return " ".join([NAMES[card] for card in sorted(cards)])


def rank_text(ranks: Iterable[Rank]) -> str:
    return " ".join([RANKS[rank] for rank in ranks])


def unseen_by_rank(seen: Iterable[Card]) -> list[int]:
    """How many cards of each rank are left when `seen` are out of the pack."""
    unseen = [4] * 13
    for rank in ranks_of(seen):
        unseen[rank] -= 1
    return unseen
