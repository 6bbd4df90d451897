"""The opening book, as grids to print and study."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cribstats.render.charts import style
from cribstats.render.charts.tables import annotated_grid

_WORDS = {
    "leads": (
        "What each lead costs",
        "your lead",
        "another card in your hand (on the diagonal, you lead from a pair)",
    ),
    "replies": ("What each reply costs", "their lead", "your reply"),
}
_DARKEST = 1.6  # points: all the real blunders look alike, so that the close choices do not


def book_chart(frame: pd.DataFrame, ax: Axes | None) -> Figure:
    title, rows, columns = _WORDS[frame.attrs["table"]]
    figure, panel = style.one_panel(f"{title}, {style.setting(frame.attrs)}", (8.2, 8.6), ax)
    grid = np.array(frame.attrs["losses"])
    annotated_grid(panel, grid, 0, min(grid.max(), _DARKEST))
    # A frame, so that the best of each line still shows in grey.
    along = 0 if frame.attrs["table"] == "leads" else 1
    for row, column in np.argwhere(grid == grid.min(axis=along, keepdims=True)):
        panel.plot(
            column + 0.46 * np.array([-1, 1, 1, -1, -1]),
            row + 0.46 * np.array([-1, -1, 1, 1, -1]),
            color=style.INK,
            linewidth=1.4,
        )
    key = (
        "Points behind the best card of the hand, on average over the hands that players keep.\n"
        f"Pale is good. The best of each {'row' if along else 'column'} is framed."
    )
    style.label(panel, key, columns, rows)
    return figure
