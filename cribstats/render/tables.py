"""The reference tables, the map and a batch, for a terminal."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from cribstats.analysis.throw_advice import Option
from cribstats.cards import RANKS
from cribstats.coaching.figures import points_of
from cribstats.formats.blocks import Table, aligned, as_lines, wrapped
from cribstats.formats.records import Columns, rows_of
from cribstats.rules import rules_for
from cribstats.words import ROLE_PHRASES, loss_with_unit, percent, unit_of

if TYPE_CHECKING:
    import pandas as pd

_GLIMPSE = 20
_BOOK_KEYS = {
    "leads": "Your lead runs down, and another card in your hand across.",
    "replies": "Their lead runs down, and your reply across.",
}


def table_lines(frame: "pd.DataFrame", whole: bool) -> list[str]:
    """A reference table as lines of text. Unless `whole`, a long one shows only its ends."""
    name = frame.attrs["table"]
    if name == "scores":
        rows = [[score, f"{hand:,}", f"{crib:,}"] for score, hand, crib in frame.to_numpy()]
        title = "How many hands and starters make each score (exact)"
        return [title, "", *aligned(list(frame.columns), rows)]
    if name == "crib":
        return _crib(frame)
    if name in _BOOK_KEYS:
        return _book(frame)
    return _win(frame) if name == "win" else _long(frame, whole)


def map_lines(frame: "pd.DataFrame") -> list[str]:
    attrs, target = frame.attrs, rules_for(frame.attrs["variant"]).target
    others = frame[frame["discard"] != attrs["for_points"]].groupby("discard")["gain"]
    gains = others.max().sort_values(ascending=False)
    marks = dict(zip(gains.index, ascii_lowercase, strict=False))
    best = frame["discard"].map(marks).fillna(".").to_numpy().reshape(target, target)
    aim = "wins most often" if attrs["by"] == "win" else f"is worth most {unit_of(attrs['by'])}"
    lines = wrapped(
        f"{ROLE_PHRASES[attrs['role']]}, the throw from {attrs['cards']} that {aim} "
        f"(modelled). Opponent: {attrs['opponent']}. Your score runs across, and theirs up."
    )
    street, (across, down) = range(target - 31, target), (2, 5) if target > 61 else (1, 3)
    lines += ["", "The last street, at every score"]
    lines += [f"{theirs:>4} {' '.join(best[street, theirs])}" for theirs in reversed(street)]
    lines.append("     " + "".join(f"{own:<10}" for own in street[::5]).rstrip())
    lines += ["", f"The whole board in outline, with their score in steps of {down}"]
    lines += [
        f"{theirs:>4} {''.join(best[::across, theirs])}" for theirs in range(target - 1, -1, -down)
    ]
    lines += ["     " + "".join(f"{own:<10}" for own in range(0, target, 10 * across)).rstrip(), ""]
    lines.append(f"  .  {attrs['for_points']}: the best for points")
    return lines + [
        f"  {marks[name]}  {name}: the most it gains is {loss_with_unit(gain, frame.attrs['by'])}"
        for name, gain in gains.items()
    ]


def batch_lines(chunks: Iterable[Columns], by: str | None) -> Iterator[str]:
    """Yields the terminal table for `batch`, which analyses many hands: a header, then the rows.
    Column widths are fixed, so that it can print each chunk as it arrives."""
    for at, columns in enumerate(chunks):
        last = ["total", "win"] if "win" in columns else ["pegging", "total"]
        names = ["line", "cards", "role", "discard", "hand", "crib", "net", *last]
        row = "{:>7}  {:<17}  {:<7}  {:<7}{:>7}{:>7}{:>7}{:>8}{:>7}".format
        if by in ("game-points", "net-games"):
            names[4:] = ["net", "total", "win", by.replace("-", "_")]
            row = "{:>7}  {:<17}  {:<7}  {:<7}{:>7}{:>7}{:>8}{:>13}".format
        if not at:
            yield row(*names)
        # With suits unknown, several throws are written alike.
        rows = {tuple(map(each.get, names[:4])): each for each in rows_of(columns)}
        for first, each in rows.items():
            figures = each | _printed_points(each, by)
            yield row(*first, *(_figure(figures[name], name) for name in names[4:])).rstrip()


def _printed_points(row: dict[str, Any], by: str | None) -> dict[str, float]:
    """Returns the hand, crib, net, pegging and total of one row of `batch`, for printing. They are
    rounded as `discard` rounds them, so that they add up."""
    points = points_of(Option._make(map(row.get, Option._fields)), by or "total")
    share = (row["net"] - row["hand"]) / row["crib"]  # what a point in the crib is worth to me
    return points._asdict() | {"crib": points.crib / share}


def _figure(value: float | None, name: str) -> str:
    return "" if value is None else percent(value) if name == "win" else f"{value:z.2f}"


def _crib(frame: "pd.DataFrame") -> list[str]:
    opponent, kind = frame.attrs["opponent"], frame.attrs["basis"]
    lines = [f"Average crib for each throw, over all suits ({kind}). Opponent: {opponent}."]
    for role, rows in frame.groupby("role", sort=False):
        grid: dict[str, list[str]] = {}
        for low, high, crib in rows[["low", "high", "crib"]].to_numpy():
            grid.setdefault(low if isinstance(high, str) else "", []).append(f"{crib:.2f}")
        body = [[low, *[""] * (13 - len(cells)), *cells] for low, cells in grid.items()]
        lines += ["", ROLE_PHRASES[str(role)], *aligned(["", *RANKS], body)]
    return lines


def _book(frame: "pd.DataFrame") -> list[str]:
    attrs = frame.attrs
    rows = [
        [rank, *(f"{loss:.2f}" for loss in row)]
        for rank, row in zip(RANKS, attrs["losses"], strict=True)
    ]
    key = (
        "Points behind the best card of the hand, on average over the hands that players keep "
        f"(modelled). {_BOOK_KEYS[attrs['table']]} Opponent: {attrs['opponent']}."
    )
    return as_lines([key, Table(["", *RANKS], rows), "For every keep, add --format csv."])


def _win(frame: "pd.DataFrame") -> list[str]:
    rules = rules_for(frame.attrs["variant"])
    wins = frame["dealer_win"].to_numpy().reshape(rules.target, rules.target)
    holes = range(0, rules.target, 10 if rules.target > 61 else 5)
    rows = [[dealer, *(f"{100 * wins[dealer, pone]:.0f}" for pone in holes)] for dealer in holes]
    return [
        *wrapped(
            "The dealer's chance of winning before a deal, in per cent, between two "
            f"{frame.attrs['opponent']}s (sampled). The dealer's score runs down, and "
            "pone's across."
        ),
        "",
        *aligned(["", *map(str, holes)], rows),
        "",
        f"Par holes for the dealer: {', '.join(map(str, frame.attrs['par_holes']))}.",
        "For every score, add --format csv.",
    ]


def _long(frame: "pd.DataFrame", whole: bool) -> list[str]:
    name = frame.attrs["table"]
    if name == "keeps":
        frame = frame.sort_values("hand", ascending=False, kind="stable")
    else:
        frame = frame.loc[:, : "partner_total" if "partner_total" in frame else "pone_total"]
    size = len(frame)
    shown = frame if whole else frame.iloc[[*range(_GLIMPSE // 2), *range(-_GLIMPSE // 2, 0)]]
    rows = [list(map(_cell, row, frame.columns)) for row in shown.itertuples(index=False)]
    tops, bottoms = zip(*(column.rpartition("_")[::2] for column in frame.columns), strict=True)
    if not whole:
        rows.insert(_GLIMPSE // 2, ["...", *[""] * (len(tops) - 1)])
    lines = aligned(tops, [bottoms, *rows], left=(0,))
    note = f"{size:,} {name}. Opponent: {frame.attrs['opponent']}."
    return [*lines, "", note + ("" if whole else " For all of it, add -o FILE.csv.")]


def _cell(value: object, column: str) -> object:
    if column.endswith("frequency"):
        return f"{value:.3%}"
    return f"{value:z.2f}" if isinstance(value, float) else value
