"""When a skunk is worth a word, and how the chances at a score are worded."""

from collections.abc import Sequence
from typing import NamedTuple

from cribstats.coaching.figures import Valued
from cribstats.position import Position
from cribstats.rules import Rules
from cribstats.stakes import PLAYED_FOR, USUAL_BY
from cribstats.words import counted, percent

# A skunk is shown from these chances on. About one game in eight ends in one, for one side or the
# other, so to somebody who plays for wins a smaller chance is no news.
_NEWS, _AT_STAKE = 0.15, 0.005
_SURE = 0.002  # a chance that is nearer than this to a certainty leaves nothing to play for
_CLEAR_GAIN = 0.02  # in the chance of a skunk: a smaller one is not what a choice is played for

FIGURES = {
    "win": "chance of winning",
    "skunk": "chance of giving a skunk",
    "skunked": "chance of being skunked",
    "game_points": "game points",
    "net_games": "net games",
}
SKUNKS_WEIGHT = "A skunk weighs a hundredth of a win."
_HEADINGS = {"game_points": "game pts", "net_games": "games"}
_KEYS = {
    "win": SKUNKS_WEIGHT,
    "game_points": "Game pts are a tournament's: 2 for a win, and 3 for a skunk.",
    "net_games": "Games are those won less those lost, with a skunk counting double.",
}


class SkunkPlay(NamedTuple):
    """A choice that clearly does better than another about a skunk."""

    to_give: bool  # or else to escape one
    chance: float
    otherwise: float
    short: int  # the holes that the one behind needs, to escape
    decides: bool  # whether that is worth more than all that the choice gains in wins

    @property
    def stake(self) -> str:
        """A clause for the reason for a choice, such as "they need 5 more to escape a skunk"."""
        return f"{'they' if self.to_give else 'you'} need {self.short} more to escape a skunk"

    @property
    def gain(self) -> str:
        what = "you give a skunk" if self.to_give else "you are skunked"
        return more_often(what, self.chance, self.otherwise)


def skunk_play(
    one: Valued, other: Valued, by: str, position: Position, rules: Rules
) -> SkunkPlay | None:
    """Compares two choices by their chance of giving a skunk (if I lead) or of escaping one, for
    use in a reason. Returns None unless `one` is clearly the better at that."""
    to_give = position.own > position.opponent
    chance, otherwise = ((each.skunk if to_give else each.skunked) or 0 for each in (one, other))
    gain = chance - otherwise if to_give else otherwise - chance
    if gain < _CLEAR_GAIN:
        return None
    for_a_win, for_a_skunk, for_escaping = PLAYED_FOR[by].prizes
    by_wins = for_a_win * ((one.win or 0) - (other.win or 0))
    decides = gain * (for_a_skunk if to_give else for_escaping) > by_wins
    return SkunkPlay(to_give, chance, otherwise, rules.skunk_line + 1 - min(position), decides)


def skunk_race(chance: float, position: Position, rules: Rules) -> str:
    """Returns advice on giving or escaping a skunk, such as "get past 90: you need 5 more holes,
    and are skunked 30% of the time". It is worded to follow "play to" or "try to"."""
    line = rules.skunk_line
    short, how_often = counted(line + 1 - min(position), "more hole"), percent(chance, 0)
    if position.own > position.opponent:
        aim = f"hold them under {line + 1}: they need {short}, and you give a skunk"
    else:
        aim = f"get past {line}: you need {short}, and are skunked"
    return f"{aim} {how_often} of the time."


def all_but_decided(chance: float, position: Position, rules: Rules) -> str:
    """The advice for a game in which only a skunk is left to play for."""
    result = "won" if position.own > position.opponent else "lost"
    return f"The game is all but {result}, so play to {skunk_race(chance, position, rules)}"


def more_often(what: str, chance: float, otherwise: float) -> str:
    """Words a comparison of two chances, as "you peg out 40% of the time rather than 31%"."""
    digits = int(abs(chance - otherwise) < 0.01)
    return f"{what} {percent(chance, digits)} of the time rather than {percent(otherwise, digits)}"


def in_doubt(chance: float | None) -> bool:
    return _SURE < (chance or 0) < 1 - _SURE


def is_worth_showing(chances: Sequence[float], by: str) -> bool:
    """Whether a skunk is likely enough to mention, given its chance after each choice."""
    return max(chances) >= (_AT_STAKE if by in PLAYED_FOR and by != USUAL_BY else _NEWS)


def skunks_shown(choices: Sequence[Valued], by: str) -> list[str]:
    """Which of the columns `skunk` and `skunked` are worth showing for these choices."""
    chances = {name: [getattr(one, name) or 0 for one in choices] for name in ("skunk", "skunked")}
    return [name for name in chances if is_worth_showing(chances[name], by)]


def figure_at_issue(choices: Sequence[Valued], by: str) -> str:
    """Returns the name of the figure by which to show how choices differ: `by`, or "skunk" or
    "skunked" if the winner is all but decided and a skunk is likely enough to mention."""
    skunks = skunks_shown(choices, by)
    return skunks[0] if skunks and not in_doubt(choices[0].win) else by


def figure_text(value: float, name: str) -> str:
    return f"{value:z.3f}" if name in _HEADINGS else percent(value)


def chance_columns(choices: Sequence[Valued], by: str) -> dict[str, list[str]]:
    """Returns the columns that a table of throws or cards gains with a score, as cells by heading:
    win, skunks, and game points or net games. A chance that is all but settled is left out."""
    columns = {}
    for name in ["win", *skunks_shown(choices, by), *([by] if by in _HEADINGS else [])]:
        figures = [getattr(choice, name) for choice in choices]
        if name in _HEADINGS or any(map(in_doubt, figures)) or max(figures) - min(figures) > _SURE:
            columns[_HEADINGS.get(name, name)] = [figure_text(each, name) for each in figures]
    return columns


def chances_key(choices: Sequence[Valued], by: str) -> list[str]:
    """Returns sentences for the key under a table of throws or cards, which explain its columns for
    skunks, game points or net games."""
    shown = chance_columns(choices, by)
    giving = ["Skunk is your chance of giving one."] if "skunk" in shown else []
    return giving + ([_KEYS[by]] if by in _KEYS and shown.keys() - {"win"} else [])


def your_chances(choices: Sequence[Valued], by: str) -> str:
    """Returns the advice's sentence on the chance of winning, and of a skunk if one is likely,
    after the best choice. That must be the first of `choices`."""
    best = choices[0]
    told = [
        f", and {FIGURES[name].removeprefix('chance ')} {percent(getattr(best, name))}"
        for name in skunks_shown(choices, by)
    ]
    return f"Your chance of winning is {percent(best.win or 0)}{''.join(told)}."
