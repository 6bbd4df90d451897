"""Checks the arguments that several public functions share, and turns names into values."""

from numbers import Integral

from cribstats.errors import InputError, argument, one_of, quoted
from cribstats.models.library import current_library
from cribstats.models.opponents import Opponent
from cribstats.position import Position, parse_position
from cribstats.rules import MEASURES, WIN_COLUMNS, Role, Rules

Score = str | tuple[int, int]


def opponent_name(opponent: str | Opponent, scored: bool) -> str:
    """With no score to play to, a champion is an expert."""
    if isinstance(opponent, Opponent):
        return opponent.name
    return "expert" if opponent == "champion" and not scored else opponent


def opponent_from(opponent: str | Opponent, rules: Rules, scored: bool = False) -> Opponent:
    """The built-in opponent of that name, or the one given."""
    if not isinstance(opponent, Opponent):
        return current_library().opponent(opponent_name(opponent, scored), rules)
    if opponent.rules != rules:
        raise InputError(
            f"The opponent {opponent.name} plays the {opponent.rules.name} game, not the "
            f"{rules.name} game."
        )
    return opponent


def require_own_board(opponent: Opponent) -> None:
    """Chances before a deal are those of a player against itself, and only two have them."""
    if not opponent.plays_to_score and opponent.name != "expert":
        raise InputError(
            "Chances before a deal are known for two champions and for two experts. Leave out "
            f"{argument('opponent')}, or name one of those."
        )


def position_and_roles(
    score: Score | None, role: str | None, rules: Rules
) -> tuple[Position | None, tuple[Role, ...]]:
    """The score if there is one, and the roles that it and `role` leave open."""
    position = None
    if score is not None:
        position, role = parse_position(score, role, rules)
    return position, rules.roles_for(role)


def measure_for(by: str | None, scored: bool) -> str | None:
    """The name of the column that the user wants the rows ordered by, if any."""
    if by is None:
        return None
    if str(by).replace("_", "-") not in MEASURES:
        raise InputError(f"Cannot order by {quoted(by)}: choose {one_of(MEASURES)}.")
    column = by.replace("-", "_")
    if column in WIN_COLUMNS and not scored:
        example = argument("score", "96*-104")
        raise InputError(f"Ordering by {by} needs a score, such as {example}.")
    return column


def count_of(name: str, number: object, most: int) -> int:
    """A plain integer from 1 up, whatever kind of integer was given."""
    if isinstance(number, bool) or not isinstance(number, Integral) or not 1 <= int(number) <= most:
        raise InputError(f"The {name} must be a whole number, at least 1 and at most {most:,}.")
    return int(number)
