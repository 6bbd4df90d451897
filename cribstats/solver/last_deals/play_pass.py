"""One pass of counterfactual regret minimisation over the play of a last deal.

As in `pegging_pass.py`, a pass serves one player: it carries down the other's *reach*, the chance
of holding each hand and having played so, and carries up the value of each of the player's hands.
The payoff is that pone wins, so the lines in which the dealer pegs out cost nothing.

Pone's hands come in kinds, and the dealer's are all of one kind. Any end to the play wins for
pone's first so many kinds, which is its *level*. So both arrays are kept as [hand, level], and an
ending touches one number of each:

- reach has the sum over the kinds below that level;
- values have what is won by all of the kinds below it.
"""

from typing import NamedTuple

import numpy as np

from cribstats.models.last_deals import KINDS
from cribstats.models.play_machine import DEALER, GO, MOVES, PONE
from cribstats.solver.compiling import inlined, lean
from cribstats.solver.last_deals.endings import OPEN

LEARN, FOLLOW, BEST_RESPONSE = range(3)  # what the player does. Only the first changes any regret
_ZERO, _ONE = np.float32(0), np.float32(1)


class Tree(NamedTuple):
    following: np.ndarray
    points: np.ndarray
    turn: np.ndarray
    left: np.ndarray
    floor: np.ndarray
    limit: np.ndarray
    skips: np.ndarray  # [open state, move]
    starts: np.ndarray  # these two are `Endings`
    endings: np.ndarray
    sizes: np.ndarray  # [cards]: how many hands
    choices: np.ndarray  # [cards, limit, hand]: how many of its options fit
    options: np.ndarray  # [cards, hand, option]: the rank
    rests: np.ndarray  # [cards, hand, option]: the hand that is left
    ranks: np.ndarray  # [cards, hand, position]
    copies: np.ndarray  # [cards, hand, position]: how many of that rank come before it
    counts: np.ndarray  # [cards, hand, rank]


class Task(NamedTuple):
    player: int
    mode: int
    pone_need: int
    levels: np.ndarray  # [what pone has pegged, ending]
    regrets: np.ndarray  # a history's block is [hand, option, kind]
    keep_gains: np.float32  # discounts on the regrets so far
    keep_losses: np.float32


class Scratch(NamedTuple):
    """One thread's working space."""

    below: np.ndarray  # [depth, move, hand and level]: the reach after their move, or my values
    reached: np.ndarray  # [depth, move]: whether they ever make it
    unlaid: np.ndarray  # [rank]


