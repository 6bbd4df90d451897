"""What every discard from every rank set is worth, before its suits are known."""

from collections.abc import Iterable
from functools import cache
from math import comb, prod
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.card_removal import disjoint_sums, weighted_rows
from cribstats.analysis.beliefs.joined_throws import joined_throws
from cribstats.analysis.beliefs.their_cards import throws_beside
from cribstats.cards import JACK
from cribstats.combinatorics import (
    rank_counts,
    rank_sets,
    set_count,
    split_sets,
    unions,
)
from cribstats.models.opponents import PEGGING_UNIT, Opponent
from cribstats.models.throw_policy import WHOLE, ThrowPolicy
from cribstats.rules import CRIB_SIZE, Role, Rules
from cribstats.scoring.tables import crib_points, hand_points, rank_parts

# Few enough for the sums to stay in the processor's cache.
_KEEPS_AT_ONCE, _DEALS_AT_ONCE = 91, 256


class CribValues(NamedTuple):
    """A group is the cards that I hold in one suit, as a bit for each position in the deal."""

    by_rank: np.ndarray  # [dealt set, discard]: fifteens, pairs and runs
    flush: np.ndarray  # [dealt set, group]: points, if my whole throw is of that suit
    nobs: np.ndarray  # [dealt set, group]: from another's jack of that suit
    unsuited_nobs: np.ndarray  # [dealt set]: from others' jacks, when my suits are unknown


@cache
def hand_values(rules: Rules) -> np.ndarray:
    """[dealt set, discard]: the mean of fifteens, pairs and runs."""
    keeps = split_sets(rules.dealt, rules.thrown)[1]
    points = hand_points(rules.kept).take(keeps, axis=0)
    values: np.ndarray = np.einsum("mds,ms->md", points, _unseen(rules) / (52 - rules.dealt))
    return values


def crib_values(opponent: Opponent, role: Role) -> CribValues:
    """The crib's average, in the parts that ranks decide and that suits decide."""
    rules = opponent.rules
    if not opponent.throws:
        return _random_crib_values(rules)
    unseen, left = _unseen(rules), 52 - rules.dealt
    points, jacks, all_different = _sum_over_starters(opponent, role)
    throws = split_sets(rules.dealt, rules.thrown)[0]

    # The chance of particular cards: one starter with the jack of its suit, or one flush.
    one_nobs = jacks * (np.arange(13) != JACK) / (np.maximum(unseen[:, JACK, None], 1) * left)
    flush_ranks = rank_sets(CRIB_SIZE + 1 - rules.thrown)[_flush_sets(rules)]
    ways = prod(unseen.astype(np.int16).take(ranks, axis=1) for ranks in flush_ranks.T)
    one_flush = all_different / np.maximum(ways, 1) / left
    return CribValues(
        by_rank=np.take_along_axis(points, throws, axis=1) / left,
        flush=5 * _avoiding(one_flush, flush_ranks, rules),
        nobs=_avoiding(one_nobs, rank_sets(1), rules) * _without_jack(rules),
        unsuited_nobs=(one_nobs * unseen).sum(axis=1) * unseen[:, JACK] / 4,
    )


