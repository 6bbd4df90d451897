"""Card removal for every deal at once.

For each rank set that I might hold, sum some quantity over all the hands that share no card
with mine. By inclusion and exclusion that takes one pass down through the smaller sets and one
pass up, rather than a pass over their hands for each of mine.
"""

import numpy as np

from cribstats.combinatorics import rank_counts, unions, without_card


def disjoint_sums(
    values: np.ndarray, theirs: int, mine: int, only: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """[my set, column]: the sum of `values[their set, column]` over every hand they could hold.

    `theirs` and `mine` are the sizes of the hands. With `only` (my sets, columns), just those
    cells are returned, which spares the widest step.
    """
    # containing[n][set]: the sum over all their hands that hold n given cards of those ranks.
    containing = {theirs: values}
    for size in reversed(range(theirs)):
        spare = np.maximum(4 - rank_counts(size), 0) / (theirs - size)
        containing[size] = weighted_rows(containing[size + 1], unions(size, 1), spare)

    sums = containing[0]
    for size in range(1, mine + 1):
        smaller = without_card(size)
        own = containing.get(size)
        if size == mine and only is not None:
            rows, columns = only
            sums = sums.take(smaller.take(rows, axis=0).T * sums.shape[1] + columns).sum(axis=0)
            own = None if own is None else own[only]
        else:
            sums = weighted_rows(sums, smaller, np.full(smaller.shape, 1 / (mine - size + 1)))
        if own is not None:
            (np.subtract if size % 2 else np.add)(sums, own, out=sums)
    return sums


def weighted_rows(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[n, column]: the sum over k of `weights[n, k] * values[rows[n, k], column]`."""
    result = np.empty((len(rows), 1, values.shape[1]))
    step = max(1, 60_000 // (rows.shape[1] * values.shape[1]))  # stays in the processor's cache
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        np.matmul(weights[part, None, :], values.take(rows[part], axis=0), out=result[part])
    return result[:, 0]
