"""Resolves the `opponent` argument: a built-in one by name, or a player of the user's own."""

from typing import TYPE_CHECKING, Any, TypeAlias

from cribstats.errors import InputError, one_of, quoted
from cribstats.models.library import Library, current_library
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.rules import OPPONENTS, Rules, player_name, throws_as
from cribstats.system.progress import Progress, progress_bar, quietly

if TYPE_CHECKING:
    from cribstats.game.view import Player

OpponentGiven: TypeAlias = "str | Player | type[Player] | Opponent"

_MOST_REMEMBERED = 6  # players of the user's own


def opponent_name(opponent: OpponentGiven, scored: bool) -> str:
    """Returns the opponent's name, as results and messages show it.

    `scored` says that a board score was given. Without one, `champion` plays as `expert` does, and
    is named so.
    """
    name = opponent.name if isinstance(opponent, Opponent) else player_name(opponent)
    return throws_as(name, scored) if name == "champion" and isinstance(opponent, str) else name


def opponent_from(
    opponent: OpponentGiven, rules: Rules, scored: bool = False, progress: Progress = quietly
) -> Opponent:
    """Resolves a user's `opponent` argument to the model of its play that the analysis needs.

    A player of the user's own is modelled by watching it play, which is slow, so that work reports
    its `progress` and its result is cached.
    """
    if isinstance(opponent, str) and ":" not in opponent:
        return current_library().opponent(opponent, rules, scored)
    if not isinstance(opponent, Opponent | str | type) and not hasattr(opponent, "discard"):
        choices = one_of([*OPPONENTS, "a player of your own"])
        raise InputError(f"Unknown opponent {quoted(opponent)}: choose {choices}.")
    if not isinstance(opponent, Opponent):
        return _own_opponent(opponent, rules, progress)
    if opponent.rules != rules:
        raise InputError(
            f"The opponent {opponent.name} plays the {opponent.rules.name} game, not the "
            f"{rules.name} game."
        )
    return opponent


def about(opponent: Opponent) -> dict[Any, Any]:
    """Describes the opponent and the variant, for the `attrs` of a DataFrame."""
    sampling = {"sampling": opponent.sampling} if opponent.sampling else {}
    return {"opponent": opponent.name, "variant": opponent.rules.name} | sampling


def _own_opponent(given: Any, rules: Rules, progress: Progress) -> Opponent:
    from cribstats.game.own_opponent import tabulated
    from cribstats.game.players import class_named, player_from

    library, name = current_library(), opponent_name(given, scored=False)
    source = class_named(given) if isinstance(given, str) else given
    remembered = _tabulated_so_far(library, rules)
    for other, state, opponent in remembered:
        if other is source and opponent.name == name and state == _state_of(source):
            return opponent

    player, expert = player_from(given), library.opponent("expert", rules)
    with progress_bar("deals", name, told=progress) as report:
        opponent = tabulated(player, name, expert, report)
    remembered[:] = [(source, _state_of(source), opponent), *remembered][:_MOST_REMEMBERED]
    return opponent


@kept_with_model()
def _tabulated_so_far(library: Library, rules: Rules) -> list[tuple[object, str, Opponent]]:
    return []


def _state_of(source: object) -> str:
    """Returns a user's player's attributes as text, to tell if its cached model is out of date."""
    holders = [source] if isinstance(source, type) else [source, type(source)]
    slots = [getattr(source, name, None) for name in getattr(source, "__slots__", ())]
    return repr([slots, *(dict(getattr(holder, "__dict__", {})) for holder in holders)])
