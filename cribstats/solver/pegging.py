"""Solves the two-player play for points, by counterfactual regret minimisation (CFR).

`PeggingSolver` runs the compiled passes that come first, and `pack` turns its result into the
shipped policy. A pass walks the public tree for one player. It carries down the other's *reach*,
the chance of holding each hand and having played so, and carries up the value of each of the
player's own hands. Each history has a block of regrets, one for each [rank laid, hand left].

Card removal is exact: ranges come divided by their ordered suit counts, and each card laid
multiplies by how many of its rank were still unlaid.
"""

from collections.abc import Iterator
from math import factorial
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    MOVES,
    NO_MOVE,
    OVER,
    PONE,
    STEPS,
    PlayMachine,
    PlayPolicy,
    play_hands,
)
from cribstats.scoring.combinatorics import (
    FULL_PACK,
    rank_counts,
    rank_sets,
    set_count,
    unions,
    ways,
)
from cribstats.solver.cfr import Discounting, Discounts
from cribstats.solver.compiling import inlined, lean
from cribstats.solver.lines import play_out
from cribstats.system.cores import side_by_side, usable_cores

ALL_MOVES = -1


class PeggingTree(NamedTuple):
    following: np.ndarray  # the first six are those of `PlayMachine`
    points: np.ndarray
    turn: np.ndarray
    left: np.ndarray
    floor: np.ndarray
    limit: np.ndarray
    skips: np.ndarray  # [open state, move]: from a history's block to its child's
    endings: np.ndarray  # [player, closed state, other's last card, own last card]: own points
    sizes: np.ndarray  # [cards]: how many hands
    joined: np.ndarray  # [cards, rank, hand that is left]: the hand before that rank was laid
    ranks: np.ndarray  # [cards, hand, position]
    copies: np.ndarray  # [cards, hand, position]: how many of that rank come before it
    counts: np.ndarray  # [cards, hand, rank]


class Task(NamedTuple):
    player: int  # whose values this pass finds
    strategy: np.ndarray  # regrets while learning; the strategy to answer in a best response
    average: np.ndarray
    learning: bool
    tremble: np.float32  # see TREMBLE
    gain_discount: np.float32  # as in `Discounts`
    loss_discount: np.float32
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
    tree: PeggingTree, task: Task, work: Scratch, state: int, offset: int, depth: int, pegged: int,
    reach: np.ndarray, out: np.ndarray, only: int,
) -> None:  # fmt: skip
    """Fills `out` with the counterfactual value of each of the player's hands at this history.

    If `only` is a move, it follows just that one and leaves its values in `work`.
    """
    match_regrets(tree, task, work, state, offset, depth)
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
            onto, every = np.int64(child), np.int64(ALL_MOVES)  # so that one signature is compiled
            walk(tree, task, work, onto, below, depth + 1, score, onward, values, every)  # type: ignore[arg-type]
        work.unlaid[move] += 1
    if only == ALL_MOVES:
        back_up(tree, task, work, state, offset, depth, out)


@inlined
def match_regrets(
    tree: PeggingTree, task: Task, work: Scratch, state: int, offset: int, depth: int
) -> None:
    """Fills `work.chances` with the mover's strategy, in proportion to the positive regrets."""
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
    tree: PeggingTree, task: Task, work: Scratch, state: int, offset: int, depth: int, move: int,
    reach: np.ndarray, onward: np.ndarray,
) -> None:  # fmt: skip
    """Fills `onward` with the opponent's reach after `move`, and adds to their average strategy."""
    cards, choices = tree.left[state, tree.turn[state]], work.choices[depth]
    if move == GO:
        for hand in range(tree.sizes[cards]):
            onward[hand] = reach[hand] if tree.ranks[cards, hand, 0] >= tree.limit[state] else 0
        return
    rests, joined = tree.sizes[cards - 1], tree.joined[cards, move]
    chances = work.chances[depth, move]
    average = task.average[offset + (move - tree.floor[state]) * rests :]
    for rest in range(rests):
        held = reach[joined[rest]]
        steady = np.float32(1) - task.tremble * choices[joined[rest]]
        onward[rest] = held * (chances[rest] * steady + task.tremble) * work.unlaid[move]
        if task.weight > 0:
            average[rest] += task.weight * held * chances[rest]


