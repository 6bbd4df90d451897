"""One deal: the ranked discards with their parts, and the spread of the leading ones."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.coaching.skunks import FIGURES, figure_at_issue, figure_text, skunks_shown
from cribstats.render.charts import style
from cribstats.render.pictures import PARTS, stacked_parts
from cribstats.rules import WIN_COLUMNS
from cribstats.words import percent

_ROW = 0.24  # inches
# Throws have colours of their own, since blue, orange and green are hand, crib and pegging.
_LINES = ((style.INK, "-"), (style.PINK, "--"), (style.GREY, ":"))


def discard_chart(rankings: Sequence[RankedThrows], where: str) -> Figure:
    """Draws the chart for `discard`: the throws, best first, in two panels for each role. `where`
    ends the title, with words such as "against expert"."""
    first, roles = rankings[0], len(rankings)
    title, for_game = f"What to throw from {first.values.hand}, {where}", first.by in WIN_COLUMNS
    size = 11, 0.4 + roles * (1.4 + _ROW * max(len(first.options), 4))
    widths = (1, 1) if for_game else (3, 2)
    figure, panels = style.new_chart(title, size, roles, 2, width_ratios=widths)
    for ranked, left, right in zip(rankings, panels[::2], panels[1::2], strict=True):
        role = ranked.values.role
        at = f", at {ranked.position.text(role)}" if ranked.position else ""
        if for_game:
            name = figure_at_issue(ranked.options, ranked.by)
            measure = FIGURES[name] + (" (%)" if "chance" in FIGURES[name] else "")
            _chances(left, ranked, name)
            _parts(right, ranked)
            style.label(right, "For points", "average points")
        else:
            measure = "average points"
            _parts(left, ranked)
            _spread(right, ranked)
        style.label(left, style.ROLE_TITLES[role] + at, measure, "throw")
    return figure


def _chances(panel: Axes, ranked: RankedThrows, name: str) -> None:
    """Plots each throw's chance as a dot. Bars would mislead, as the axis does not start at 0."""
    is_chance, rows = "chance" in FIGURES[name], np.arange(len(ranked.options))
    figures = [getattr(option, name) for option in ranked.options]
    places = np.array(figures) * (100 if is_chance else 1)
    panel.scatter(places, rows, 40, style.INK, zorder=3)
    skunks = [each for each in skunks_shown(ranked.options, ranked.by) if each != name]
    for row, (option, place) in enumerate(zip(ranked.options, places, strict=True)):
        beside = (f"{each} {percent(getattr(option, each), 0)}" for each in skunks)
        text = ", ".join([figure_text(figures[row], name), *beside])
        panel.annotate(text, (place, row), (7, -3), textcoords="offset points", fontsize=8)
    width = max(np.ptp(places), 1 if is_chance else 0.02)
    low, high = places.min() - 0.08 * width, places.max() + (0.45 if skunks else 0.18) * width
    least = -2 if name == "net_games" else 0
    panel.set_xticks(
        [tick for tick in MaxNLocator(6).tick_values(low, high) if least <= tick <= 100]
    )
    panel.set_xlim(low, high)
    panel.grid(axis="y", color=style.PALE)
    _name_rows(panel, ranked)


def _name_rows(panel: Axes, ranked: RankedThrows, with_wins: bool = False) -> None:
    panel.set_ylim(len(ranked.options) - 0.4, -0.6)
    names = [
        each.discard + (f", wins {percent(each.win or 0)}" if with_wins else "")
        for each in ranked.options
    ]
    panel.set_yticks(range(len(names)), names)


def _parts(panel: Axes, ranked: RankedThrows) -> None:
    options, rows = ranked.options, np.arange(len(ranked.options))
    starts, widths = stacked_parts(ranked)
    for part, colour in enumerate((style.BLUE, style.ORANGE, style.GREEN)):
        panel.barh(rows, widths[:, part], 0.7, starts[:, part], color=colour, label=PARTS[part])
    totals = [option.total for option in options]
    panel.scatter(
        totals, rows, 26, "white", marker="D", edgecolors=style.INK, zorder=3, label="total"
    )
    for row, option in enumerate(options):
        # Beside the marker, even over a bar: a total is not where any bar ends.
        panel.annotate(
            f"{option.total:z.2f}",
            (option.total, row),
            (7, 0),
            textcoords="offset points",
            va="center",
            fontsize=8,
            bbox={"boxstyle": "round,pad=0.12", "facecolor": "white", "linewidth": 0},
        )
    left, right = starts.min(), (starts + widths).max()
    room = (right - left) * 0.12
    panel.set_xlim(left - room / 4, max(right + room / 4, max(totals) + room))
    _name_rows(panel, ranked, with_wins=bool(ranked.position) and ranked.by not in WIN_COLUMNS)
    panel.axvline(0, color=style.GREY, linewidth=0.8)
    panel.legend(
        loc="lower right",
        bbox_to_anchor=(1, 0.99),
        ncols=4,
        frameon=False,
        fontsize=8,
        handlelength=1,
        columnspacing=1,
    )


def _spread(panel: Axes, ranked: RankedThrows) -> None:
    nets, _ = ranked.values.net_spread(0)
    shown = np.zeros(len(nets), bool)
    # Throws that differ only in suit would hide each other.
    different: dict[tuple[float, float], tuple[Option, int]] = {}
    for option, place in zip(ranked.options, ranked.places, strict=True):
        different.setdefault((round(option.net, 9), round(option.net_sd, 6)), (option, place))
    for (option, place), (colour, dashes) in zip(different.values(), _LINES, strict=False):
        _, at_least = ranked.values.net_spread(place)
        name = f"{option.discard}: {option.net:z.1f} ± {option.net_sd:.1f}"
        panel.step(nets, 100 * at_least, dashes, color=colour, label=name, linewidth=1.8)
        shown |= (at_least > 0.003) & (at_least < 0.997)
    panel.set_xlim(nets[shown].min() - 2, nets[shown].max() + 1)
    panel.locator_params(axis="x", integer=True)
    panel.grid(color=style.PALE)
    panel.legend(frameon=False, fontsize=8)
    style.label(panel, "Spread of the leading throws", "net of hand and crib", "at least this (%)")
