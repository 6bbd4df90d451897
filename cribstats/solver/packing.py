"""Turns the solver's average strategy into the shipped four-bit policy, and back again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import set_count
from cribstats.models.play_hands import FIRST, play_hands
from cribstats.models.play_policy import STEPS, PlayPolicy
from cribstats.solver.lines import play_out
from cribstats.solver.pegging import PeggingSolver


class _Choices(NamedTuple):
    """Histories that are alike, and the hands that have the same number of options in them."""

    states: np.ndarray  # [history]
    offsets: np.ndarray  # [history]: in the policy
    hands: np.ndarray  # [hand]
    slots: np.ndarray  # [hand]
    cells: np.ndarray  # [history, hand, option]: in the solver's arrays


def pack(solver: PeggingSolver) -> PlayPolicy:
    machine = solver.machine
    opened = machine.open_states
    blocks = play_hands().blocks[machine.floor[:opened], machine.limit[:opened], machine.held]
    skips, size = machine.lay_out(blocks)
    thresholds = np.zeros(size + size % 2, np.uint8)
    for group in _every_choice(solver, skips):
        rising = solver.average.take(group.cells).cumsum(axis=2)
        cuts = np.rint(rising[..., :-1] / np.maximum(rising[..., -1:], 1e-37) * STEPS)
        slots = group.slots[:, None] + np.arange(cuts.shape[2])
        thresholds[group.offsets[:, None, None] + slots] = cuts
    return PlayPolicy(machine, skips.astype(np.int32), thresholds[0::2] | thresholds[1::2] << 4)


def unpack(policy: PlayPolicy, solver: PeggingSolver) -> np.ndarray:
    """The policy in the solver's layout, read just as the players read it."""
    strategy = np.zeros(solver.size, np.float32)
    for group in _every_choice(solver, policy.skips):
        histories, hands, options = group.cells.shape
        chances = policy.chances(
            group.states.repeat(hands), group.offsets.repeat(hands), np.tile(group.hands, histories)
        )
        strategy[group.cells] = chances[:, :options].reshape(group.cells.shape)
    return strategy


def pair_values(policy: PlayPolicy, keeps: np.ndarray) -> np.ndarray:
    """[pone's keep, dealer's keep]: the dealer's mean net pegging, over these rank sets."""
    rows = []
    for start in range(0, len(keeps), 10):
        pone = keeps[start : start + 10]
        ends = play_out(policy, pone.repeat(len(keeps)), np.tile(keeps, len(pone))).ends
        rows.append(np.bincount(ends.pair, ends.chance * (ends.dealer - ends.pone)))
    return np.concatenate(rows).reshape(len(keeps), len(keeps))


def _every_choice(solver: PeggingSolver, skips: np.ndarray) -> Iterator[_Choices]:
    machine, tables = solver.machine, play_hands()
    states, solver_offsets, offsets = _every_history(solver, skips)
    kinds = np.stack([machine.held[states], machine.floor[states], machine.limit[states]])
    keys = np.ravel_multi_index(tuple(kinds), (5, 14, 14))
    for key in np.unique(keys):
        alike = np.flatnonzero(keys == key)
        cards, floor, limit = kinds[:, alike[0]].tolist()
        possible = np.arange(FIRST[cards], FIRST[cards + 1])
        possible = possible[tables.ranks[possible, 0] >= floor]
        for options in range(2, cards + 1):
            hands = possible[tables.choices[limit, possible] == options]
            rests = tables.after[hands, :options] - FIRST[cards - 1]
            cells = (tables.ranks[hands, :options] - floor) * set_count(cards - 1) + rests
            for rows in np.array_split(alike, 1 + len(alike) * len(hands) // 200_000):
                yield _Choices(
                    states[rows],
                    offsets[rows],
                    hands,
                    tables.slots[floor, limit, hands],
                    solver_offsets[rows, None, None] + cells,
                )


def _every_history(solver: PeggingSolver, skips: np.ndarray) -> np.ndarray:
    """[state, offset in the solver, offset in the policy; history]."""
    levels = [np.zeros((3, 1), np.int64)]
    while levels[-1].size:
        states, solver_offsets, offsets = levels[-1]
        children = solver.machine.following[states]
        parent, move = np.nonzero((children >= 0) & (children < len(skips)))
        edge = states[parent], move
        below = solver_offsets[parent] + solver.skips[edge], offsets[parent] + skips[edge]
        levels.append(np.stack([children[parent, move], *below]))
    return np.hstack(levels)
