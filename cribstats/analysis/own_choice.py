"""How often the champion would make each choice in my place."""

import numpy as np

from cribstats.analysis.champion.tables import point_worth
from cribstats.analysis.discard import ThrowValues
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging import Turn
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.analysis.search.styles import endgame_of
from cribstats.analysis.winning.after_play import FOR_A_POINT
from cribstats.models.network import softmax
from cribstats.models.opponents import Opponent
from cribstats.models.play import seat_of
from cribstats.position import Position
from cribstats.rules import DEFAULT_OPPONENT
from cribstats.scoring.combinatorics import set_number
from cribstats.stakes import A_POINT, Stakes

# A throw that is behind by this many points' worth of winning is made 1/e times as often.
# Always making the top throw would tell the opponent too much about the keep.
THROW_TEMPERATURE = 0.025
# A card that is behind by this many points' worth of winning is laid 1/e times as often. It is
# just enough to mix cards that all but tie, so that the keep cannot be read from the play.
SEARCH_TEMPERATURE = 0.005


def champion_throws(values: ThrowValues, position: Position, stakes: Stakes) -> np.ndarray:
    """Returns the chance that the champion makes each throw from this deal, at this score."""
    forecaster = Forecaster(values.opponent)
    worths = forecaster.after_throw(values, position).worth(stakes)
    points = point_worth(forecaster.champion, values.opponent.rules, stakes)
    return throw_chances(worths, values.figures["total"], points[seat_of(values.role), *position])


def throw_chances(worths: np.ndarray, totals: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Returns how often the champion makes each throw, given its `worths` in games and its `totals`
    in points. It mixes throws that all but tie, so that its keep is harder to read.

    The last axis is the throws. `point` is what one point is worth in games.
    """
    return softmax((worths + A_POINT * totals) / (THROW_TEMPERATURE * (point[..., None] + A_POINT)))


def champion_lays(
    opponent: Opponent, turn: Turn, position: Position, stakes: Stakes, search: Search | None = None
) -> np.ndarray:
    """Returns the chance that the champion lays each legal rank, lowest first. A `search` that has
    been made already is used again.

    A lead's search takes longer than all the others of a deal together. So before the endgame the
    champion leads from the opening book.
    """
    forecaster = Forecaster(opponent)
    if not turn.laid and not endgame_of(forecaster, turn, position):
        book = opponent.built_in(DEFAULT_OPPONENT, scored=False).opening_book()
        assert book
        leads = book["leads"][set_number(turn.held), turn.playable].astype(float)
        return softmax(leads / SEARCH_TEMPERATURE)
    worths = (search or Search(Beliefs(opponent, turn, position), stakes)).for_the_game.values
    points = point_worth(forecaster.champion, opponent.rules, stakes)
    point = points.item(turn.seat, *position) + FOR_A_POINT
    return softmax(worths / (SEARCH_TEMPERATURE * point))
