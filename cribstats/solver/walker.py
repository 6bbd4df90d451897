"""One compiled pass of counterfactual regret minimisation (CFR) over the two-player play.

A pass serves one player, and visits every *history*: the cards and gos so far. It carries down the
other player's *reach*, which is the chance of having each holding and having played so. It carries
up the value of each of the player's own holdings. A game brings the function that values a leaf:
`pegging.py` plays for points, and `last_deals/play.py` to win.

A *holding* is all that a player knows in private. That is the ranks in hand, and a *kind*: a game
may sort a seat's hands into several, such as by their show. Its number is hand * kinds + kind.
Each history has a block of regrets, one for each [rank laid, holding that is left].

Card removal is exact: ranges come divided by their ordered suit counts, and each card laid
multiplies by how many of its rank were still unlaid.
"""

from collections.abc import Callable
from itertools import product
from math import factorial
from typing import Any, NamedTuple

import numpy as np

from cribstats.analysis.search.tree import NEVER_OUT
from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    MOST_CHOICES,
    MOVES,
    NO_MOVE,
    PONE,
    PlayMachine,
    play_hands,
)
from cribstats.scoring.combinatorics import FULL_PACK, rank_counts, rank_sets, set_count, ways
from cribstats.solver.cfr import Discounts
from cribstats.solver.compiling import inlined, lean
from cribstats.system.cores import side_by_side

SIZES = np.array([set_count(cards) for cards in range(5)])  # [cards]: how many hands
# What the player does in a pass: update the regrets, keep to the strategy, or take the best cards.
LEARN, FOLLOW, BEST_RESPONSE = range(3)

_ZERO, _ONE = np.float32(0), np.float32(1)
_DEPTH = 20  # more than the cards and gos of any play

# A game's compiled function of (tree, task, work, history, reach, out). It fills `out` with the
# value of each of the player's holdings at a leaf.
LeafValues = Callable[..., None]


class HistoryTree(NamedTuple):
    """The tables from which a pass finds its way among histories, and among holdings."""

    machine: PlayMachine
    closed: np.ndarray  # [state]: whether the game values it as a leaf
    skips: np.ndarray  # [open state, move]: from a history's block of regrets to its child's
    size: int  # of all the blocks together
    holdings: np.ndarray  # [seat, cards]: how many there are
    options: np.ndarray  # [seat, cards, holding, option]: its different ranks, lowest first
    rests: np.ndarray  # [seat, cards, holding, option]: the holding that is left after that rank
    choices: np.ndarray  # [seat, cards, limit, holding]: how many of its options fit
    ranks: np.ndarray  # [cards, hand, position]
    copies: np.ndarray  # [cards, hand, position]: how many of that rank come before it
    counts: np.ndarray  # [cards, hand, rank]


class History(NamedTuple):
    """Where a pass has got to, after some cards and gos."""

    state: int  # in the machine
    offset: int  # of its block of regrets
    depth: int  # the moves so far
    pone: int  # the points pegged so far
    dealer: int


class Task(NamedTuple):
    """What one pass is to do. The last three fields matter only in learning."""

    player: int  # the seat whose values the pass finds
    mode: int
    strategy: np.ndarray  # regrets, or any weights: chances are in proportion to the positive ones
    payoffs: Any  # the tables that the game needs to value a leaf
    needs: tuple[int, int] = NEVER_OUT  # the play stops when pone or the dealer pegs so many
    discounts: Discounts = Discounts(gains=1, losses=1, weight=0)
    average: np.ndarray = np.zeros(0, np.float32)  # if given, the other's strategy is added to it
    tremble: np.float32 = _ZERO  # the least chance of each card that the other may lay


class Scratch(NamedTuple):
    """One thread's working space, with a row for each history on the way down."""

    reach: np.ndarray  # [depth, move, holding]: the other player's, after each of their moves
    is_made: np.ndarray  # [depth, move]: whether they ever make it
    values: np.ndarray  # [depth, move, holding]: the player's, after each move
    unlaid: np.ndarray  # [move]: how many cards of that rank. A go never runs out
    spare: np.ndarray  # for the function that values a leaf


