"""`chart`: the picture that goes with a result."""

import sys

import pandas as pd
from matplotlib.figure import Figure

from cribstats.api.arguments import count_of
from cribstats.api.discard import Analysis, advice_of
from cribstats.errors import InputError
from cribstats.game.match_results import Simulation
from cribstats.game.opponents import about
from cribstats.render.charts import board, discards, openings, results, tables
from cribstats.render.charts.style import own_style, setting

_BY_TABLE = {
    "scores": tables.scores_chart,
    "crib": tables.crib_chart,
    "keeps": tables.keeps_chart,
    "hands": tables.hands_chart,
    "leads": openings.book_chart,
    "replies": openings.book_chart,
    "win": board.win_chart,
    "map": board.map_chart,
    "review": results.review_chart,
}


@own_style()
def chart(result: Analysis | Simulation | pd.DataFrame, *, top: int | None = None) -> Figure:
    """What `--chart` draws, for a result of analyse, table, board_map, review or simulate.

    For an analysis, `top` shows only the first so many throws.
    """
    if isinstance(result, Analysis):
        top = None if top is None else count_of("top", top, sys.maxsize)
        advice = advice_of(result)
        return discards.discard_chart(advice, setting(about(advice.opponent)), top)
    if isinstance(result, Simulation):
        return results.simulation_chart(result)
    if isinstance(result, pd.DataFrame) and result.attrs.get("table") in _BY_TABLE:
        return _BY_TABLE[result.attrs["table"]](result)
    raise InputError("chart takes a result of analyse, table, board_map, review or simulate.")
