"""A place on the board, written `96*-104`: own score first, the star on the dealer."""

import re
from typing import NamedTuple, TypeVar

from cribstats.errors import InputError, quoted
from cribstats.rules import Role, Rules

_WRITTEN = r"(\*?) *([0-9]{1,4}) *(\*?) *(?:[-‐‑‒–—―−:,/ ]|to) *(\*?) *([0-9]{1,4}) *(\*?)"


Thing = TypeVar("Thing")


def by_seat(own: Thing, theirs: Thing, role: Role) -> tuple[Thing, Thing]:
    """Mine and the opponent's, put in the order of the seats: pone's, then the dealer's.

    >>> by_seat(*Position(96, 104), "dealer")
    (104, 96)
    """
    return (theirs, own) if role == "dealer" else (own, theirs)


def own_first(pone: Thing, dealer: Thing, role: Role) -> tuple[Thing, Thing]:
    """The reverse of `by_seat`: mine, then the opponent's."""
    return by_seat(pone, dealer, role)


class Position(NamedTuple):
    own: int
    opponent: int

    def after(self, own: int, theirs: int) -> "Position":
        """Once each has scored so many more."""
        return Position(self.own + own, self.opponent + theirs)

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


def parse_position(
    score: str | tuple[int, int], role: str | None, rules: Rules
) -> tuple[Position, Role | None]:
    """The two scores, and the role: the one given, or the one that the star shows."""
    require_two_players(rules)
    text = "-".join(map(str, score)) if isinstance(score, tuple | list) else str(score)
    match = re.fullmatch(_WRITTEN, text.strip()) if len(text) < 40 else None
    if not match:
        raise InputError(
            f"Cannot read the score {quoted(text)}. Write your own score first and a star on "
            "the dealer's, as in 96*-104."
        )
    position = Position(int(match[2]), int(match[5]))
    if max(position) >= rules.target:
        raise InputError(
            f"At {text.strip()} the game is over: scores run from 0 to {rules.target - 1}."
        )
    own_star, their_star = bool(match[1] or match[3]), bool(match[4] or match[6])
    if own_star and their_star:
        raise InputError(f"The score {text.strip()} has two stars: star the dealer only.")
    starred = "dealer" if own_star else "pone" if their_star else None
    if starred and role and starred != role:
        raise InputError(
            f"The star in {text.strip()} makes you {starred}, but the role given is {role}. "
            "Your own score comes first."
        )
    role = starred or role
    return position, None if role is None else rules.checked_role(role)