def tree_of(machine: PlayMachine, closed: np.ndarray, kinds: tuple[int, int]) -> HistoryTree:
    """Returns the index tables with which a CFR pass walks the play and finds each regret.

    The `closed` states are the leaves. `kinds` says into how many buckets pone's and the dealer's
    hands are split, beyond their ranks, such as by what they show.
    """
    holdings = np.outer(kinds, SIZES)
    options = np.zeros((2, 5, holdings.max(), MOST_CHOICES), np.uint8)
    rests = np.zeros(options.shape, np.uint16)
    choices = np.zeros((2, 5, MOVES, holdings.max()), np.uint8)
    for seat, cards in product((PONE, DEALER), range(1, 5)):
        hand, kind = np.divmod(np.arange(holdings[seat, cards]), kinds[seat])
        hand, these = FIRST[cards] + hand, slice(len(hand))
        left = np.maximum(play_hands().after[hand] - FIRST[cards - 1], 0)
        options[seat, cards, these] = play_hands().ranks[hand]
        rests[seat, cards, these] = left * kinds[seat] + kind[:, None]
        choices[seat, cards, :, these] = play_hands().choices[:, hand]

    ranks, counts = np.zeros((5, SIZES[4], 4), np.uint8), np.zeros((5, SIZES[4], 13), np.float32)
    for cards in range(1, 5):
        ranks[cards, : SIZES[cards], :cards] = rank_sets(cards)
        counts[cards, : SIZES[cards]] = rank_counts(cards)
    copies = np.tril(ranks[..., None] == ranks[..., None, :], -1).sum(axis=-1, dtype=np.float32)

    opened = slice(machine.open_states)
    fitting = (machine.limit - machine.floor)[opened]
    blocks = fitting * holdings[machine.turn[opened], machine.held - 1]
    skips, size = machine.lay_out(blocks * ~closed[opened])
    return HistoryTree(
        machine, closed, skips, size, holdings, options, rests, choices, ranks, copies, counts
    )


def run_pass(tree: HistoryTree, task: Task, leaf: LeafValues, reach: np.ndarray) -> np.ndarray:
    """Runs one CFR pass over the play for `task.player`, and returns the counterfactual value of
    each holding that the player may start with. In the mode LEARN it also updates the regrets.

    `reach` is the other player's range, after `per_ordered_hand`. The cores share out the 13 leads.
    """
    task = task._replace(discounts=Discounts(*np.array(task.discounts, np.float32)))
    machine, reach = tree.machine, reach.astype(np.float32)
    root, top, is_leading = History(0, 0, 0, 0, 0), _scratch(tree), task.player == PONE

    def follow(lead: int) -> None:
        state, offset = machine.following.item(0, lead), tree.skips.item(0, lead)
        if state == NO_MOVE:  # a test's pack may lack some ranks
            return
        work, onward = _scratch(tree), reach if is_leading else top.reach[0, lead]
        work.unlaid[lead] -= 1
        after = root._replace(state=state, offset=offset, depth=1)
        _walk(tree, task, leaf, work, after, onward, top.values[0, lead])

    if not is_leading:
        _split_reach(tree, task, top, root, reach)
    side_by_side(follow, range(13)[::-1])
    out = np.zeros(tree.holdings[task.player, machine.left[0, PONE]], np.float32)
    if is_leading:
        _back_up(tree, task, top, root, out)
    else:
        out += top.values[0, :, : len(out)].sum(axis=0)
    return out.astype(float)


def per_ordered_hand(chances: np.ndarray, kept: int) -> np.ndarray:
    """Returns `chances[..., keep]` divided by the ways to deal each keep in order. A CFR pass
    multiplies those ways back in from the cards still unlaid, which makes card removal exact."""
    orders = np.array([factorial(copies) for copies in range(5)])[rank_counts(kept)].prod(axis=1)
    return np.asarray(chances / (ways(kept, FULL_PACK) * orders))


def pairs_of_keeps(kept: int) -> np.ndarray:
    """Returns the chance that [keep, other keep] share no card, if each is given suits at random.
    It corrects the product of two ranges for card removal."""
    alone = np.maximum(ways(kept, FULL_PACK), 1)
    return np.asarray(ways(kept, np.maximum(4 - rank_counts(kept), 0)) / alone)


