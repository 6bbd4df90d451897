"""What a keep pegs on average, read from the solved table."""

from collections.abc import Sequence

import numpy as np

from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import PEGGING_UNIT, Opponent
from cribstats.rules import Role


def mean_pegging(
    opponent: Opponent, role: Role, keeps: Sequence[int], their_keeps: np.ndarray
) -> np.ndarray:
    """My pegging less theirs for each of my `keeps`, given their chance of holding each keep."""
    if not opponent.pegs_by_pairs:
        units = opponent.pegging[opponent.rules.roles.index(role)].take(keeps)
    elif role == "dealer":
        units = np.array([_as_dealer(opponent, keep) for keep in keeps], float) @ their_keeps
    else:
        units = -(opponent.pegging.take(keeps, axis=0).astype(float) @ their_keeps)
    return np.asarray(units * PEGGING_UNIT)


@kept_with_model()
def _as_dealer(opponent: Opponent, keep: int) -> np.ndarray:
    """A column of the table, which is slow to read where it lies."""
    return opponent.pegging[:, keep].copy()
