"""Rounds the pegging solver's average strategy to the four-bit policy that ships, and back again.

`models/play.py` describes the policy's layout, and `walker.py` the solver's.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cribstats.models.play import FIRST, STEPS, PlayPolicy, play_hands
from cribstats.scoring.combinatorics import set_count
from cribstats.solver.pegging import PeggingSolver


class _AlikeChoices(NamedTuple):
    """Some histories in which the same hands may lay the same ranks, and those of the hands that
    have one number of options."""

    states: np.ndarray  # [history]
    offsets: np.ndarray  # [history]: in the policy
    hands: np.ndarray  # [hand]
    slots: np.ndarray  # [hand]: where its thresholds start in a history's block of the policy
    cells: np.ndarray  # [history, hand, option]: in the solver's arrays


def pack(solver: PeggingSolver) -> PlayPolicy:
    """Returns the solver's average strategy as the compact policy that is saved. Each chance is
    rounded to fifteenths, to fit in four bits."""
    machine = solver.tree.machine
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
    """Returns a saved policy as a flat array in the solver's layout, so that the solver can measure
    its exploitability after rounding."""
    strategy = np.zeros(solver.tree.size, np.float32)
    for group in _every_choice(solver, policy.skips):
        histories, hands, options = group.cells.shape
        chances = policy.chances(
            group.states.repeat(hands), group.offsets.repeat(hands), np.tile(group.hands, histories)
        )
        strategy[group.cells] = chances[:, :options].reshape(group.cells.shape)
    return strategy


def _every_choice(solver: PeggingSolver, skips: np.ndarray) -> Iterator[_AlikeChoices]:
    """Yields where each pegging decision is stored, both in the solver's arrays and in the saved
    policy, for copying between them.

    Each item is a batch of decisions that have the same number of options. `skips` has the
    distances between the policy's blocks, as from `PlayMachine.lay_out`.
    """
    machine, tables = solver.tree.machine, play_hands()
    states, solver_offsets, offsets = _every_history(solver, skips)
    shapes = np.stack([machine.held[states], machine.floor[states], machine.limit[states]])
    keys = np.ravel_multi_index(tuple(shapes), (5, 14, 14))
    for key in np.unique(keys):
        alike = np.flatnonzero(keys == key)
        cards, floor, limit = shapes[:, alike[0]].tolist()
        possible = np.arange(FIRST[cards], FIRST[cards + 1])
        possible = possible[tables.ranks[possible, 0] >= floor]
        for options in range(2, cards + 1):
            hands = possible[tables.choices[limit, possible] == options]
            rests = tables.after[hands, :options] - FIRST[cards - 1]
            cells = (tables.ranks[hands, :options] - floor) * set_count(cards - 1) + rests
            for rows in np.array_split(alike, 1 + len(alike) * len(hands) // 200_000):
                yield _AlikeChoices(
                    states[rows],
                    offsets[rows],
                    hands,
                    tables.slots[floor, limit, hands],
                    solver_offsets[rows, None, None] + cells,
                )


def _every_history(solver: PeggingSolver, skips: np.ndarray) -> np.ndarray:
    """Lists every pegging history (cards and gos so far) in which a hand has two or more cards.

    Each is a column of three numbers: its state, and where its strategy is stored in the solver's
    arrays and in the saved policy, for copying between them.
    """
    levels = [np.zeros((3, 1), np.int64)]
    while levels[-1].size:
        states, solver_offsets, offsets = levels[-1]
        children = solver.tree.machine.following[states]
        parent, move = np.nonzero((children >= 0) & (children < len(skips)))
        edge = states[parent], move
        below = solver_offsets[parent] + solver.tree.skips[edge], offsets[parent] + skips[edge]
        levels.append(np.stack([children[parent, move], *below]))
    return np.hstack(levels)