@inlined
def times_ways(
    figure: np.float32,
    tree: HistoryTree,
    unlaid: np.ndarray,
    cards: int,
    hand: int,
    beside_cards: int,
    beside_hand: int,
) -> np.float32:
    """Returns `figure` times the number of ways to deal `hand` in order, from the unlaid cards that
    are not in `beside_hand`. CFR's leaves weight each hand by this, to allow for card removal."""
    if cards == 1 and beside_cards <= 1:  # such a hand's number is its rank
        is_beside = beside_cards == 1 and hand == beside_hand
        return np.float32(figure * (unlaid[hand] - np.float32(is_beside)))
    for position in range(cards):
        rank = tree.ranks[cards, hand, position]
        beside = tree.counts[beside_cards, beside_hand, rank]
        figure *= unlaid[rank] - tree.copies[cards, hand, position] - beside
    return figure


@lean
def _walk(
    tree: HistoryTree,
    task: Task,
    leaf: LeafValues,
    work: Scratch,
    at: History,
    reach: np.ndarray,
    out: np.ndarray,
) -> None:
    """Runs CFR's recursion over the pegging tree from the history `at` (the cards and gos so far).

    It fills `out` with the counterfactual value of each hand that `task.player` may hold there,
    given the opponent's `reach` probabilities.
    """
    machine, state, depth = tree.machine, at.state, at.depth
    is_mine = machine.turn[state] == task.player
    holdings = tree.holdings[task.player, machine.left[state, task.player]]
    for holding in range(holdings):
        out[holding] = 0
    if not is_mine:
        _split_reach(tree, task, work, at, reach)
    for move in range(MOVES):
        child, points = machine.following[state, move], machine.points[state, move]
        if child == NO_MOVE or work.unlaid[move] == 0 or not (is_mine or work.is_made[depth, move]):
            continue
        pone, dealer = at.pone + max(-points, 0), at.dealer + max(points, 0)
        offset = at.offset + tree.skips[state, move]
        after = History(np.int64(child), offset, depth + 1, pone, dealer)  # type: ignore[arg-type]
        values, onward = work.values[depth, move], reach if is_mine else work.reach[depth, move]
        work.unlaid[move] -= move != GO
        if tree.closed[child] or pone >= task.needs[PONE] or dealer >= task.needs[DEALER]:
            leaf(tree, task, work, after, onward, values)
        else:
            _walk(tree, task, leaf, work, after, onward, values)
        work.unlaid[move] += move != GO
        if not is_mine:
            for holding in range(holdings):
                out[holding] += values[holding]
    if is_mine:
        _back_up(tree, task, work, at, out)


@inlined
def _split_reach(
    tree: HistoryTree, task: Task, work: Scratch, at: History, reach: np.ndarray
) -> None:
    """Passes the opponent's reach probabilities down to each of their moves, in a CFR pass.

    They are split by the opponent's strategy, and written to `work.reach`. If the task keeps an
    average strategy, their moves are added to that too.
    """
    machine, state, seat = tree.machine, at.state, 1 - task.player
    cards, onward, is_made = machine.left[state, seat], work.reach[at.depth], work.is_made[at.depth]
    choices, width = tree.choices[seat, cards, machine.limit[state]], tree.holdings[seat, cards - 1]
    start = at.offset - machine.floor[state] * width
    for move in range(MOVES):
        is_made[move] = False
        if machine.following[state, move] != NO_MOVE:
            for holding in range(tree.holdings[seat, cards] if move == GO else width):
                onward[move, holding] = 0
    for holding in range(tree.holdings[seat, cards]):
        held, options = reach[holding], choices[holding]
        if held == 0:
            continue
        if options == 0:
            onward[GO, holding], is_made[GO] = held, True
            continue
        ranks, rests = tree.options[seat, cards, holding], tree.rests[seat, cards, holding]
        total = _positive_regret(task.strategy, start, width, ranks, rests, options)
        steady = _ONE - task.tremble * np.float32(options)
        for option in range(options):
            rank, rest = ranks[option], rests[option]
            if work.unlaid[rank] == 0:  # it would be a fifth card of that rank
                continue
            cell = _cell(start, width, rank, rest)
            chance = _chance(task.strategy[cell], total, options)
            onward[rank, rest] = held * work.unlaid[rank] * (chance * steady + task.tremble)
            is_made[rank] |= onward[rank, rest] > 0
            if len(task.average):
                task.average[cell] += task.discounts.weight * held * chance


