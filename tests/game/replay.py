"""Plays a game again from its record."""

from collections.abc import Sequence

from cribstats.errors import PlayError
from cribstats.game.events import Claim, Cut, Deal, Event, Go, Lay, Move, Throw
from cribstats.game.state import GameState
from cribstats.rules import Rules


def replay(record: Sequence[Event], rules: Rules, muggins: bool = False) -> GameState:
    """The state after these events: a whole game's, or those up to any move in it.

    Under `muggins`, everyone claims what the record gives them. A record that the rules would
    not give raises PlayError.
    """
    state = _opening(record, rules, muggins)
    while len(state.events) < len(record):
        rest = record[len(state.events) :]
        for again, recorded in zip(state.apply(_move(state, rest)), rest, strict=False):
            if again != recorded:
                raise PlayError(f"The record has {recorded}, where the rules give {again}.")
    return state


def _opening(record: Sequence[Event], rules: Rules, muggins: bool) -> GameState:
    first = next((event for event in record if event.kind != "cut"), None)
    first_dealer = None
    if first and first is record[0]:
        first_dealer = (first.player - (first.kind == "head start")) % rules.players
    from_the_start = first is None or (first.kind == "head start")
    return GameState(
        rules,
        first_dealer=first_dealer,
        scores=None if from_the_start else record[0].scores,
        claimers=range(rules.players) if muggins else (),
    )


def _move(state: GameState, rest: Sequence[Event]) -> Move:
    """The move that the next events of the record tell of."""
    event = rest[0]
    if state.phase == "cut":
        return Cut(tuple(card for cut in rest[: len(state.cutting)] for card in cut.cards))
    if state.phase == "deal":
        return Deal(next((later.cards for later in rest if later.kind == "deal"), ()))
    if state.phase == "throw":
        return Throw(event.cards)
    if state.phase == "claim":
        return Claim(event.points)
    return Lay(event.cards[0]) if event.cards else Go()
