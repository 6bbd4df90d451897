"""The position before a deal, for a terminal."""

from cribstats.analysis.odds import Odds
from cribstats.render.text.terminal import aligned, role_phrase, wrapped
from cribstats.words import percent

_STANCES = {
    "offence": "Play on: a point to you matters more than a point to them. Keep your best hand "
    "even if it feeds their crib, and take points in the play even if they can score back.",
    "defence": "Play off: a point to them matters more than a point to you. Give up a little to "
    "starve their crib, and lay cards that they cannot score on.",
    "balanced": "Play your cards: a point is worth about the same to either side, so take what "
    "is best on average.",
}
_AS_DEALER = {
    "offence": "Play on: a point to you matters more than a point to them. Throw for your own "
    "hand and crib, and take points in the play even if they can score back.",
    "defence": "Play off: a point to them matters more than a point to you. Keep cards that are "
    "safe to peg with, and pass up points that let them score back.",
}


def odds_lines(odds: Odds) -> list[str]:
    stances = _STANCES | _AS_DEALER if odds.role == "dealer" else _STANCES
    opening = f"{role_phrase(odds.role)} at {odds.score}: your chance of winning is "
    rows = [
        ["wins", percent(odds.win), percent(1 - odds.win)],
        ["wins by a skunk", percent(odds.skunk), percent(odds.skunked)],
        ["one more point gains", percent(odds.own_point, 2), percent(odds.their_point, 2)],
        ["to par", _to_par(odds.own_to_par), _to_par(odds.their_to_par)],
    ]
    variant = f" in the {odds.variant} game" * (odds.variant != "standard")
    key = (
        f"You can expect {odds.game_points:.2f} game points. A player who is at par or past it "
        "should count out first, with average cards, against one who is short of it. The par "
        f"holes for a dealer are {', '.join(map(str, odds.par_holes))}; pone's are a hand and "
        f"some pegging earlier. The chances are before the deal, between two {odds.opponent}s"
        f"{variant} (modelled)."
    )
    return [
        *wrapped(f"{opening}{percent(odds.win)}.", hang="  "),
        "",
        *wrapped(stances[odds.stance]),
        "",
        *aligned(["", "you", "they"], rows, left=(0,)),
        "",
        *wrapped(key),
    ]


def _to_par(holes: int) -> str:
    return f"{abs(holes)} {'past' if holes > 0 else 'short'}" if holes else "level"