@inlined
def _back_up(tree: HistoryTree, task: Task, work: Scratch, at: History, out: np.ndarray) -> None:
    """Backs up CFR values to a node where `task.player` is to move, from the nodes below it.

    For each hand, `out` gets the mean over its moves by the strategy, or the highest for a best
    response. In learning, it also updates the regrets.
    """
    machine, state, seat, values = tree.machine, at.state, task.player, work.values[at.depth]
    cards, floor = machine.left[state, seat], machine.floor[state]
    choices, width = tree.choices[seat, cards, machine.limit[state]], tree.holdings[seat, cards - 1]
    start = at.offset - floor * width
    for holding in range(tree.holdings[seat, cards]):
        ranks, rests = tree.options[seat, cards, holding], tree.rests[seat, cards, holding]
        options = choices[holding]
        if ranks[0] < floor:  # ruled out by an earlier go
            continue
        if options == 0:
            out[holding] = values[GO, holding]
            continue
        if options == 1:
            out[holding] = values[ranks[0], rests[0]] * work.unlaid[ranks[0]]
            continue
        total = _positive_regret(task.strategy, start, width, ranks, rests, options)
        mean, best = _ZERO, np.float32(-1e30)
        for option in range(options):
            rank, rest = ranks[option], rests[option]
            chance = _chance(task.strategy[_cell(start, width, rank, rest)], total, options)
            values[rank, rest] *= work.unlaid[rank]
            mean += chance * values[rank, rest]
            best = max(best, values[rank, rest])
        out[holding] = best if task.mode == BEST_RESPONSE else mean
        if task.mode == LEARN:
            gains, losses, _ = task.discounts
            for option in range(options):
                rank, rest = ranks[option], rests[option]
                cell = _cell(start, width, rank, rest)
                discount = gains if task.strategy[cell] > 0 else losses
                task.strategy[cell] = task.strategy[cell] * discount + values[rank, rest] - mean


@inlined
def _cell(start: int, width: int, rank: int, rest: int) -> np.uint64:
    """Returns the index in the flat array of regrets for laying `rank` and being left with `rest`.

    A history's block is [rank laid, holding that is left], and its row for aces would be at
    `start`. The index is unsigned so that numba skips its check for negative ones.
    """
    return np.uint64(start + rank * width + rest)


@inlined
def _positive_regret(
    regrets: np.ndarray, start: int, width: int, ranks: np.ndarray, rests: np.ndarray, options: int
) -> np.float32:
    """Returns the sum of the positive regrets of one holding's options, by which regret matching
    divides each of them."""
    total = _ZERO
    for option in range(options):
        total += max(regrets[_cell(start, width, ranks[option], rests[option])], _ZERO)
    return total


@inlined
def _chance(regret: np.float32, total: np.float32, options: int) -> np.float32:
    """Returns an option's chance under regret matching: its share of the `total` positive regret.

    If that total is 0, all the `options` are equally likely.
    """
    share = max(regret, _ZERO) if total > 0 else _ONE
    return share / (total if total > 0 else np.float32(options))


def _scratch(tree: HistoryTree) -> Scratch:
    """Returns fresh working arrays for one thread of a CFR pass, with no card yet laid."""
    holdings = tree.holdings[:, tree.machine.left[0, PONE]].max()
    return Scratch(
        reach=np.zeros((_DEPTH, MOVES, holdings), np.float32),
        is_made=np.zeros((_DEPTH, MOVES), bool),
        values=np.zeros((_DEPTH, MOVES, holdings), np.float32),
        unlaid=np.full(MOVES, 4, np.float32),
        spare=np.zeros(holdings, np.float32),
    )
