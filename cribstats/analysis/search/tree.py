"""The public tree: every way that the rest of the play can go, as far as both players can see it.

A node is one sequence of cards and gos. It stands for every hand that the opponent ("they") may
still hold, so a figure that depends on their cards is an array of [node, their hand]. Their hands
are numbered as in `combinatorics.rank_sets`. The tree is the same whoever they are.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    MOST_CHOICES,
    MOVES,
    NO_MOVE,
    OVER,
    PlayMachine,
    PlayPolicy,
    play_hands,
)
from cribstats.position import by_seat, own_first
from cribstats.rules import TWO_SEATS
from cribstats.scoring.combinatorics import rank_counts, set_count, unions

# A tally is both players' pegging in one number: pone's points * TALLY + the dealer's.
TALLY = 128
NEVER_OUT = TALLY, TALLY  # needs that no pegging reaches, for a play with no score
REPLY, ANSWER = 2, 3  # the depths of their reply to my card, and of my answer to it


def pegging_in(tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unpacks pone's points and the dealer's from tallies, which hold both in one integer."""
    pone = tallies // TALLY
    return pone, tallies - pone * TALLY


def tally_of(points: np.ndarray) -> np.ndarray:
    """Packs points (the dealer's positive, pone's negative) as tallies: integers that hold both
    players' pegging, and so can be added in one step."""
    return np.asarray(points * np.where(points < 0, np.int16(-TALLY), np.int16(1)))


def forced_points(
    machine: PlayMachine, states: np.ndarray, pone_ranks: np.ndarray, dealer_ranks: np.ndarray
) -> Iterator[np.ndarray]:
    """Plays out the last cards from `states` in which each player has at most one card, of these
    ranks, so that the ends of a play can be valued without a search. It yields the points of each
    move in turn: the dealer's positive, and pone's negative."""
    while ((turn := machine.turn.take(states)) != OVER).any():
        rank = np.where(turn == DEALER, dealer_ranks, pone_ranks)
        edge = states * MOVES + np.where(rank < machine.limit.take(states), rank, GO)
        yield machine.points.take(edge)
        # An impossible move leads to NO_MOVE, which as an index is the machine's last state. The
        # play is over there, so such a play stops, and one that has ended stays so.
        states = machine.following.take(edge)


class Nodes(NamedTuple):
    """A batch of nodes of the public tree. Each array is [node]."""

    state: np.ndarray  # in the machine
    offset: np.ndarray  # of this history in the solved strategy
    hand: np.ndarray  # what I still hold, numbered as in `play_hands`
    laid: np.ndarray  # the set of ranks that they have laid
    floor: np.ndarray  # their gos have shown that they hold no rank below this
    pegged: np.ndarray  # the tally since the lead
    counted: np.ndarray  # the same, but it stops when somebody is out

    @classmethod
    def one(cls, *fields: int) -> "Nodes":
        """Returns a batch that holds a single position in the play, such as the root of a search.
        The arguments are its fields, in order."""
        types = [np.intp] * 5 + [np.int16] * 2  # a tally is small, since the ends have a million
        return cls(*(np.array([field], kind) for field, kind in zip(fields, types, strict=True)))

    def pick(self, chosen: np.ndarray) -> "Nodes":
        """Returns the nodes at these indices."""
        return Nodes(*(column.take(chosen) for column in self))


