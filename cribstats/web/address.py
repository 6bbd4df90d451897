"""Reads and checks the options in the page's URL, which anybody may have written."""

from typing import Any

from cribstats.errors import InputError, one_of, quoted
from cribstats.rules import DEFAULT_OPPONENT, OPPONENTS, plain_name

Address = list[list[str]]  # each name with its value, in order

SHARED = {
    "role": None,
    "score": None,
    "by": None,
    "opponent": DEFAULT_OPPONENT,
    "variant": "standard",
}
_LONGEST = 1000  # characters in a value


def question_in(address: Address, **own: str | None) -> dict[str, Any]:
    """Checks the parameters of the page's URL, and returns the options by name with defaults filled
    in. `own` gives the names and defaults of one screen's options, besides the `SHARED` ones."""
    usual, given = own | SHARED, dict[str, str]()
    for name, value in address:
        if name not in usual:
            continue  # as when a site that passes a link on adds to it
        if name in given:
            raise InputError(f"The address has {quoted(name)} twice.")
        if len(value) > _LONGEST:
            raise InputError(f"The address has over {_LONGEST:,} characters for {quoted(name)}.")
        given[name] = value.strip()
    # A player of the user's own is code to run, which a link must not name.
    if plain_name(opponent := given.get("opponent") or DEFAULT_OPPONENT) not in OPPONENTS:
        raise InputError(f"Unknown opponent {quoted(opponent)}: choose {one_of([*OPPONENTS])}.")
    return usual | {name: value for name, value in given.items() if value}
