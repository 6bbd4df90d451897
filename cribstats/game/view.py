"""What a player sees, and what a player must do."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol, runtime_checkable

from cribstats.analysis.pegging import Turn
from cribstats.cards import NAMES, Card, Rank, rank_of, ranks_of
from cribstats.game.events import Event
from cribstats.rules import VARIANTS, Role
from cribstats.scoring.play import Play


class View(NamedTuple):
    """One player's own knowledge at a decision. Cards are integers, `rank * 4 + suit`.

    Seats run from the dealer's left, so seat 0 leads and the last seat deals.
    """

    variant: str
    role: Role
    seat: int
    scores: tuple[int, ...]  # by side: own first, then to the left
    hand: tuple[Card, ...]  # still held, low card first
    random: Random  # draw from this, and a seeded game repeats itself
    thrown: tuple[Card, ...] = ()  # own throw
    starter: Card | None = None
    laid: tuple[tuple[int, Card], ...] = ()  # the whole play so far, with the seats
    pile: tuple[Card, ...] = ()  # laid in this count
    count: int = 0  # type: ignore[assignment]
    live: tuple[int, ...] = ()  # by seat: cards held, or 0 after a go in this count
    legal: tuple[Card, ...] = ()


class Player(Protocol):
    """A strategy. An illegal answer raises PlayError."""

    def discard(self, view: View) -> Sequence[Card] | str:
        """Returns the cards of `view.hand` to throw, as numbers or as text."""

    def play(self, view: View) -> Card | str:
        """Returns one of `view.legal`, as a number or as text. The game says go for you."""


@runtime_checkable
class Claimer(Protocol):
    """A player who counts for themselves under muggins."""

    def claim(self, event: Event) -> int: ...


def turn_of(view: View) -> Turn:
    """Converts a player's view of the pegging to a `Turn`, the position that card advice takes."""
    own = [card for seat, card in view.laid if seat == view.seat]
    keep = tuple(sorted([*view.hand, *own]))
    laid, pile = tuple(ranks_laid(view)), tuple(ranks_of(view.pile))
    seen = keep + tuple(view.thrown) + (() if view.starter is None else (view.starter,))
    shown = tuple([card for seat, card in view.laid if seat != view.seat])
    return Turn(
        view.seat, keep, laid, pile, tuple(view.live), tuple(view.thrown), view.starter, seen, shown
    )


def score_of(view: View) -> tuple[int, ...] | None:
    """Returns the scores, the player's own first, for advice that depends on the board position.

    It returns None in a game of three or four players, for which win chances are not known.
    """
    return view.scores if VARIANTS[view.variant].players == 2 else None


def play_so_far(view: View) -> list[str]:
    """Returns the pegging so far, such as ["7H", "8S", "KD", "go"], as input for `peg`."""
    play, moves = Play(VARIANTS[view.variant]), []
    to_come = [(view.seat, card) for card in view.legal[:1]]  # for the gos before this turn
    for at, (seat, card) in enumerate([*view.laid, *to_come]):
        while not play.over and (play.turn != seat or not play.fits(rank_of(card))) and play.count:
            moves.append("go")
            play.go()
        if at < len(view.laid):
            moves.append(NAMES[card])
            play.lay(rank_of(card))
    return moves


def ranks_laid(view: View) -> list[tuple[int, Rank]]:
    return [(seat, rank_of(card)) for seat, card in view.laid]
