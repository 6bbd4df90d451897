"""The best throw from one deal at every score."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.discard import ThrowValues
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Outcome
from cribstats.analysis.ranking import THROW_TIE_BREAKS, losses, measure, rank_choices
from cribstats.rules import WIN_COLUMNS
from cribstats.stakes import PLAYED_FOR

# The champion's models cannot order throws that are closer than this in the chance of winning, and
# following them would speckle the map. It is half of what `review` would call a mistake.
NEAR_TIE = 0.0025
_NEIGHBOURS = 2  # holes, each way


def throw_map(values: ThrowValues, by: str) -> tuple[dict[str, np.ndarray], str]:
    """Finds the best throw from one deal at every score, for the `map` command. It returns that
    command's columns, each as [my score, their score], and the throw that is best for points.

    `by` names what is played for, such as "win". The column `gain` is how much better the best
    throw does in that figure than the throw for points.
    """
    forecaster = Forecaster(values.opponent)
    outcome = forecaster.after_throw_everywhere(values)
    chances = np.array(outcome[1:])
    figures = outcome.figures()
    figures["total"] = np.broadcast_to(values.figures["total"], outcome.win.shape)
    worths, best = measure(figures, by), rank_choices(figures, by, THROW_TIE_BREAKS).order[..., 0]

    own_scores, their_scores = np.ogrid[: len(best), : len(best)]
    shares = forecaster.network_weights(own_scores, their_scores, values.role)
    margins = NEAR_TIE * np.tensordot(PLAYED_FOR[by].prizes, shares, 1)[..., None]
    places = like_their_neighbours(best, losses(worths) < margins)
    for_points = int(rank_choices(values.figures, "total", ()).order[0])
    figures, otherwise = (
        Outcome(values.role, *chances[:, *np.indices(places.shape), throws]).figures()
        for throws in (places, for_points)
    )
    names = np.array([values.hand.text(throw) for throw in values.throws], object)
    own, theirs = np.broadcast_arrays(own_scores, their_scores)
    columns = {"own_score": own, "opponent_score": theirs}
    columns |= {"discard": names[places], "win": figures["win"]}
    columns["gain"] = losses(np.stack([otherwise[by], figures[by]], axis=-1))[..., 0]
    return columns | {name: figures[name] for name in WIN_COLUMNS}, names[for_points]


def like_their_neighbours(places: np.ndarray, near_ties: np.ndarray) -> np.ndarray:
    """Smooths the map of the best throw at each score, so that near ties do not speckle it. It
    returns `places[my score, their score]`, with each throw replaced by one that is commoner at
    nearby scores, where `near_ties` says that one is almost as good."""
    throws, window = np.arange(near_ties.shape[-1]), (2 * _NEIGHBOURS + 1,) * 2
    for _ in range(3):  # a change may sway its neighbours in turn
        around = np.pad(places, _NEIGHBOURS, mode="edge")[..., None] == throws
        votes = sliding_window_view(around, window, axis=(0, 1)).sum(axis=(-2, -1))
        own = places[..., None] == throws
        places = np.where(own, votes + 0.5, votes * near_ties).argmax(axis=-1)
    return places
