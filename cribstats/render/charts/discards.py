"""One deal: the ranked discards with their parts, and the spread of the leading ones."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cribstats.api.discard import Analysis, Option, Ranking
from cribstats.render.charts import style
from cribstats.render.text.terminal import percent
from cribstats.scoring.tables import SCORES


def discard_chart(analysis: Analysis) -> Figure:
    where = style.setting({"opponent": analysis.opponent, "variant": analysis.variant})
    rankings = analysis._rankings
    height = 1.7 + 0.22 * len(rankings[0].options)
    figure, panels = style.new_chart(
        f"What to throw from {analysis.cards}, {where}",
        (11, 0.4 + height * len(rankings)),
        len(rankings),
        2,
        width_ratios=(3, 2),
    )
    for ranking, parts, spread in zip(rankings, panels[::2], panels[1::2], strict=True):
        role = ranking.appraisal.role
        at = f", at {analysis._position.text(role)}" if analysis._position else ""
        style.label(parts, style.ROLE_TITLES[role] + at, "average points", "throw, best first")
        _parts(parts, ranking)
        _spread(spread, ranking)
    return figure


def _parts(panel: Axes, ranking: Ranking) -> None:
    options, rows = ranking.options, np.arange(len(ranking.options))
    share = ranking.appraisal.opponent.rules.crib_share(ranking.appraisal.role)
    gains, losses = np.zeros((2, len(rows)))
    for name, weight, colour in (
        ("hand", 1, style.BLUE),
        ("crib", share, style.ORANGE),
        ("pegging", 1, style.GREEN),
    ):
        points = weight * np.array([getattr(option, name) for option in options])
        panel.barh(rows, points, 0.7, np.where(points > 0, gains, losses), color=colour, label=name)
        gains, losses = gains + np.maximum(points, 0), losses + np.minimum(points, 0)
    totals = [option.total for option in options]
    panel.scatter(
        totals, rows, 26, "white", marker="D", edgecolors=style.INK, zorder=3, label="total"
    )
    for row, option in enumerate(options):
        text = f"{option.total:z.2f}" + (
            "" if option.win is None else f", wins {percent(option.win)}"
        )
        panel.annotate(text, (gains[row], row), (6, -3), textcoords="offset points", fontsize=8)
    room = (gains.max() - losses.min()) * (0.1 if options[0].win is None else 0.27)
    panel.set_xlim(losses.min() * 1.05, gains.max() + room)
    panel.set_ylim(len(rows) - 0.4, -0.6)
    panel.set_yticks(rows, [option.discard for option in options])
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


def _spread(panel: Axes, ranking: Ranking) -> None:
    share = ranking.appraisal.opponent.rules.crib_share(ranking.appraisal.role)
    hand, crib = np.indices((SCORES, SCORES))
    nets, cell = np.unique(hand + share * crib, return_inverse=True)
    shown = np.zeros(len(nets), bool)
    # Throws that differ only in suit would hide each other.
    different: dict[tuple[float, float], tuple[Option, int]] = {}
    for option, place in zip(ranking.options, ranking.order, strict=True):
        different.setdefault((round(option.net, 9), round(option.net_sd, 6)), (option, place))
    lines = zip(different.values(), style.SERIES, ("-", "--", ":"), strict=False)
    for (option, place), colour, dashes in lines:
        chances = np.bincount(cell.ravel(), ranking.appraisal.joint[place].ravel())
        at_least = chances[::-1].cumsum()[::-1]
        name = f"{option.discard}: {option.net:z.1f} ± {option.net_sd:.1f}"
        panel.step(nets, 100 * at_least, dashes, color=colour, label=name, linewidth=1.8)
        shown |= (at_least > 0.003) & (at_least < 0.997)
    panel.set_xlim(nets[shown].min() - 2, nets[shown].max() + 1)
    panel.locator_params(axis="x", integer=True)
    panel.grid(color=style.PALE)
    panel.legend(frameon=False, fontsize=8)
    style.label(
        panel, "Spread of the leading throws", "net of hand and crib", "chance of at least this (%)"
    )
