"""Puts the stakes into a player's words: skunks, game points and net games."""

from collections.abc import Iterable, Sequence

from cribstats.coaching.skunks import SkunkPlay, SkunkRace, Valued, Weighing
from cribstats.render.figures import PrintedCost, cost_of
from cribstats.words import counted, percent, unit_of

FIGURES = {
    "win": "chance of winning",
    "skunk": "chance of giving a skunk",
    "skunked": "chance of being skunked",
    "game_points": "game points",
    "net_games": "net games",
}
_HEADINGS = {"game_points": "game pts", "net_games": "games"}
SKUNKS_WEIGHT = "A skunk weighs a hundredth of a win."
_KEYS = {
    "win": SKUNKS_WEIGHT,
    "game_points": "Game pts are a tournament's: 2 for a win, and 3 for a skunk.",
    "net_games": "Games are those won less those lost, with a skunk counting double.",
}


def figure_text(value: float, name: str) -> str:
    return f"{value:z.3f}" if name in _HEADINGS else percent(value)


def chance_cells(choice: Valued, by: str, skunks: Sequence[str]) -> dict[str, str]:
    """A row's chances, by heading. `skunks` are those that matter."""
    names = ["win", *skunks, *([by] if by in _HEADINGS else [])]
    return {_HEADINGS.get(name, name): figure_text(getattr(choice, name), name) for name in names}


def chances_key(by: str, skunks: Sequence[str]) -> list[str]:
    """Sentences on what `chance_cells` shows."""
    giving = ["Skunk is your chance of giving one."] if "skunk" in skunks else []
    return giving + ([_KEYS[by]] if by in _HEADINGS or (skunks and by in _KEYS) else [])


def your_chances(choice: Valued, skunks: Sequence[str]) -> str:
    told = [
        f", and {FIGURES[name].removeprefix('chance ')} {percent(getattr(choice, name))}"
        for name in skunks
    ]
    return f"Your chance of winning is {percent(choice.win or 0)}{''.join(told)}."


def all_but_decided(race: SkunkRace) -> str:
    return f"The game is all but {'won' if race.to_give else 'lost'}, so play to {aim_in(race)}"


def aim_in(race: SkunkRace) -> str:
    """The end of a sentence."""
    short, chance = counted(race.short, "more hole"), percent(race.chance, 0)
    if race.to_give:
        told = f"hold them under {race.line + 1}: they need {short}, and you give a skunk"
    else:
        told = f"get past {race.line}: you need {short}, and are skunked"
    return f"{told} {chance} of the time."


def skunk_at_stake(play: SkunkPlay) -> str:
    who = "They" if play.to_give else "You"
    return f"{who} need {play.short} to get past {play.line}, and so escape a skunk."


def plays_for(play: SkunkPlay) -> str:
    """A phrase that follows the name of a choice."""
    aim, what = ("for", "you give one") if play.to_give else ("against", "you are skunked")
    chance, otherwise = percent(play.chance, 0), percent(play.otherwise, 0)
    return f"plays {aim} the skunk: {what} {chance} of the time rather than {otherwise}"


def skunks_key(costs: Iterable[PrintedCost]) -> list[str]:
    """The sentence that explains what "for skunks" means, if any of these costs says so."""
    return [SKUNKS_WEIGHT] * any(cost.names_skunks for cost in costs)


def instead_of_points(name: str, play: SkunkPlay) -> str:
    return f"{name} {plays_for(play)} with the best for points."


def in_all(weighing: Weighing) -> str:
    """What the best comes to beside the other, as a phrase that follows its name. It is empty
    if the two would be written alike."""
    by, best, other, *_ = weighing
    if by == "win":
        figures = percent(best.win or 0), percent(other.win or 0)
        told = f"wins {figures[0]} of games"
    else:
        figures = f"{getattr(best, by):z.3f}", f"{getattr(other, by):z.3f}"
        told = f"is worth {figures[0]} {unit_of(by)}"
    return f"{told}, against {figures[1]}" if figures[0] != figures[1] else ""


def with_skunks(weighing: Weighing, best: str, other: str, usual_reason: str) -> str:
    """Why the choice named `best` is better. Where a skunk decides, that is the whole reason."""
    weight = skunks_key([cost_of(weighing.best, weighing.other, weighing.by)])
    if play := weighing.decides:
        told = [f"{skunk_at_stake(play)} {best} {plays_for(play)}."]
        told += [f"It {in_all(weighing)}."] * bool(in_all(weighing))
    elif play := weighing.tempts:
        told = [f"{other} {plays_for(play)}. It gives up too much for that.", usual_reason]
    elif weight and weighing.helps:
        told = [usual_reason, f"{best} also {plays_for(weighing.helps)}."]
    else:
        told = [usual_reason]
    return " ".join(told + weight)
