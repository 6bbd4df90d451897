"""A place on the board, written `96*-104`: own score first, the star on the dealer."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple, TypeVar

from cribstats.errors import InputError, quoted
from cribstats.rules import Role, Rules

_ONE = r"(\*?) *([0-9]{1,4})(?:\.0+)? *(\*?)"
_WRITTEN = rf"{_ONE} *(?:[-‐‑‒–—―−:,/ ]|to) *{_ONE}"
_WRAPPING = " \t\r\n\xa0'\"‘’“”`()[]"  # brackets, and the quotes that cmd.exe passes on

Thing = TypeVar("Thing")


def by_seat(own: Thing, theirs: Thing, role: Role) -> tuple[Thing, Thing]:
    """Reorders my value and the opponent's by seat: pone's, then the dealer's.

    >>> by_seat(*Position(96, 104), "dealer")
    (104, 96)
    """
    return (theirs, own) if role == "dealer" else (own, theirs)


def own_first(pone: Thing, dealer: Thing, role: Role) -> tuple[Thing, Thing]:
    """Reorders pone's value and the dealer's as mine, then the opponent's."""
    return by_seat(pone, dealer, role)


class Position(NamedTuple):
    own: int
    opponent: int

    def after(self, own: int, theirs: int) -> "Position":
        """The position once I have scored `own` more, and the opponent `theirs`."""
        return Position(self.own + own, self.opponent + theirs)

    def before(self, own: int, theirs: int) -> "Position":
        """Returns the position before those points were scored, as for going back from the score
        now to that at the lead. No score goes below 0."""
        return Position(max(self.own - own, 0), max(self.opponent - theirs, 0))

    def needs(self, rules: Rules) -> tuple[int, int]:
        """The points that I need to win, and that the opponent needs."""
        return rules.target - self.own, rules.target - self.opponent

    def text(self, role: Role) -> str:
        if role == "dealer":
            return f"{self.own}*-{self.opponent}"
        return f"{self.own}-{self.opponent}*"


def require_two_players(rules: Rules) -> None:
    if rules.players != 2:
        raise InputError(
            f"Win chances are known for the standard and five-card games, not the {rules.name} "
            "game. Leave out the score."
        )


def read_scores(text: str) -> tuple[tuple[int, int], tuple[bool, bool]]:
    """Parses a score such as "96*-104" into its two numbers, and whether each has the dealer's
    star."""
    match = re.fullmatch(_WRITTEN, text.strip(_WRAPPING)) if len(text) < 40 else None
    if not match:
        raise InputError(
            f"Cannot read the score {quoted(text)}. Write your own score first and a star on "
            'the dealer\'s, as in "96*-104".'
        )
    stars = bool(match[1] or match[3]), bool(match[4] or match[6])
    return (int(match[2]), int(match[5])), stars


def parse_position(
    score: str | Iterable[int], role: str | None, rules: Rules
) -> tuple[Position, Role | None]:
    """Parses and checks a user's score, such as "96*-104", and returns the position and the role.

    The user's own score comes first, and a star marks the dealer's. The role is `role`, or else the
    one that the star shows, or else None.
    """
    require_two_players(rules)
    pair = isinstance(score, Iterable) and not isinstance(score, str | bytes | Mapping | Set)
    text = "-".join(map(str, score)) if pair else str(score)
    scores, (own_star, their_star) = read_scores(text)
    position, text = Position(*scores), text.strip(_WRAPPING)
    role = None if role is None else rules.checked_role(role)
    if max(position) >= rules.target:
        raise InputError(f'At "{text}" the game is over: scores run from 0 to {rules.target - 1}.')
    if own_star and their_star:
        raise InputError(f'The score "{text}" has two stars: star the dealer only.')
    starred = "dealer" if own_star else "pone" if their_star else None
    if starred and role and starred != role:
        raise InputError(
            f'The star in "{text}" makes you {starred}, but the role given is {role}. '
            "Your own score comes first."
        )
    role = starred or role
    return position, None if role is None else rules.checked_role(role)
