"""How people and programs did: a review of discards, and a simulated match."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from cribstats.game.match_results import Simulation
from cribstats.render.charts import style
from cribstats.rules import rules_for


def review_chart(frame: pd.DataFrame) -> Figure:
    title = f"Review of {len(frame):,} discards, {style.setting(frame.attrs)}"
    figure, (each, kinds) = style.new_chart(title, (11, 4.6), 1, 2, width_ratios=(3, 2))
    for role, colour in style.ROLE_COLOURS.items():
        rows = frame[frame["role"] == role]
        if len(rows):
            each.vlines(rows["line"], 0, rows["loss"], colour, linewidth=1.2)
            name = f"{role}: {rows['loss'].mean():.2f} on average"
            each.scatter(rows["line"], rows["loss"], 12, colour, label=name, clip_on=False)
    each.set_ylim(0, 1.2 * np.max(frame["loss"].to_numpy(float), initial=0.5))
    each.locator_params(axis="x", integer=True)
    each.legend(frameon=False, ncols=3, fontsize=9, loc="upper left")
    style.label(each, "Each decision", "line in the file", "points lost")

    habits = frame.groupby("kind")["loss"].agg(["sum", "size"]).sort_values("sum")
    bars = kinds.barh(habits.index.astype(str), habits["sum"], 0.6, color=style.BLUE)
    kinds.bar_label(bars, [f"×{times}" for times in habits["size"]], padding=3, fontsize=8)
    kinds.margins(x=0.12)
    if habits.empty:
        kinds.set(xticks=[], yticks=[])
    style.label(kinds, "Kinds of error" if len(habits) else "No errors", "points lost in all")
    return figure


def simulation_chart(result: Simulation) -> Figure:
    title = f"Games won in {result.games:,} {result.variant} games, with 95% intervals"
    figure, (panel,) = style.new_chart(title, (8, 1.6 + 0.5 * len(result.players)))
    for row, (_, rate, (low, high), *_) in enumerate(result.players):
        panel.plot([100 * low, 100 * high], [row, row], color=style.BLUE, linewidth=2)
        panel.plot(100 * rate, row, "o", color=style.BLUE)
        panel.annotate(
            f"{rate:.1%}", (100 * rate, row), (0, 6), textcoords="offset points", ha="center"
        )
    names = [player.name for player in result.players]
    panel.set_yticks(range(len(names)), names, parse_math=False)
    panel.set_ylim(len(names) - 0.5, -0.7)
    even = 100 / rules_for(result.variant).sides
    panel.axvline(even, color=style.GREY, linestyle=":")
    style.label(panel, x="games won (%); the dotted line is an even match")
    return figure
