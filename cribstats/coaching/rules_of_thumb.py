"""Rules that a player can follow at the table, and what each costs over every possible deal.

Suits are left out, as they are from the rules. A cost is in `total`: hand, crib and pegging.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import every_rank_deal
from cribstats.analysis.bulk.valuer import Valuer
from cribstats.cards import FIVE, PIPS, rank_of
from cribstats.combinatorics import rank_sets, set_numbers, splits
from cribstats.models.opponents import Opponent
from cribstats.notation import as_hand
from cribstats.rules import Role
from cribstats.scoring.show import itemise


class RuleOfThumb(NamedTuple):
    rule: str
    role: Role
    applies: float  # the share of deals in which it rules some throw out
    right: float  # the share of those in which it leads to a best throw
    cost: float  # in points a deal, over all deals


class _Throws(NamedTuple):
    """Each is [deal, throw], but for `shares`."""

    shares: np.ndarray  # [deal]: how often it is dealt
    loss: np.ndarray
    thrown: np.ndarray  # with a last axis of ranks
    kept: np.ndarray


def rules_of_thumb(opponent: Opponent, role: Role, cribs: np.ndarray) -> Iterator[RuleOfThumb]:
    """`cribs` is the crib's average by the two ranks thrown, as the player would look it up.

    Ways to choose come first: each is all that the player goes by. After them come things to
    avoid, where the player is taken to choose well among the throws that are left.
    """
    throws = _every_throw(opponent, role)
    low, high = np.moveaxis(throws.thrown, 2, 0)
    held = _points_held(opponent.rules.kept)[set_numbers(_rows(throws.kept))].reshape(low.shape)
    crib = opponent.rules.crib_share(role) * cribs[low, high]
    for name, worth in (("most_points", held), ("points_and_crib", held + crib)):
        chosen = worth >= worth.max(axis=1, keepdims=True) - 1e-9
        yield _measured(name, role, throws, chosen, chooses_well=False)

    pips = np.array(PIPS)
    avoided = {"keep_a_run": _has_run(throws.kept).any(1, keepdims=True) & ~_has_run(throws.kept)}
    if role == "pone":
        avoided["no_five"] = (low == FIVE) | (high == FIVE)
        avoided["no_points"] = (low == high) | (pips[low] + pips[high] == 15)
    else:
        avoided["give_up_little"] = held < held.max(axis=1, keepdims=True) - 2
    for name, avoid in avoided.items():
        left = ~avoid | avoid.all(axis=1, keepdims=True)
        yield _measured(name, role, throws, left, chooses_well=True)


def _measured(
    rule: str, role: Role, throws: _Throws, left: np.ndarray, chooses_well: bool
) -> RuleOfThumb:
    """`left` is [deal, throw]: the throws that the rule leaves to choose from."""
    if chooses_well:
        lost = np.where(left, throws.loss, np.inf).min(axis=1)
        right = lost == 0
    else:
        lost, right = (np.average(each, 1, left) for each in (throws.loss, throws.loss == 0))
    applies = throws.shares * ~left.all(axis=1)
    figures = applies.sum(), np.average(right, weights=applies), throws.shares @ lost
    return RuleOfThumb(rule, role, *map(float, figures))


def _every_throw(opponent: Opponent, role: Role) -> _Throws:
    rules = opponent.rules
    deals, counts = every_rank_deal(rules)
    ranked = Valuer(opponent, role, by_tables=True).rank(deals, "total", every=True)
    ranks = rank_of(deals.cards).astype(int)[:, None]
    thrown, kept = (
        np.take_along_axis(ranks, np.asarray(places)[ranked.places], axis=2)
        for places in splits(rules.dealt, rules.thrown)
    )
    return _Throws(counts / counts.sum(), ranked.figures["loss"], thrown, kept)


def _points_held(size: int) -> np.ndarray:
    """[keep]: what it counts before the cut."""
    keeps = (as_hand([(rank, None) for rank in ranks]) for ranks in rank_sets(size).tolist())
    return np.array([itemise(keep, crib=False).total for keep in keeps])


def _has_run(kept: np.ndarray) -> np.ndarray:
    ranks_held = np.bitwise_or.reduce(1 << kept, axis=-1)  # a bit for each
    return np.asarray(ranks_held & ranks_held >> 1 & ranks_held >> 2 > 0)


def _rows(ranks: np.ndarray) -> np.ndarray:
    return ranks.reshape(-1, ranks.shape[-1])
