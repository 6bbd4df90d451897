"""One deal's cribs and shows, for a long run of deals. The twins are `crib.py` and `values.py`."""

import numpy as np

from cribstats.analysis.discard.crib import FLUSH, MY_JACK, PLAIN, SUITED, THEIR_JACK
from cribstats.analysis.discard.hand import MIXED
from cribstats.analysis.discard.values import DUST
from cribstats.cards import JACK
from cribstats.compiling import stored
from cribstats.scoring.tables import SCORES


@stored
def tally_cribs(
    points: np.ndarray, others: np.ndarray, throws: np.ndarray, held: np.ndarray,
    unseen: np.ndarray, rest: np.ndarray, row: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """`Cribs.distributions`. It points `row` at the fourth case, where that applies.

    `points` is [thrown set, starter's rank, set of the other cards], and `others` has the ranks
    of each such set. `throws` has a row each for their sets, their jacks and their suits.
    """
    jacks, one_suit = np.zeros(len(others)), np.ones(len(others))
    rank_bits = np.zeros(len(others), np.int64)
    for other in range(len(others)):
        for rank in others[other]:
            jacks[other] += rank == JACK
            one_suit[other] *= (not rank_bits[other] >> rank & 1) / max(unseen[rank], 1)
            rank_bits[other] |= 1 << rank
    with_jack, right_jack = np.flatnonzero(jacks), jacks / max(unseen[JACK], 1)

    cases = np.zeros((throws.shape[1], 4, 13, SCORES))
    for at in range(len(cases)):
        scores, my_jack, suit = points[throws[0, at]], throws[1, at] > 0, throws[2, at]
        plain, theirs, suited = cases[at, PLAIN], cases[at, THEIR_JACK], cases[at, SUITED]
        for other in range(len(others)):
            for rank in range(13):
                plain[rank, scores[rank, other]] += rest[rank, other]
        for rank in range(13):
            for score in range(SCORES):
                theirs[rank, score] = plain[rank, score]
            for score in range(1, SCORES):
                cases[at, MY_JACK, rank, score] = plain[rank, score - 1]
            for jack in with_jack:
                nobs = rest[rank, jack] * right_jack[jack]
                theirs[rank, scores[rank, jack]] -= nobs
                theirs[rank, scores[rank, jack] + 1] += nobs

        for rank in range(13 * (suit != MIXED)):
            starter = 4 * rank + suit
            for score in range(SCORES):
                suited[rank, score] = cases[at, row[at, starter] // 13, rank, score]
            row[at, starter] = 13 * SUITED + rank
            for other in range(len(others)):
                if one_suit[other] and not rank_bits[other] & (held[suit] | 1 << rank):
                    score = scores[rank, other] + (my_jack or jacks[other] > 0)
                    suited[rank, score] -= rest[rank, other] * one_suit[other]
                    suited[rank, score + FLUSH] += rest[rank, other] * one_suit[other]
    return cases.reshape(len(cases), 4 * 13, SCORES)


@stored
def join_shows(
    starters: np.ndarray, hands: np.ndarray, cribs: np.ndarray, row: np.ndarray, crib_share: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """What `values._shows` gives."""
    throws = len(hands)
    joint, moments = np.zeros((throws, SCORES, SCORES)), np.zeros((6, throws))
    least, most = np.full((2, throws), SCORES), np.zeros((2, throws), np.int64)
    for at in range(throws):
        shown = 0  # a bit for each score that the hand may have
        for starter in range(52):
            hand, chances = hands[at, starter], cribs[at, row[at, starter]]
            shown |= 1 << hand
            for crib in range(SCORES):
                joint[at, hand, crib] += starters[starter] * chances[crib]
        for hand in range(SCORES):
            mass = first = second = 0.0  # the chance of this hand, and the crib's moments in it
            for crib in range(SCORES * (shown >> hand & 1)):
                chance = joint[at, hand, crib]
                if chance <= DUST:
                    joint[at, hand, crib] = 0
                    continue
                mass, first, second = (
                    mass + chance,
                    first + chance * crib,
                    second + chance * crib**2,
                )
                least[1, at], most[1, at] = min(least[1, at], crib), max(most[1, at], crib)
            if mass:
                least[0, at], most[0, at] = min(least[0, at], hand), hand
                moments[0, at] += mass * hand
                moments[1, at] += first
                moments[3, at] += mass * hand**2
                moments[4, at] += second
                moments[5, at] += mass * hand**2 + crib_share * (
                    2 * hand * first + crib_share * second
                )
        moments[2, at] = moments[0, at] + crib_share * moments[1, at]
    return joint, moments, least, most
