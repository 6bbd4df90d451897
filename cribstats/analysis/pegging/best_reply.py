"""What each card is worth if I answer perfectly from here on, whatever the payoff is.

I cannot see their cards, so lines that look alike to me form one node, and I make one choice
for them all. The search goes down to the end of the play, then works back up.
"""

from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from cribstats.analysis.pegging.lines import Front, Lines, Strategy, step
from cribstats.models.play_machine import GO, MOVES, OVER, seat_of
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
    to_anything: np.ndarray
    strategy: Strategy | None = None  # None for the solved one
    likelihood: float = 1  # that such a player would have laid their cards so far
    reply_only: bool = False  # `strategy` is for their next move, and the solved one for the rest


class Reply(NamedTuple):
    """One move of theirs after a card of mine."""

    move: int  # a rank, or GO
    chance: float
    points: int
    answer: int | None  # my best move then, if it is my turn and the play goes on
    answer_points: int


class _Level(NamedTuple):
    """All the nodes that lie the same number of moves ahead."""

    state: np.ndarray  # [node]
    chance: np.ndarray  # [node]: that their moves lead there, if mine do
    # [belief, node]: the payoff of each line times its chance. At first that is for the lines
    # which stop at the node, and once the level is gathered, for all that pass through it.
    values: np.ndarray
    own: np.ndarray  # [node]: the same for the points that I peg, in the lines that stop
    edges: np.ndarray  # [node of the next level]: its parent * MOVES + the move that leads to it


class BestReply:
    """The search from one turn of mine. Each result is for [rank that I may lay, lowest first]."""

    def __init__(self, policy: PlayPolicy, beliefs: Beliefs, role: Role, payoff: Payoff) -> None:
        self._machine, self._seat = policy.machine, seat_of(role)
        self._levels = _search_down(policy, beliefs, role, payoff)
        for level, below in reversed(list(pairwise(self._levels[1:]))):
            self._gather_up(level, below.values)
        # The second is what each card is worth if every holding that the rules allow is as likely.
        self.believed, self.against_anything = self._levels[1].values

    def own_points(self) -> np.ndarray:
        """What I peg from this card on, if I go on as `believed` has me do."""
        own = self._levels[-1].own
        for level, below in reversed(list(pairwise(self._levels[1:]))):
            parents = level.edges // MOVES
            taken = ~self._my_turn(level).take(parents)
            taken[self._best_edges(level, below)] = True
            own = level.own + np.bincount(parents, own * taken, len(level.own))
        return own

    def replies(self) -> list[list[Reply]]:
        """What they may do next. There is nothing, where it is my turn again or the play stops."""
        after_mine, after_theirs, after_answer = (*self._levels[1:], *[None] * 2)[:3]
        assert after_mine
        replies: list[list[Reply]] = [[] for _ in after_mine.state]
        if after_theirs is None:
            return replies
        answers = {}
        if after_answer is not None:
            best = after_theirs.edges.take(self._best_edges(after_theirs, after_answer))
            answers = dict(divmod(edge, MOVES) for edge in best.tolist())
        for node, edge in enumerate(after_mine.edges.tolist()):
            card, move = divmod(edge, MOVES)
            if not self._my_turn(after_mine)[card]:
                chance, answer = float(after_theirs.chance[node]), answers.get(node)
                points = self._points(after_mine.state[card], move)
                mine = 0 if answer is None else self._points(after_theirs.state[node], answer)
                replies[card].append(Reply(move, chance, points, answer, mine))
        return replies

    def _gather_up(self, level: _Level, below: np.ndarray) -> None:
        """A level's values from the next one's: I take my best move, while theirs add up."""
        parents, starts = np.unique(level.edges // MOVES, return_index=True)
        best = np.maximum.reduceat(below, starts, axis=1)
        summed = np.add.reduceat(below, starts, axis=1)
        level.values[:, parents] = np.where(self._my_turn(level)[parents], best, summed)

    def _best_edges(self, level: _Level, below: _Level) -> np.ndarray:
        """For each node at which I move, the first edge that gives it its value."""
        parents = level.edges // MOVES
        is_best = self._my_turn(level)[parents] & (below.values[0] == level.values[0, parents])
        edges = np.flatnonzero(is_best)
        return edges[np.unique(parents[edges], return_index=True)[1]]

    def _my_turn(self, level: _Level) -> np.ndarray:
        return np.asarray(self._machine.turn.take(level.state) == self._seat)

    def _points(self, state: int, move: int) -> int:
        """What the move scores for the player who makes it."""
        return 0 if move == GO else abs(self._machine.points.item(state, move))


def _search_down(policy: PlayPolicy, beliefs: Beliefs, role: Role, payoff: Payoff) -> list[_Level]:
    front, levels = beliefs.front, list[_Level]()
    node, nodes = np.zeros(len(front.state), np.intp), 1
    while len(front.state):
        state, chance = np.zeros(nodes, np.intp), np.bincount(node, front.lines.chance, nodes)
        state[node] = front.state

        values, own = np.zeros((2, nodes)), np.zeros(nodes)
        stops = (policy.machine.turn.take(front.state) == OVER) | payoff.is_decided(front.lines)
        if stops.any():
            ends, going = front.lines.pick(np.flatnonzero(stops)), np.flatnonzero(~stops)
            at, worth = node[stops], ends.chance * payoff(ends)
            values[0] = np.bincount(at, worth, nodes)
            values[1] = np.bincount(at, worth * beliefs.to_anything.take(ends.pair), nodes)
            own += np.bincount(at, ends.chance * own_first(ends.pone, ends.dealer, role)[0], nodes)
            front, node = front.pick(going), node.take(going)

        strategy = None if beliefs.reply_only and len(levels) > 1 else beliefs.strategy
        front, parent, move, _ = step(policy, front, strategy, free=seat_of(role))
        edges, node = _numbered(node.take(parent) * MOVES + move, nodes * MOVES)
        nodes = len(edges)
        levels.append(_Level(state, chance, values, own, edges))
    return levels


def _numbered(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The different keys in order, and the place of each key among them, with no sorting."""
    present = np.zeros(size, bool)
    present[keys] = True
    return np.flatnonzero(present), (present.cumsum() - 1).take(keys)