@inlined
def back_up(
    tree: PeggingTree, task: Task, work: Scratch, state: int, offset: int, depth: int,
    out: np.ndarray,
) -> None:  # fmt: skip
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
            discount = task.gain_discount if regrets[rest] > 0 else task.loss_discount
            regrets[rest] = regrets[rest] * discount + values[rest] - out[joined[rest]]


@inlined
def _ending(
    tree: PeggingTree, player: int, unlaid: np.ndarray, state: int, pegged: int,
    reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """Fills `out` with the player's values once no choices are left, so each result is fixed."""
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


# The solver, which runs those passes as a game for `cfr.solve`.

Ranges = tuple[np.ndarray, np.ndarray]  # pone's and the dealer's chance of each keep

# Each player allows this chance for any card that the other "never" lays, so that every
# history has beliefs and a sound reply.
TREMBLE = 0.001
DISCOUNTING = Discounting(alpha=1.5, beta=0.5, gamma=2)

_DEPTH = 20
SIZES = np.array([set_count(cards) for cards in range(5)])


class PeggingSolver:
    """The regrets and average strategy of the play. `ranges` may change between iterations."""

    def __init__(self, machine: PlayMachine, ranges: Ranges) -> None:
        self.machine, self.ranges = machine, ranges
        self.kept = int(machine.left[0, PONE])
        opened = machine.open_states
        widths = (machine.limit - machine.floor)[:opened] * SIZES[machine.held - 1]
        self.skips, self.size = machine.lay_out(widths)
        self.regrets = np.zeros(self.size, np.float32)
        self.average = np.zeros(self.size, np.float32)
        self._tree = PeggingTree(*machine, self.skips, _endings(machine), SIZES, *hand_tables())

    def improve(self, seat: int, discounts: Discounts) -> None:
        # Any keep may turn up, so that every keep gets a sound strategy.
        anything = ways(self.kept, FULL_PACK) * self._possible()
        theirs = self.ranges[1 - seat] + TREMBLE * anything / anything.sum()
        numbers = np.array([TREMBLE, *discounts], np.float32)
        self._pass(Task(seat, self.regrets, self.average, True, *numbers), theirs)

    def exploitability(self) -> float:
        """Returns what a best response gains on the average strategy, in points a deal."""
        return sum(self.best_responses(self.average)) / 2

    def best_responses(self, strategy: np.ndarray) -> tuple[float, float]:
        """Returns the net pegging of pone's and the dealer's best response to `strategy`."""
        numbers, ranges = np.zeros(4, np.float32), self.ranges
        total = pair_weights(ranges, self.kept).sum()
        values = [
            self._pass(Task(player, strategy, strategy, False, *numbers), ranges[1 - player])
            @ per_ordered_hand(ranges[player], self.kept)
            for player in (PONE, DEALER)
        ]
        return float(values[PONE] / total), float(values[DEALER] / total)

    def _pass(self, task: Task, their_range: np.ndarray) -> np.ndarray:
        """Returns the value of each of the player's keeps. The cores share out the 13 leads."""
        reach = per_ordered_hand(their_range, self.kept).astype(np.float32)
        top, out = _scratch(), np.zeros(SIZES[-1], np.float32)
        spare: SimpleQueue[Scratch] = SimpleQueue()
        for _ in range(usable_cores()):
            spare.put(_scratch())

        def follow(lead: int) -> None:
            work = spare.get()
            walk(self._tree, task, work, 0, 0, 0, 0, reach, out, lead)
            top.values[0, lead] = work.values[0, lead]
            spare.put(work)

        side_by_side(follow, range(13)[::-1])
        match_regrets(self._tree, task, top, 0, 0, 0)
        back_up(self._tree, task, top, 0, 0, 0, out)
        return out[: SIZES[self.kept]].astype(float)

    def _possible(self) -> np.ndarray:
        """Returns whether each keep can be dealt, since a test's pack may lack some ranks."""
        in_pack = self.machine.following[0] != NO_MOVE
        return np.asarray(in_pack[rank_sets(self.kept)].all(axis=1))


def pair_weights(ranges: Ranges, kept: int) -> np.ndarray:
    """Returns the joint range of [pone's keep, dealer's keep], allowing for card removal."""
    return np.asarray(ranges[PONE][:, None] * pairs_of_keeps(kept) * ranges[DEALER])


def pairs_of_keeps(kept: int) -> np.ndarray:
    """Returns the chance that [keep, other keep], suited independently, share no card."""
    alone = np.maximum(ways(kept, FULL_PACK), 1)
    return np.asarray(ways(kept, np.maximum(4 - rank_counts(kept), 0)) / alone)


def per_ordered_hand(chances: np.ndarray, kept: int) -> np.ndarray:
    """Divides each keep's chance by the ways to deal it in order, as card removal needs."""
    orders = np.array([factorial(copies) for copies in range(5)])[rank_counts(kept)].prod(axis=1)
    divided: np.ndarray = chances / (ways(kept, FULL_PACK) * orders)
    return divided


def _endings(machine: PlayMachine) -> np.ndarray:
    """Returns `PeggingTree.endings`, by playing each pair of last cards from each closed state."""
    opened = machine.open_states
    shape = (len(machine.turn) - opened, 13, 13)
    state, *cards = np.indices(shape).reshape(3, -1)
    state += opened
    points = np.zeros(len(state), np.int8)
    while len(live := np.flatnonzero(machine.turn[state] != OVER)):
        at = state[live]
        card = np.where(machine.turn[at] == DEALER, cards[DEALER][live], cards[PONE][live])
        move = np.where(card < machine.limit[at], card, GO)
        points[live] += machine.points[at, move]
        state[live] = machine.following[at, move]  # NO_MOVE is the last state, where play is over
    endings = np.zeros((2, shape[0], 13, 16), np.int8)  # sixteen columns fill a vector register
    endings[DEALER, ..., :13] = points.reshape(shape)
    endings[PONE, ..., :13] = -points.reshape(shape).transpose(0, 2, 1)
    return endings


def hand_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Returns the tables `joined`, `ranks`, `copies` and `counts` of `PeggingTree`."""
    joined = np.zeros((5, 13, SIZES[3]), np.uint16)
    ranks = np.zeros((5, SIZES[4], 4), np.uint8)
    counts = np.zeros((5, SIZES[4], 13), np.float32)
    for cards in range(1, 5):
        joined[cards, :, : SIZES[cards - 1]] = unions(1, cards - 1)
        ranks[cards, : SIZES[cards], :cards] = rank_sets(cards)
        counts[cards, : SIZES[cards]] = rank_counts(cards)
    copies = np.tril(ranks[..., None] == ranks[..., None, :], -1).sum(axis=-1, dtype=np.float32)
    return joined, ranks, copies, counts


def _scratch() -> Scratch:
    def space(*shape: int) -> np.ndarray:
        return np.zeros((_DEPTH, *shape), np.float32)

    hands = int(SIZES[4])
    return Scratch(
        chances=space(13, int(SIZES[3])),
        totals=space(hands),
        choices=space(hands),
        reach=space(hands),
        values=space(MOVES, hands),
        unlaid=np.full(MOVES, 4, np.float32),
    )


# Turns the solver's average strategy into the shipped four-bit policy, and back again.


class _Choices(NamedTuple):
    """Histories that are alike, and the hands that have the same number of options in them."""

    states: np.ndarray  # [history]
    offsets: np.ndarray  # [history]: in the policy
    hands: np.ndarray  # [hand]
    slots: np.ndarray  # [hand]
    cells: np.ndarray  # [history, hand, option]: in the solver's arrays


def pack(solver: PeggingSolver) -> PlayPolicy:
    """Returns the solver's average strategy as a policy, with chances rounded to fifteenths."""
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
    """Returns the policy in the solver's layout, so that best responses can measure what ships."""
    strategy = np.zeros(solver.size, np.float32)
    for group in _every_choice(solver, policy.skips):
        histories, hands, options = group.cells.shape
        chances = policy.chances(
            group.states.repeat(hands), group.offsets.repeat(hands), np.tile(group.hands, histories)
        )
        strategy[group.cells] = chances[:, :options].reshape(group.cells.shape)
    return strategy


def pair_values(policy: PlayPolicy, keeps: np.ndarray) -> np.ndarray:
    """Returns the dealer's mean net pegging for [pone's keep, dealer's keep], among `keeps`."""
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
    """Returns three rows: each history's state, its offset in the solver and in the policy."""
    levels = [np.zeros((3, 1), np.int64)]
    while levels[-1].size:
        states, solver_offsets, offsets = levels[-1]
        children = solver.machine.following[states]
        parent, move = np.nonzero((children >= 0) & (children < len(skips)))
        edge = states[parent], move
        below = solver_offsets[parent] + solver.skips[edge], offsets[parent] + skips[edge]
        levels.append(np.stack([children[parent, move], *below]))
    return np.hstack(levels)
