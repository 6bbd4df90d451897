"""Everything that is known about the discards of one deal, for one role, in points."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import outlook, pegging_values
from cribstats.analysis.discard.crib import (
    Cribs,
    crib_scores,
    hand_scores,
    holdings_of,
    joint_chances,
    starter_chances,
)
from cribstats.cards import Card, Hand, unseen_by_rank
from cribstats.models.opponents import Opponent
from cribstats.scoring.tables import SCORES


class Appraisal(NamedTuple):
    """Discards come in the order of `combinatorics.splits`."""

    hand: Hand
    role: str
    opponent: Opponent
    throws: list[tuple[Card, ...]]
    keeps: list[tuple[Card, ...]]
    keep_sets: list[int]
    unseen: np.ndarray  # [rank]
    starters: np.ndarray  # [starter]: its chance
    rest_of_crib: np.ndarray  # as in Outlook
    hands: np.ndarray  # [discard, starter]: points
    cribs: Cribs
    joint: np.ndarray  # [discard, hand's points, crib's points]
    values: dict[str, np.ndarray]  # by column name, each [discard]

    @property
    def starter_ranks(self) -> np.ndarray:
        """[starter's rank]: its chance."""
        return np.asarray(self.starters.reshape(13, 4).sum(axis=1))


def appraise(hand: Hand, role: str, opponent: Opponent) -> Appraisal:
    """`hand` is a sorted deal."""
    rules = opponent.rules
    throws = list(combinations(hand.cards, rules.thrown))
    keeps = list(combinations(hand.cards, rules.kept))[::-1]
    kept = holdings_of(keeps, hand.suited)
    unseen = np.array(unseen_by_rank(hand.cards))
    others = outlook(opponent, role, unseen)
    starters = starter_chances(hand, unseen)
    hands = hand_scores(kept)
    cribs = crib_scores(holdings_of(throws, hand.suited), hand, unseen, others.crib)
    joint = joint_chances(starters, hands, cribs)
    values = _summary(joint, rules.crib_share(role))
    values["pegging"] = pegging_values(opponent, role, kept.ranks, others.keeps)
    values["total"] = values["net"] + values["pegging"]
    return Appraisal(
        hand, role, opponent, throws, keeps, kept.ranks, unseen, starters, others.crib,
        hands, cribs, joint, values,
    )  # fmt: skip


def _summary(joint: np.ndarray, share: float) -> dict[str, np.ndarray]:
    moments = _powers(share) @ joint.reshape(len(joint), -1).T
    means = moments[:3]
    deviations = np.sqrt(np.maximum(moments[3:] - means * means, 0))
    ones = np.ones(SCORES)
    possible = np.array([joint @ ones, ones @ joint]) > 0
    least, most = possible.argmax(axis=2), SCORES - 1 - possible[..., ::-1].argmax(axis=2)
    return {
        "hand": means[0], "hand_min": least[0], "hand_max": most[0], "hand_sd": deviations[0],
        "crib": means[1], "crib_min": least[1], "crib_max": most[1], "crib_sd": deviations[1],
        "net": means[2], "net_sd": deviations[2],
    }  # fmt: skip


@cache
def _powers(share: float) -> np.ndarray:
    """Hand, crib and net, then their squares, for each cell of the joint distribution."""
    hand, crib = np.indices((SCORES, SCORES), float).reshape(2, -1)
    firsts = np.array([hand, crib, hand + share * crib])
    return np.concatenate([firsts, firsts * firsts])
