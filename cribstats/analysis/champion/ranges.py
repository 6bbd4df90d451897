"""The champion's range: how often it holds each keep at a score in the endgame."""

from collections.abc import Sequence

import numpy as np

from cribstats.combinatorics import FULL_PACK, ways
from cribstats.models.champion import Champion
from cribstats.rules import Rules


def keeps_at(
    champion: Champion, rules: Rules, seat: int, scores: Sequence[int], unseen: np.ndarray
) -> np.ndarray:
    """[keep]: the chance that `seat` holds it, when dealt from the `unseen` cards.

    `scores` is pone's and the dealer's. Ranges are stored for some scores, and this lies between.
    """
    needs, keeps = champion.ranges
    pone, dealer = (
        np.array([np.interp(rules.target - score, needs, step) for step in np.eye(len(needs))])
        for score in scores
    )
    rows, columns = np.flatnonzero(pone), np.flatnonzero(dealer)
    nearby = keeps[seat][np.ix_(rows, columns)].astype(float)
    chances = np.einsum("p,d,pdk->k", pone[rows], dealer[columns], nearby)
    chances *= ways(rules.kept, unseen) / ways(rules.kept, FULL_PACK)
    return np.asarray(chances / chances.sum())
