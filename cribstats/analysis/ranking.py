"""Puts discards in order, so that values which differ only by rounding are ties."""

from collections.abc import Sequence

import numpy as np

TIE = 1e-9


def best_of(values: np.ndarray) -> np.ndarray:
    """For each row, the first discard that ties with the best."""
    columns = np.ascontiguousarray(values.T)  # numpy reduces long columns far faster
    best: np.ndarray = (columns >= columns.max(axis=0) - TIE).argmax(axis=0)
    return best


def ranks_of(values: np.ndarray) -> np.ndarray:
    """[..., discard]: 1 for the best. Ties share a rank, and the next is skipped."""
    ranks: np.ndarray = 1 + (values[..., None, :] > values[..., None] + TIE).sum(axis=-1)
    return ranks


def order_by(measures: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The order by the first measure, with ties put in order by the later ones; and the ranks."""
    ranks = [ranks_of(measure) for measure in measures]
    return np.lexsort(ranks[::-1], axis=-1), ranks[0]
