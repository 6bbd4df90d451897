"""The tables of scores, cribs, keeps and hands."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cribstats.cards import RANKS
from cribstats.render.charts import style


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
        style.label(
            panel,
            f"{role.capitalize()}: larger dots are kept more often",
            "average hand",
            "net pegging",
        )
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
