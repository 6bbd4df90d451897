"""What the other players throw and keep, given the cards that I can see."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from math import comb
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import rank_counts, rank_sets, set_count, ways
from cribstats.models.opponents import PEGGING_UNIT, Opponent
from cribstats.models.throw_policy import WHOLE, ThrowPolicy
from cribstats.rules import CRIB_SIZE, Rules


class Holding(NamedTuple):
    """One other player's cards. The chances by starter are given the starter's rank."""

    keeps: np.ndarray  # [kept set]
    throws: np.ndarray  # [thrown set]
    keeps_by_starter: np.ndarray  # [starter's rank, kept set]
    throws_by_starter: np.ndarray  # [starter's rank, thrown set]


class Outlook(NamedTuple):
    crib: np.ndarray  # [starter's rank, rank set of the crib's other cards], given that rank
    keeps: np.ndarray  # [kept set] of the next player round


def outlook(opponent: Opponent, role: str, unseen: np.ndarray) -> Outlook:
    """Exact for two players. For more, the others' hands are taken as independent."""
    rules = opponent.rules
    if not opponent.throws:
        rest = CRIB_SIZE - rules.thrown
        return Outlook(_given_starter(rest, unseen), _any_cards(rules.kept, unseen))
    others = rules.others(role)
    holdings = {other: holding(opponent, other, unseen) for other in set(others)}
    keeps = holdings[others[0]].keeps
    if rules.players == 2:
        return Outlook(holdings[others[0]].throws_by_starter, keeps)
    left = np.maximum(unseen - np.eye(13, dtype=np.intp), 0)
    return Outlook(
        join_throws([holdings[other].throws_by_starter for other in others], left), keeps
    )


def holding(opponent: Opponent, role: str, unseen: np.ndarray) -> Holding:
    """What the opponent holds in that role, when dealt from the unseen cards."""
    rules = opponent.rules
    if not opponent.throws:
        sizes = rules.kept, rules.thrown
        keeps, throws = (_any_cards(size, unseen) for size in sizes)
        return Holding(keeps, throws, *(_given_starter(size, unseen) for size in sizes))
    joint = _throws_and_keeps(opponent.throws[role], rules, unseen)
    keeps, throws = joint.sum(axis=0), joint.sum(axis=1)
    kept, thrown = _copies_held(rules.kept), _copies_held(rules.thrown)
    # The starter comes from what this player does not hold.
    spare = unseen[:, None]
    return Holding(
        keeps,
        throws,
        _rows_to_one((spare - kept) * keeps - thrown @ joint, unseen),
        _rows_to_one((spare - thrown) * throws - kept @ joint.T, unseen),
    )


def join_throws(throws: Sequence[np.ndarray], left: np.ndarray) -> np.ndarray:
    """[..., set of three]: from each other player's chance of throwing each rank.

    The pack makes up any card that they do not throw. `left[..., rank]` is the unseen cards.
    """
    per_card = [chances / np.maximum(left, 1) for chances in throws]
    per_card += [np.ones(left.shape)] * (3 - len(throws))
    spread = [[rates.take(ranks, axis=-1) for ranks in rank_sets(3).T] for rates in per_card]
    joined = sum(spread[0][a] * spread[1][b] * spread[2][c] for a, b, c in permutations(range(3)))
    chances: np.ndarray = joined * ways(3, left)
    chances /= np.maximum(chances.sum(axis=-1, keepdims=True), 1e-300)
    return chances


def pegging_values(
    opponent: Opponent, role: str, keeps: np.ndarray, their_keeps: np.ndarray
) -> np.ndarray:
    """The net pegging of each of my keeps, against their chance of holding each of theirs."""
    values: np.ndarray
    if opponent.rules.players > 2:
        values = opponent.pegging[opponent.rules.roles.index(role), keeps] * PEGGING_UNIT
    elif role == "dealer":
        values = their_keeps @ opponent.pegging.take(keeps, axis=1).astype(float) * PEGGING_UNIT
    else:
        values = opponent.pegging.take(keeps, axis=0).astype(float) @ their_keeps * -PEGGING_UNIT
    return np.asarray(values)


def _throws_and_keeps(policy: ThrowPolicy, rules: Rules, unseen: np.ndarray) -> np.ndarray:
    """[thrown set, kept set]: the chance of the two together."""
    deals = ways(rules.dealt, unseen)
    deals /= comb(int(unseen.sum()), rules.dealt) * WHOLE
    joint = np.zeros((set_count(rules.thrown), set_count(rules.kept)))
    cells = policy.throw * np.intp(joint.shape[1]) + policy.keep
    joint.ravel()[cells] = deals.take(policy.deal) * policy.share
    return joint


def _any_cards(size: int, unseen: np.ndarray) -> np.ndarray:
    return np.asarray(ways(size, unseen) / comb(int(unseen.sum()), size))


def _given_starter(size: int, unseen: np.ndarray) -> np.ndarray:
    return _rows_to_one((unseen[:, None] - _copies_held(size)) * ways(size, unseen), unseen)


def _rows_to_one(weights: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Scales each starter's row to add up to 1, or to 0 if no such starter is left."""
    weights[weights < 1e-14] = 0  # the dust that subtraction leaves
    weights *= ((unseen > 0) / np.maximum(weights.sum(axis=1), 1e-300))[:, None]
    return weights


@cache
def _copies_held(size: int) -> np.ndarray:
    return np.ascontiguousarray(rank_counts(size).T, float)
