"""The whole board: the chance of winning, and the best discard, at every score."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from cribstats.render.charts import style
from cribstats.rules import Rules, rules_for
from cribstats.words import loss_text, loss_with_unit

_WORTH_SHOWING = 0.001  # a smaller gain is drawn pale


def win_chart(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    rules = rules_for(frame.attrs["variant"])
    title = f"The dealer's chance of winning before a deal, {style.setting(frame.attrs)}"
    figure, panel = style.one_panel(title, (8.6, 7.6), ax)
    grid = np.full((rules.target, rules.target), np.nan)
    grid[frame["pone_score"], frame["dealer_score"]] = 100 * frame["dealer_win"]
    image = panel.imshow(grid, cmap=style.TWO_SIDED, vmin=0, vmax=100, origin="lower")
    lines = panel.contour(grid, [10, 50, 90], colors=style.INK, linewidths=[0.6, 1.3, 0.6])
    panel.clabel(lines, fmt="%d%%", fontsize=8)
    holes = frame.attrs["par_holes"]
    for hole in holes:
        panel.axvline(hole, color=style.INK, linestyle=":", linewidth=1)
    panel.secondary_xaxis("top").set_xticks(holes, [f"par {hole}" for hole in holes], fontsize=9)
    figure.colorbar(image, ax=panel, shrink=0.8, label="chance (%)")
    _axes(panel, rules, "", "dealer's score", "pone's score")
    return figure


def map_chart(frame: pd.DataFrame) -> Figure:
    attrs, rules = frame.attrs, rules_for(frame.attrs["variant"])
    title = f"Best throw from {attrs['cards']} as {attrs['role']}, {style.setting(attrs)}"
    figure, (panel, corner) = style.new_chart(title, (13, 5.8), 1, 2)
    plain, by = attrs["for_points"], attrs.get("by", "win")
    others = frame[frame["discard"] != plain].groupby("discard")["gain"]
    names = list(others.sum().sort_values(ascending=False).index)
    colours = dict(zip(names, style.SERIES, strict=False))
    picture = np.full((rules.target, rules.target, 3), to_rgb(style.PALE))
    for name in names:
        rows = frame[frame["discard"] == name]
        strength = np.where(rows["gain"] < _WORTH_SHOWING, 0.25, 1)[:, None]
        colour = strength * to_rgb(colours.get(name, style.INK)) + (1 - strength) * to_rgb(
            style.PALE
        )
        picture[rows["opponent_score"], rows["own_score"]] = colour
    for view, name in ((panel, "The whole board"), (corner, "The last street")):
        view.imshow(picture, origin="lower")
        _axes(view, rules, name, "your score", "opponent's score")
    street = range(rules.target - 31, rules.target, 5)
    ends = street[0] - 0.5, street[-1] + 0.5
    corner.set(xticks=street, yticks=street, xlim=ends, ylim=ends)
    key = [Patch(color=style.PALE, label=f"{plain}: best for points")]
    key += [
        Patch(color=c, label=f"{name}: gains up to {loss_text(others.max()[name], by)}")
        for name, c in colours.items()
    ]
    if len(names) > len(colours):
        key.append(Patch(color=style.INK, label="other throws"))
    corner.legend(
        handles=key,
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        frameon=False,
        fontsize=9,
        title=f"Pale where it gains under\n{loss_with_unit(_WORTH_SHOWING, by)}",
        title_fontsize=9,
        alignment="left",
    )
    return figure


def _axes(panel: Axes, rules: Rules, title: str, x: str, y: str) -> None:
    panel.set_xticks(range(0, rules.target, 10))
    panel.set_yticks(range(0, rules.target, 10))
    style.label(panel, title, x, y)
