"""What each throw from one deal is worth in points, for one role."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.discard.crib import Cribs, crib_chances
from cribstats.analysis.discard.hand import every_split, hand_scores, starter_chances
from cribstats.analysis.discard.pegging import mean_pegging
from cribstats.cards import Card, Hand, unseen_by_rank
from cribstats.models.opponents import Opponent
from cribstats.rules import Role
from cribstats.scoring.tables import SCORES

_ROUNDING = 1e-15


class ThrowValues(NamedTuple):
    """A throw's place is its index in `throws`, which is the order of `combinatorics.splits`."""

    hand: Hand
    role: Role
    opponent: Opponent
    throws: list[tuple[Card, ...]]
    keeps: list[tuple[Card, ...]]
    keep_sets: list[int]  # the number of each keep's rank set
    unseen: np.ndarray  # [rank]: how many cards
    starters: np.ndarray  # [starter]: its chance
    rest_of_crib: np.ndarray  # as in RestOfDeal
    hands: np.ndarray  # [throw, starter]: points
    cribs: Cribs
    joint: np.ndarray  # [throw, hand's points, crib's points]: the chance
    figures: dict[str, np.ndarray]  # by column name, each [throw]

    @property
    def starter_ranks(self) -> np.ndarray:
        """[starter's rank]: its chance."""
        return np.asarray(self.starters.reshape(13, 4).sum(axis=1))

    def net_spread(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """Each net of hand and crib, lowest first, and one throw's chance of at least that."""
        hand, crib = np.indices((SCORES, SCORES))
        share = self.opponent.rules.crib_share(self.role)
        nets, cell = np.unique(hand + share * crib, return_inverse=True)
        chances = np.bincount(cell.ravel(), self.joint[place].ravel())
        return nets, chances[::-1].cumsum()[::-1]


def value_throws(hand: Hand, role: Role, opponent: Opponent) -> ThrowValues:
    """Counts hand and crib on every starter, and adds the pegging. `hand` is a sorted deal."""
    rules = opponent.rules
    throws = list(combinations(hand.cards, rules.thrown))
    keeps = list(combinations(hand.cards, rules.kept))[::-1]
    kept, thrown = every_split(hand, rules.thrown)

    unseen = np.array(unseen_by_rank(hand.cards))
    rest = rest_of_deal(opponent, role, unseen)
    starters = starter_chances(hand, unseen)

    hands = hand_scores(kept)
    cribs = crib_chances(thrown, hand, unseen, rest.crib)
    joint, *summary = _shows(starters, hands, cribs, rules.crib_share(role))

    figures = _named(*summary)
    figures["pegging"] = mean_pegging(opponent, role, kept.ranks, rest.keeps)
    figures["total"] = figures["net"] + figures["pegging"]
    return ThrowValues(
        hand, role, opponent, throws, keeps, kept.ranks, unseen, starters, rest.crib,
        hands, cribs, joint, figures,
    )  # fmt: skip


def _shows(
    starters: np.ndarray, hands: np.ndarray, cribs: Cribs, crib_share: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The joint distribution; then by [figure, throw], the means of `_powers`, and the least and
    the most that the hand and the crib can score."""
    joint, ones = _hand_and_crib(starters, hands, cribs), np.ones(SCORES)
    moments = _powers(crib_share) @ joint.reshape(len(joint), -1).T
    possible = np.array([joint @ ones, ones @ joint]) > 0
    return joint, moments, possible.argmax(axis=2), SCORES - 1 - possible[..., ::-1].argmax(axis=2)


def _hand_and_crib(starters: np.ndarray, hands: np.ndarray, cribs: Cribs) -> np.ndarray:
    """The chance of [throw, hand's points, crib's points], both counted on the same starter."""
    throws, rows, scores = *cribs.distributions.shape[:2], hands.max() + 1
    # For each score of the hand, the chance that the starter picks each row of the crib's.
    cells = (hands + np.arange(0, throws * scores, scores)[:, None]) * rows + cribs.row
    weights = np.bincount(cells.T.ravel(), starters.repeat(throws), throws * scores * rows)
    found = weights.reshape(throws, scores, rows) @ cribs.distributions
    joint = np.zeros((throws, SCORES, SCORES))
    # The rounding error that subtraction leaves would pass for a possible score.
    np.multiply(found, found > _ROUNDING, out=joint[:, :scores])
    return joint


def _named(moments: np.ndarray, least: np.ndarray, most: np.ndarray) -> dict[str, np.ndarray]:
    means = moments[:3]
    deviations = np.sqrt(np.maximum(moments[3:] - means * means, 0))
    return {
        "hand": means[0], "hand_min": least[0], "hand_max": most[0], "hand_sd": deviations[0],
        "crib": means[1], "crib_min": least[1], "crib_max": most[1], "crib_sd": deviations[1],
        "net": means[2], "net_sd": deviations[2],
    }  # fmt: skip


@cache
def _powers(crib_share: float) -> np.ndarray:
    """Hand, crib and net, then their squares, for each cell of the joint distribution."""
    hand, crib = np.indices((SCORES, SCORES), float).reshape(2, -1)
    firsts = np.array([hand, crib, hand + crib_share * crib])
    return np.concatenate([firsts, firsts * firsts])
