"""The answer to `discard`: the advice, then a table that the drills and the site show too."""

from collections import Counter
from collections.abc import Sequence

from cribstats.analysis.discard import ThrowValues
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.coaching.figures import cost_of, points_of
from cribstats.coaching.skunks import chance_columns, chances_key, your_chances
from cribstats.errors import one_of
from cribstats.formats.blocks import Table, wrapped
from cribstats.words import ROLE_PHRASES, loss_text

_GOALS = {
    "net": "hand and crib alone",
    "hand": "the hand alone",
    "game_points": "game points",
    "net_games": "net games",
}


def discard_lines(rankings: Sequence[RankedThrows], top: int | None) -> list[str]:
    """Returns the lines that `discard` prints: the advice for each role, then each role's table of
    its `top` throws, then a key."""
    lines = [line for ranked in rankings for line in wrapped(headline(ranked), hang="  ")]
    lines += ["", *wrapped(setting_of(rankings[0].values))]
    for ranked in map(RankedThrows.distinct, rankings):
        table = option_table(ranked, ranked.options[:top])
        lines += ["", ROLE_PHRASES[ranked.best.role], *table.lines()]
    return [*lines, "", *wrapped(key_to(rankings))]


def option_table(ranked: RankedThrows, shown: Sequence[Option]) -> Table:
    sharing = Counter(option.rank for option in ranked.options)
    chances = chance_columns(ranked.options, ranked.by) if ranked.position else {}
    rows = []
    for option in shown:
        at = ranked.options.index(option)
        row = {"": ("=" if sharing[option.rank] > 1 else "") + str(option.rank)}
        row |= {"throw": option.discard, "keep": option.keep} | _points(option, ranked)
        rows.append(row | {name: cells[at] for name, cells in chances.items()})
        rows[-1]["loss"] = _loss(option, ranked)
    return Table(list(rows[0]), [list(row.values()) for row in rows], left=(1, 2))


def _loss(option: Option, ranked: RankedThrows) -> str:
    """The cell for how far a throw is behind the best, or "-" if it is not."""
    lost = cost_of(ranked.best, option, ranked.by).lost
    return loss_text(max(lost, 0), ranked.by) if option.rank > 1 else "-"


def _points(option: Option, ranked: RankedThrows) -> dict[str, str]:
    """Returns a throw's points as table cells, by column heading. With a score the hand, range and
    crib are left out, to make room for the chances of winning."""
    points = points_of(option, ranked.by)
    crib = points.crib / ranked.values.crib_share
    net, pegging, total = f"{points.net:z.2f}", f"{points.pegging:+z.2f}", f"{points.total:z.2f}"
    if ranked.position:
        return {"net": net, "peg": pegging, "total": total}
    hand = {"hand": f"{points.hand:.2f}", "range": f"{option.hand_min}-{option.hand_max}"}
    return hand | {"crib": f"{crib:z.2f}", "net": net, "pegging": pegging, "total": total}


def headline(ranked: RankedThrows) -> str:
    best, role, position = ranked.best, ranked.best.role, ranked.position
    tied = list(dict.fromkeys(option.discard for option in ranked.options if option.rank == 1))
    opening = ROLE_PHRASES[role] + (f" at {position.text(role)}" if position else "")
    if ranked.by in _GOALS:
        opening += f", for {_GOALS[ranked.by]}"
    if len(tied) == 1:
        advice = f"throw {best.discard} and keep {best.keep}."
    elif len(tied) > 4:
        advice = f"throw {best.discard}, though {len(tied)} throws tie."
    else:
        advice = f"throw {one_of(tied)}. They tie."
    if best.win is not None:
        advice += f" {your_chances(ranked.options, ranked.by)}"
    return f"{opening}: {advice}"


def setting_of(values: ThrowValues) -> str:
    """Returns the sentences that tell the reader what the advice on a throw assumes: the hand, the
    variant, the opponent, and whether suits are known."""
    text, opponent = f"Hand {values.hand}", values.opponent
    if opponent.rules.name != "standard":
        text += f", {opponent.rules.name} game"
    text += f". Opponent: {opponent.name}" + (f", who {opponent.habit}." if opponent.habit else ".")
    if opponent.sampling:
        text += " Its throws are sampled."
    if not values.hand.suited:
        text += " Suits are unknown: no flush is counted, and nobs is at its average chance."
    return text


def key_to(rankings: Sequence[RankedThrows]) -> str:
    """The paragraph under the tables, which says what the columns mean and how sure each is."""
    first, opponent = rankings[0], rankings[0].values.opponent
    theirs = "half theirs" if opponent.rules.sides == 3 else "theirs"
    sentences = [
        f"Average points. Net is hand plus your crib, or less {theirs}; pegging is yours less "
        "theirs; total is the two together."
    ]
    if first.position:
        sentences += chances_key([one for ranked in rankings for one in ranked.options], first.by)
    if first.position and opponent.plays_to_score:
        sentences.append("The points are against an expert, who plays for them.")
    for kind in dict.fromkeys(first.basis.values()):
        names = [name for name, basis in first.basis.items() if basis == kind]
        sentences.append(f"{kind.capitalize()}: {', '.join(names)}.")
    return " ".join(sentences)
