"""Picks discards one deal at a time, as a player in a long match needs to."""

from collections import Counter

import numpy as np

from cribstats.analysis.bulk.tables import discard_tables
from cribstats.analysis.discard.values import appraise
from cribstats.cards import Card, Hand
from cribstats.models.opponents import Opponent

# About where building the tables starts to pay.
FEW_DEALS = 200

_asked: Counter[tuple[Opponent, str]] = Counter()


def standings(cards: tuple[Card, ...], opponent: Opponent, role: str, by: str) -> list[float]:
    """Each discard's total, net or hand, give or take a term that is the same for all.

    The first few deals are appraised one by one, so a single game never waits for tables.
    """
    _asked[opponent, role] += 1
    if _asked[opponent, role] <= FEW_DEALS:
        values: np.ndarray = appraise(Hand(cards), role, opponent).values[by]
    else:
        values = discard_tables(opponent, role).standings_of(cards, by)
    return list(values.tolist())
