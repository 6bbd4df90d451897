"""My hand and the crib together, for each rank of starter."""

import numpy as np

from cribstats.scoring.tables import SCORES


def own_shows(starters: np.ndarray, hands: np.ndarray, cribs: np.ndarray) -> np.ndarray:
    """The chance of [starter's rank, my hand's points, the crib's points], given that rank.

    For each of the 52 starters: `starters` has its chance, `hands` my points, and `cribs` the
    chance of each score in the crib.
    """
    by_suit = starters.reshape(13, 4)
    by_suit = by_suit / np.maximum(by_suit.sum(axis=1, keepdims=True), 1e-300)
    scores = (hands.reshape(13, 1, 4) == np.arange(SCORES)[:, None]) * by_suit[:, None, :]
    shows: np.ndarray = scores @ cribs.reshape(13, 4, SCORES)
    shows[shows < 1e-15] = 0
    return shows


def after_scoring(chances: np.ndarray, size: int) -> np.ndarray:
    """[points before, points after]: the chance, when a show has these `chances`.

    There are `size` rows, and SCORES more columns.
    """
    rows = np.zeros((size, size + SCORES + 1))
    rows[:, :SCORES] = chances
    # Read with rows one shorter, each starts a place further on.
    return rows.ravel()[:-size].reshape(size, size + SCORES)
