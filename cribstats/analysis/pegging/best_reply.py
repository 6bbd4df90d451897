"""What each card is worth if I answer perfectly from here on, whatever the payoff is.

I cannot see their cards, so lines that look alike to me form one node, and I make one choice
for them all. The search goes down to the end of the play, then works back up.
"""

from functools import cached_property
from itertools import pairwise, zip_longest
from typing import NamedTuple, Protocol

import numpy as np

from cribstats.analysis.pegging.lines import (
    Front,
    Lines,
    Step,
    join_lines,
    solved_chances,
    step,
    trembling,
    ways_out,
)
from cribstats.analysis.ranking import TIE
from cribstats.models.play_hands import FIRST, MOST_CHOICES
from cribstats.models.play_machine import GO, MOVES, OVER, seat_of
from cribstats.models.play_policy import PlayPolicy
from cribstats.position import by_seat, own_first
from cribstats.rules import TWO_SEATS, Role

_MOVES_TOLD = 3  # my card, their reply and my answer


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
    likelihood: float = 1  # that such a player would have laid their cards so far
    # [my option, line, their option]: the chance of their next move. After that, and at once if
    # this is empty, they peg by the solved strategy.
    replies: np.ndarray = np.zeros((0, 0, 0))
    tremble: float = 0  # the least chance of each card that they may lay
    their_need: int = 0  # if it is given, they never pass up a card that pegs them out


class Reply(NamedTuple):
    """One move of theirs after a card of mine."""

    move: int  # a rank, or GO
    chance: float
    points: int
    answer: int | None  # my best move then, if it is my turn and the play goes on
    answer_points: int


class Ends(NamedTuple):
    """Each is [line]."""

    card: np.ndarray  # the place of my card, among those that I may lay
    reply: np.ndarray  # the move after it, or MOVES if there is none
    chance: np.ndarray  # given that card
    own: np.ndarray  # the points pegged, from that card on
    theirs: np.ndarray
    lines: Lines

    def mean(self, figure: np.ndarray) -> np.ndarray:
        """[card]: the average of a figure, or the chance of a condition."""
        return np.bincount(self.card, self.chance * figure)

    def by_reply(self, figure: np.ndarray | int) -> np.ndarray:
        """[card, their move]: the part of that `mean` which follows each."""
        cells, cards = self.card * (MOVES + 1) + self.reply, self.card.max() + 1
        return np.bincount(cells, self.chance * figure, cards * (MOVES + 1)).reshape(cards, -1)

    def mean_by_reply(self, figure: np.ndarray) -> np.ndarray:
        return np.asarray(self.by_reply(figure) / np.maximum(self.by_reply(1), 1e-300))


class _Level(NamedTuple):
    """All the nodes that lie the same number of moves ahead."""

    state: np.ndarray  # [node]
    chance: np.ndarray  # [node]: that their moves lead there, if mine do
    # [node]: the payoff of each line times its chance. At first that is for the lines which stop
    # at the node, and once the level is gathered, for all that pass through it.
    values: np.ndarray
    ends: Lines  # those that stop at this level
    at: np.ndarray  # [end]: its node
    edges: np.ndarray  # [node of the next level]: its parent * MOVES + the move that leads to it


