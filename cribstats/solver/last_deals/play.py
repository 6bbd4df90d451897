"""The play of a last deal, as a strategy that improves with each pass."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import set_count
from cribstats.models.last_deals import KINDS, SHORT_BY, Needs
from cribstats.models.play_hands import FIRST, MOST_CHOICES, play_hands
from cribstats.models.play_machine import MOVES, NO_MOVE, PONE, PlayMachine
from cribstats.solver.cfr import Discounts, regret_matching
from cribstats.solver.last_deals.endings import OPEN, endings_of
from cribstats.solver.last_deals.play_pass import (
    BEST_RESPONSE,
    FOLLOW,
    LEARN,
    Scratch,
    Task,
    Tree,
    settle,
    share_out,
    walk,
)
from cribstats.solver.pegging import SIZES, hand_tables, pairs_of_keeps, per_ordered_hand

_DEPTH = 14
_NO_DISCOUNTS = Discounts(1, 1, 0)
_KINDS = np.array([KINDS, 1])  # by seat


class Range(NamedTuple):
    """How likely a player is to hold each keep."""

    keeps: np.ndarray
    kinds: np.ndarray  # [kind, keep]. They add up to less, for pone's hopeless hands are of none


class LastPlay:
    """Holds the regrets. They carry over from one score to the next, which is much like it."""

    def __init__(self, machine: PlayMachine, most_dealer_need: int, pool: Executor) -> None:
        self.machine, self.kept, self._pool = machine, int(machine.left[0, PONE]), pool
        endings, opened = endings_of(machine, most_dealer_need), machine.open_states
        choosing = (endings.starts[:opened] == OPEN) & (machine.held > 1)
        blocks = SIZES[machine.held] * machine.held * _KINDS[machine.turn[:opened]] * choosing
        self._skips, size = machine.lay_out(blocks)
        self.regrets = np.zeros(size, np.float32)
        _, ranks, copies, counts = hand_tables()
        self._tree = Tree(
            *machine, self._skips, *endings, SIZES, *_options_by_size(), ranks, copies, counts
        )
        self._pairs = pairs_of_keeps(self.kept)

    def improve(self, seat: int, needs: Needs, theirs: Range, discounts: Discounts) -> np.ndarray:
        """One pass for `seat`. Gives pone's chance for each [kind, keep] that the seat may hold."""
        return self._pass(seat, LEARN, needs, theirs, discounts)

    def pone_wins(self, seat: int, needs: Needs, theirs: Range, best_response: bool) -> np.ndarray:
        """The same chances, with nothing learnt: by the seat's present strategy, or by its best."""
        return self._pass(seat, BEST_RESPONSE if best_response else FOLLOW, needs, theirs)

    def _pass(
        self,
        seat: int,
        mode: int,
        needs: Needs,
        theirs: Range,
        discounts: Discounts = _NO_DISCOUNTS,
    ) -> np.ndarray:
        reach = np.zeros((len(theirs.keeps), len(theirs.kinds) + 1), np.float32)
        reach[:, 1:] = per_ordered_hand(theirs.kinds.cumsum(axis=0), self.kept).T
        kept = np.float32(discounts.gains), np.float32(discounts.losses)
        task = Task(seat, mode, needs.pone, _levels(needs), self.regrets, *kept)
        by_level = self._from_the_lead(task, needs, reach.ravel()).reshape(len(reach), -1).T
        by_kind = by_level[:0:-1].cumsum(axis=0, dtype=float)[::-1]
        meeting = self._pairs @ theirs.keeps  # how much of their range can be dealt beside a keep
        return np.asarray(np.abs(per_ordered_hand(by_kind, self.kept)) / np.maximum(meeting, 1e-12))

    def first_cards(self, seat: int) -> np.ndarray:
        """The chance of pone's [kind, keep, option], or the dealer's [rank led, keep, option]."""
        if seat == PONE:
            return self._strategy(0, KINDS)
        return np.concatenate([self._strategy(offset, 1) for offset in self._skips[0, :13]])

    def _strategy(self, offset: int, kinds: int) -> np.ndarray:
        keeps = set_count(self.kept)
        regrets = np.zeros((keeps, MOST_CHOICES, kinds))
        block = self.regrets[offset : offset + keeps * self.kept * kinds]
        regrets[:, : self.kept] = block.reshape(keeps, self.kept, kinds)
        held = np.arange(MOST_CHOICES) < self._tree.choices[self.kept, -1, :keeps, None]
        return regret_matching(regrets.transpose(2, 0, 1), held)

    def _from_the_lead(self, task: Task, needs: Needs, reach: np.ndarray) -> np.ndarray:
        """Each lead's subtree is independent of the others, so the cores share them out."""
        tree, top, leading = self._tree, _scratch(), task.player == PONE
        size = set_count(self.kept) * (_KINDS[task.player] + 1)

        def follow(lead: int) -> np.ndarray:
            work, values = _scratch(), np.zeros(size, np.float32)
            ways, onward = work.unlaid[lead], reach if leading else top.below[0, lead]
            work.unlaid[lead] -= 1
            state, offset = int(tree.following[0, lead]), int(self._skips[0, lead])
            if state != NO_MOVE:
                walk(tree, task, work, state, offset, 1, 0, needs.dealer, ways, onward, values)
            return values

        if not leading:
            share_out(tree, task, top, 0, 0, 0, reach)
            return np.asarray(sum(self._pool.map(follow, range(13))))
        top.below[0, :13, :size] = list(self._pool.map(follow, range(13)))
        values = np.zeros(size, np.float32)
        settle(tree, task, top, 0, 0, 0, values)
        return values


def _levels(needs: Needs) -> np.ndarray:
    """[what pone has pegged, ending]: how many of pone's kinds win."""
    pegged, ending = np.indices((needs.pone + 1, 256))
    points, dealer_held = pegged + ending // 2, ending % 2
    counted_out = np.searchsorted(SHORT_BY, points, side="right") * dealer_held
    return np.where(points >= needs.pone, KINDS, counted_out).astype(np.uint8)


def _options_by_size() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    hands = play_hands()
    choices = np.zeros((5, MOVES, SIZES[-1]), np.uint8)
    options, rests = (np.zeros((5, SIZES[-1], MOST_CHOICES), t) for t in (np.uint8, np.uint16))
    for cards in range(1, 5):
        these, count = slice(FIRST[cards], FIRST[cards + 1]), SIZES[cards]
        choices[cards, :, :count], options[cards, :count] = (
            hands.choices[:, these],
            hands.ranks[these],
        )
        rests[cards, :count] = np.maximum(hands.after[these] - FIRST[cards - 1], 0)
    return choices, options, rests


def _scratch() -> Scratch:
    return Scratch(
        below=np.zeros((_DEPTH, MOVES, SIZES[-1] * (KINDS + 1)), np.float32),
        reached=np.zeros((_DEPTH, MOVES), bool),
        unlaid=np.full(MOVES, 4, np.float32),
    )
