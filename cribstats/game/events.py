"""The moves that can be made in a game, and the events that follow from them.

A move names no player, since the state says whose it is. The events in order are the game's record,
from which it can be replayed.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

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


Kind: TypeAlias = Literal[
    "cut",  # the player showed one card, in the cut for deal
    "head start",  # the first pone of a five-card game pegged for not dealing
    "deal",  # the player dealt. The cards are the deck of the move `Deal`, with the starter last
    "throw",  # the player put these cards in the crib
    "starter",  # the one card is the starter, and the player is the dealer
    "heels",  # the dealer pegged for a jack as the starter
    "lay",  # the player laid one card, which made `count` and scored the `combinations`
    "go",  # the player had no card that fitted `count`
    "go point",  # the player pegged for the last card of a count, once everyone had said go
    "hand",  # the player counted a hand. The last card is the starter
    "crib",  # the dealer counted the crib. The last card is the starter
    "muggins",  # the player took points that the one before had failed to claim
]
CARDS_AND_GOS = ("lay", "go")
SHOWS = ("hand", "crib")
CLAIMED = ("lay", "go point", *SHOWS)  # what muggins covers: never his heels


class Event(NamedTuple):
    """One thing that happened. A record holds every card, so it is not for players' eyes.

    The kinds are cut, head start, deal, throw, starter, heels, lay, go, go point, hand, crib and
    muggins.
    """

    deal: int  # from 1; 0 before the first
    kind: Kind
    player: int  # the place in the list of players
    cards: tuple[Card, ...]
    points: int
    scores: tuple[int, ...]  # by side, afterwards. Player n is on side n % sides
    count: int = 0  # type: ignore[assignment]
    combinations: tuple[tuple[str, int], ...] = ()


def by_deal(events: Iterable[Event]) -> list[list[Event]]:
    """Splits a game's events into a list for each deal, leaving out the opening cut for deal."""
    return [list(some) for deal, some in groupby(events, lambda event: event.deal) if deal]


class Game(NamedTuple):
    """A finished game."""

    winner: int  # a side
    scores: tuple[int, ...]
    skunks: tuple[int, ...]  # by side: 1 if skunked, 2 if double skunked
    game_points: tuple[int, ...]
    first_dealer: int
    events: tuple[Event, ...]
