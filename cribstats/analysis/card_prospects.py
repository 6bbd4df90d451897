"""What the search expects after each card: how the play may end, and what each reply leaves."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.best_reply import BestReply
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.after_play import WinChance, my_hand_scores, possible_starters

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
    tree: BestReply, payoff: WinChance, wins: np.ndarray, turn: Turn
) -> list[CardEndings]:
    """For each rank that I may lay, from a search for the game and the `wins` that are told."""
    ends, (need, their_need) = tree.ends, payoff.needs
    own, they_peg_out = ends.own.astype(int), ends.theirs.astype(int) >= their_need
    enough = (own >= need - hand_counts(turn)[0]) & ~they_peg_out
    i_am_out, they_are_out = payoff.out_in_this_deal(ends.lines)

    searched = np.clip(tree.values, 1e-9, 1 - 1e-9)
    mine = [
        ends.mean(way) * np.minimum(wins / searched, 1) for way in (own >= need, enough, i_am_out)
    ]
    theirs = [
        np.minimum(ends.mean(way) / (1 - searched), 1) * (1 - wins)
        for way in (they_peg_out, they_are_out)
    ]
    deciding = np.column_stack(mine + theirs).round(5).tolist()
    i_peg, they_peg = (
        np.column_stack([ends.mean(pegged >= holes) for holes in _HOLES]).round(5).tolist()
        for pegged in (ends.own, ends.theirs)
    )
    return [CardEndings._make([*each, i_peg[at], they_peg[at]]) for at, each in enumerate(deciding)]


def results_by_reply(tree: BestReply, wins: np.ndarray | None) -> list[dict[int, float]]:
    """For each rank that I may lay, its value after each move of theirs; or given the `wins` that
    are told, my chance then, with its odds scaled as the card's own were."""
    results = [{reply.move: reply.value for reply in replies} for replies in tree.replies]
    if wins is None:
        return results
    told, searched = np.clip([wins, tree.values], 1e-6, 1 - 1e-6)
    factors = told / (1 - told) / (searched / (1 - searched))

    def scaled(win: float, factor: float) -> float:
        win = min(max(round(win, 4), 0), 1)  # without what the search adds for points
        return win * factor / (win * factor + 1 - win)

    return [
        {move: scaled(win, factor) for move, win in each.items()}
        for each, factor in zip(results, factors.tolist(), strict=True)
    ]
