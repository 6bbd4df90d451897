"""The champion's range: how often it holds each keep at a score in the endgame."""

import numpy as np

from cribstats.analysis.beliefs.their_cards import thrown_for
from cribstats.combinatorics import FULL_PACK, ways
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import seat_of
from cribstats.position import Position, by_seat
from cribstats.rules import Role


@kept_with_model(most=4)  # each card of a deal asks again
def keeps_to_score(
    opponent: Opponent, position: Position, role: Role, unseen: tuple[int, ...], share: float
) -> np.ndarray:
    """[keep]: the chance that they hold it, when dealt from the `unseen` cards.

    They throw as a champion with that `share` of the chance, and otherwise as an expert.
    """
    rules, seat, (needs, keeps) = opponent.rules, 1 - seat_of(role), opponent.ranges
    # Ranges are stored for some scores, and this one lies between them.
    pone, dealer = (
        np.array([np.interp(need, needs, step) for step in np.eye(len(needs))])
        for need in by_seat(*position.needs(rules), role)
    )
    rows, columns = np.flatnonzero(pone), np.flatnonzero(dealer)
    nearby = keeps[seat][np.ix_(rows, columns)].astype(float)
    chances = np.einsum("p,d,pdk->k", pone[rows], dealer[columns], nearby)
    chances *= ways(rules.kept, unseen) / ways(rules.kept, FULL_PACK)
    as_expert = thrown_for(opponent, seat, unseen)
    return np.asarray((1 - share) * as_expert + share * chances / chances.sum())
