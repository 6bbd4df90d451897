"""The moves that can be applied to a game. Whose move it is follows from the state."""

from typing import NamedTuple, TypeAlias

from cribstats.cards import Card


class Cut(NamedTuple):
    """Everyone in `GameState.cutting` shows a card, and the lowest deals first."""

    cards: tuple[Card, ...]


class Deal(NamedTuple):
    """The hands from the dealer's left, any card straight to the crib, then the starter."""

    deck: tuple[Card, ...]


class Throw(NamedTuple):
    cards: tuple[Card, ...]


class Lay(NamedTuple):
    card: Card


class Go(NamedTuple):
    """The player on turn has no card that fits."""


class Claim(NamedTuple):
    """Under muggins: the points that a player counts for `GameState.unclaimed`."""

    points: int


Move: TypeAlias = Cut | Deal | Throw | Lay | Go | Claim