class PlayRules(NamedTuple):
    """The rules of one play, from my seat. It makes each move at many nodes at once."""

    policy: PlayPolicy
    seat: int
    unseen: tuple[int, ...]  # by rank: the cards that they could have been dealt
    needs: tuple[int, int]  # pone's and the dealer's, at the lead

    @property
    def kept(self) -> int:
        """How many cards each player holds at the lead."""
        return int(self.policy.machine.left.item(0, 0))

    def is_out(self, tallies: np.ndarray) -> np.ndarray:
        """Returns whether either player has pegged out, for each tally of both players' pegging."""
        pone, dealer = pegging_in(tallies)
        return np.asarray((pone >= self.needs[0]) | (dealer >= self.needs[1]))

    def after_mine(self, nodes: Nodes, moves: np.ndarray) -> Nodes:
        """Returns the nodes after I make these moves, each a rank or GO."""
        hands = play_hands()
        option = hands.choices[moves, nodes.hand]  # the ranks that I hold below this one
        left = np.where(moves == GO, nodes.hand, hands.after[nodes.hand, option % MOST_CHOICES])
        return self._moved(nodes, moves)._replace(hand=left)

    def after_their_go(self, nodes: Nodes) -> Nodes:
        """Returns the nodes after the opponent says go, which rules out the ranks that fit."""
        floor = np.maximum(nodes.floor, self.policy.machine.limit.take(nodes.state))
        return self._moved(nodes, np.full_like(floor, GO))._replace(floor=floor)

    def after_their_card(self, nodes: Nodes, ranks: np.ndarray, cards: int) -> Nodes:
        """Returns the nodes after the opponent lays these `ranks`, holding so many `cards`."""
        laid = unions(self.kept - cards, 1).take(nodes.laid * 13 + ranks)
        return self._moved(nodes, ranks)._replace(laid=laid)

    def last_cards(self, nodes: Nodes, cards: int) -> tuple[np.ndarray, np.ndarray]:
        """Plays out the last cards, where nobody has a choice, to value the ends of the tree.

        It returns two arrays of [node, their hand], each with both players' points packed as in
        `tally_of`: all that they peg, and what they peg before somebody is out.
        """
        if not len(nodes.state):
            empty = np.zeros((0, set_count(cards)), np.int16)
            return empty, empty
        # Many nodes share a state and my last card, and so end alike.
        my_rank = play_hands().ranks[:, 0].take(nodes.hand)
        endings, ending = np.unique(nodes.state * MOVES + my_rank, return_inverse=True)
        gains = self.forced_gains(endings // MOVES, endings % MOVES, cards)
        in_all = np.array(gains).sum(axis=0, dtype=np.int16)
        pegged = nodes.pegged[:, None] + in_all.take(ending, axis=0)

        # Where somebody could be out, the order of those last points matters.
        pone_most, dealer_most = (points.max(axis=1) for points in pegging_in(in_all))
        at_most = nodes.pegged + (pone_most * TALLY + dealer_most).take(ending)
        near_the_end = np.flatnonzero(self.is_out(at_most))
        counted, tally = pegged.copy(), nodes.counted[near_the_end, None]
        for gain in gains:
            tally = tally + gain.take(ending[near_the_end], axis=0) * ~self.is_out(tally)
        counted[near_the_end] = tally
        return pegged, counted

    def forced_gains(
        self, states: np.ndarray, my_ranks: np.ndarray, cards: int
    ) -> list[np.ndarray]:
        """Returns the points pegged by each remaining move once both players are down to one card
        at most, so that the search tree can stop there.

        Each array is [index in `states`, the opponent's hand of so many `cards`], with both
        players' points packed into one integer by `tally_of`.
        """
        theirs = play_hands().ranks[FIRST[cards] : FIRST[cards + 1], 0]
        states = states[:, None].repeat(len(theirs), axis=1)
        ranks = by_seat(my_ranks[:, None], theirs, TWO_SEATS[self.seat])
        moves = forced_points(self.policy.machine, states, *ranks)
        return [np.zeros(states.shape, np.int16), *map(tally_of, moves)]

    def _moved(self, nodes: Nodes, moves: np.ndarray) -> Nodes:
        state, offset, points = self.policy.advance(nodes.state, nodes.offset, moves)
        gain = tally_of(points)
        counted = nodes.counted + gain * ~self.is_out(nodes.counted)
        return nodes._replace(
            state=state, offset=offset, pegged=nodes.pegged + gain, counted=counted
        )


class Level(NamedTuple):
    """Some moves that were added to the tree together, and the run of nodes that they lead to, in
    their parents' order. Each array is [node]."""

    numbers: slice
    parent: np.ndarray
    move: np.ndarray
    is_mine: bool  # whether I make these moves


class SomeNodes(NamedTuple):
    """Some of the nodes at which the opponent holds one number of cards, with their places in the
    tree."""

    nodes: Nodes
    numbers: np.ndarray  # in the whole tree
    entries: np.ndarray  # which of the stage's first nodes each has come from

    def pick(self, wanted: np.ndarray) -> "SomeNodes":
        """Returns the nodes for which `wanted` is true."""
        at = np.flatnonzero(wanted)
        return SomeNodes(self.nodes.pick(at), self.numbers.take(at), self.entries.take(at))


class Stage(NamedTuple):
    """All the nodes at which the opponent holds so many cards. Its first nodes are those at which
    the opponent has just laid, or else the root."""

    cards: int
    keeps: np.ndarray  # [the ranks that they have laid, their hand]: the keep that those make
    leaves: SomeNodes  # the nodes after which nobody has a choice
    pegged: np.ndarray  # [leaf, their hand]: the tallies that the play ends with
    counted: np.ndarray
    turns: SomeNodes  # the nodes at which it is their turn
    # For each card that they may lay, and so each first node of the next stage:
    card_turns: np.ndarray  # its place among the `turns`
    card_ranks: np.ndarray


class Tree:
    """The public tree from a `root` where I am on turn, and the opponent holds so many `cards`."""

    def __init__(self, play_rules: PlayRules, root: Nodes, cards: int) -> None:
        self.play_rules, self.root = play_rules, root
        self.levels: list[Level] = []  # a parent always comes before its children
        self.stages: list[Stage] = []
        self.states = root.state  # [node]
        self.depths = np.zeros(1, np.intp)  # [node]: the moves since the root
        nodes, numbers = root, np.zeros(1, np.intp)
        while len(numbers):
            nodes, numbers = self._add_stage(nodes, numbers, cards - len(self.stages))

    def since_root(self, tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the points that I peg from the root on, and those that the opponent does. Each of
        the `tallies` packs both players' pegging since the lead into one number."""
        return own_first(*pegging_in(tallies - self.root.pegged), TWO_SEATS[self.play_rules.seat])

    def _add_stage(self, nodes: Nodes, numbers: np.ndarray, cards: int) -> tuple[Nodes, np.ndarray]:
        """Adds to the search tree every node at which the opponent still holds so many `cards`, by
        following my moves and the opponent's gos. It returns the nodes just after the opponent's
        next card, and their numbers in the tree, from which the next stage grows."""
        play_rules, machine = self.play_rules, self.play_rules.policy.machine
        waiting, leaves, turns = [SomeNodes(nodes, numbers, np.arange(len(numbers)))], [], []
        while waiting:
            part = _joined(waiting)
            turn, waiting = machine.turn.take(part.nodes.state), []
            # Their reply and my answer are told to the player, so they are nodes even if forced.
            is_forced = (cards < 2) & (part.nodes.hand < FIRST[2])  # one card each at most
            stops = (turn == OVER) | (is_forced & (self.depths.take(part.numbers) >= ANSWER))
            mine = part.pick(~stops & (turn == play_rules.seat))
            theirs = part.pick(~stops & (turn == 1 - play_rules.seat))
            leaves.append(part.pick(stops))
            turns.append(theirs)
            if len(mine.numbers):
                at, moves = self._my_moves(mine.nodes)
                after = play_rules.after_mine(mine.nodes.pick(at), moves)
                waiting.append(self._add_level(mine, at, moves, after, is_mine=True))
            if len(at := np.flatnonzero(machine.following[theirs.nodes.state, GO] != NO_MOVE)):
                after, gos = play_rules.after_their_go(theirs.nodes.pick(at)), np.full_like(at, GO)
                waiting.append(self._add_level(theirs, at, gos, after, is_mine=False))

        ending, laying = _joined(leaves), _joined(turns)
        laid = rank_counts(play_rules.kept - cards).take(laying.nodes.laid, axis=0)
        in_pack = laid < play_rules.unseen
        fits = machine.following[laying.nodes.state, :GO] != NO_MOVE
        at, ranks = np.nonzero(fits & in_pack)
        pegged, counted = play_rules.last_cards(ending.nodes, cards)
        keeps = unions(play_rules.kept - cards, cards)
        self.stages.append(Stage(cards, keeps, ending, pegged, counted, laying, at, ranks))
        if not len(at):
            return nodes, at
        after = play_rules.after_their_card(laying.nodes.pick(at), ranks, cards)
        return after, self._add_level(laying, at, ranks, after, is_mine=False).numbers

    def _my_moves(self, nodes: Nodes) -> tuple[np.ndarray, np.ndarray]:
        """Lists each rank that I may lay at each node, or else a go. It returns the node's place
        among the `nodes`, and the move."""
        choices = self.play_rules.policy.choices(nodes.state, nodes.hand)
        at, option = np.nonzero(np.arange(self.play_rules.kept) < np.maximum(choices, 1)[:, None])
        return at, np.where(choices[at] > 0, play_hands().ranks[nodes.hand[at], option], GO)

    def _add_level(
        self, parents: SomeNodes, at: np.ndarray, moves: np.ndarray, nodes: Nodes, is_mine: bool
    ) -> SomeNodes:
        """Adds to the search tree the `nodes` that these `moves` lead to from `parents[at]`, and
        returns them with their new numbers in the tree."""
        first, parent = len(self.states), parents.numbers.take(at)
        self.levels.append(Level(slice(first, first + len(at)), parent, moves, is_mine))
        self.states = np.append(self.states, nodes.state)
        self.depths = np.append(self.depths, self.depths.take(parent) + 1)
        return SomeNodes(nodes, np.arange(first, first + len(at)), parents.entries.take(at))


def _joined(parts: Sequence[SomeNodes]) -> SomeNodes:
    if len(parts) == 1:
        return parts[0]
    nodes, numbers, entries = zip(*parts, strict=True)
    columns = map(np.concatenate, zip(*nodes, strict=True))
    return SomeNodes(Nodes(*columns), np.concatenate(numbers), np.concatenate(entries))
