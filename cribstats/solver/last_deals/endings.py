"""Tabulates how the play of a last deal ends, once nothing is left to guess.

A state of the play is *closed* when each player has one card, or one of them has none. Its *ending*
is twice the points that pone pegs from there, plus 1 if the dealer is held short of pegging out.
So pone wants the ending to be high, and the dealer low.
"""

from typing import NamedTuple

import numpy as np

from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    NO_MOVE,
    OVER,
    PONE,
    PlayHands,
    PlayMachine,
    play_hands,
)
from cribstats.solver.compiling import compiled
from cribstats.solver.walker import SIZES

OPEN = -1  # in place of the endings of a state that is not yet closed


class PlayEndings(NamedTuple):
    """The ending from each closed state, for each pair of hands and each need of the dealer's."""

    starts: np.ndarray  # [state]: where its endings are, or OPEN
    table: np.ndarray  # [dealer's need - 1, start + pone's hand * dealer's hands + dealer's hand]


def endings_of(machine: PlayMachine, most_need: int) -> PlayEndings:
    """Returns a table of how the pegging ends from each state where nothing is left to guess, for
    each pair of hands and each dealer's need up to `most_need`. CFR values its leaves from it."""
    closed = (machine.turn == OVER) | (machine.left.min(axis=1) == 0) | (machine.left <= 1).all(1)
    sizes = SIZES[machine.left].prod(axis=1) * closed
    starts = np.where(closed, sizes.cumsum() - sizes, OPEN)
    endings = PlayEndings(starts, np.zeros((most_need, sizes.sum()), np.uint8))
    _fill(machine, play_hands(), np.array(FIRST), endings)
    return endings


@compiled
def _fill(machine: PlayMachine, hands: PlayHands, first: np.ndarray, endings: PlayEndings) -> None:
    """Fills `endings` with the result of best play from each state where nothing is left to guess,
    for every pair of hands. It works backwards, since every move leads to a later state."""
    for state in np.flatnonzero(endings.starts != OPEN)[::-1]:
        pones, dealers = machine.left[state]
        at = endings.starts[state]
        for pone in range(first[pones], first[pones + 1]):
            for dealer in range(first[dealers], first[dealers + 1]):
                for need in range(1, len(endings.table) + 1):
                    best = _best(machine, hands, first, endings, state, need, pone, dealer)
                    endings.table[need - 1, at] = best
                at += 1


@compiled
def _best(
    machine: PlayMachine,
    hands: PlayHands,
    first: np.ndarray,
    endings: PlayEndings,
    state: int,
    need: int,
    pone: int,
    dealer: int,
) -> int:
    """Returns the result of best play from this state, when both hands are known and the dealer
    needs `need` points. It is twice what pone pegs, plus 1 if the dealer fails to peg out."""
    turn = machine.turn[state]
    if turn == OVER:
        return 1
    hand, best = pone if turn == PONE else dealer, 0
    options = hands.choices[machine.limit[state], hand]
    for option in range(max(options, 1)):
        move = hands.ranks[hand, option] if options else GO
        rest = hands.after[hand, option] if options else hand
        after, points = machine.following[state, move], machine.points[state, move]
        ending = 0
        if after != NO_MOVE and points < need:
            pones, dealers = machine.left[after]
            row = (rest if turn == PONE else pone) - first[pones]
            column = (rest if turn == DEALER else dealer) - first[dealers]
            at = endings.starts[after] + row * (first[dealers + 1] - first[dealers]) + column
            ending = endings.table[need - 1 - max(points, 0), at] + 2 * max(-points, 0)
        is_better = ending > best if turn == PONE else ending < best
        if option == 0 or is_better:
            best = ending
    return best
