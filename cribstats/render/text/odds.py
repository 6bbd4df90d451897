"""The position before a deal, for a terminal."""

from cribstats.analysis.odds import Odds
from cribstats.coaching.board_rule import LAST_HOLES
from cribstats.coaching.skunks import in_doubt, is_worth_showing, skunk_race
from cribstats.position import Position
from cribstats.render.stakes_words import aim_in, all_but_decided
from cribstats.render.terminal import aligned, role_phrase, wrapped
from cribstats.rules import rules_for
from cribstats.stakes import USUAL_BY
from cribstats.words import loss_text, percent, unit_of

_STANCES = {
    "offence": "Play on: a point to you matters more than a point to them.",
    "defence": "Play off: a point to them matters more than a point to you.",
    "balanced": "Play your cards: a point is worth about the same to either side.",
}
_HOW = {
    ("offence", "pone"): "Keep your best hand even if it feeds their crib, and take points in "
    "the play even if they can score back.",
    ("offence", "dealer"): "Throw for your own hand and crib, and take points in the play even "
    "if they can score back.",
    ("defence", "pone"): "Give up a little to starve their crib, and lay cards that they cannot "
    "score on.",
    ("defence", "dealer"): "Keep cards that are safe to peg with, and pass up points that let "
    "them score back.",
}
_LAST_DEAL = (
    "This should be the last deal, so your own cards decide how to play: give them to discard with "
    "this score."
)
# By whether I am to give the skunk, where the stance seems at odds with the aim.
_SUREST_WAY = {
    (True, "offence"): " The surest way is to go out soon.",
    (False, "defence"): " The surest way is to slow them down.",
}
_ON_AVERAGE = "Take what is best on average."
_DECIDED = "The game is all but decided, whichever way you play."


def odds_lines(odds: Odds) -> list[str]:
    last_deal = min(odds.own_need, odds.their_need) <= LAST_HOLES
    how = _LAST_DEAL if last_deal else _HOW.get((odds.stance, odds.role), _ON_AVERAGE)
    rules, skunk, decided = (
        rules_for(odds.variant),
        max(odds.skunk, odds.skunked),
        not in_doubt(odds.win),
    )
    position = Position(rules.target - odds.own_need, rules.target - odds.their_need)
    race = (
        skunk_race([skunk], position, rules)
        if decided or is_worth_showing([skunk], odds.by)
        else None
    )
    if decided:
        advice = (
            f"{all_but_decided(race)}{_SUREST_WAY.get((race.to_give, odds.stance), '')} {how}"
            if race
            else _DECIDED
        )
    else:
        advice = f"{_STANCES[odds.stance]} {how}"
        advice += f" A skunk is at stake too, so try to {aim_in(race)}" if race else ""

    opening = f"{role_phrase(odds.role)} at {odds.score}: your chance of winning is "
    points = (odds.own_point, odds.their_point)
    points = points if odds.by == USUAL_BY else (odds.by_own_point, odds.by_their_point)
    rows = [["wins", percent(odds.win), percent(1 - odds.win)]]
    if race or skunk > 0.5:
        rows.append(["wins by a skunk", percent(odds.skunk), percent(odds.skunked)])
    unit = "" if odds.by == USUAL_BY else f", in {unit_of(odds.by)}"
    rows += [
        [f"one more point gains{unit}", *(loss_text(point, odds.by, finer=1) for point in points)],
        ["points needed", str(odds.own_need), str(odds.their_need)],
    ]
    key = [
        f"You can expect {odds.game_points:.2f} game points, and {odds.net_games:+z.2f} net games."
    ]
    if not last_deal:
        rows.append(["to par", *map(_to_par, position, (odds.own_to_par, odds.their_to_par))])
        key.append(
            "With average cards, a player who is at par goes out just in time to count first. "
            f"The par holes are {_holes(odds.par_holes)} for a dealer, and "
            f"{_holes(odds.pone_par_holes)} for pone."
        )
    if race and any(odds.skunk_holes):
        key.append(
            "The one behind is likelier than not to escape a skunk from {} as dealer, and from {} "
            "as pone.".format(*odds.skunk_holes)
        )
    variant = f" in the {odds.variant} game" * (odds.variant != "standard")
    players = f"between two {odds.opponent}s{variant}"
    if odds.opponent not in ("champion", "expert"):
        players = f"against {odds.opponent}{variant}, if you follow the advice"
    key.append(f"The chances are before the deal, {players} (modelled).")
    return [
        *wrapped(f"{opening}{percent(odds.win)}.", hang="  "),
        "",
        *wrapped(advice),
        "",
        *aligned(["", "you", "they"], rows, left=(0,)),
        "",
        *wrapped(" ".join(key)),
    ]


def _holes(holes: tuple[int, ...]) -> str:
    return ", ".join(map(str, holes))


def _to_par(score: int, holes: int) -> str:
    """With the par hole, if it is on the board: the two players' may be whole deals apart."""
    par = score - holes
    if holes < 0:
        return f"{-holes} short of {par}"
    return f"{holes} past {par if par > 0 else ''}".strip() if holes else f"level at {par}"
