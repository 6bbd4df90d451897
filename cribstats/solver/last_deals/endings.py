"""How a last deal's play comes out, once nobody has anything left to guess at.

That is when each player has one card, or one of them has none. An *ending* is twice the points
that pone pegs from there, plus 1 if the dealer is held short. So pone wants it to be high.
"""

from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import set_count
from cribstats.models.play_hands import FIRST, PlayHands, play_hands
from cribstats.models.play_machine import DEALER, GO, NO_MOVE, OVER, PONE, PlayMachine
from cribstats.solver.compiling import compiled

OPEN = -1


class Endings(NamedTuple):
    starts: np.ndarray  # [state]: where its endings are, or OPEN
    table: np.ndarray  # [dealer's need - 1, start + pone's hand * dealer's hands + dealer's hand]


def endings_of(machine: PlayMachine, most_need: int) -> Endings:
    closed = (machine.turn == OVER) | (machine.left.min(axis=1) == 0) | (machine.left <= 1).all(1)
    hands = np.array([set_count(cards) for cards in range(5)])[machine.left]
    sizes = hands.prod(axis=1) * closed
    starts = np.where(closed, sizes.cumsum() - sizes, OPEN)
    endings = Endings(starts, np.zeros((most_need, sizes.sum()), np.uint8))
    _fill(machine, play_hands(), np.array(FIRST), endings)
    return endings


@compiled
def _fill(machine: PlayMachine, hands: PlayHands, first: np.ndarray, endings: Endings) -> None:
    """From the last state to the first, since every move leads to a later one."""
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
    machine: PlayMachine, hands: PlayHands, first: np.ndarray, endings: Endings,
    state: int, need: int, pone: int, dealer: int,
) -> int:  # fmt: skip
    """The ending that the player on turn would choose."""
    turn = machine.turn[state]
    if turn == OVER:
        return 1
    hand, best = pone if turn == PONE else dealer, 0
    options = hands.choices[machine.limit[state], hand]
    for option in range(max(options, 1)):
        move, rest = (
            (hands.ranks[hand, option], hands.after[hand, option]) if options else (GO, hand)
        )
        after, points = machine.following[state, move], machine.points[state, move]
        ending = 0
        if after != NO_MOVE and points < need:
            pones, dealers = machine.left[after]
            row = (rest if turn == PONE else pone) - first[pones]
            column = (rest if turn == DEALER else dealer) - first[dealers]
            at = endings.starts[after] + row * (first[dealers + 1] - first[dealers]) + column
            ending = endings.table[need - 1 - max(points, 0), at] + 2 * max(-points, 0)
        if option == 0 or (ending > best) == (turn == PONE):
            best = ending
    return best
