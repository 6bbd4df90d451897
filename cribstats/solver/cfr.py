"""The one driver of counterfactual regret minimisation (CFR), for any two-player zero-sum game.

It is discounted CFR with alternating updates: Noam Brown and Tuomas Sandholm, "Solving
Imperfect-Information Games via Discounted Regret Minimization", AAAI 2019. A game brings the
pass over its own tree.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

# Measuring exploitability costs one or two iterations, so it waits for so many, then for each few.
_FIRST_MEASURE, _MEASURE_EVERY = 10, 3


class Discounts(NamedTuple):
    """How one iteration discounts the regrets so far, and what it weighs in the average."""

    gains: float  # the share that it keeps of each positive regret
    losses: float  # and of each negative one
    weight: float  # its own, in the average strategy


class Discounting(NamedTuple):
    """The paper's parameters. After t iterations, positive regrets are multiplied by
    t^alpha / (t^alpha + 1) and negative ones by the same in beta. Iteration t has weight t^gamma
    in the average. The defaults are those that the paper recommends."""

    alpha: float = 1.5
    beta: float = 0
    gamma: float = 2

    def after(self, regretted: int, averaged: int) -> Discounts:
        """Returns the factors by which the next CFR iteration shrinks the old regrets, and its
        weight in the average strategy. The arguments count the iterations already in each.

        >>> Discounting().after(regretted=1, averaged=2)
        Discounts(gains=0.5, losses=0.5, weight=9)
        """
        powers = self.alpha, self.beta
        gains, losses = (regretted**power / (regretted**power + 1) for power in powers)
        return Discounts(gains, losses, (averaged + 1) ** self.gamma)


class ZeroSumGame(Protocol):
    """What `solve` needs of a game. The game keeps its own regrets and strategy."""

    def improve(self, seat: int, discounts: Discounts) -> None:
        """Updates that seat's regrets, in one pass against the other's current strategy."""

    def exploitability(self) -> float:
        """Returns what a best response gains on the solution so far, averaged over the seats."""


class Stop(NamedTuple):
    """When a solve ends: at this many iterations or this exploitability, whichever is first."""

    iterations: int
    exploitability: float = 0  # with 0, it is measured only at the end


class Solved(NamedTuple):
    """How a solve ended: the iterations that it ran, and what a best response still gains."""

    iterations: int
    exploitability: float


def solve(
    game: ZeroSumGame,
    discounting: Discounting,
    stop: Stop,
    regretted: int = 0,
    averaged: int = 0,
    advance: Callable[[int], None] = lambda steps: None,
) -> Solved:
    """Runs CFR on the game in place, and returns the iterations run and the exploitability.

    `regretted` and `averaged` are the iterations already in its regrets and its average strategy.
    """
    measured = range(_FIRST_MEASURE, stop.iterations, _MEASURE_EVERY) if stop.exploitability else ()
    for done in range(stop.iterations):
        if done in measured and (found := game.exploitability()) <= stop.exploitability:
            advance(stop.iterations - done)
            return Solved(done, found)
        discounts = discounting.after(regretted + done, averaged + done)
        for seat in (0, 1):
            game.improve(seat, discounts)
        advance(1)
    return Solved(stop.iterations, game.exploitability())


def regret_matching(regrets: np.ndarray, legal: np.ndarray | bool = True) -> np.ndarray:
    """Returns CFR's current strategy: the chance of each [..., option], given its regret.

    Chances are in proportion to positive regret. If there is none, `legal` options share equally.
    """
    gains = np.maximum(regrets, 0)
    gains += legal & ~gains.any(axis=-1, keepdims=True)
    return np.asarray(gains / gains.sum(axis=-1, keepdims=True))


def add_regrets(regrets: np.ndarray, values: np.ndarray, discounts: Discounts) -> None:
    """Makes one discounted CFR update of `regrets[..., option]`, in place.

    It shrinks the old regrets, then adds what each option's value gains over the current strategy.
    """
    mean = (values * regret_matching(regrets)).sum(axis=-1, keepdims=True)
    regrets *= np.where(regrets > 0, discounts.gains, discounts.losses)
    regrets += values - mean
