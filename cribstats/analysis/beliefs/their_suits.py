"""What suits may add to the opponent's hand, when I know only its ranks."""

import numpy as np

from cribstats.cards import JACK
from cribstats.combinatorics import FULL_PACK, rank_counts, ways
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.rules import Role

Extras = list[tuple[int, np.ndarray]]  # some points, and their chance for [starter's rank, keep]


@kept_with_model()
def suit_extras(opponent: Opponent, role: Role) -> Extras:
    """Nothing, nobs, a flush, or a flush with the starter, each at its average chance."""
    kept = opponent.rules.kept
    copies = np.ascontiguousarray(rank_counts(kept).T)  # [rank, keep]
    if opponent.throws:
        flush = opponent.throws[role].flush_rate.astype(float)
    else:
        flush = (copies.max(axis=0) == 1) * 4 / ways(kept, FULL_PACK)
    with_starter = flush * (copies == 0) / 4
    nobs = (1 - flush) * copies[JACK] / 4 * (np.arange(13)[:, None] != JACK)
    return [
        (0, 1 - flush - nobs),
        (1, nobs),
        (kept, flush - with_starter),
        (kept + 1, with_starter),
    ]
