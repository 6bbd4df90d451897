"""The answer to `discard`, for a terminal: the advice first, then what each choice costs."""

from collections import Counter
from collections.abc import Sequence

from cribstats.api.discard import Analysis, Option, Ranking
from cribstats.errors import one_of
from cribstats.position import Position
from cribstats.render.text.terminal import aligned, percent, role_phrase, wrapped
from cribstats.rules import OPPONENTS, VARIANTS

_GOALS = {"net": "hand and crib alone", "hand": "the hand alone", "game_points": "game points"}


def discard_lines(analysis: Analysis, top: int | None) -> list[str]:
    lines = []
    for ranking in analysis._rankings:
        lines += _advice(ranking, analysis.by, analysis._position)
    lines += ["", *wrapped(_setting(analysis))]
    for ranking in analysis._rankings:
        lines += ["", role_phrase(ranking.appraisal.role)]
        lines += option_table(ranking.options, analysis.by, ranking.options[:top])
    return [*lines, "", *wrapped(_key(analysis))]


def option_table(options: Sequence[Option], by: str, shown: Sequence[Option]) -> list[str]:
    shared = Counter(option.rank for option in options)
    scored = options[0].win is not None
    header = ["", "throw", "keep"]
    if scored:
        header += ["net", "peg", "total", "win", "skunk", "skunked", "game", "loss"]
    else:
        header += ["hand", "range", "crib", "net", "pegging", "total", "loss"]
    rows = []
    for option in shown:
        row = ["=" * (shared[option.rank] > 1) + str(option.rank), option.discard, option.keep]
        if not scored:
            row += [
                f"{option.hand:.2f}",
                f"{option.hand_min}-{option.hand_max}",
                f"{option.crib:.2f}",
            ]
        row += [f"{option.net:z.2f}", f"{option.pegging:+z.2f}", f"{option.total:z.2f}"]
        if scored:
            row += [percent(chance or 0) for chance in (option.win, option.skunk, option.skunked)]
            row.append(f"{option.game_points:.2f}")
        rows.append([*row, loss_text(option.loss, by) if option.rank > 1 else "-"])
    return aligned(header, rows, left=(1, 2))


def loss_text(loss: float, by: str) -> str:
    if by == "win":
        return percent(loss)
    return "<0.01" if 0 < loss < 0.005 else f"{loss:.2f}"


def basis(analysis: Analysis) -> dict[str, str]:
    """Whether each figure is exact, modelled or sampled."""
    two_players = VARIANTS[analysis.variant].players == 2
    return {
        "hand": "exact",
        "crib": "exact" if analysis.opponent == "random" else "modelled",
        "pegging": "modelled" if two_players else "sampled",
    } | ({"win": "modelled"} if analysis._position else {})


def _advice(ranking: Ranking, by: str, position: Position | None) -> list[str]:
    best, role = ranking.options[0], ranking.appraisal.role
    tied = list(dict.fromkeys(option.discard for option in ranking.options if option.rank == 1))
    opening = role_phrase(role) + (f" at {position.text(role)}" if position else "")
    if by in _GOALS:
        opening += f", for {_GOALS[by]}"
    if len(tied) == 1:
        advice = f"throw {best.discard} and keep {best.keep}."
    elif len(tied) > 4:
        advice = f"throw {best.discard}, though {len(tied)} throws tie."
    else:
        advice = f"throw {one_of(tied)}. They tie."
    if best.win is not None:
        advice += f" Your chance of winning is {percent(best.win)}."
    return wrapped(f"{opening}: {advice}", hang="  ")


def _setting(analysis: Analysis) -> str:
    text = f"Hand {analysis.cards}"
    if analysis.variant != "standard":
        text += f", {analysis.variant} game"
    text += f". Opponent: {analysis.opponent}, who {OPPONENTS[analysis.opponent]}."
    if not analysis._appraisals[0].hand.suited:
        text += " Suits are unknown: no flush is counted, and nobs is at its average chance."
    return text


def _key(analysis: Analysis) -> str:
    half = "half " * (VARIANTS[analysis.variant].sides == 3)
    text = (
        f"Average points. Net is hand plus your crib, or less {half}theirs; pegging is yours less "
        "theirs; total is the two together."
    )
    if analysis._position:
        text += " Skunk is your chance of giving one, and game is tournament points."
    kinds: dict[str, list[str]] = {}
    for name, kind in basis(analysis).items():
        kinds.setdefault(kind, []).append(name)
    return " ".join(
        [text, *(f"{kind.capitalize()}: {', '.join(names)}." for kind, names in kinds.items())]
    )
