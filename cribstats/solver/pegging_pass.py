"""One pass of counterfactual regret minimisation over the public tree of the play.

A pass serves one player. It carries down the other's chance of holding each hand and having
played so, and carries up the value of each of the player's own hands. A history's block holds
a number for each [rank laid, hand that is left].

Card removal is exact: priors come divided by their ordered suit counts, and each card laid
multiplies by how many of its rank were still unlaid.
"""

from typing import NamedTuple

import numpy as np

from cribstats.models.play_machine import GO, MOVES
from cribstats.solver.compiling import inlined, lean

ALL_MOVES = -1


class Tree(NamedTuple):
    following: np.ndarray
    points: np.ndarray
    turn: np.ndarray
    left: np.ndarray
    floor: np.ndarray
    limit: np.ndarray
    skips: np.ndarray  # [open state, move]
    endings: np.ndarray  # [player, closed state, other's last card, own last card]: own points
    sizes: np.ndarray  # [cards]: how many hands
    joined: np.ndarray  # [cards, rank, hand that is left]: the hand before that rank was laid
    ranks: np.ndarray  # [cards, hand, position]
    copies: np.ndarray  # [cards, hand, position]: how many of that rank come before it
    counts: np.ndarray  # [cards, hand, rank]


class Task(NamedTuple):
    player: int
    strategy: np.ndarray  # regrets while learning; the strategy to answer in a best response
    average: np.ndarray
    learning: bool
    tremble: np.float32
    keep_gains: np.float32  # discounts on the regrets so far
    keep_losses: np.float32
    weight: np.float32  # of this pass in the average


class Scratch(NamedTuple):
    """One thread's working space, by depth."""

    chances: np.ndarray  # [depth, rank, hand that is left]
    totals: np.ndarray  # [depth, hand]
    choices: np.ndarray  # [depth, hand]
    reach: np.ndarray  # [depth, hand]
    values: np.ndarray  # [depth, move, hand]
    unlaid: np.ndarray  # [rank]


@lean
def walk(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int, pegged: int,
    reach: np.ndarray, out: np.ndarray, only: int,
) -> None:  # fmt: skip
    """Fills `out` with the player's values; or follows `only` one move, and stops there."""
    weigh(tree, task, work, state, offset, depth)
    mine = tree.turn[state] == task.player
    for move in range(MOVES):
        child = tree.following[state, move]
        if child < 0 or (only != ALL_MOVES and move != only):
            continue
        values = work.values[depth, move]
        if move != GO and work.unlaid[move] == 0:
            for hand in range(tree.sizes[tree.left[child, task.player]]):
                values[hand] = 0
            continue
        onward = reach
        if not mine:
            onward = work.reach[depth]
            _pass_reach(tree, task, work, state, offset, depth, move, reach, onward)
        score = pegged + tree.points[state, move] * (2 * task.player - 1)
        work.unlaid[move] -= 1
        if child >= len(tree.skips):
            _ending(tree, task.player, work.unlaid, child, score, onward, values)
        else:
            below = offset + tree.skips[state, move]
            walk(
                tree,
                task,
                work,
                np.int64(child),  # type: ignore[arg-type]
                below,
                depth + 1,
                score,
                onward,
                values,
                np.int64(ALL_MOVES),  # type: ignore[arg-type]
            )
        work.unlaid[move] += 1
    if only == ALL_MOVES:
        settle(tree, task, work, state, offset, depth, out)


@inlined
def weigh(tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int) -> None:
    """Regret matching: the mover's chances, in proportion to the positive numbers stored."""
    cards = tree.left[state, tree.turn[state]]
    rests, floor = tree.sizes[cards - 1], tree.floor[state]
    totals, choices = work.totals[depth], work.choices[depth]
    for hand in range(tree.sizes[cards]):
        totals[hand] = choices[hand] = 0
    for rank in range(floor, tree.limit[state]):
        stored, joined = task.strategy[offset + (rank - floor) * rests :], tree.joined[cards, rank]
        for rest in range(rests):
            totals[joined[rest]] += max(stored[rest], np.float32(0))
            choices[joined[rest]] += np.float32(1)
    for rank in range(floor, tree.limit[state]):
        stored, joined = task.strategy[offset + (rank - floor) * rests :], tree.joined[cards, rank]
        chances = work.chances[depth, rank]
        for rest in range(rests):
            total = totals[joined[rest]]
            share = max(stored[rest], np.float32(0)) if total > 0 else np.float32(1)
            chances[rest] = share / (total if total > 0 else choices[joined[rest]])


