"""Many lines of play at once, each between two known keeps."""

from typing import NamedTuple

import numpy as np

from cribstats.models.play_machine import DEALER, OVER
from cribstats.models.play_policy import PlayPolicy


class Lines(NamedTuple):
    """Moments in the play, one entry each."""

    pair: np.ndarray  # which pair of keeps
    chance: np.ndarray
    pone: np.ndarray  # points pegged so far
    dealer: np.ndarray

    def pick(self, chosen: np.ndarray) -> "Lines":
        return Lines(*(column.take(chosen) for column in self))


class Front(NamedTuple):
    """The lines that are still being played, and where each has got to."""

    lines: Lines
    state: np.ndarray  # in the machine
    offset: np.ndarray  # of this history in the solved strategy
    pone_hand: np.ndarray  # still held, numbered as in `play_hands`
    dealer_hand: np.ndarray

    def pick(self, chosen: np.ndarray) -> "Front":
        return Front(self.lines.pick(chosen), *(column.take(chosen) for column in self[1:]))


def hands_on_turn(policy: PlayPolicy, front: Front) -> np.ndarray:
    """[line]: the hand of the player who is to move, or the empty hand if the play is over."""
    turn = policy.machine.turn.take(front.state)
    return np.asarray(np.where(turn == DEALER, front.dealer_hand, front.pone_hand) * (turn != OVER))
