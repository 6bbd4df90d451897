"""The charts of the reference tables, and of the map of throws."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from cribstats.cards import RANKS
from cribstats.render.charts import style
from cribstats.rules import Rules, rules_for
from cribstats.words import loss_text, loss_with_unit

_WORDS = {
    "leads": (
        "What each lead costs",
        "your lead",
        "another card in your hand (on the diagonal, you lead from a pair)",
    ),
    "replies": ("What each reply costs", "their lead", "your reply"),
}
_DARKEST = 1.6  # points: all the real blunders look alike, so that the close choices do not
_WORTH_SHOWING = 0.001  # a smaller gain is drawn pale


def scores_chart(frame: pd.DataFrame) -> Figure:
    figure, (common, rare) = style.new_chart("How often each score is shown", (10, 6.5), 2)
    for panel in (common, rare):
        for name, shift, colour in (("hand", -0.2, style.BLUE), ("crib", 0.2, style.ORANGE)):
            heights = frame[name] if panel is rare else 100 * frame[name] / frame[name].sum()
            panel.bar(frame["score"] + shift, heights, 0.4, color=colour, label=f"as a {name}")
        panel.set_xticks(frame["score"])
        panel.grid(axis="y", color=style.PALE)
    rare.set_yscale("log")
    common.legend(frameon=False)
    style.label(common, "Every hand with every starter", y="share (%)")
    style.label(rare, "The same on a log scale, to show the rare ones", "points", "combinations")
    return figure


def crib_chart(frame: pd.DataFrame) -> Figure:
    title = f"Average crib for each throw, {style.setting(frame.attrs)}"
    roles = list(frame["role"].unique())
    pairs = frame["high"].notna().any()
    if pairs:
        figure, panels = style.new_chart(title, (6.3 * len(roles), 6.3), 1, len(roles))
    else:
        figure, panels = style.new_chart(title, (8, 0.6 + 1.2 * len(roles)), len(roles))
    for panel, role in zip(panels, roles, strict=True):
        grid = np.full((13 if pairs else 1, 13), np.nan)
        for low, high, crib in frame.loc[frame["role"] == role, ["low", "high", "crib"]].to_numpy():
            if pairs:
                grid[RANKS.index(low), RANKS.index(high)] = crib
            grid[RANKS.index(high) if pairs else 0, RANKS.index(low)] = crib
        annotated_grid(panel, grid, frame["crib"].min(), frame["crib"].max())
        style.label(panel, style.ROLE_TITLES[role])
    return figure


def keeps_chart(frame: pd.DataFrame) -> Figure:
    roles = [role for role in style.ROLE_TITLES if f"{role}_pegging" in frame]
    title = f"What each keep shows and pegs, {style.setting(frame.attrs)}"
    figure, panels = style.new_chart(
        title, (5.5 * len(roles), 5.5), 1, len(roles), sharex=True, sharey=True
    )
    commonest = max(frame[f"{role}_frequency"].max() for role in roles)
    for panel, role in zip(panels, roles, strict=True):
        pegging, often = frame[f"{role}_pegging"], frame[f"{role}_frequency"]
        sizes = 2 + 120 * often / commonest
        panel.scatter(
            frame["hand"], pegging, sizes, style.ROLE_COLOURS[role], alpha=0.45, linewidths=0
        )
        notable = {pegging.idxmax(), pegging.idxmin(), frame["hand"].idxmax(), often.idxmax()}
        named = frame.loc[frame.index.isin(notable), ["keep", "hand", f"{role}_pegging"]]
        for keep, hand, pegged in named.to_numpy():
            panel.annotate(
                keep,
                (hand, pegged),
                (0, 9),
                fontsize=8,
                textcoords="offset points",
                ha="center",
                arrowprops={"arrowstyle": "-", "shrinkA": 0},
            )
        panel.margins(0.08)
        panel.tick_params(labelleft=True)
        panel.grid(color=style.PALE)
        heading = f"{role.capitalize()}: larger dots are kept more often"
        style.label(panel, heading, "average hand", "net pegging")
    return figure


def hands_chart(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    title = f"What a deal is worth with the best throw, {style.setting(frame.attrs)}"
    figure, panel = style.one_panel(title, (10, 5), ax)
    weights = 100 * frame["deals"] / frame["deals"].sum()
    for role, colour in style.ROLE_COLOURS.items():
        if f"{role}_total" in frame:
            totals = frame[f"{role}_total"]
            bins = np.arange(np.floor(totals.min()), totals.max() + 0.5, 0.5).tolist()
            name = f"{role}: mean {totals @ weights / 100:.2f}"
            panel.hist(totals, bins, weights=weights, color=colour, alpha=0.7, label=name)
    panel.legend(frameon=False)
    panel.grid(axis="y", color=style.PALE)
    style.label(panel, x="total of hand, crib and pegging", y="share of deals (%), by half point")
    return figure


def annotated_grid(panel: Axes, grid: np.ndarray, least: float, most: float) -> None:
    panel.imshow(grid, cmap=style.RISING, vmin=least, vmax=most)
    for (row, column), value in np.ndenumerate(grid):
        if not np.isnan(value):
            colour = "white" if value > least + 0.5 * (most - least) else style.INK
            panel.text(
                column, row, f"{value:.2f}", ha="center", va="center", fontsize=8, color=colour
            )
    panel.set_xticks(range(13), list(RANKS))
    rows = list(RANKS) if len(grid) > 1 else []
    panel.set_yticks(range(len(rows)), rows)
    panel.spines[:].set_visible(False)
    panel.tick_params(length=0, labelsize=10)


def book_chart(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    title, rows, columns = _WORDS[frame.attrs["table"]]
    figure, panel = style.one_panel(f"{title}, {style.setting(frame.attrs)}", (8.2, 8.6), ax)
    grid = np.array(frame.attrs["losses"])
    annotated_grid(panel, grid, 0, min(grid.max(), _DARKEST))
    # A frame, so that the best of each line still shows in grey.
    along = 0 if frame.attrs["table"] == "leads" else 1
    for row, column in np.argwhere(grid == grid.min(axis=along, keepdims=True)):
        corner = column - 0.46, row - 0.46
        panel.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, color=style.INK, linewidth=1.4))
    key = (
        "Points behind the best card of the hand, on average over the hands that players keep.\n"
        f"Pale is good. The best of each {'row' if along else 'column'} is framed."
    )
    style.label(panel, key, columns, rows)
    return figure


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
        full, pale = to_rgb(colours.get(name, style.INK)), to_rgb(style.PALE)
        picture[rows["opponent_score"], rows["own_score"]] = strength * full + (1 - strength) * pale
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
