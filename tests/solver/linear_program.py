"""Solves a small game exactly, in a way that shares nothing with the solvers."""

from collections import Counter, defaultdict
from math import comb, prod

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack


def ways_to_hold(keep, beside=()):
    return prod(comb(4 - beside.count(rank), n) for rank, n in Counter(keep).items())


def linear_program_value(deals):
    """The dealer's payoff in equilibrium, by the sequence form of the plain game tree.

    Each deal is its weight, what each player knows of it, and its `oracle.play_tree`.
    """
    sequences = [defaultdict(lambda seat=seat: len(sequences[seat]), {None: 0}) for seat in (0, 1)]
    decisions, payoff = [{}, {}], Counter()

    def visit(tree, hands, last, chance):
        if not isinstance(tree, tuple):
            payoff[last] += chance * tree
            return
        seat, history, choices = tree
        known = hands[seat], history
        decisions[seat][known] = last[seat], [sequences[seat][known, rank] for rank in choices]
        for rank, after in choices.items():
            own = sequences[seat][known, rank]
            visit(after, hands, (last[0], own) if seat else (own, last[1]), chance)

    total = sum(weight for weight, _, _ in deals)
    for weight, hands, tree in deals:
        visit(tree, hands, (0, 0), weight / total)

    def flows(seat):
        cells = {(0, 0): 1}
        for row, (parent, children) in enumerate(decisions[seat].values(), 1):
            cells |= {(row, parent): -1} | {(row, child): 1 for child in children}
        return sparse(cells)

    def sparse(cells):
        return coo_array((list(cells.values()), tuple(zip(*cells, strict=True))), dtype=float)

    pone, dealer, gains = flows(0), flows(1), sparse(payoff)
    plans, bounds = dealer.shape[1], pone.shape[0]
    result = linprog(
        -np.eye(1, plans + bounds, plans)[0],
        A_ub=hstack([-gains, pone.T]),
        b_ub=np.zeros(pone.shape[1]),
        A_eq=hstack([dealer, coo_array((dealer.shape[0], bounds))]),
        b_eq=np.eye(1, dealer.shape[0])[0],
        bounds=[(0, None)] * plans + [(None, None)] * bounds,
    )
    assert result.success
    return -result.fun


def pairs_of(keeps):
    """Each pair that can be dealt, after its number of ways."""
    pairs = [(ways_to_hold(a) * ways_to_hold(b, a), (a, b)) for a in keeps for b in keeps]
    return [(ways, hands) for ways, hands in pairs if ways]
