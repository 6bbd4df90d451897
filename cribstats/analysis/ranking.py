"""Decides what "best" means: the order of choices, what ties, and what a choice loses.

In every array here the last axis is the choices, and more is better.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cribstats.stakes import PLAYED_FOR

TIE = 1e-9  # values that differ by less do so only through rounding
# Choices that tie on the leading figure go by these in turn, where they are known.
THROW_TIE_BREAKS = ("game_points", "total")
CARD_TIE_BREAKS = ("value", "probability")
WINS_ALONE = "wins alone"  # the measure that is `win`, with no weight on skunks


class Ranking(NamedTuple):
    order: np.ndarray  # the choices, best first
    ranks: np.ndarray  # by choice: 1 for the best. Ties share a rank, and the next is skipped


def rank_choices(figures: Mapping[str, np.ndarray], by: str, tie_breaks: Sequence[str]) -> Ranking:
    """Returns the choices' indices, best first, and each choice's rank, which is 1 for the best.
    They are ordered by the figure that `by` names, and ties by the figures in `tie_breaks`.

    >>> figures = {"net": np.array([0.5, 0.75, 0.75]), "total": np.array([9, 3, 4])}
    >>> [part.tolist() for part in rank_choices(figures, "net", THROW_TIE_BREAKS)]
    [[2, 1, 0], [3, 1, 1]]
    """
    others = [figures[name] for name in tie_breaks if name in figures and name != by]
    ranks = [_ranks(values) for values in (measure(figures, by), *others)]
    return Ranking(np.lexsort(ranks[::-1], axis=-1), ranks[0])


def measure(figures: Mapping[str, np.ndarray], by: str) -> np.ndarray:
    """Returns the value by which choices are ordered. If `by` names what is played for, such as
    game points, that is their worth at those stakes. Otherwise it is the column of that name."""
    if by not in PLAYED_FOR:
        return column(figures, by)
    stakes, points = PLAYED_FOR[by], figures["total" if "total" in figures else "value"]
    worth = stakes.worth(figures["win"], figures["skunk"], figures["skunked"])
    return np.asarray(worth + stakes.spread * points)


def column(figures: Mapping[str, np.ndarray], by: str) -> np.ndarray:
    """Returns the column that a table shows when choices are ordered `by` that name. Unlike
    `measure`, it has no small terms to settle near ties."""
    return figures["win" if by == WINS_ALONE else by]


def losses(values: np.ndarray) -> np.ndarray:
    """Returns how far each choice's value is below the best along the last axis, which is what
    making that choice costs. It is exactly 0 for one that ties with the best but for rounding."""
    lost: np.ndarray = values.max(axis=-1, keepdims=True) - values
    lost *= lost > TIE
    return lost


def behind(values: np.ndarray, choice: int) -> np.ndarray:
    """Returns how far each value is below that of the choice at index `choice`, or exactly 0 where
    it is as good or better. It gives each choice's loss against the recommended one."""
    return losses(np.minimum(values, values[choice]))


def ties_for_best(values: np.ndarray) -> np.ndarray:
    """Returns whether each choice's value equals the highest along the last axis, but for
    rounding."""
    tied: np.ndarray = values >= values.max(axis=-1, keepdims=True) - TIE
    return tied


def ties_with(choice: int, figures: Sequence[np.ndarray]) -> np.ndarray:
    """Returns whether each choice equals the one at index `choice` in all of the `figures`, but for
    rounding. The advice uses it to name the cards that are as good as the best."""
    return np.asarray(np.all([abs(values - values[choice]) <= TIE for values in figures], axis=0))


def best_of(values: np.ndarray) -> np.ndarray:
    """Returns the index of the best choice in each row of `values`. Of choices that tie but for
    rounding, it takes the first."""
    columns = np.ascontiguousarray(values.T)  # numpy reduces long columns far faster
    best: np.ndarray = ties_for_best(columns.T).T.argmax(axis=0)
    return best


def beats(value: float, other: float) -> bool:
    return value > other + TIE


def _ranks(values: np.ndarray) -> np.ndarray:
    ranks: np.ndarray = 1 + (values[..., None, :] > values[..., None] + TIE).sum(axis=-1)
    return ranks