def _sum_over_starters(opponent: Opponent, role: Role) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three tables, each with a row for every dealt set, from one pass over the starters.

    They are the crib's points by ranks for each [throw], summed over the unseen starters; the
    jacks that others throw, given each [starter's rank]; and the chance of each [flush set]
    as the starter and the others' cards, summed in the same way.
    """
    rules = opponent.rules
    unseen, rest, flush_sets = _unseen(rules), CRIB_SIZE - rules.thrown, _flush_sets(rules)
    # A last, spare row takes the cribs that repeat a rank.
    flush_row = np.full(set_count(rest + 1), len(flush_sets))
    flush_row[flush_sets] = np.arange(len(flush_sets))
    points, jacks = np.zeros((len(unseen), set_count(rules.thrown))), np.zeros(unseen.shape)
    all_different = np.zeros((len(flush_sets) + 1, len(unseen)))
    cribs, their_jacks = crib_points(rules.thrown).astype(float), rank_counts(rest)[:, JACK] * 1.0
    others = {other: throws_beside(opponent, other) for other in rules.others(role)}
    for start in range(0, len(unseen), _DEALS_AT_ONCE):
        deals = slice(start, start + _DEALS_AT_ONCE)
        for starter, chances in enumerate(_rest_of_crib(others, rules, role, deals)):
            jacks[deals, starter] = chances @ their_jacks
            chances *= unseen[deals, starter, None]
            points[deals] += chances @ cribs[:, starter].T
            all_different[flush_row[unions(rest, 1)[:, starter]], deals] += chances.T
    return points, jacks, all_different[:-1].T


def _flush_sets(rules: Rules) -> np.ndarray:
    """The rank sets of the starter and the crib's other cards in which no rank repeats."""
    return np.flatnonzero(rank_counts(CRIB_SIZE + 1 - rules.thrown).max(axis=1) == 1)


def pegging_by_deal(opponent: Opponent, role: Role) -> np.ndarray:
    """[dealt set, discard]: net pegging, against the keeps that my cards leave them."""
    rules = opponent.rules
    keeps = split_sets(rules.dealt, rules.thrown)[1]
    if not opponent.pegs_by_pairs:
        return np.asarray(opponent.pegging[rules.roles.index(role)].take(keeps) * PEGGING_UNIT)
    policy = opponent.throws.get(rules.others(role)[0])
    # Any cards are as likely a keep as any others, if the throw is at random.
    theirs = rules.dealt if policy else rules.kept
    by_deal = _keeps_by_deal(policy, rules) if policy else None
    values = np.empty(keeps.shape)
    for start in range(0, set_count(rules.kept), _KEEPS_AT_ONCE):
        mine = slice(start, start + _KEEPS_AT_ONCE)
        pairs = opponent.pegging[:, mine] if role == "dealer" else -opponent.pegging[mine].T
        against = np.ascontiguousarray(pairs) * PEGGING_UNIT  # [their keep, my keep]
        if by_deal:
            against = weighted_rows(against, *by_deal)
        cells = np.flatnonzero((keeps >= mine.start) & (keeps < mine.stop))
        wanted = cells // keeps.shape[1], keeps.take(cells) - start
        values.put(cells, disjoint_sums(against, theirs, rules.dealt, wanted))
    return values / comb(52 - rules.dealt, theirs)


def _keeps_by_deal(policy: ThrowPolicy, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """[dealt set, n]: the sets that are kept from it, and their chances."""
    place = np.arange(len(policy.deal)) - policy.deal.searchsorted(policy.deal)
    keeps = np.zeros((set_count(rules.dealt), place.max() + 1), np.intp)
    chances = np.zeros(keeps.shape)
    keeps[policy.deal, place], chances[policy.deal, place] = policy.keep, policy.share / WHOLE
    return keeps, chances


@cache
def _random_crib_values(rules: Rules) -> CribValues:
    """Every card is as likely as any other, so the starter is just one more of the crib's."""
    left, drawn = 52 - rules.dealt, CRIB_SIZE + 1 - rules.thrown
    points = rank_parts(CRIB_SIZE + 1).sum(axis=0, dtype=float).take(unions(drawn, rules.thrown))
    throws = split_sets(rules.dealt, rules.thrown)[0]
    by_rank = np.take_along_axis(disjoint_sums(points, drawn, rules.dealt), throws, axis=1)
    by_rank /= comb(left, drawn)
    held = np.bitwise_count(np.arange(1 << rules.dealt)).tolist()
    flush = np.array([5 * comb(13 - cards, drawn) / comb(left, drawn) for cards in held])
    jack_and_starter = (drawn - 1) / (left * (left - 1))
    unseen_jacks = _unseen(rules)[:, JACK]
    return CribValues(
        by_rank,
        np.tile(flush, (len(by_rank), 1)),
        jack_and_starter * (12 - np.array(held)) * _without_jack(rules),
        jack_and_starter * unseen_jacks * (left - unseen_jacks) / 4,
    )


def _rest_of_crib(
    others: dict[Role, np.ndarray], rules: Rules, role: Role, deals: slice
) -> Iterable[np.ndarray]:
    """For each starter rank, the chance of [one of my `deals`, set of the crib's other cards].

    `others` has what `throws_beside` gives for each role.
    """
    unseen, with_starter = _unseen(rules)[deals], unions(rules.dealt, 1)[deals]
    throws = [others[other].take(with_starter, axis=0) for other in rules.others(role)]
    for chances in throws:  # [deal, starter's rank, throw]
        chances[unseen == 0] = 0
    return throws[0].swapaxes(0, 1) if rules.players == 2 else joined_throws(throws, unseen)


def _avoiding(chances: np.ndarray, ranks: np.ndarray, rules: Rules) -> np.ndarray:
    """[dealt set, group]: the sum of `chances[dealt set, n]` where `ranks[n]` miss the group."""
    sets, groups = rank_sets(rules.dealt), np.arange(1 << rules.dealt)
    places = np.zeros((len(sets), 13), np.uint8)
    for at, rank in enumerate(sets.T):
        places[np.arange(len(sets)), rank] |= 1 << at
    hit = np.bitwise_or.reduce([places.take(rank, axis=1) for rank in ranks.T])
    cells = hit + np.arange(len(sets))[:, None] * len(groups)
    by_hit = np.bincount(cells.ravel(), chances.ravel(), len(sets) * len(groups))
    sums: np.ndarray = by_hit.reshape(len(sets), -1) @ ((groups[:, None] & groups) == 0)
    return sums


def _without_jack(rules: Rules) -> np.ndarray:
    """[dealt set, group]: whether the group holds no jack."""
    jacks = (rank_sets(rules.dealt) == JACK) @ (1 << np.arange(rules.dealt))
    clear: np.ndarray = (jacks[:, None] & np.arange(1 << rules.dealt)) == 0
    return clear


@cache
def _unseen(rules: Rules) -> np.ndarray:
    unseen: np.ndarray = np.maximum(4 - rank_counts(rules.dealt), 0)
    return unseen