@inlined
def _pass_reach(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int, move: int,
    reach: np.ndarray, onward: np.ndarray,
) -> None:  # fmt: skip
    """The other player moves. This is also the moment to add to their average strategy."""
    cards, choices = tree.left[state, tree.turn[state]], work.choices[depth]
    if move == GO:
        for hand in range(tree.sizes[cards]):
            onward[hand] = reach[hand] if tree.ranks[cards, hand, 0] >= tree.limit[state] else 0
        return
    rests, joined, chances = (
        tree.sizes[cards - 1],
        tree.joined[cards, move],
        work.chances[depth, move],
    )
    average = task.average[offset + (move - tree.floor[state]) * rests :]
    for rest in range(rests):
        held = reach[joined[rest]]
        steady = np.float32(1) - task.tremble * choices[joined[rest]]
        onward[rest] = held * (chances[rest] * steady + task.tremble) * work.unlaid[move]
        if task.weight > 0:
            average[rest] += task.weight * held * chances[rest]


@inlined
def settle(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int, out: np.ndarray
) -> None:
    """Gathers the values of the moves into `out`, and updates the regrets."""
    cards, floor, limit = tree.left[state, task.player], tree.floor[state], tree.limit[state]
    hands = tree.sizes[cards]
    for hand in range(hands):
        out[hand] = 0
    if tree.turn[state] != task.player:
        for move in range(MOVES):
            if tree.following[state, move] >= 0:
                values = work.values[depth, move]
                for hand in range(hands):
                    out[hand] += values[hand]
        return
    for hand in range(hands):
        if tree.ranks[cards, hand, 0] >= limit:
            out[hand] = work.values[depth, GO, hand]
        elif not task.learning:
            out[hand] = -1e30
    rests = tree.sizes[cards - 1]
    for rank in range(floor, limit):
        values, joined = work.values[depth, rank], tree.joined[cards, rank]
        unlaid = work.unlaid[rank] if tree.following[state, rank] >= 0 else np.float32(0)
        for rest in range(rests):
            values[rest] *= unlaid
            if task.learning:
                out[joined[rest]] += work.chances[depth, rank, rest] * values[rest]
            else:
                out[joined[rest]] = max(out[joined[rest]], values[rest])
    for hand in range(hands):
        if tree.ranks[cards, hand, 0] < floor:  # ruled out by an earlier go
            out[hand] = 0
    for rank in range(floor, limit if task.learning and cards > 1 else floor):
        values, joined = work.values[depth, rank], tree.joined[cards, rank]
        regrets = task.strategy[offset + (rank - floor) * rests :]
        for rest in range(rests):
            kept = task.keep_gains if regrets[rest] > 0 else task.keep_losses
            regrets[rest] = regrets[rest] * kept + values[rest] - out[joined[rest]]


@inlined
def _ending(
    tree: Tree, player: int, unlaid: np.ndarray, state: int, pegged: int,
    reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """No choices are left: each pair of hands has a fixed result."""
    mine, theirs = tree.left[state, player], tree.left[state, 1 - player]
    points = tree.endings[player, state - len(tree.skips)]
    if mine == 1 and theirs == 1:  # nearly all of them
        mass = np.float32(0)
        for own in range(16):
            out[own] = 0
        for other in range(13):
            weight = reach[other] * unlaid[other]
            mass += weight
            for own in range(16):
                out[own] += weight * np.float32(points[other, own])
        for own in range(13):
            same_rank = reach[own] * np.float32(points[own, own] + pegged)
            out[own] = (out[own] + mass * np.float32(pegged) - same_rank) * unlaid[own]
        return
    for own in range(tree.sizes[mine]):
        total = np.float32(0)
        for other in range(tree.sizes[theirs]):
            weight = reach[other]
            for at in range(theirs):
                rank = tree.ranks[theirs, other, at]
                weight *= (
                    unlaid[rank] - tree.copies[theirs, other, at] - tree.counts[mine, own, rank]
                )
            total += weight * np.float32(pegged + points[min(other, 12), min(own, 12)])
        for at in range(mine):
            total *= unlaid[tree.ranks[mine, own, at]] - tree.copies[mine, own, at]
        out[own] = total
