"""Finds how to throw, by fictitious play: each role answers the others' average so far.

Plain best response would cycle for ever; the average settles.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cribstats.analysis.bulk import DiscardTables
from cribstats.analysis.deals import every_deal, suit_patterns
from cribstats.analysis.ranking import losses, ties_for_best
from cribstats.models.opponents import Opponent, Throws
from cribstats.rules import THROWS_FOR, Role
from cribstats.scoring.combinatorics import FULL_PACK, set_count, split_sets, ways

_CHUNK = 50_000


def best_throws(opponent: Opponent, role: Role, by: str) -> Throws:
    """Returns the best response to this opponent: how often each throw is best from each set of
    ranks dealt, over all its suits. Ties share the chance.

    `by` is what to maximise: "hand", "net" (hand and crib) or "total" (with pegging too).
    """
    rules = opponent.rules
    deals, counts = every_deal(rules)
    width = split_sets(rules.dealt, rules.thrown)[0].shape[1]
    chances, flushes = np.zeros((2, set_count(rules.dealt) * width))
    for rows, values in _standings(opponent, role, by):
        deal, discard, share = _best(values)
        cells = deals.ranks[rows][deal] * width + discard
        weights = counts[rows][deal] * share
        flush = suit_patterns(rules).keep_flush[deals.pattern[rows][deal], discard]
        chances += np.bincount(cells, weights, len(chances))
        flushes += np.bincount(cells, weights * flush, len(chances))
    dealt = np.maximum(ways(rules.dealt, FULL_PACK), 1)[:, None]
    return Throws(chances.reshape(-1, width) / dealt, flushes.reshape(-1, width) / dealt)


def with_throws(opponent: Opponent, throws: dict[Role, Throws]) -> Opponent:
    """Returns a copy of the opponent that throws in each role with these chances."""
    policies = {role: chances.policy(opponent.rules) for role, chances in throws.items()}
    return replace(opponent, throws=policies)


def improve(opponent: Opponent, throws: dict[Role, Throws], rounds_done: int) -> dict[Role, Throws]:
    """Returns the throws after one more round of fictitious play, in which each role in turn moves
    towards its best response. The step shrinks with each round."""
    throws, step = dict(throws), 3 / (rounds_done + 3)
    for role in opponent.rules.roles:
        best = best_throws(with_throws(opponent, throws), role, THROWS_FOR[opponent.name])
        throws[role] = throws[role].toward(best, step)
    return throws


def throw_gains(opponent: Opponent) -> dict[Role, float]:
    """Returns how exploitable the advice on throws against this opponent is: what a best response
    to it gains in each role, in points a deal. It checks that the saved throws have converged."""
    by, roles = THROWS_FOR[opponent.name], opponent.rules.roles
    advised = with_throws(opponent, {role: best_throws(opponent, role, by) for role in roles})
    counts = every_deal(opponent.rules)[1]
    gains = dict.fromkeys(roles, 0.0)
    for role in roles:
        both = zip(_standings(opponent, role, by), _standings(advised, role, by), strict=True)
        for (rows, believed), (_, true) in both:
            deal, discard, share = _best(believed)
            lost = losses(true)[deal, discard]
            gains[role] += float(lost @ (counts[rows][deal] * share) / counts.sum())
    return gains


def _standings(opponent: Opponent, role: Role, by: str) -> Iterator[tuple[slice, np.ndarray]]:
    """Yields the value of each throw from every possible deal against this opponent, to rank them.

    Each chunk is a slice of `every_deal`, and its [deal, throw] values. `by` is "hand", "net" (hand
    and crib) or "total" (with pegging too).
    """
    tables = DiscardTables(opponent, role, pegging=by == "total")
    deals = every_deal(opponent.rules)[0]
    for start in range(0, len(deals.ranks), _CHUNK):
        rows = slice(start, start + _CHUNK)
        yield rows, tables.standings(deals.part(rows), by)


def _best(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Finds the best throws in `values[deal, throw]`, and returns their deals, their throws and
    their weights. Throws that tie for best in a deal share a weight of 1."""
    best = ties_for_best(values)
    deal, discard = np.nonzero(best)
    return deal, discard, 1 / best.sum(axis=1)[deal]
