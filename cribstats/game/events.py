"""The moves that can be made in a game, and the events that follow from them.

A move names no player, since the state says whose it is. The events in order are the game's record,
from which it can be replayed.
"""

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


class Event(NamedTuple):
    """One thing that happened. A record holds every card, so it is not for players' eyes.

    The kinds: cut, head start, deal, throw, starter, heels, lay, go, go point, hand, crib and
    muggins. Each has a subclass, which says what its fields mean.
    """

    deal: int  # from 1; 0 before the first
    kind: str
    player: int  # the place in the list of players
    cards: tuple[Card, ...]
    points: int
    scores: tuple[int, ...]  # by side, afterwards. Player n is on side n % sides
    count: int = 0  # type: ignore[assignment]
    combinations: tuple[tuple[str, int], ...] = ()


class CutForDeal(Event):
    """The player showed one card."""

    __slots__ = ()


class HeadStart(Event):
    """The first pone of a five-card game pegged for not dealing."""

    __slots__ = ()


class Dealt(Event):
    """The player dealt. The cards are the whole deck of the move `Deal`, with the starter last."""

    __slots__ = ()


class Threw(Event):
    """The player put these cards in the crib."""

    __slots__ = ()


class StarterCut(Event):
    """The one card is the starter, and the player is the dealer."""

    __slots__ = ()


class Heels(Event):
    """The dealer pegged for a jack as the starter."""

    __slots__ = ()


class CardLaid(Event):
    """The player laid one card, which made `count` and scored the `combinations`."""

    __slots__ = ()


class SaidGo(Event):
    """The player had no card that fitted `count`."""

    __slots__ = ()


class GoPoint(Event):
    """The player pegged for the last card of a count, once everyone had said go."""

    __slots__ = ()


class HandShown(Event):
    """The player counted a hand. The last card is the starter."""

    __slots__ = ()


class CribShown(Event):
    """The dealer counted the crib. The last card is the starter."""

    __slots__ = ()


class Muggins(Event):
    """The player took points that the one before had failed to claim."""

    __slots__ = ()


KINDS: dict[type[Event], str] = {
    CutForDeal: "cut",
    HeadStart: "head start",
    Dealt: "deal",
    Threw: "throw",
    StarterCut: "starter",
    Heels: "heels",
    CardLaid: "lay",
    SaidGo: "go",
    GoPoint: "go point",
    HandShown: "hand",
    CribShown: "crib",
    Muggins: "muggins",
}
CLAIMED = (CardLaid, GoPoint, HandShown, CribShown)  # what muggins covers: never his heels


class Game(NamedTuple):
    """A finished game."""

    winner: int  # a side
    scores: tuple[int, ...]
    skunks: tuple[int, ...]  # by side: 1 if skunked, 2 if double skunked
    game_points: tuple[int, ...]
    first_dealer: int
    events: tuple[Event, ...]
