"""What the search expects after each card: how the play may end."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.search import Ends
from cribstats.analysis.winning.after_play import LineChances, my_hand_scores, possible_starters

_HOLES = range(1, 6)


class CardEndings(NamedTuple):
    """Chances after one card."""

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
    ends: Ends, by_line: LineChances, turn: Turn, needs: tuple[int, int]
) -> list[CardEndings]:
    """For each rank that I may lay, from the ends of the plan for the game."""
    (need, their_need), own = needs, ends.own.astype(int)
    they_peg_out = ends.theirs >= their_need
    enough = (own >= need - hand_counts(turn)[0]) & ~they_peg_out
    ways = own >= need, enough, by_line.i_am_out, they_peg_out, by_line.they_are_out
    deciding = np.column_stack([ends.chance_of(way) for way in ways]).tolist()
    i_peg, they_peg = (
        np.column_stack([ends.mean(pegged >= holes) for holes in _HOLES]).round(5).tolist()
        for pegged in (ends.own, ends.theirs)
    )
    return [CardEndings._make([*each, i_peg[at], they_peg[at]]) for at, each in enumerate(deciding)]
