"""`chart`: the picture that goes with a result."""

import pandas as pd
from matplotlib.figure import Figure

from cribstats.api.discard import Analysis, advice_of
from cribstats.errors import InputError
from cribstats.game.match_results import Simulation
from cribstats.render.charts import board, discards, openings, results, tables
from cribstats.render.charts.style import own_style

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
def chart(result: Analysis | Simulation | pd.DataFrame) -> Figure:
    """What `--chart` draws, for a result of analyse, table, board_map, review or simulate."""
    if isinstance(result, Analysis):
        return discards.discard_chart(advice_of(result))
    if isinstance(result, Simulation):
        return results.simulation_chart(result)
    if isinstance(result, pd.DataFrame) and result.attrs.get("table") in _BY_TABLE:
        return _BY_TABLE[result.attrs["table"]](result)
    raise InputError("chart takes a result of analyse, table, board_map, review or simulate.")
