"""How often the champion would make each choice in my place."""

import numpy as np

from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.rough import rough_chances
from cribstats.analysis.champion.throws import throw_chances
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.search import FOR_A_POINT, Search
from cribstats.analysis.search.settings import EARLY_PLAYER, FOR_THE_GAME
from cribstats.models.network import softmax
from cribstats.position import Position
from cribstats.rules import TWO_SEATS

# A card that is behind by this many points' worth of winning is laid 1/e times as often. It is
# just enough to mix cards that all but tie, so that the keep cannot be read from the play.
SEARCH_TEMPERATURE = 0.005


def how_it_throws(
    forecaster: Forecaster, hands: Hands, own: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """[deal, throw]: its chance. Each deal has its scores, `own` and `theirs`."""
    wins = forecaster.wins_to_throw_by(hands, own, theirs)
    return throw_chances(forecaster.champion, hands, own, theirs, wins)


def how_it_lays(forecaster: Forecaster, turn: Turn, position: Position) -> np.ndarray:
    """[rank that I may lay, lowest first]: its chance."""
    if len(turn.playable) == 1:
        return np.ones(1)
    late = forecaster.source(position, TWO_SEATS[turn.seat]).champion
    search = Search(forecaster, turn, position, FOR_THE_GAME if late else EARLY_PLAYER)
    return card_chances(forecaster, turn, position, search.worths())


def card_chances(
    forecaster: Forecaster, turn: Turn, position: Position, worths: np.ndarray
) -> np.ndarray:
    """The same, from what a search has found each card to be worth."""
    point = abs(rough_chances(forecaster.champion).point.item(turn.seat, *position)) + FOR_A_POINT
    return softmax(worths / (SEARCH_TEMPERATURE * point))
