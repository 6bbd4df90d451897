"""How people and programs did: a review of discards, and a simulated match."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cribstats.coaching.review import Habit
from cribstats.game.match_results import Simulation
from cribstats.render.charts import style
from cribstats.render.simulation import names_in, start_of
from cribstats.rules import rules_for
from cribstats.words import unit_of


def review_chart(frame: pd.DataFrame) -> Figure:
    """Draws the chart for `review`: the loss in each deal, beside the total for each bad habit.

    Losses are in the unit of the first deal with a score, or else in points. Deals graded in
    another unit are left out, and so are drills if there are real deals.
    """
    frame, loss = frame.drop(frame.attrs.get("drills", []), errors="ignore"), "by_loss"
    measure = next((each for each in frame["measure"] if each != "points"), "points")
    scale, unit = (
        (100, "win chance lost (%)") if measure == "win" else (1, f"{unit_of(measure)} lost")
    )
    deals = frame[frame["measure"] == measure]
    title = f"Review of {len(deals):,} deals"
    if len(deals) < len(frame):
        title = f"Review of the {len(deals):,} of {len(frame):,} deals graded in {unit_of(measure)}"
    title += f", {style.setting(frame.attrs)}"
    figure, (each, kinds) = style.new_chart(title, (11, 4.6), 1, 2, width_ratios=(3, 2))

    several = frame["line"].duplicated().any()  # files
    places = np.arange(1, len(deals) + 1) if several else deals["line"]
    below = np.zeros(len(deals))
    for column, name, colour in (
        (loss, "throw", style.BLUE),
        (f"play_{loss}", "play", style.ORANGE),
    ):
        if column in deals:
            lost = scale * deals[column].fillna(0).to_numpy(float)
            each.bar(places, lost, 0.8, below, color=colour, label=f"lost in the {name}")
            below = below + lost
    each.set_ylim(0, 1.1 * below.max(initial=0.5 if measure in ("win", "points") else 0.01))
    each.locator_params(axis="x", integer=True)
    # Framed, and away from the bars, whose shape its patches have.
    figure.legend(loc="outside lower center", ncols=2, fontsize=9, edgecolor=style.GREY)
    style.label(each, "Each deal", "deal" if several else "line in the file", unit)

    habits = [h for h in map(Habit._make, reversed(frame.attrs["habits"])) if h.measure == measure]
    colours = [style.BLUE if habit.part == "throw" else style.ORANGE for habit in habits]
    bars = kinds.barh(
        [h.kind for h in habits], [scale * h.loss for h in habits], 0.6, color=colours
    )
    kinds.bar_label(bars, [f"×{habit.times}" for habit in habits], padding=3, fontsize=8)
    kinds.margins(x=0.12)
    if not habits:
        kinds.set(xticks=[], yticks=[])
    style.label(kinds, "Habits" if habits else "No mistakes", f"{unit}, in all")
    return figure


def simulation_chart(result: Simulation, ax: Axes | None) -> Figure:
    """Draws the win rate and interval of each player, or of each throw in a rollout."""
    title = f"Games won in {result.games:,} {result.variant} games, with 95% intervals"
    names = names_in(result)
    rates = [(one.win_rate, one.win_rate_interval) for one in result.players]
    if len(result.throws) > 1:
        names = [f"throw {one.discard}" for one in result.throws]
        rates = [(one.win_rate, one.win_rate_interval) for one in result.throws]
    figure, panel = style.one_panel(title, (8, 1.8 + 0.5 * len(names)), ax)
    for row, (rate, (low, high)) in enumerate(rates):
        panel.plot([100 * low, 100 * high], [row, row], color=style.BLUE, linewidth=2)
        panel.plot(100 * rate, row, "o", color=style.BLUE)
        panel.annotate(
            f"{rate:.1%}", (100 * rate, row), (0, 6), textcoords="offset points", ha="center"
        )
    panel.set_yticks(range(len(names)), names, parse_math=False)
    panel.set_ylim(len(names) - 0.5, -0.7)
    even = 100 / rules_for(result.variant).sides
    panel.axvline(even, color=style.GREY, linestyle=":")
    style.label(panel, x="games won (%); the dotted line is an even match")
    panel.set_title(start_of(result), loc="left", fontsize=9, color=style.INK, wrap=True)
    return figure
