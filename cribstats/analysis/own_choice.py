"""How often the champion would make each choice in my place."""

import numpy as np

from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.rough import point_worth
from cribstats.analysis.champion.throws import throw_chances
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.search import Search
from cribstats.analysis.search.settings import player_settings
from cribstats.models.network import softmax
from cribstats.position import Position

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
    point = point_worth(forecaster.champion, turn.seat, *position)
    settings = player_settings(min(position.needs(forecaster.opponent.rules)), float(point))
    wins = Search(forecaster, turn, position, settings).values()
    return softmax(wins / (SEARCH_TEMPERATURE * point))