class BestReply:
    """The search from one turn of mine. Each result is for [rank that I may lay, lowest first]."""

    def __init__(self, policy: PlayPolicy, beliefs: Beliefs, role: Role, payoff: Payoff) -> None:
        self._machine, self._seat = policy.machine, seat_of(role)
        self._levels = _search_down(policy, beliefs, role, payoff)
        for level, below in reversed(list(pairwise(self._levels[1:]))):
            self._gather_up(level, below.values)
        self.values = self._levels[1].values

    @cached_property
    def ends(self) -> Ends:
        """Every way that the play may stop after each card, if I go on in the best way."""
        cards = np.arange(len(self.values))  # [node]: its card, or -1 if I never go there
        replies, found = np.full(len(cards), MOVES), []
        for level, below in zip_longest(self._levels[1:], self._levels[2:]):
            reached = np.flatnonzero(cards.take(level.at) >= 0)
            nodes = level.at.take(reached)
            found.append((*level.ends.pick(reached), cards.take(nodes), replies.take(nodes)))
            if below:
                parents, moves = np.divmod(level.edges, MOVES)
                replies = moves if level is self._levels[1] else replies.take(parents)
                taken = ~self._my_turn(level).take(parents)
                taken[self._best_edges(level, below)] = True
                cards = np.where(taken, cards.take(parents), -1)
        *columns, card, reply = map(np.concatenate, zip(*found, strict=True))
        lines = Lines(*columns)
        pegged = own_first(lines.pone, lines.dealer, TWO_SEATS[self._seat])
        return Ends(card, reply, lines.chance, *pegged, lines)

    @cached_property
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
        best = np.maximum.reduceat(below, starts)
        summed = np.add.reduceat(below, starts)
        level.values[parents] = np.where(self._my_turn(level)[parents], best, summed)

    def _best_edges(self, level: _Level, below: _Level) -> np.ndarray:
        """For each node at which I move, a best edge: of those that tie, the one that scores most
        at once, and then the lowest card."""
        parents, moves = np.divmod(level.edges, MOVES)
        ties = below.values >= level.values[parents] - TIE * level.chance[parents]
        edges = np.flatnonzero(self._my_turn(level)[parents] & ties)
        points = np.abs(self._machine.points[level.state[parents[edges]], moves[edges]])
        edges = edges[np.argsort(-points, kind="stable")]
        return edges[np.unique(parents[edges], return_index=True)[1]]

    def _my_turn(self, level: _Level) -> np.ndarray:
        return np.asarray(self._machine.turn.take(level.state) == self._seat)

    def _points(self, state: int, move: int) -> int:
        """What the move scores for the player who makes it."""
        return 0 if move == GO else abs(self._machine.points.item(state, move))


def _search_down(policy: PlayPolicy, beliefs: Beliefs, role: Role, payoff: Payoff) -> list[_Level]:
    front, levels = beliefs.front, list[_Level]()
    node, nodes = np.zeros(len(front.state), np.intp), 1

    def stop(front: Front, node: np.ndarray) -> tuple[Lines, np.ndarray, np.ndarray]:
        """The lines that end here, their nodes, and the numbers of the others."""
        stops = (policy.machine.turn.take(front.state) == OVER) | payoff.is_decided(front.lines)
        ending = np.flatnonzero(stops)
        return front.lines.pick(ending), node.take(ending), np.flatnonzero(~stops)

    def go_on(front: Front, going: np.ndarray) -> Step:
        """Its `parent` is among all the lines, and not just those that are `going`."""
        chances = None
        if len(levels) == 1 and beliefs.replies.size:  # the lines are in its order
            chances = beliefs.replies.reshape(-1, MOST_CHOICES).take(going, axis=0)
        front = front.pick(going) if len(going) < len(front.state) else front
        able, out = ways_out(policy, front, *by_seat(0, beliefs.their_need, role))
        if len(able) or beliefs.tremble:
            chances = solved_chances(policy, front) if chances is None else chances
            chances[able] = out
            chances = trembling(policy, front, chances, beliefs.tremble)
        onward = step(policy, front, chances, free=seat_of(role))
        return onward._replace(parent=going.take(onward.parent))

    def play_to_the_end(front: Front, node: np.ndarray) -> tuple[Lines, np.ndarray]:
        """Every end of these lines, and the node that each came from."""
        ends, nodes = [], []
        while len(front.state):
            ended, at, going = stop(front, node)
            front, parent, _, _ = go_on(front, going)
            node = node.take(parent)
            ends.append(ended)
            nodes.append(at)
        return join_lines(ends), np.concatenate(nodes)

    while len(front.state):
        state, chance = np.zeros(nodes, np.intp), np.bincount(node, front.lines.chance, nodes)
        state[node] = front.state
        my_hands, _ = own_first(front.pone_hand, front.dealer_hand, role)
        if len(levels) >= _MOVES_TOLD and my_hands.max() < FIRST[2]:
            # I have no choice left, so there is no need to tell lines apart.
            ends, at = play_to_the_end(front, node)
            front, keys = front.pick(node[:0]), node[:0]
        else:
            ends, at, going = stop(front, node)
            front, parent, move, _ = go_on(front, going)
            keys = node.take(parent) * MOVES + move
        values = np.zeros(nodes)
        if len(at):
            values += np.bincount(at, ends.chance * payoff(ends), nodes)
        edges, node = _numbered(keys, nodes * MOVES)
        nodes = len(edges)
        levels.append(_Level(state, chance, values, ends, at, edges))
    return levels


def _numbered(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The different keys in order, and the place of each key among them, with no sorting."""
    present = np.zeros(size, bool)
    present[keys] = True
    return np.flatnonzero(present), (present.cumsum() - 1).take(keys)
