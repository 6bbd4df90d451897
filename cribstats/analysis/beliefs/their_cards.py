"""What the other players throw and keep, given the cards that I can see."""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.card_removal import disjoint_sums
from cribstats.analysis.beliefs.joined_throws import joined_throws
from cribstats.combinatorics import rank_counts, set_count, ways
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.throw_policy import WHOLE, throw_chances
from cribstats.rules import CRIB_SIZE, TWO_SEATS, Role, Rules

_ROUNDING = 1e-14  # the error that subtraction may leave


class TheirCards(NamedTuple):
    """One other player's cards, as a chance for each rank set that they may keep or throw."""

    rules: Rules
    unseen: np.ndarray
    joint: np.ndarray | None  # the chance of [keep, throw], unless the throw is at random

    def keeps(self) -> np.ndarray:
        """[keep]: its chance."""
        if self.joint is None:
            return _any_cards(self.rules.kept, self.unseen)
        return np.asarray(self.joint @ np.ones(self.joint.shape[1]))

    def throws(self) -> np.ndarray:
        """[throw]: its chance."""
        if self.joint is None:
            return _any_cards(self.rules.thrown, self.unseen)
        return np.asarray(np.ones(len(self.joint)) @ self.joint)

    def keeps_by_starter(self) -> np.ndarray:
        """[starter's rank, keep]: the chance of the keep, given that rank of starter."""
        thrown = 0 if self.joint is None else _copies_held(self.rules.thrown) @ self.joint.T
        return _given_starter(self.keeps(), self.rules.kept, self.unseen, thrown)

    def throws_by_starter(self) -> np.ndarray:
        """[starter's rank, throw]: the chance of the throw, given that rank of starter."""
        if self.joint is None:
            return _given_starter(self.throws(), self.rules.thrown, self.unseen)
        kept = _copies_held(self.rules.kept) @ self.joint
        throws = kept.sum(axis=0) / self.rules.kept  # which spares a second pass over the table
        return _given_starter(throws, self.rules.thrown, self.unseen, kept)


class RestOfDeal(NamedTuple):
    crib: np.ndarray  # [starter's rank, rank set of the crib's other cards], given that rank
    keeps: np.ndarray  # [keep]: the chance that the next player round holds it


def rest_of_deal(opponent: Opponent, role: Role, unseen: np.ndarray) -> RestOfDeal:
    """What the others put in the crib and keep, when I have this role and cannot see `unseen`.

    It is exact for two players. For more, see `joined_throws`.
    """
    rules = opponent.rules
    if not opponent.throws:
        rest = CRIB_SIZE - rules.thrown
        return RestOfDeal(
            _given_starter(ways(rest, unseen), rest, unseen), _any_cards(rules.kept, unseen)
        )
    others = [their_cards(opponent, other, unseen) for other in rules.others(role)]
    throws = [other.throws_by_starter() for other in others]
    crib = throws[0] if rules.players == 2 else np.array(list(joined_throws(throws, unseen)))
    return RestOfDeal(crib, others[0].keeps())


def throws_beside(opponent: Opponent, role: Role) -> np.ndarray:
    """The chance of [my dealt set together with the starter, one other player's throw]."""
    dealt = opponent.rules.dealt
    chances = throw_chances(opponent.throws[role], opponent.rules) / comb(51 - dealt, dealt)
    return disjoint_sums(chances, dealt, dealt + 1)


@kept_with_model(most=4)  # each card of a deal asks again
def thrown_for(opponent: Opponent, seat: int, counts: tuple[int, ...]) -> np.ndarray:
    """[keep]: how often the opponent's own throws leave it, in that seat of two."""
    return their_keeps_from(opponent, TWO_SEATS[seat], np.array(counts))


def their_keeps_from(opponent: Opponent, role: Role, unseen: np.ndarray) -> np.ndarray:
    """[keep]: its chance. It is quicker than `their_cards`, where no more is wanted."""
    if not opponent.throws:
        return _any_cards(opponent.rules.kept, unseen)
    keeps, chances = _entries(opponent, role).keeps, _chances(opponent, role, unseen)
    return np.bincount(keeps, chances, set_count(opponent.rules.kept))


def their_cards(opponent: Opponent, role: Role, unseen: np.ndarray) -> TheirCards:
    """What the opponent holds in that role, when dealt from the unseen cards."""
    return _their_cards(opponent, role, tuple(np.asarray(unseen).tolist()))


@kept_with_model(most=1)  # a throw's points and its chances both ask
def _their_cards(opponent: Opponent, role: Role, counts: tuple[int, ...]) -> TheirCards:
    rules, unseen = opponent.rules, np.array(counts)
    if not opponent.throws:
        return TheirCards(rules, unseen, None)
    shape, cells = (set_count(rules.kept), set_count(rules.thrown)), _entries(opponent, role).cells
    joint = np.bincount(cells, _chances(opponent, role, unseen), shape[0] * shape[1])
    return TheirCards(rules, unseen, joint.reshape(shape))


class _Entries(NamedTuple):
    """A throw policy in the wide types that numpy indexes with fastest. Each is [entry]."""

    keeps: np.ndarray
    cells: np.ndarray  # in a table of [keep, throw]
    shares: np.ndarray
    deals: np.ndarray


@kept_with_model()
def _entries(opponent: Opponent, role: Role) -> _Entries:
    policy, rules = opponent.throws[role], opponent.rules
    keeps = policy.keep.astype(np.intp)
    cells = keeps * set_count(rules.thrown) + policy.throw
    return _Entries(keeps, cells, policy.share / WHOLE, policy.deal.astype(np.intp))


def _chances(opponent: Opponent, role: Role, unseen: np.ndarray) -> np.ndarray:
    """[entry]: the chance that they are dealt that set, and make that throw from it."""
    dealt, entries = opponent.rules.dealt, _entries(opponent, role)
    chances: np.ndarray = _any_cards(dealt, unseen)[entries.deals]
    chances *= entries.shares
    return chances


def _any_cards(size: int, unseen: np.ndarray) -> np.ndarray:
    return np.asarray(ways(size, unseen) / comb(int(unseen.sum()), size))


def _given_starter(
    chances: np.ndarray, size: int, unseen: np.ndarray, also_held: np.ndarray | int = 0
) -> np.ndarray:
    """[starter's rank, set]. The starter comes from the cards that the player does not hold.

    `also_held` is the chance of the set times the copies of that rank held beside it.
    """
    weights: np.ndarray = (unseen[:, None] - _copies_held(size)) * chances - also_held
    weights *= weights > _ROUNDING
    weights *= ((unseen > 0) / np.maximum(weights.sum(axis=1), 1e-300))[:, None]
    return weights


@cache
def _copies_held(size: int) -> np.ndarray:
    return np.ascontiguousarray(rank_counts(size).T, float)
