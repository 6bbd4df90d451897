"""The two-player play for points, as a game for `cfr.solve`."""

from math import factorial
from queue import SimpleQueue

import numpy as np

from cribstats.combinatorics import FULL_PACK, rank_counts, rank_sets, set_count, unions, ways
from cribstats.cores import side_by_side, usable_cores
from cribstats.models.play_machine import DEALER, GO, MOVES, NO_MOVE, OVER, PONE, PlayMachine
from cribstats.solver.cfr import Discounting, Discounts
from cribstats.solver.pegging_pass import Scratch, Task, Tree, settle, walk, weigh

Ranges = tuple[np.ndarray, np.ndarray]  # pone's and the dealer's chance of each keep

# Each player allows this chance for any card that the other "never" lays, so that every
# history has beliefs and a sound reply.
TREMBLE = 0.001
DISCOUNTING = Discounting(alpha=1.5, beta=0.5, gamma=2)

_DEPTH = 20
SIZES = np.array([set_count(cards) for cards in range(5)])


class PeggingSolver:
    """Holds the regrets and the running average. `ranges` may change between iterations."""

    def __init__(self, machine: PlayMachine, ranges: Ranges) -> None:
        self.machine, self.ranges = machine, ranges
        self.kept = int(machine.left[0, PONE])
        opened = machine.open_states
        widths = (machine.limit - machine.floor)[:opened] * SIZES[machine.held - 1]
        self.skips, self.size = machine.lay_out(widths)
        self.regrets = np.zeros(self.size, np.float32)
        self.average = np.zeros(self.size, np.float32)
        self._tree = Tree(*machine, self.skips, _endings(machine), SIZES, *hand_tables())

    def improve(self, seat: int, discounts: Discounts) -> None:
        # Any keep may turn up, so that every keep gets a sound strategy.
        anything = ways(self.kept, FULL_PACK) * self._possible()
        theirs = self.ranges[1 - seat] + TREMBLE * anything / anything.sum()
        numbers = np.array([TREMBLE, *discounts], np.float32)
        self._pass(Task(seat, self.regrets, self.average, True, *numbers), theirs)

    def exploitability(self) -> float:
        """Of the average strategy, in points a deal."""
        return sum(self.best_responses(self.average)) / 2

    def best_responses(self, strategy: np.ndarray) -> tuple[float, float]:
        """The net pegging of pone and of the dealer, each answering `strategy` perfectly."""
        numbers, ranges = np.zeros(4, np.float32), self.ranges
        total = pair_weights(ranges, self.kept).sum()
        values = [
            self._pass(Task(player, strategy, strategy, False, *numbers), ranges[1 - player])
            @ per_ordered_hand(ranges[player], self.kept)
            for player in (PONE, DEALER)
        ]
        return float(values[PONE] / total), float(values[DEALER] / total)

    def _pass(self, task: Task, their_range: np.ndarray) -> np.ndarray:
        """Each lead's subtree is independent of the others, so the cores share them out."""
        reach = per_ordered_hand(their_range, self.kept).astype(np.float32)
        top, out = _scratch(), np.zeros(SIZES[-1], np.float32)
        spare: SimpleQueue[Scratch] = SimpleQueue()
        for _ in range(usable_cores()):
            spare.put(_scratch())

        def follow(lead: int) -> None:
            work = spare.get()
            walk(self._tree, task, work, 0, 0, 0, 0, reach, out, lead)
            top.values[0, lead] = work.values[0, lead]
            spare.put(work)

        side_by_side(follow, range(13)[::-1])
        weigh(self._tree, task, top, 0, 0, 0)
        settle(self._tree, task, top, 0, 0, 0, out)
        return out[: SIZES[self.kept]].astype(float)

    def _possible(self) -> np.ndarray:
        """[keep]: whether the pack has its ranks."""
        in_pack = self.machine.following[0] != NO_MOVE
        return np.asarray(in_pack[rank_sets(self.kept)].all(axis=1))


def pair_weights(ranges: Ranges, kept: int) -> np.ndarray:
    """[pone's keep, dealer's keep]: the two ranges, less the pairs that would share a card."""
    return np.asarray(ranges[PONE][:, None] * pairs_of_keeps(kept) * ranges[DEALER])


def pairs_of_keeps(kept: int) -> np.ndarray:
    """[keep, other keep]: the share of the ways to deal them apart that have no card in common."""
    alone = np.maximum(ways(kept, FULL_PACK), 1)
    return np.asarray(ways(kept, np.maximum(4 - rank_counts(kept), 0)) / alone)


def per_ordered_hand(chances: np.ndarray, kept: int) -> np.ndarray:
    orders = np.array([factorial(copies) for copies in range(5)])[rank_counts(kept)].prod(axis=1)
    divided: np.ndarray = chances / (ways(kept, FULL_PACK) * orders)
    return divided


def _endings(machine: PlayMachine) -> np.ndarray:
    """Plays out every pair of last cards from each closed state."""
    opened = machine.open_states
    shape = (len(machine.turn) - opened, 13, 13)
    state, *cards = np.indices(shape).reshape(3, -1)
    state += opened
    points = np.zeros(len(state), np.int8)
    while len(live := np.flatnonzero(machine.turn[state] != OVER)):
        at = state[live]
        card = np.where(machine.turn[at] == DEALER, cards[DEALER][live], cards[PONE][live])
        move = np.where(card < machine.limit[at], card, GO)
        points[live] += machine.points[at, move]
        state[live] = machine.following[at, move]  # NO_MOVE is the last state, where play is over
    endings = np.zeros((2, shape[0], 13, 16), np.int8)  # sixteen columns fill a vector register
    endings[DEALER, ..., :13] = points.reshape(shape)
    endings[PONE, ..., :13] = -points.reshape(shape).transpose(0, 2, 1)
    return endings


def hand_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    joined = np.zeros((5, 13, SIZES[3]), np.uint16)
    ranks = np.zeros((5, SIZES[4], 4), np.uint8)
    counts = np.zeros((5, SIZES[4], 13), np.float32)
    for cards in range(1, 5):
        joined[cards, :, : SIZES[cards - 1]] = unions(1, cards - 1)
        ranks[cards, : SIZES[cards], :cards] = rank_sets(cards)
        counts[cards, : SIZES[cards]] = rank_counts(cards)
    copies = np.tril(ranks[..., None] == ranks[..., None, :], -1).sum(axis=-1, dtype=np.float32)
    return joined, ranks, copies, counts


def _scratch() -> Scratch:
    def space(*shape: int) -> np.ndarray:
        return np.zeros((_DEPTH, *shape), np.float32)

    hands = int(SIZES[4])
    return Scratch(
        chances=space(13, int(SIZES[3])),
        totals=space(hands),
        choices=space(hands),
        reach=space(hands),
        values=space(MOVES, hands),
        unlaid=np.full(MOVES, 4, np.float32),
    )
