"""Solves the play of a last deal, by counterfactual regret minimisation (CFR).

`solver/walker.py` makes each pass, and this file values its leaves. The payoff is that pone wins:
by pegging out, or by holding the dealer short in the play and then counting out.

Pone's hands are sorted into *kinds*, by how far their show falls short, and the dealer's are all of
one kind. Any end to the play wins for pone's first so many kinds. That number is its *level*.
"""

from typing import NamedTuple

import numpy as np

from cribstats.models.champion import KINDS, SHORT_BY, Needs
from cribstats.models.play import DEALER, FIRST, GO, PONE, PlayMachine, play_hands
from cribstats.solver.cfr import Discounts, regret_matching
from cribstats.solver.compiling import inlined
from cribstats.solver.last_deals.endings import OPEN, PlayEndings, endings_of
from cribstats.solver.walker import (
    BEST_RESPONSE,
    FOLLOW,
    LEARN,
    SIZES,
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


class Range(NamedTuple):
    """How likely a player is to hold each keep."""

    keeps: np.ndarray
    kinds: np.ndarray  # [kind, keep]. They add up to less, as pone's hopeless hands have no kind


class _Payoffs(NamedTuple):
    """The tables from which a leaf is valued. `endings.py` says what an ending is."""

    endings: PlayEndings
    levels: np.ndarray  # [what pone has pegged, ending]


class LastPlay:
    """The regrets of a last deal's play. They carry over to the next score, which is similar."""

    def __init__(self, machine: PlayMachine, most_dealer_need: int) -> None:
        self._kept = int(machine.left[0, PONE])
        self._endings, self._pairs = (
            endings_of(machine, most_dealer_need),
            pairs_of_keeps(self._kept),
        )
        self._tree = tree_of(machine, closed=self._endings.starts != OPEN, kinds=(KINDS, 1))
        self.regrets = np.zeros(self._tree.size, np.float32)

    def improve(self, seat: int, needs: Needs, theirs: Range, discounts: Discounts) -> np.ndarray:
        """Updates the seat's pegging regrets by one pass of CFR against the range `theirs`. It
        returns pone's chance of winning before the update, for each [kind of hand, keep] of the
        seat.

        A kind is how far pone's show falls short of going out. The dealer has only one.
        """
        return self._pass(self._task(seat, LEARN, needs)._replace(discounts=discounts), theirs)

    def pone_wins(self, seat: int, needs: Needs, theirs: Range, best_response: bool) -> np.ndarray:
        """Returns pone's chance of winning for each [kind of hand, keep] that this seat may hold,
        when it plays its current strategy, or its `best_response`, against the range `theirs`.

        A kind is how far pone's show falls short of going out. The dealer has only one.
        """
        mode = BEST_RESPONSE if best_response else FOLLOW
        return self._pass(self._task(seat, mode, needs), theirs)

    def first_cards(self, seat: int) -> np.ndarray:
        """Returns the current strategy for the seat's first card, the only one that a solution
        stores.

        Pone's leads are [shortfall of pone's show, keep, option]. The dealer's replies are [rank
        led, keep, option].
        """
        if seat == PONE:
            return self._strategy(0, KINDS)
        return np.concatenate([self._strategy(offset, 1) for offset in self._tree.skips[0, :13]])

    def _task(self, seat: int, mode: int, needs: Needs) -> Task:
        payoffs = _Payoffs(self._endings, _levels(needs))
        return Task(seat, mode, self.regrets, payoffs, needs)

    def _pass(self, task: Task, theirs: Range) -> np.ndarray:
        """Runs one pass over the tree of the play, and turns its counterfactual values into pone's
        chance of winning, for each [shortfall of pone's show, keep] that the player may hold.

        The dealer's first axis has length 1.
        """
        reach = per_ordered_hand(theirs.kinds, self._kept).T.ravel()
        values = run_pass(self._tree, task, _pone_winning, reach).reshape(len(theirs.keeps), -1).T
        meeting = self._pairs @ theirs.keeps  # how much of their range can be dealt beside a keep
        pone_wins = np.abs(per_ordered_hand(values, self._kept))  # the dealer's values are negated
        return np.asarray(pone_wins / np.maximum(meeting, 1e-12))

    def _strategy(self, offset: int, kinds: int) -> np.ndarray:
        """Returns the chance of laying each rank as a first card, by regret matching on the regrets
        at `offset`. It is [kind, keep, option], where `kinds` counts the seat's buckets of
        hands."""
        rests, keeps = SIZES[self._kept - 1], slice(FIRST[self._kept], FIRST[self._kept + 1])
        block = self.regrets[offset : offset + 13 * rests * kinds].reshape(13, rests, kinds)
        ranks, left = play_hands().ranks[keeps], play_hands().after[keeps] - FIRST[self._kept - 1]
        is_held = ranks != GO
        regrets = np.zeros((kinds, *ranks.shape))
        regrets[:, is_held] = block[ranks[is_held], left[is_held]].T
        return regret_matching(regrets, is_held)


def _levels(needs: Needs) -> np.ndarray:
    """Returns a table that tells which of pone's hands win, for valuing the leaves of the play.

    It is [pone's pegging so far, ending as coded in `endings.py`]. Pone's hands are bucketed by how
    far their show falls short, and an entry of n means that the n nearest buckets win.
    """
    pegged, ending = np.indices((needs.pone + 1, 256))
    points, dealer_held = pegged + ending // 2, ending % 2
    counted_out = np.searchsorted(SHORT_BY, points, side="right") * dealer_held
    return np.where(points >= needs.pone, KINDS, counted_out).astype(np.uint8)


@inlined
def _pone_winning(
    tree: HistoryTree, task: Task, work: Scratch, at: History, reach: np.ndarray, out: np.ndarray
) -> None:
    """Values a leaf of a last deal's play, where somebody has pegged out or nothing is left to
    guess. For each holding of the player's, `out` gets the opponent's total reach over the hands
    with which pone wins. It is negated if the player is the dealer."""
    left = tree.machine.left[at.state]
    pones, dealers = left[PONE], left[DEALER]
    for holding in range(tree.holdings[task.player, left[task.player]]):
        out[holding] = 0
    if at.dealer >= task.needs[DEALER]:
        return
    starts, table = task.payoffs.endings
    levels = task.payoffs.levels[min(at.pone, task.needs[PONE])]
    endings = table[task.needs[DEALER] - at.dealer - 1, max(starts[at.state], 0) :]
    if pones == 1 and dealers == 1:  # nearly all leaves, and quicker if the compiler knows it
        _add_wins(tree, task.player, work, 1, 1, levels, endings, 1, reach, out)
    else:
        stride = starts[at.state] != OPEN  # if it is open, pone is out, and any ending will do
        _add_wins(tree, task.player, work, pones, dealers, levels, endings, stride, reach, out)


@inlined
def _add_wins(
    tree: HistoryTree,
    player: int,
    work: Scratch,
    pones: int,
    dealers: int,
    levels: np.ndarray,
    endings: np.ndarray,
    stride: int,
    reach: np.ndarray,
    out: np.ndarray,
) -> None:
    """Values a leaf of the last deal's play for the solver. For each of the `player`'s holdings, it
    adds to `out` the chance of those hands of the other's against which pone wins. That is negated
    if the player is the dealer.

    Pone has `pones` cards left, and the dealer `dealers`. `endings` says how the pegging ends for
    each pair of hands. `levels` says how far short pone's show may fall and still win that ending,
    so that a pair of hands needs only one addition.
    """
    unlaid, pone_hands, dealer_hands = work.unlaid, SIZES[pones], SIZES[dealers]
    if player == PONE:
        for dealer in range(dealer_hands):
            if reach[dealer] == 0:
                continue
            held = times_ways(reach[dealer], tree, unlaid, dealers, dealer, 0, 0)
            for pone in range(pone_hands):
                level = levels[endings[np.uint64(stride * (pone * dealer_hands + dealer))]]
                if level:
                    both = times_ways(held, tree, unlaid, pones, pone, dealers, dealer)
                    out[np.uint64(pone * KINDS + level - 1)] += both
        for pone in range(pone_hands):
            for kind in range(KINDS - 2, -1, -1):  # what wins for the next kind wins for this one
                out[pone * KINDS + kind] += out[pone * KINDS + kind + 1]
        return
    winning = work.spare  # [level]: the reach of one hand of pone's, in the kinds that win there
    winning[0] = 0
    for pone in range(pone_hands):
        for kind in range(KINDS):
            winning[kind + 1] = winning[kind] + reach[pone * KINDS + kind]
        if winning[KINDS] == 0:
            continue
        held = times_ways(np.float32(1), tree, unlaid, pones, pone, 0, 0)
        for dealer in range(dealer_hands):
            level = levels[endings[np.uint64(stride * (pone * dealer_hands + dealer))]]
            both = times_ways(held, tree, unlaid, dealers, dealer, pones, pone)
            out[dealer] -= both * winning[level]
