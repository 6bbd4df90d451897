"""`chart`: the picture that goes with a result."""

import sys

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cribstats.api.arguments import count_of
from cribstats.api.discard import Analysis
from cribstats.errors import InputError, quoted
from cribstats.game.match_results import Simulation
from cribstats.game.opponents import about
from cribstats.render.charts import discards, results, tables
from cribstats.render.charts.style import own_style, setting

_ONE_PANEL = {
    "hands": tables.hands_chart,
    "leads": tables.book_chart,
    "replies": tables.book_chart,
    "win": tables.win_chart,
}
_SEVERAL_PANELS = {
    "scores": tables.scores_chart,
    "crib": tables.crib_chart,
    "keeps": tables.keeps_chart,
    "map": tables.map_chart,
    "review": results.review_chart,
}


@own_style()
def chart(
    result: Analysis | Simulation | pd.DataFrame, *, top: int | None = None, ax: Axes | None = None
) -> Figure:
    """Returns a matplotlib figure of a result of analyse, table, board_map, review or simulate. It
    is the chart that `--chart` draws.

    For an analysis, `top` shows only the first so many throws. A chart that has one panel can be
    drawn in an `ax` of your own: those of simulate, and of the tables hands, win, leads and
    replies.
    """
    name = result.attrs.get("table") if isinstance(result, pd.DataFrame) else None
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax= takes a matplotlib Axes, not {quoted(ax)}.")
    if isinstance(result, Simulation):
        return results.simulation_chart(result, ax)
    if isinstance(result, pd.DataFrame) and name in _ONE_PANEL:
        return _ONE_PANEL[name](result, ax)
    if not isinstance(result, Analysis) and name not in _SEVERAL_PANELS:
        raise InputError("chart takes a result of analyse, table, board_map, review or simulate.")
    if ax is not None:
        raise InputError("This chart has several panels, so it needs a figure of its own.")
    if isinstance(result, Analysis):
        top = None if top is None else count_of("top", top, sys.maxsize)
        where = setting(about(result.rankings[0].values.opponent))
        return discards.discard_chart([each.distinct(top) for each in result.rankings], where)
    return _SEVERAL_PANELS[str(name)](result)