@lean
def walk(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int,
    pone_pegged: int, dealer_need: int, ways: np.float32, reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """Adds the player's values to `out`. `ways` is the number of ways to suit the cards laid."""
    mine = tree.turn[state] == task.player
    if not mine:
        share_out(tree, task, work, state, offset, depth, reach)
    for move in range(MOVES):
        child, points = np.int64(tree.following[state, move]), tree.points[state, move]
        if child < 0 or not (mine or work.reached[depth, move]):
            continue
        below = work.below[depth, move]
        onward, values = (reach, below) if mine else (below, out)
        if mine:
            for at in range(tree.sizes[tree.left[child, task.player]] * _width(task.player)):
                values[at] = 0
        pegged, need = pone_pegged + max(-points, 0), dealer_need - max(points, 0)
        now = ways if move == GO else ways * work.unlaid[move]
        if need <= 0 or now == 0:
            continue
        work.unlaid[move] -= 1
        if pegged >= task.pone_need or tree.starts[child] != OPEN:
            _end(tree, task, work.unlaid, child, pegged, need, now, onward, values)  # type: ignore[arg-type]
        else:
            start = offset + tree.skips[state, move]
            walk(tree, task, work, child, start, depth + 1, pegged, need, now, onward, values)  # type: ignore[arg-type]
        work.unlaid[move] += 1
    if mine:
        settle(tree, task, work, state, offset, depth, out)


@inlined
def share_out(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int, reach: np.ndarray
) -> None:
    """The other player is on turn: shares their reach among their moves."""
    # With the number of kinds known to the compiler, the loops over them are unrolled.
    if task.player == DEALER:
        _share_out(tree, task, work, state, offset, depth, reach, KINDS)
    else:
        _share_out(tree, task, work, state, offset, depth, reach, 1)


@inlined
def settle(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int, out: np.ndarray
) -> None:
    """The player is on turn: adds the values of the moves to `out`, and updates the regrets."""
    if task.player == PONE:
        _settle(tree, task, work, state, offset, depth, out, KINDS)
    else:
        _settle(tree, task, work, state, offset, depth, out, 1)


@inlined
def _share_out(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int,
    reach: np.ndarray, kinds: int,
) -> None:  # fmt: skip
    cards, width = tree.left[state, tree.turn[state]], kinds + 1
    below, reached = work.below[depth], work.reached[depth]
    for move in range(MOVES):
        reached[move] = False
        if tree.following[state, move] >= 0:
            for at in range(tree.sizes[cards - (move != GO)] * width):
                below[move, at] = 0
    for hand in range(tree.sizes[cards]):
        held, options = reach[hand * width :], tree.choices[cards, tree.limit[state], hand]
        if held[kinds] == 0:
            continue
        if options == 0:
            reached[GO] = True
            for level in range(1, width):
                below[GO, hand * width + level] = held[level]
        for option in range(options):
            rank, rest = tree.options[cards, hand, option], tree.rests[cards, hand, option]
            regrets, so_far = task.regrets[offset + hand * cards * kinds :], _ZERO
            for kind in range(kinds):
                if held[kind + 1] > held[kind]:
                    chance = _chance(regrets[kind:], option, options, kinds)
                    so_far += (held[kind + 1] - held[kind]) * chance
                below[rank, rest * width + kind + 1] = so_far
            reached[rank] |= so_far > 0


@inlined
def _settle(
    tree: Tree, task: Task, work: Scratch, state: int, offset: int, depth: int,
    out: np.ndarray, kinds: int,
) -> None:  # fmt: skip
    cards, width, below = tree.left[state, task.player], kinds + 1, work.below[depth]
    for hand in range(tree.sizes[cards]):
        ranks, rests = tree.options[cards, hand], tree.rests[cards, hand]
        options = tree.choices[cards, tree.limit[state], hand]
        if ranks[0] < tree.floor[state]:  # ruled out by an earlier go
            continue
        if options <= 1:
            move, rest = (ranks[0], np.int64(rests[0])) if options else (np.uint8(GO), hand)
            for level in range(1, width):
                out[hand * width + level] += below[move, rest * width + level]
            continue
        next_kind = _ZERO
        for kind in range(kinds - 1, -1, -1):
            regrets, mean = task.regrets[offset + hand * cards * kinds + kind :], _ZERO
            best = np.float32(-1e30)
            for option in range(options):
                values = below[ranks[option], rests[option] * width + kind :]
                if kind + 1 < kinds:  # what wins for the next kind wins for this one
                    values[1] += values[2]
                mean += values[1] * _chance(regrets, option, options, kinds)
                best = max(best, values[1])
            if task.mode == BEST_RESPONSE:
                mean = best
            for option in range(options if task.mode == LEARN else 0):
                value, old = (
                    below[ranks[option], rests[option] * width + kind + 1],
                    regrets[option * kinds],
                )
                kept = task.keep_gains if old > 0 else task.keep_losses
                regrets[option * kinds] = old * kept + value - mean
            out[hand * width + kind + 1] += mean - next_kind
            next_kind = mean


@inlined
def _chance(regrets: np.ndarray, option: int, options: int, kinds: int) -> np.float32:
    """Regret matching: in proportion to the positive regrets, or evenly if there are none."""
    total = _ZERO
    for other in range(options):
        total += max(regrets[other * kinds], _ZERO)
    gain = max(regrets[option * kinds], _ZERO)
    return (gain if total > 0 else _ONE) / (total if total > 0 else np.float32(options))


@inlined
def _end(
    tree: Tree, task: Task, unlaid: np.ndarray, state: int, pegged: int, need: int,
    ways: np.float32, reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """Pone has pegged out, or each pair of hands has a fixed ending."""
    pones, dealers = tree.left[state, PONE], tree.left[state, DEALER]
    levels = task.levels[min(pegged, task.pone_need)]
    endings = tree.endings[need - 1, max(tree.starts[state], 0) :]
    stride = tree.starts[state] != OPEN  # if it is open, pone is out, and any ending will do
    if pones == 1 and dealers == 1:  # nearly all of them
        _last_cards(task.player, unlaid, levels, endings, ways, reach, out)
        return
    mine, theirs = tree.left[state, task.player], tree.left[state, 1 - task.player]
    their_width = _width(1 - task.player)
    for other in range(tree.sizes[theirs]):
        if reach[(other + 1) * their_width - 1] == 0:
            continue
        their_ways = ways
        for at in range(theirs):
            their_ways *= unlaid[tree.ranks[theirs, other, at]] - tree.copies[theirs, other, at]
        for own in range(tree.sizes[mine]):
            both = their_ways
            for at in range(mine):
                rank = tree.ranks[mine, own, at]
                both *= unlaid[rank] - tree.copies[mine, own, at] - tree.counts[theirs, other, rank]
            if task.player == PONE:
                level = levels[endings[stride * (own * tree.sizes[theirs] + other)]]
                out[own * (KINDS + 1) + level] += both * reach[other * 2 + 1]
            else:
                level = levels[endings[stride * (other * tree.sizes[mine] + own)]]
                out[own * 2 + 1] -= both * reach[other * (KINDS + 1) + level]


@inlined
def _last_cards(
    player: int, unlaid: np.ndarray, levels: np.ndarray, endings: np.ndarray,
    ways: np.float32, reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    for other in range(13):
        their_ways = ways * unlaid[other]
        unlaid[other] -= 1
        if player == PONE and reach[other * 2 + 1] > 0:
            chance = their_ways * reach[other * 2 + 1]
            for own in range(13):
                out[own * (KINDS + 1) + levels[endings[own * 13 + other]]] += chance * unlaid[own]
        elif player == DEALER and reach[other * (KINDS + 1) + KINDS] > 0:
            for own in range(13):
                winning = reach[other * (KINDS + 1) + levels[endings[other * 13 + own]]]
                out[own * 2 + 1] -= their_ways * unlaid[own] * winning
        unlaid[other] += 1


@inlined
def _width(seat: int) -> int:
    return KINDS + 1 if seat == PONE else 2
