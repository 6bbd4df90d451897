"""What every discard from every rank set is worth, before its suits are known."""

from collections.abc import Iterator
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from cribstats.analysis.outlook import join_throws
from cribstats.analysis.removal import disjoint_sums, weighted_rows
from cribstats.cards import JACK
from cribstats.combinatorics import (
    rank_counts,
    rank_sets,
    set_count,
    split_sets,
    unions,
    ways,
)
from cribstats.models.opponents import PEGGING_UNIT, Opponent
from cribstats.models.throw_policy import WHOLE, throw_chances
from cribstats.rules import CRIB_SIZE, Rules
from cribstats.scoring.tables import crib_points, hand_points, rank_parts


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


def crib_values(opponent: Opponent, role: str) -> CribValues:
    rules = opponent.rules
    if not opponent.throws:
        return _random_crib_values(rules)
    unseen, rest = _unseen(rules), CRIB_SIZE - rules.thrown
    flush_sets = np.flatnonzero(rank_counts(rest + 1).max(axis=1) == 1)
    # A last, spare row takes the cribs that repeat a rank.
    flush_row = np.full(set_count(rest + 1), len(flush_sets))
    flush_row[flush_sets] = np.arange(len(flush_sets))
    by_throw = np.zeros((len(unseen), set_count(rules.thrown)))
    flushes = np.zeros((len(flush_sets) + 1, len(unseen)))
    nobs = np.zeros(unseen.shape)
    for starter, chances in enumerate(_rest_of_crib(opponent, role)):
        nobs[:, starter] = chances @ rank_counts(rest)[:, JACK].astype(float)
        chances *= unseen[:, starter, None]
        by_throw += chances @ crib_points(rules.thrown)[:, starter].T.astype(float)
        flushes[flush_row[unions(rest, 1)[:, starter]]] += chances.T
    left = 52 - rules.dealt
    by_rank = np.take_along_axis(by_throw, split_sets(rules.dealt, rules.thrown)[0], axis=1) / left

    # From here on, each chance is that of particular cards: one starter, one jack, one flush.
    nobs[:, JACK] = 0
    nobs /= np.maximum(unseen[:, JACK, None], 1) * left
    flush_ranks = rank_sets(rest + 1)[flush_sets]
    one_flush = flushes[:-1].T / (np.maximum(ways(rest + 1, unseen)[:, flush_sets], 1) * left)
    return CribValues(
        by_rank,
        5 * _avoiding(one_flush, flush_ranks, rules),
        _avoiding(nobs, rank_sets(1), rules) * _without_jack(rules),
        (nobs * unseen).sum(axis=1) * unseen[:, JACK] / 4,
    )


def pegging_by_deal(opponent: Opponent, role: str) -> np.ndarray:
    """[dealt set, discard]: net pegging, against the keeps that my cards leave them."""
    rules = opponent.rules
    keeps = split_sets(rules.dealt, rules.thrown)[1]
    if rules.players > 2:
        return np.asarray(opponent.pegging[rules.roles.index(role)].take(keeps) * PEGGING_UNIT)
    # [their keep, my keep]
    pairs = (
        opponent.pegging * PEGGING_UNIT if role == "dealer" else opponent.pegging.T * -PEGGING_UNIT
    )
    pairs = np.ascontiguousarray(pairs)
    if not opponent.throws:
        sums = disjoint_sums(pairs, rules.kept, rules.dealt, keeps)
        return np.asarray(sums / comb(52 - rules.dealt, rules.kept))
    policy = opponent.throws[rules.others(role)[0]]
    place = np.arange(len(policy.deal)) - policy.deal.searchsorted(policy.deal)
    their_keeps = np.zeros((len(keeps), place.max() + 1), np.intp)
    shares = np.zeros(their_keeps.shape)
    their_keeps[policy.deal, place], shares[policy.deal, place] = policy.keep, policy.share / WHOLE
    values = np.empty(keeps.shape)
    for start in range(0, len(pairs), 260):  # a few of my keeps at a time bounds the memory
        against = weighted_rows(pairs[:, start : start + 260].copy(), their_keeps, shares)
        sums = disjoint_sums(against, rules.dealt, rules.dealt)
        deal, discard = np.nonzero((keeps >= start) & (keeps < start + 260))
        values[deal, discard] = sums[deal, keeps[deal, discard] - start]
    return values / comb(52 - rules.dealt, rules.dealt)


@cache
def _random_crib_values(rules: Rules) -> CribValues:
    """Every card is as likely as any other, so the starter is just one more of the crib's."""
    left, drawn = 52 - rules.dealt, CRIB_SIZE + 1 - rules.thrown
    points = rank_parts(CRIB_SIZE + 1).sum(axis=0, dtype=float).take(unions(drawn, rules.thrown))
    throws = split_sets(rules.dealt, rules.thrown)[0]
    by_rank = disjoint_sums(points, drawn, rules.dealt, throws) / comb(left, drawn)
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


def _rest_of_crib(opponent: Opponent, role: str) -> Iterator[np.ndarray]:
    """For each starter rank, the chance of [my dealt set, set of the crib's other cards]."""
    rules = opponent.rules
    unseen, dealt = _unseen(rules), rules.dealt
    chances = {other: throw_chances(opponent.throws[other], rules) for other in rules.others(role)}
    thrown = {other: disjoint_sums(chances[other], dealt, dealt) for other in chances}
    for starter in range(13):
        given = {}
        for other in chances:
            held = disjoint_sums(
                chances[other] * rank_counts(dealt)[:, starter, None], dealt, dealt
            )
            weights = thrown[other] * unseen[:, starter, None]
            weights -= held
            total = weights.sum(axis=1, keepdims=True)
            weights *= (unseen[:, starter, None] > 0) / np.maximum(total, 1)
            given[other] = weights
        throws = [given[other] for other in rules.others(role)]
        left = np.maximum(unseen - (np.arange(13) == starter), 0)
        yield throws[0] if rules.players == 2 else join_throws(throws, left)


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


def _unseen(rules: Rules) -> np.ndarray:
    unseen: np.ndarray = np.maximum(4 - rank_counts(rules.dealt), 0)
    return unseen
