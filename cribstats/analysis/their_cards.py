"""What the other players throw and keep, given the cards that I can see.

Start with `their_cards`, which gives one player's range, and `rest_of_deal`, which gives what all
of them put in the crib. Both go by ranks. `their_suits.py` adds flushes and nobs.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple

import numpy as np

from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import WHOLE, Opponent, throw_chances
from cribstats.rules import CRIB_SIZE, TWO_SEATS, Role, Rules
from cribstats.scoring.combinatorics import (
    rank_counts,
    rank_sets,
    set_count,
    unions,
    ways,
    without_card,
)

# Card removal, for every deal of mine at once


def disjoint_sums(
    values: np.ndarray, theirs: int, mine: int, only: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """Sums a table over every hand that the opponent could hold beside each hand of mine, which
    allows for card removal in all my deals at once.

    `values` is [their set, column], and the result is [my set, column]. `theirs` and `mine` are the
    sizes of the hands. By inclusion and exclusion it takes one pass down through the smaller sets
    and one up, rather than a pass over their hands for each of mine. With `only` (my sets,
    columns), just those cells are returned, which spares the widest step.
    """
    # containing[n][set]: the sum over all their hands that hold n given cards of those ranks.
    containing = {theirs: values}
    for size in reversed(range(theirs)):
        spare = np.maximum(4 - rank_counts(size), 0) / (theirs - size)
        containing[size] = weighted_rows(containing[size + 1], unions(size, 1), spare)

    sums = containing[0]
    for size in range(1, mine + 1):
        smaller = without_card(size)
        own = containing.get(size)
        if size == mine and only is not None:
            rows, columns = only
            sums = sums.take(smaller.take(rows, axis=0).T * sums.shape[1] + columns).sum(axis=0)
            own = None if own is None else own[only]
        else:
            sums = weighted_rows(sums, smaller, np.full(smaller.shape, 1 / (mine - size + 1)))
        if own is not None:
            (np.subtract if size % 2 else np.add)(sums, own, out=sums)
    return sums


def weighted_rows(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Returns weighted sums of a table's rows, such as the average over the keeps that may come
    from each deal.

    The result is [n, column]: the sum over k of `weights[n, k] * values[rows[n, k], column]`.
    """
    result = np.empty((len(rows), 1, values.shape[1]))
    step = max(1, 60_000 // (rows.shape[1] * values.shape[1]))  # stays in the processor's cache
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        np.matmul(weights[part, None, :], values.take(rows[part], axis=0), out=result[part])
    return result[:, 0]


# The crib among three or four

_SAME = np.eye(13, dtype=np.intp)


def joined_throws(throws: Sequence[np.ndarray], unseen: np.ndarray) -> Iterator[np.ndarray]:
    """Combines the other players' separate throws in a game of three or four. For each rank of
    starter, it yields the chance of each set of ranks for the crib's other three cards, as [...,
    set].

    `throws` has [..., starter's rank, rank thrown] for each other player, and the pack makes up any
    card that they do not throw. `unseen` is [..., rank]. Each throw is exact given my cards and the
    starter. What one hand says about another is allowed for a pair at a time: two hands must share
    no card, and a player who throws a king is unlikely to be keeping one.
    """
    kept = [_kept_given_throw(player, unseen) for player in throws]
    kept += [np.zeros_like(kept[0])] * (3 - len(throws))
    apart = {
        pair: _apart(kept[pair[0]], kept[pair[1]], unseen) for pair in combinations(range(3), 2)
    }
    orders = [rank_sets(3).T[list(order)] for order in permutations(range(3))]
    together = [
        np.prod(
            [both.take(ranks[i] * 13 + ranks[j], axis=-1) for (i, j), both in apart.items()], axis=0
        )
        for ranks in orders
    ]
    for starter in range(13):
        left = np.maximum(unseen - _SAME[starter], 0)
        per_card = [player[..., starter, :] / np.maximum(left, 1) for player in throws]
        chances = np.zeros_like(together[0])
        for ranks, weights in zip(orders, together, strict=True):
            for rates, thrown in zip(per_card, ranks, strict=False):
                weights = weights * rates.take(thrown, axis=-1)
            chances += weights
        chances *= ways(3, left)
        yield chances / np.maximum(chances.sum(axis=-1, keepdims=True), 1e-300)


def _kept_given_throw(throws: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that a player keeps one given card of each rank, if that player makes each
    throw, as [..., rank, rank thrown]. It tells how one hand of three or four bears on another.

    It follows by Bayes' rule, from how much likelier the throw is when that card is the starter.
    """
    of_rank, pack = unseen[..., None], unseen.sum(axis=-1)[..., None, None]
    overall = (throws * of_rank).sum(axis=-2, keepdims=True) / pack
    not_held = throws / np.maximum(overall, 1e-300) * (pack - 5) / pack
    not_kept = not_held * of_rank / np.maximum(of_rank - _SAME, 1)
    return np.asarray(np.where((of_rank > _SAME) & (overall > 1e-12), 1 - not_kept, 0))


def _apart(one: np.ndarray, other: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that two other players' hands share no card, given what each throws, as
    [..., one's throw * 13 + other's throw]. In a game of three or four, it corrects the crib's
    chances for treating their throws as independent."""
    one = np.swapaxes(one, -1, -2)
    chance = (1 - one) * (1 - other) * np.exp(-(one * unseen[..., None, :]) @ other)
    return np.asarray(chance.reshape(*chance.shape[:-2], -1))


# Their ranks

_ROUNDING = 1e-14  # the error that subtraction may leave


class TheirCards(NamedTuple):
    """One other player's cards, as a chance for each rank set that they may keep or throw."""

    rules: Rules
    unseen: np.ndarray
    joint: np.ndarray | None  # the chance of [keep, throw], unless the throw is at random

    def keeps(self) -> np.ndarray:
        """Returns the player's range: the chance of keeping each set of ranks."""
        if self.joint is None:
            return _any_cards(self.rules.kept, self.unseen)
        return np.asarray(self.joint @ np.ones(self.joint.shape[1]))

    def throws(self) -> np.ndarray:
        """Returns the chance that the player throws each set of ranks to the crib."""
        if self.joint is None:
            return _any_cards(self.rules.thrown, self.unseen)
        return np.asarray(np.ones(len(self.joint)) @ self.joint)

    def keeps_by_starter(self) -> np.ndarray:
        """Returns the chance of each keep once the starter is known, as [starter's rank, keep]."""
        thrown = 0 if self.joint is None else _copies_held(self.rules.thrown) @ self.joint.T
        return _given_starter(self.keeps(), self.rules.kept, self.unseen, thrown)

    def throws_by_starter(self) -> np.ndarray:
        """Returns the chance of each throw once the starter is known, as [starter's rank,
        throw]."""
        if self.joint is None:
            return _given_starter(self.throws(), self.rules.thrown, self.unseen)
        kept = _copies_held(self.rules.kept) @ self.joint
        throws = kept.sum(axis=0) / self.rules.kept  # which spares a second pass over the table
        return _given_starter(throws, self.rules.thrown, self.unseen, kept)


class RestOfDeal(NamedTuple):
    crib: np.ndarray  # [starter's rank, rank set of the crib's other cards], given that rank
    keeps: np.ndarray  # [keep]: the chance that the next player round holds it


def rest_of_deal(opponent: Opponent, role: Role, unseen: np.ndarray) -> RestOfDeal:
    """Returns the chances of what the others put in the crib and keep, when I have this role.
    `unseen` counts the cards of each rank that they may be dealt.

    It is exact for two players. For more, see `joined_throws`.
    """
    rules = opponent.rules
    if not opponent.throws:
        rest = CRIB_SIZE - rules.thrown
        crib = _given_starter(ways(rest, unseen), rest, unseen)
        return RestOfDeal(crib, _any_cards(rules.kept, unseen))
    others = [their_cards(opponent, other, unseen) for other in rules.others(role)]
    throws = [other.throws_by_starter() for other in others]
    crib = throws[0] if rules.players == 2 else np.array(list(joined_throws(throws, unseen)))
    return RestOfDeal(crib, others[0].keeps())


def throws_beside(opponent: Opponent, role: Role) -> np.ndarray:
    """Returns the chance that the opponent in this role makes each throw, for every deal of mine
    and starter, whose cards that opponent cannot hold. The result is [my dealt ranks with the
    starter's, throw]. Tables of the crib's mean are built from it."""
    dealt = opponent.rules.dealt
    chances = throw_chances(opponent.throws[role], opponent.rules) / comb(51 - dealt, dealt)
    return disjoint_sums(chances, dealt, dealt + 1)


@kept_with_model(most=4)  # each card of a deal asks again
def range_in_seat(opponent: Opponent, seat: int, counts: tuple[int, ...]) -> np.ndarray:
    """Returns the opponent's range in that seat: the chance of holding each keep, when dealt from
    the unseen `counts` of each rank. The latest few answers are remembered."""
    return their_keeps_from(opponent, TWO_SEATS[seat], np.array(counts))


def their_keeps_from(opponent: Opponent, role: Role, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that the opponent holds each keep, in that role. It is a quicker
    `their_cards(...).keeps()`, for callers who do not need the throw."""
    if not opponent.throws:
        return _any_cards(opponent.rules.kept, unseen)
    keeps, chances = _entries(opponent, role).keeps, _chances(opponent, role, unseen)
    return np.bincount(keeps, chances, set_count(opponent.rules.kept))


def their_cards(opponent: Opponent, role: Role, unseen: np.ndarray) -> TheirCards:
    """Returns the chances of what the opponent keeps and throws in that role, when dealt from the
    unseen cards."""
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
    """Returns the chance of each (deal, throw) in the opponent's policy: of being dealt those ranks
    from the `unseen` cards, and then making that throw."""
    dealt, entries = opponent.rules.dealt, _entries(opponent, role)
    chances: np.ndarray = _any_cards(dealt, unseen)[entries.deals]
    chances *= entries.shares
    return chances


def _any_cards(size: int, unseen: np.ndarray) -> np.ndarray:
    return np.asarray(ways(size, unseen) / comb(int(unseen.sum()), size))


def _given_starter(
    chances: np.ndarray, size: int, unseen: np.ndarray, also_held: np.ndarray | int = 0
) -> np.ndarray:
    """Updates the `chances` of a player's keep or throw for each rank of starter, which is a card
    that the player cannot hold. The result is [starter's rank, set].

    `also_held` is the chance of the set times the copies of that rank held beside it.
    """
    weights: np.ndarray = (unseen[:, None] - _copies_held(size)) * chances - also_held
    weights *= weights > _ROUNDING
    weights *= ((unseen > 0) / np.maximum(weights.sum(axis=1), 1e-300))[:, None]
    return weights


@cache
def _copies_held(size: int) -> np.ndarray:
    return np.ascontiguousarray(rank_counts(size).T, float)
