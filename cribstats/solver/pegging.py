"""Solves the two-player play for points, by counterfactual regret minimisation (CFR).

`walker.py` makes each pass. This file gives it the ranges, and the points at each leaf.
"""

import numpy as np

from cribstats.analysis.search.tree import forced_points
from cribstats.models.play import DEALER, NO_MOVE, PONE, PlayMachine
from cribstats.scoring.combinatorics import FULL_PACK, rank_sets, ways
from cribstats.solver.cfr import Discounting, Discounts
from cribstats.solver.compiling import inlined
from cribstats.solver.walker import (
    BEST_RESPONSE,
    LEARN,
    History,
    HistoryTree,
    Scratch,
    Task,
    pairs_of_keeps,
    per_ordered_hand,
    run_pass,
    times_ways,
    tree_of,
)

KeepRanges = tuple[np.ndarray, np.ndarray]  # pone's and the dealer's chance of each keep

# Each player allows this chance for any keep that the other "never" holds, and any card that the
# other "never" lays, so that every history has beliefs and a sound reply.
TREMBLE = 0.001
DISCOUNTING = Discounting(alpha=1.5, beta=0.5, gamma=2)


class PeggingSolver:
    """The play for points, as a game for `cfr.solve`. It holds the regrets and the average
    strategy. `ranges` may change between iterations."""

    def __init__(self, machine: PlayMachine, ranges: KeepRanges) -> None:
        self.ranges, self._kept = ranges, int(machine.left[0, PONE])
        closed = np.arange(len(machine.turn)) >= machine.open_states
        self.tree, self._endings = tree_of(machine, closed, kinds=(1, 1)), _endings(machine)
        self.regrets = np.zeros(self.tree.size, np.float32)
        self.average = np.zeros(self.tree.size, np.float32)

    def improve(self, seat: int, discounts: Discounts) -> None:
        """Runs one CFR pass, which updates this seat's regrets and the other's average strategy."""
        in_pack = self.tree.machine.following[0] != NO_MOVE  # a test's pack may lack some ranks
        anything = ways(self._kept, FULL_PACK) * in_pack[rank_sets(self._kept)].all(axis=1)
        theirs = self.ranges[1 - seat] + TREMBLE * anything / anything.sum()
        task = Task(seat, LEARN, self.regrets, self._endings, discounts=discounts)
        task = task._replace(average=self.average, tremble=np.float32(TREMBLE))
        run_pass(self.tree, task, _net_points, per_ordered_hand(theirs, self._kept))

    def exploitability(self) -> float:
        """Returns what a best response gains on the average strategy, in points a deal."""
        return sum(self.best_responses(self.average)) / 2

    def best_responses(self, strategy: np.ndarray) -> tuple[float, float]:
        """Returns the net pegging of pone's and the dealer's best response to `strategy`, in points
        a deal. These measure how exploitable it is."""
        reaches = [per_ordered_hand(chances, self._kept) for chances in self.ranges]
        total = pair_weights(self.ranges, self._kept).sum()

        def net_pegging(seat: int) -> float:
            task = Task(seat, BEST_RESPONSE, strategy, self._endings)
            values = run_pass(self.tree, task, _net_points, reaches[1 - seat])
            return float(values @ reaches[seat] / total)

        return net_pegging(PONE), net_pegging(DEALER)


def pair_weights(ranges: KeepRanges, kept: int) -> np.ndarray:
    """Returns how likely each [pone's keep, dealer's keep] is, allowing for card removal, for
    averaging over deals. The weights are not normalised."""
    return np.asarray(ranges[PONE][:, None] * pairs_of_keeps(kept) * ranges[DEALER])


@inlined
def _net_points(
    tree: HistoryTree, task: Task, work: Scratch, at: History, reach: np.ndarray, out: np.ndarray
) -> None:
    """Values a leaf of CFR's pegging tree, where no choice of card is left.

    For each of the player's hands, `out` gets its net pegging, summed over the opponent's hands
    weighted by their `reach` probabilities.
    """
    player, state, unlaid = task.player, at.state, work.unlaid
    mine, theirs = tree.machine.left[state, player], tree.machine.left[state, 1 - player]
    pegged = at.dealer - at.pone if player == DEALER else at.pone - at.dealer
    points = task.payoffs[player, state - len(tree.skips)]
    if mine == 1 and theirs == 1:  # nearly all leaves. A hand's number is then its rank
        mass = np.float32(0)
        for own in range(16):
            out[own] = 0
        for other in range(13):
            weight = reach[other] * unlaid[other]
            mass += weight
            for own in range(16):
                out[own] += weight * np.float32(points[other, own])
        for own in range(13):
            same_rank = reach[own] * np.float32(points[own, own] + pegged)
            out[own] = (out[own] + mass * np.float32(pegged) - same_rank) * unlaid[own]
        return
    for own in range(tree.holdings[player, mine]):
        total = np.float32(0)
        for other in range(tree.holdings[1 - player, theirs]):
            weight = times_ways(reach[other], tree, unlaid, theirs, other, mine, own)
            total += weight * np.float32(pegged + points[min(other, 12), min(own, 12)])
        out[own] = times_ways(total, tree, unlaid, mine, own, 0, 0)


def _endings(machine: PlayMachine) -> np.ndarray:
    """Returns the net points still to be pegged once neither player has two cards, for valuing the
    leaves of CFR. It is [player, state less `open_states`, other's last rank, own last rank]."""
    closed, ranks = np.arange(machine.open_states, len(machine.turn)), np.arange(13)
    states, pone_ranks, dealer_ranks = np.broadcast_arrays(*np.ix_(closed, ranks, ranks))
    points = np.sum(list(forced_points(machine, states, pone_ranks, dealer_ranks)), axis=0)
    endings = np.zeros((2, len(closed), 13, 16), np.int8)  # sixteen columns fill a vector register
    endings[DEALER, ..., :13] = points
    endings[PONE, ..., :13] = -points.transpose(0, 2, 1)
    return endings
