"""What the search expects after each card: how the play may end."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.outcome import unproven
from cribstats.analysis.pegging.best_reply import Ends
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.after_play import LineChances, my_hand_scores, possible_starters

_HOLES = range(1, 6)


class CardEndings(NamedTuple):
    """Chances after one card. Like its `win`, those that decide the game are put level with play
    between champions."""

    peg_out: float
    peg_enough: float  # to be out with the least that my hand can count, or on the pegging alone
    out: float  # first, by the end of the show
    they_peg_out: float
    they_are_out: float
    i_peg: list[float]  # [holes, from 1]: so many or more, from this card on
    they_peg: list[float]


def hand_counts(turn: Turn) -> tuple[int, int]:
    """The least and the most that my hand can count, by what I know of the starter."""
    counts = my_hand_scores(turn)[possible_starters(turn) > 0]
    return int(counts.min()), int(counts.max())


def card_endings(
    ends: Ends, by_line: LineChances, wins: np.ndarray, turn: Turn, needs: tuple[int, int]
) -> list[CardEndings]:
    """For each rank that I may lay, from a search for the game and the `wins` that are told."""
    (need, their_need), (*_, i_am_out, they_are_out) = needs, by_line
    own, they_peg_out = ends.own.astype(int), ends.theirs.astype(int) >= their_need
    enough = (own >= need - hand_counts(turn)[0]) & ~they_peg_out

    searched = np.clip(ends.mean(by_line.win), 1e-9, 1 - 1e-9)
    mine = [
        ends.mean(way) * np.minimum(wins / searched, 1) for way in (own >= need, enough, i_am_out)
    ]
    theirs = [
        np.minimum(ends.mean(way) / (1 - searched), 1) * (1 - wins)
        for way in (they_peg_out, they_are_out)
    ]
    # While the game is in doubt, no way to end it is told as a certainty either.
    ways, in_doubt = np.column_stack(mine + theirs).round(5), (wins > 0) & (wins < 1)
    deciding = np.where(in_doubt[:, None], unproven(ways), ways).tolist()
    i_peg, they_peg = (
        np.column_stack([ends.mean(pegged >= holes) for holes in _HOLES]).round(5).tolist()
        for pegged in (ends.own, ends.theirs)
    )
    return [CardEndings._make([*each, i_peg[at], they_peg[at]]) for at, each in enumerate(deciding)]
