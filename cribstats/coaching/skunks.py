"""When a skunk is worth a word, and what it has to do with one choice beating another."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cribstats.position import Position
from cribstats.rules import Rules
from cribstats.stakes import PLAYED_FOR, USUAL_BY

# A skunk is shown from these chances on. About one game in eight ends in one, for one side or the
# other, so to somebody who plays for wins a smaller chance is no news.
_NEWS, _AT_STAKE = 0.15, 0.005
_SURE = 0.002  # a chance that is nearer than this to a certainty leaves nothing to play for
_CLEAR_GAIN = 0.02  # in the chance of a skunk: a smaller one is not what a choice is played for


class Valued(Protocol):
    """A throw or a card, with its chances if there is a score."""

    @property
    def win(self) -> float | None: ...
    @property
    def skunk(self) -> float | None: ...
    @property
    def skunked(self) -> float | None: ...


class SkunkPlay(NamedTuple):
    """What one choice does about a skunk, beside another."""

    to_give: bool  # or else to escape one
    chance: float
    otherwise: float
    line: int
    short: int  # the holes that the one behind needs, to get past it


class SkunkRace(NamedTuple):
    """A skunk that may go either way."""

    to_give: bool  # or else to escape one
    chance: float
    line: int
    short: int


class Weighing(NamedTuple):
    """The better of two choices at a score, and the other."""

    by: str
    best: Valued
    other: Valued
    decides: SkunkPlay | None  # the best one's, if that is most of what it gains
    helps: SkunkPlay | None  # the best one's, if it is a lesser part
    tempts: SkunkPlay | None  # the other one's

    @property
    def habit(self) -> str | None:
        """The habit behind choosing the other, if it has to do with a skunk."""
        if self.decides:
            return "passing up a skunk" if self.decides.to_give else "risking a skunk"
        if self.tempts:
            return "playing for the skunk" if self.tempts.to_give else "playing against the skunk"
        return None


def in_doubt(chance: float) -> bool:
    return _SURE < chance < 1 - _SURE


def skunk_race(chances: Sequence[float], position: Position, rules: Rules) -> SkunkRace | None:
    """From the chance of a skunk after each choice, the best first. None if none is in doubt."""
    to_give, line = position.own > position.opponent, rules.skunk_line
    race = SkunkRace(to_give, chances[0], line, line + 1 - min(position))
    return race if any(map(in_doubt, chances)) else None


def is_worth_showing(chances: Sequence[float], by: str) -> bool:
    """Given the chance of a skunk after each choice."""
    return max(chances) >= (_NEWS if by == USUAL_BY else _AT_STAKE)


def skunks_shown(choices: Sequence[Valued], by: str) -> list[str]:
    """Which of `skunk` and `skunked` matter."""
    return [
        name
        for name in ("skunk", "skunked")
        if is_worth_showing([getattr(choice, name) or 0 for choice in choices], by)
    ]


def figure_at_issue(choices: Sequence[Valued], by: str) -> str:
    """The column of the stakes, unless the game is all but decided and a skunk is not."""
    skunks = skunks_shown(choices, by)
    return skunks[0] if skunks and not in_doubt(choices[0].win or 0) else by


def weigh(best: Valued, other: Valued, by: str, position: Position, rules: Rules) -> Weighing:
    for_a_win, for_a_skunk, for_escaping = PLAYED_FOR[by].prizes
    decides, helps = None, skunk_play(best, other, position, rules)
    if helps:
        prize = for_a_skunk if helps.to_give else for_escaping
        by_wins = for_a_win * ((best.win or 0) - (other.win or 0))
        if prize * abs(helps.chance - helps.otherwise) > by_wins:
            decides, helps = helps, None
    return Weighing(by, best, other, decides, helps, skunk_play(other, best, position, rules))


def skunk_play(one: Valued, other: Valued, position: Position, rules: Rules) -> SkunkPlay | None:
    """None unless the `one` clearly does better about a skunk."""
    to_give, line = position.own > position.opponent, rules.skunk_line
    chance, otherwise = ((each.skunk if to_give else each.skunked) or 0 for each in (one, other))
    if (chance - otherwise if to_give else otherwise - chance) < _CLEAR_GAIN:
        return None
    return SkunkPlay(to_give, chance, otherwise, line, line + 1 - min(position))
