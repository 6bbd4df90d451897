"""The two-player play as a table of public states and the moves between them."""

from typing import NamedTuple

import numpy as np

from cribstats.rules import Role

PONE, DEALER, OVER = 0, 1, 2
GO = 13  # moves 0 to 12 lay that rank
MOVES = 14
NO_MOVE = -1


def seat_of(role: Role) -> int:
    return DEALER if role == "dealer" else PONE


class PlayMachine(NamedTuple):
    """State 0 is pone's lead, and every move leads to a later state.

    The open states, where somebody still has two cards to choose from, come first. A go that
    both players can foresee is no move: it is skipped.
    """

    following: np.ndarray  # [state, move]: the next state, or NO_MOVE
    points: np.ndarray  # [state, move]: the dealer's positive, pone's negative
    turn: np.ndarray  # PONE, DEALER or OVER
    left: np.ndarray  # [state, seat]: cards in hand
    floor: np.ndarray  # the player to move holds no rank below this
    limit: np.ndarray  # ranks below this fit the count

    @property
    def open_states(self) -> int:
        return int(((self.turn != OVER) & (np.maximum(*self.left.T) > 1)).sum())

    @property
    def held(self) -> np.ndarray:
        """For each open state, how many cards the player to move holds."""
        states = np.arange(self.open_states)
        held: np.ndarray = self.left[states, self.turn[states]]
        return held

    def lay_out(self, blocks: np.ndarray) -> tuple[np.ndarray, int]:
        """Gives every history a block of its own in one flat array, depth first.

        `blocks` is the length that each open state needs. Returns the total length, after the
        distance from a history's block to its child's, as [open state, move].
        """
        below = np.zeros(len(self.turn) + 1, np.int64)  # the spare entry serves NO_MOVE
        skips = np.zeros((len(blocks), MOVES), np.int64)
        for state in reversed(range(len(blocks))):
            children = below[self.following[state]]
            ends = blocks[state] + children.cumsum()
            skips[state], below[state] = ends - children, ends[-1]
        return skips, int(below[0])
