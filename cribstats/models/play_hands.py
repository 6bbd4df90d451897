"""The hands of the play: every rank set of up to four cards, in one numbering."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import rank_sets, set_count, set_number, without_card
from cribstats.models.play_machine import GO

MOST_CHOICES = 4
FIRST = np.cumsum([0] + [set_count(size) for size in range(5)]).tolist()  # by size of hand


class PlayHands(NamedTuple):
    """A hand's options are its distinct ranks, lowest first, so those that fit come first."""

    ranks: np.ndarray  # [hand, option], padded with GO
    after: np.ndarray  # [hand, option]: the hand that is left
    choices: np.ndarray  # [limit, hand]: how many options fit; 0 is a go
    slots: np.ndarray  # [floor, limit, hand]: where its thresholds start in a history's block
    blocks: np.ndarray  # [floor, limit, size of hand]: the length of that block


def hand_number(ranks: Iterable[int]) -> int:
    held = list(ranks)
    return int(FIRST[len(held)]) + set_number(held)


@cache
def play_hands() -> PlayHands:
    ranks = np.full((FIRST[-1], MOST_CHOICES), GO, np.intp)
    after = np.zeros_like(ranks)
    for size in range(1, 5):
        sets = rank_sets(size)
        new = np.diff(sets, axis=1, prepend=-1) > 0
        hand, at = np.nonzero(new)
        option = new.cumsum(axis=1)[hand, at] - 1
        ranks[FIRST[size] + hand, option] = sets[hand, at]
        after[FIRST[size] + hand, option] = FIRST[size - 1] + without_card(size)[hand, at]
    bounds = np.arange(14)[:, None]
    choices = (ranks.T[:, None] < bounds).sum(axis=0, dtype=np.int16)
    thresholds = np.maximum(choices - 1, 0) * (ranks[:, 0] >= bounds)[:, None]
    slots = np.zeros_like(thresholds)
    blocks = np.zeros((14, 14, 5), np.int64)
    for size in range(2, 5):
        part = slice(FIRST[size], FIRST[size + 1])
        ends = thresholds[..., part].cumsum(axis=2, dtype=np.int16)
        slots[..., part], blocks[..., size] = ends - thresholds[..., part], ends[..., -1]
    return PlayHands(ranks, after, choices, slots, blocks)
