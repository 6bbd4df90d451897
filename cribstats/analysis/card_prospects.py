"""What the search expects after each card: how the play may end, and what each reply leaves."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.best_reply import BestReply
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.after_play import my_hand_scores, possible_starters
from cribstats.position import Position
from cribstats.rules import Rules


class CardEndings(NamedTuple):
    """Chances after one card. Like its `win`, they are put level with play between champions."""

    peg_out: float
    peg_enough: float  # to be out with the least that my hand can count, or on the pegging alone
    they_peg_out: float


def hand_counts(turn: Turn) -> tuple[int, int]:
    """The least and the most that my hand can count, by what I know of the starter."""
    counts = my_hand_scores(turn)[possible_starters(turn) > 0]
    return int(counts.min()), int(counts.max())


def card_endings(
    tree: BestReply, wins: np.ndarray, turn: Turn, position: Position, rules: Rules
) -> list[CardEndings]:
    """For each rank that I may lay, from a search for the game and the `wins` that are told."""
    ends, (need, their_need) = tree.ends, position.needs(rules)
    own, they_are_out = ends.own.astype(int), ends.theirs.astype(int) >= their_need
    searched = np.clip(tree.values, 1e-9, 1 - 1e-9)
    enough = (own >= need - hand_counts(turn)[0]) & ~they_are_out
    mine = [
        np.minimum(ends.mean(way) * np.minimum(wins / searched, 1), 1)
        for way in (own >= need, enough)
    ]
    theirs = np.minimum(ends.mean(they_are_out) * (1 - wins) / (1 - searched), 1 - wins)
    return list(map(CardEndings._make, np.column_stack([*mine, theirs]).round(5).tolist()))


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
