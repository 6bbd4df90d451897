"""What each card is worth if I answer perfectly from here on, whatever the payoff is.

I cannot see their cards, so lines that look alike to me form one node, and I make one choice
for them all. The search goes down to the end of the play, then works back up.
"""

from typing import NamedTuple, Protocol

import numpy as np

from cribstats.analysis.pegging.lines import Front, Lines, Strategy, step
from cribstats.models.play_machine import MOVES, OVER, seat_of
from cribstats.models.play_policy import PlayPolicy
from cribstats.position import own_first
from cribstats.rules import Role


class Payoff(Protocol):
    def is_decided(self, lines: Lines) -> np.ndarray | bool:
        """Whether each line can stop here, though cards are left to lay."""

    def __call__(self, ends: Lines) -> np.ndarray:
        """What each line that has stopped is worth to me."""


class NetPoints(NamedTuple):
    """The payoff for points: my pegging less theirs."""

    role: Role

    def is_decided(self, lines: Lines) -> bool:
        return False

    def __call__(self, ends: Lines) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        return np.asarray(own - theirs)


class Beliefs(NamedTuple):
    """What they may be holding now, and how they will go on."""

    front: Front  # a line for each holding. The chances add up to 1, and nothing is pegged yet
    # [pair]: what turns a line's chance into that of a player who might hold anything.
    doubt: np.ndarray
    strategy: Strategy | None = None  # None for the solved one


class CardValues(NamedTuple):
    """Each is [rank that I may lay now, lowest first]."""

    believed: np.ndarray
    against_anything: np.ndarray  # if every holding that the rules allow were as likely


class _Level(NamedTuple):
    """All the nodes that lie the same number of moves ahead."""

    values: np.ndarray  # [belief, node]: of the lines that stop there, each times its chance
    my_turn: np.ndarray  # [node]
    edges: np.ndarray  # [node of the next level]: its parent * MOVES + the move that leads to it


def best_reply_values(
    policy: PlayPolicy, beliefs: Beliefs, role: Role, payoff: Payoff
) -> CardValues:
    values = np.zeros((len(CardValues._fields), 0))
    for level in reversed(_search_down(policy, beliefs, seat_of(role), payoff)[1:]):
        values = _gather_up(level, values)
    return CardValues(*values)


def _search_down(policy: PlayPolicy, beliefs: Beliefs, seat: int, payoff: Payoff) -> list[_Level]:
    front, levels = beliefs.front, []
    node, nodes = np.zeros(len(front.state), np.intp), 1
    while len(front.state):
        turn = policy.machine.turn.take(front.state)
        my_turn = np.zeros(nodes, bool)
        my_turn[node] = turn == seat

        values = np.zeros((len(CardValues._fields), nodes))
        stops = (turn == OVER) | payoff.is_decided(front.lines)
        if stops.any():
            ends, going = front.lines.pick(np.flatnonzero(stops)), np.flatnonzero(~stops)
            worth = ends.chance * payoff(ends)
            values[0] = np.bincount(node[stops], worth, nodes)
            values[1] = np.bincount(node[stops], worth * beliefs.doubt.take(ends.pair), nodes)
            front, node = front.pick(going), node.take(going)

        front, parent, move, _ = step(policy, front, strategy=beliefs.strategy, free=seat)
        edges, node = _numbered(node.take(parent) * MOVES + move, nodes * MOVES)
        nodes = len(edges)
        levels.append(_Level(values, my_turn, edges))
    return levels


def _numbered(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The different keys in order, and the place of each key among them, with no sorting."""
    present = np.zeros(size, bool)
    present[keys] = True
    return np.flatnonzero(present), (present.cumsum() - 1).take(keys)


def _gather_up(level: _Level, below: np.ndarray) -> np.ndarray:
    """A level's values from the next one's: I take my best move, while theirs add up."""
    if len(level.edges):
        parents, starts = np.unique(level.edges // MOVES, return_index=True)
        best = np.maximum.reduceat(below, starts, axis=1)
        summed = np.add.reduceat(below, starts, axis=1)
        level.values[:, parents] = np.where(level.my_turn[parents], best, summed)
    return level.values
