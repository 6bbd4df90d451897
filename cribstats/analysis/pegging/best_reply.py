"""What each card is worth if I answer perfectly from here on, whatever the payoff is.

I cannot see their cards, so lines that look alike to me form one node, and I make one choice
for them all. The search goes down to the end of the play, then works back up.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from cribstats.analysis.pegging.lines import Front, Lines, finished, step
from cribstats.models.play_machine import MOVES, seat_of
from cribstats.models.play_policy import PlayPolicy
from cribstats.position import own_first
from cribstats.rules import Role

NOBODY_OUT, I_AM_OUT, THEY_ARE_OUT = 0, 1, -1


class Payoff(Protocol):
    def __call__(self, ends: Lines, first_out: np.ndarray) -> np.ndarray:
        """What each finished line is worth to me, given who pegged out first in it, if anyone."""


class NetPoints(NamedTuple):
    """The payoff for points: my pegging less theirs."""

    role: Role

    def __call__(self, ends: Lines, first_out: np.ndarray) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        return np.asarray(own - theirs)


class _Level(NamedTuple):
    """All the nodes that lie the same number of moves ahead."""

    values: np.ndarray  # [payoff, node]: of the lines that end there, each times its chance
    my_turn: np.ndarray  # [node]
    edges: np.ndarray  # [node of the next level]: its parent * MOVES + the move that leads to it


def best_reply_values(
    policy: PlayPolicy,
    front: Front,
    role: Role,
    needs: tuple[int, int] | None,
    payoffs: Sequence[Payoff],
) -> np.ndarray:
    """[payoff, rank that I may lay now, lowest first]. Each payoff gets its own best play.

    `front` has a line for each hand that they may hold. `needs` is the points that would put
    me out, and them.
    """
    levels = _search_down(policy, front, role, needs, payoffs)
    values = np.zeros((len(payoffs), 0))
    for level in reversed(levels[1:]):
        values = _gather_up(level, values)
    return values


def _search_down(
    policy: PlayPolicy,
    front: Front,
    role: Role,
    needs: tuple[int, int] | None,
    payoffs: Sequence[Payoff],
) -> list[_Level]:
    node, nodes = np.zeros(len(front.state), np.intp), 1
    first_out = np.full(len(front.state), NOBODY_OUT, np.int8)
    levels = []
    while len(front.state):
        values = _values_of_ends(policy, front, first_out, node, nodes, payoffs)
        my_turn = np.zeros(nodes, bool)
        my_turn[node] = policy.machine.turn.take(front.state) == seat_of(role)

        front, parent, move, _ = step(policy, front, free=seat_of(role))
        edges, node = _numbered(node.take(parent) * MOVES + move, nodes * MOVES)
        nodes = len(edges)
        first_out = first_out.take(parent)
        if needs:
            first_out = np.where(
                first_out == NOBODY_OUT, _who_is_out(front, role, needs), first_out
            )
        levels.append(_Level(values, my_turn, edges))
    return levels


def _values_of_ends(
    policy: PlayPolicy,
    front: Front,
    first_out: np.ndarray,
    node: np.ndarray,
    nodes: int,
    payoffs: Sequence[Payoff],
) -> np.ndarray:
    done = finished(policy, front)
    if not len(done):
        return np.zeros((len(payoffs), nodes))
    ends, node, first_out = front.lines.pick(done), node.take(done), first_out.take(done)
    return np.array(
        [np.bincount(node, ends.chance * pay(ends, first_out), nodes) for pay in payoffs]
    )


def _numbered(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The different keys in order, and the place of each key among them, with no sorting."""
    present = np.zeros(size, bool)
    present[keys] = True
    return np.flatnonzero(present), (present.cumsum() - 1).take(keys)


def _who_is_out(front: Front, role: Role, needs: tuple[int, int]) -> np.ndarray:
    own, theirs = own_first(front.lines.pone, front.lines.dealer, role)
    mine_enough, theirs_enough = own >= np.intp(needs[0]), theirs >= np.intp(needs[1])
    return np.asarray(mine_enough * I_AM_OUT + theirs_enough * THEY_ARE_OUT)


def _gather_up(level: _Level, below: np.ndarray) -> np.ndarray:
    """A level's values from the next one's: I take my best move, while theirs add up."""
    if len(level.edges):
        parents, starts = np.unique(level.edges // MOVES, return_index=True)
        best = np.maximum.reduceat(below, starts, axis=1)
        summed = np.add.reduceat(below, starts, axis=1)
        level.values[:, parents] = np.where(level.my_turn[parents], best, summed)
    return level.values
