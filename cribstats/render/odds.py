"""Words the answer to `odds`: the chances of winning before a deal, and how to play the board."""

from cribstats.analysis.odds import LAST_HOLES, Odds
from cribstats.coaching.skunks import all_but_decided, in_doubt, is_worth_showing, skunk_race
from cribstats.formats.blocks import Block, Table
from cribstats.position import Position
from cribstats.rules import rules_for
from cribstats.stakes import USUAL_BY
from cribstats.words import ROLE_PHRASES, counted, loss_text, percent, unit_of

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


def odds_blocks(odds: Odds) -> list[Block]:
    rules, skunk = rules_for(odds.variant), max(odds.skunk, odds.skunked)
    position = Position(rules.target - odds.own_need, rules.target - odds.their_need)
    is_last_deal = min(odds.own_need, odds.their_need) <= LAST_HOLES
    is_race = in_doubt(skunk) and (not in_doubt(odds.win) or is_worth_showing([skunk], odds.by))
    how = _LAST_DEAL if is_last_deal else _HOW.get((odds.stance, odds.role), _ON_AVERAGE)
    advice = f"{_STANCES[odds.stance]} {how}" if in_doubt(odds.win) else _DECIDED
    if is_race and in_doubt(odds.win):
        advice += f" A skunk is at stake too, so try to {skunk_race(skunk, position, rules)}"
    elif is_race:
        surest = _SUREST_WAY.get((position.own > position.opponent, odds.stance), "")
        advice = f"{all_but_decided(skunk, position, rules)}{surest} {how}"

    rows = [["wins", percent(odds.win), percent(1 - odds.win)]]
    if is_race or skunk > 0.5:
        rows.append(["wins by a skunk", percent(odds.skunk), percent(odds.skunked)])
    unit, points = f", in {unit_of(odds.by)}", (odds.by_own_point, odds.by_their_point)
    if odds.by == USUAL_BY:
        unit, points = "", (odds.own_point, odds.their_point)
    rows.append([f"one more point gains{unit}", *(loss_text(one, odds.by, 1) for one in points)])
    rows.append(["points needed", str(odds.own_need), str(odds.their_need)])

    key = [
        f"You can expect {odds.game_points:.2f} game points, and {odds.net_games:+z.2f} net games."
    ]
    if not is_last_deal:
        own, theirs = map(_to_par, position, (odds.own_to_par, odds.their_to_par))
        key.append(
            "From a par hole, average cards take a player out just in time to count first. "
            f"You are {own}, and they are {theirs}. The par holes are {_holes(odds.par_holes)} "
            f"for a dealer, and {_holes(odds.pone_par_holes)} for pone."
        )
    if is_race and any(odds.skunk_holes):
        key.append(
            "The one behind is likelier than not to escape a skunk from {} as dealer, and from {} "
            "as pone.".format(*odds.skunk_holes)
        )
    variant = f" in the {odds.variant} game" if odds.variant != "standard" else ""
    players = f"between two {odds.opponent}s{variant}"
    if odds.opponent not in ("champion", "expert"):
        players = f"against {odds.opponent}{variant}, if you follow the advice"
    key.append(f"The chances are before the deal, {players} (modelled).")
    opening = f"{ROLE_PHRASES[odds.role]} at {odds.score}: your chance of winning is"
    table = Table(["", "you", "they"], rows)
    return [f"{opening} {percent(odds.win)}.", advice, table, " ".join(key)]


def _holes(holes: tuple[int, ...]) -> str:
    return ", ".join(map(str, holes))


def _to_par(score: int, holes: int) -> str:
    """Where a score stands to par, in words such as "3 holes behind the par hole at 70"."""
    par = score - holes
    if not holes:
        return "on a par hole"
    hole = f"the par hole at {par}" if par > 0 else "par"
    return f"{counted(abs(holes), 'hole')} {'ahead of' if holes > 0 else 'behind'} {hole}"
