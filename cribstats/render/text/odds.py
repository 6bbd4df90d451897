"""The position before a deal, for a terminal."""

from cribstats.analysis.odds import Odds
from cribstats.render.terminal import aligned, role_phrase, wrapped
from cribstats.words import percent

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
_DECIDED = "The game is all but decided, whichever way you play."
_LAST_HOLES = 6  # if either needs no more than this, there is no later deal to be at par for


def odds_lines(odds: Odds) -> list[str]:
    last_deal = min(odds.own_need, odds.their_need) <= _LAST_HOLES
    how = _HOW.get((odds.stance, odds.role), "Take what is best on average.")
    advice = f"{_STANCES[odds.stance]} {_LAST_DEAL if last_deal else how}"
    if not 0.002 < odds.win < 0.998:
        advice = _DECIDED
    opening = f"{role_phrase(odds.role)} at {odds.score}: your chance of winning is "
    rows = [
        ["wins", percent(odds.win), percent(1 - odds.win)],
        ["wins by a skunk", percent(odds.skunk), percent(odds.skunked)],
        ["one more point gains", percent(odds.own_point, 2), percent(odds.their_point, 2)],
        ["points needed", str(odds.own_need), str(odds.their_need)],
    ]
    key = [f"You can expect {odds.game_points:.2f} game points."]
    if not last_deal:
        rows.append(["to par", _to_par(odds.own_to_par), _to_par(odds.their_to_par)])
        key.append(
            "With average cards, a player who is at par goes out just in time to count first. "
            f"The par holes for a dealer are {', '.join(map(str, odds.par_holes))}; pone's are a "
            "hand and some pegging earlier."
        )
    variant = f" in the {odds.variant} game" * (odds.variant != "standard")
    key.append(
        f"The chances are before the deal, between two {odds.opponent}s{variant} (modelled)."
    )
    return [
        *wrapped(f"{opening}{percent(odds.win)}.", hang="  "),
        "",
        *wrapped(advice),
        "",
        *aligned(["", "you", "they"], rows, left=(0,)),
        "",
        *wrapped(" ".join(key)),
    ]


def _to_par(holes: int) -> str:
    return f"{abs(holes)} {'past' if holes > 0 else 'short'}" if holes else "level"
