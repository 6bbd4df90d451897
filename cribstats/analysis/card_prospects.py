"""What the search expects after each card: how the game may end, and who scores with what."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cribstats.analysis.outcome import Endings
from cribstats.analysis.search.search import Ends, Search
from cribstats.analysis.winning.after_play import LineChances
from cribstats.cards import PIPS
from cribstats.models.play import GO, MOVES, NO_MOVE, OVER
from cribstats.rules import MAX_COUNT
from cribstats.scoring.combinatorics import rank_sets

MINE, THEIRS = 0, 1
# A score is put down to the last card that I laid. A card that I have yet to lay is known by its
# rank, and these two follow the thirteen ranks.
THIS_CARD = 13  # the one that is being valued
SECOND_OF_A_RANK = 14  # in combinations, so that no rank is said to score twice in one play
_ROOM_FOR_ANY_CARD = MAX_COUNT - max(PIPS)


class Way(IntEnum):
    """The ways to score. A card that makes a fifteen and more counts as the pair or the run."""

    FIFTEEN = 0
    PAIR = 1
    RUN = 2
    THIRTY_ONE = 3  # this and the go end the count that is now being played
    GO = 4
    LAST_CARD = 5  # of the play, in a later count


COMBINATIONS = [Way.FIFTEEN, Way.PAIR, Way.RUN]


class Scoring(NamedTuple):
    """How often, and how much, each side scores in each way after a card. Both arrays are [MINE or
    THEIRS, way, my card]. Their combination counts only if it answers that card."""

    chance: np.ndarray
    points: np.ndarray  # on average, and with none beyond the last hole


def card_endings(ends: Ends, by_line: LineChances, needs: tuple[int, int]) -> list[Endings]:
    """Returns the chance of each way that the game may end, such as pegging out or counting out,
    after each rank that I may lay."""
    events = [ends.own >= needs[0], by_line.i_am_out, by_line.win]
    events += [ends.theirs >= needs[1], by_line.they_are_out, 1 - by_line.win]
    # Each event includes the one before it on its side.
    so_far = np.column_stack([ends.mean(event) for event in events]).reshape(-1, 2, 3)
    return [Endings(*each) for each in np.diff(so_far, prepend=0).clip(0).reshape(-1, 6).tolist()]


class CardLines:
    """Every way that the play may go after one card, if I follow the advice from then on."""

    def __init__(self, search: Search, card: int) -> None:
        beliefs, ends, levels = search.beliefs, search.best.ends, search.tree.levels
        wanted = np.flatnonzero(ends.card == card)
        self.chances = ends.chance[wanted]
        self._leaves, self._keeps = ends.leaf[wanted].astype(np.int32), ends.keep[wanted]
        self._levels = [(level.parent, level.move) for level in levels]
        self._turn, self._machine = beliefs.turn, beliefs.play_rules.policy.machine
        self._start = search.tree.root.state.item()
        position = beliefs.position
        self._needs = position.needs(beliefs.opponent.rules) if position else (np.inf, np.inf)

    def moves(self) -> np.ndarray:
        """Returns every sequence of moves (a line) by which the play may go on from my card, so
        that `scoring` can replay them. The result is [step, line]. A move is a rank or GO, and
        NO_MOVE pads the end."""
        machine, turn = self._machine, self._turn
        # The tree stops once neither player has two cards. A last card is what is left of the sum
        # of that player's ranks.
        theirs = rank_sets(len(turn.keep))[self._keeps].sum(axis=1, dtype=int)
        theirs -= sum(rank for seat, rank in turn.laid if seat != turn.seat)
        left = np.array([np.full_like(theirs, sum(turn.held)), theirs])
        state, lines, steps = np.full_like(theirs, self._start), np.arange(len(theirs)), []
        in_the_tree = iter(self._moves_in_the_tree())
        while (is_on := machine.turn[state] != OVER).any():
            who = (machine.turn[state] != turn.seat).astype(int)
            forced = np.where(left[who, lines] < machine.limit[state], left[who, lines], GO)
            known = next(in_the_tree, NO_MOVE)
            move = np.where(is_on, np.where(known == NO_MOVE, forced, known), NO_MOVE)
            left[who, lines] -= move * (is_on & (move != GO))
            state = np.where(is_on, machine.following[state, move], state)
            steps.append(move)
        return np.array(steps)

    @cached_property
    def scoring(self) -> Scoring:
        """Returns how often each side goes on to score a fifteen, pair, run, 31, go or last card
        after I lay this card, and for how many points. Explanations of the advice quote these
        figures."""
        machine, turn, size = self._machine, self._turn, len(self.chances)
        found = Scoring(*np.zeros((2, 2, len(Way), SECOND_OF_A_RANK + 1)))
        # Each of these has a cell for each line, and is brought up to date after every move.
        lines, state, count = np.arange(size), np.full(size, self._start), np.full(size, turn.count)
        needs = np.repeat(np.array(self._needs, float)[:, None], size, axis=1)  # [MINE or THEIRS]
        top_of_pile = np.full(size, turn.pile[-1] if turn.pile else NO_MOVE)
        laid_last, my_card = np.full(size, THEIRS), np.full(size, THIS_CARD)
        is_second, is_first_count = np.zeros(size, bool), np.ones(size, bool)
        laid_since = np.zeros((size, MOVES), bool)  # the ranks that I lay after this card

        def peg(told: np.ndarray, way: np.ndarray, card: np.ndarray, points: np.ndarray) -> None:
            """Takes the `points` off what the player who laid last needs to win, in each line of
            play. Where `told` is true and the game is not over, it also adds them to the totals
            that `scoring` returns, under that `way` of scoring and that `card` of mine."""
            at = np.flatnonzero(told & (needs.min(axis=0) > 0))
            cells = laid_last[at], way[at], card[at]
            counted = np.minimum(points, needs[laid_last, lines])
            np.add.at(found.chance, cells, self.chances[at])
            np.add.at(found.points, cells, self.chances[at] * counted[at])
            needs[laid_last, lines] -= points

        for step, move in enumerate(self.moves()):
            is_move = move != NO_MOVE
            is_card = is_move & (move != GO)
            is_mine = is_card & (machine.turn[state] == turn.seat)
            answers_me = is_card & ~is_mine & (laid_last == MINE) & (count > 0)
            if step:
                my_card = np.where(is_mine, move, my_card)
                is_second = np.where(is_mine, laid_since[lines, move], is_second)
                laid_since[lines, move] |= is_mine
            laid_last = np.where(is_card, np.where(is_mine, MINE, THEIRS), laid_last)
            count = count + np.where(is_card, np.take(PIPS, move, mode="clip"), 0)
            points = np.where(is_move, abs(machine.points[state, move]), 0)
            state = np.where(is_move, machine.following[state, move], state)

            is_over = machine.turn[state] == OVER
            starts_again = (count > _ROOM_FOR_ANY_CARD) & (machine.limit[state] == GO)
            ends = is_move & (is_over | starts_again)
            for_the_end = np.where(ends, np.where(count == MAX_COUNT, 2, 1), 0)
            combined = points - for_the_end
            way = np.where((count == 15) & (combined == 2), Way.FIFTEEN, Way.RUN)
            way = np.where(move == top_of_pile, Way.PAIR, way)
            card = np.where(is_second, SECOND_OF_A_RANK, my_card)
            peg((combined > 0) & (is_mine | answers_me), way, card, combined)
            way = np.where(count == MAX_COUNT, Way.THIRTY_ONE, Way.GO)
            way = np.where(is_first_count, way, Way.LAST_CARD)
            peg(ends & (is_first_count | is_over), way, my_card, for_the_end)

            top_of_pile = np.where(ends, NO_MOVE, np.where(is_card, move, top_of_pile))
            count, is_first_count = np.where(ends, 0, count), is_first_count & ~ends
        return found

    def _moves_in_the_tree(self) -> np.ndarray:
        """Returns the moves that lead from the search tree's root to the leaf of each way that the
        play may go (a line), as [step, line], padded with NO_MOVE. The tree stops short of the
        forced last cards, which `moves` adds."""
        paths = np.full((1, 0), NO_MOVE, np.int8)  # [node, step]. The root has no moves
        depths = np.zeros(1, int)
        for parents, moves in self._levels:
            if depths[parents].max() == paths.shape[1]:
                paths = np.pad(paths, [(0, 0), (0, 1)], constant_values=NO_MOVE)
            children = paths[parents]
            children[np.arange(len(parents)), depths[parents]] = moves
            paths, depths = np.vstack([paths, children]), np.append(depths, depths[parents] + 1)
        return np.asarray(paths[self._leaves].T)
