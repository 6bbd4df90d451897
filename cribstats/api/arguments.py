"""Checks the arguments that several public functions share, and turns names into values."""

import sys
from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any, TypeAlias

from cribstats.errors import InputError, argument, one_of, quoted
from cribstats.position import Position, parse_position
from cribstats.rules import MEASURES, STAKES, WIN_COLUMNS, Role, Rules, plain_name
from cribstats.stakes import USUAL_BY

Score: TypeAlias = str | Iterable[int]


def position_and_roles(
    score: Score | None, role: str | None, rules: Rules
) -> tuple[Position | None, tuple[Role, ...]]:
    """Reads the `score` and `role` arguments. It returns the score, or None, and the roles to
    answer for: just one if either argument says who deals."""
    position = None
    if score is not None:
        position, role = parse_position(score, role, rules)
    return position, rules.roles_for(role)


def measure_for(by: str | None, scored: bool) -> str | None:
    """Checks the argument `by`, and returns the name of the column to order throws by, or None if
    none was given. It raises InputError for an unknown name, or for one such as "win" that needs a
    score when there is none (`scored` is false)."""
    if by is None:
        return None
    if plain_name(by).replace("_", "-") not in MEASURES:
        raise InputError(f"Cannot order by {quoted(by)}: choose {one_of(MEASURES)}.")
    column = plain_name(by).replace("-", "_")
    if column in WIN_COLUMNS and not scored:
        example = argument("score", "96*-104")
        raise InputError(f"Ordering by {by} needs a score, such as {example}.")
    return column


def stakes_for(by: str | None, scored: bool = True) -> str:
    """Checks the argument `by`, and returns the name of what is played for: win, game_points or
    net_games. Naming one is refused unless the game is `scored`."""
    if by is None:
        return USUAL_BY
    if plain_name(by).replace("_", "-") not in STAKES:
        raise InputError(f"Cannot play for {quoted(by)}: choose {one_of(STAKES)}.")
    if not scored:
        raise InputError(f"Playing for {by} needs the score of a two-player game.")
    return plain_name(by).replace("-", "_")


def count_of(name: str, number: object, most: int) -> int:
    """Returns an argument such as `games` as a plain integer, or raises InputError unless it is a
    whole number from 1 to `most`."""
    if isinstance(number, bool) or not isinstance(number, Integral) or not 1 <= int(number) <= most:
        limit = f" and at most {most:,}" if most < sys.maxsize else ""
        raise InputError(f"The {name} must be a whole number, at least 1{limit}.")
    return int(number)


def is_a_list(given: object) -> bool:
    """Returns whether an argument is an ordered collection, such as a list, tuple, array or Series,
    and not a text, set or mapping. It tells one value from several, where either is allowed."""
    ordered = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | Set)
    return ordered and getattr(given, "ndim", 1) > 0


def list_of(name: str, given: Any) -> list[Any]:
    if not is_a_list(given):
        raise InputError(f"Give the {name} as a list, not {quoted(given)}.")
    return list(given)


def for_each(name: str, given: Any, rows: int, is_one: bool = False) -> list[Any]:
    """Returns a value for each row, from an argument that is one value for all or a list with one
    for each. In such a list, empty texts and NaNs become None. `is_one` says that a list, such as a
    score, is a single value."""
    import numpy as np
    import pandas as pd

    if is_one or not is_a_list(given):
        return [given] * rows
    values = list(given)
    if len(values) != rows:
        raise InputError(
            f"{len(values):,} {name} were given. Give one for each of the {rows:,}, or one for all."
        )
    return [
        None if np.all(pd.isna(value)) or (isinstance(value, str) and not value) else value
        for value in values
    ]


def check_callable(name: str, given: object) -> None:
    if given is not None and not callable(given):
        raise InputError(f"{argument(name)} takes a function, not {quoted(given)}.")


def seed_from(seed: Any) -> Any:
    """Returns the user's seed in a form that `random.Random` takes, by making a numpy integer a
    plain one. It raises InputError for a type that cannot be a seed."""
    if isinstance(seed, Integral):
        return int(seed)
    if not isinstance(seed, str | bytes | float | None):
        raise InputError(f"A seed is a whole number or a text, not {quoted(seed)}.")
    return seed
