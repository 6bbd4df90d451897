"""Solves the play of a last deal, by counterfactual regret minimisation. `LastPlay` runs it.

As in `solver/pegging.py`, a pass serves one player: it carries down the other's *reach*, the chance
of holding each hand and having played so, and carries up the value of each of the player's hands.
The payoff is that pone wins, so the lines in which the dealer pegs out cost nothing.

A state is *closed* when each player has one card, or one of them has none. Nothing is then left to
guess, so its result is tabulated. That *ending* is twice the points that pone pegs from there, plus
1 if the dealer is held short. So pone wants it to be high.

Pone's hands are bucketed into *kinds*, by how far their show falls short, and the dealer's are all
of one kind. Any end to the play wins for pone's first so many kinds, which is its *level*. So both
arrays are kept as [hand, level], and an ending touches one number of each:

- reach has the sum over the kinds below that level;
- values have what is won by all of the kinds below it.
"""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from cribstats.models.champion import KINDS, SHORT_BY, Needs
from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    MOST_CHOICES,
    MOVES,
    NO_MOVE,
    OVER,
    PONE,
    PlayHands,
    PlayMachine,
    play_hands,
)
from cribstats.scoring.combinatorics import set_count
from cribstats.solver.cfr import Discounts, regret_matching
from cribstats.solver.compiling import compiled, inlined, lean
from cribstats.solver.pegging import SIZES, hand_tables, pairs_of_keeps, per_ordered_hand

OPEN = -1  # in place of the endings of a state that is not yet closed


class PlayEndings(NamedTuple):
    starts: np.ndarray  # [state]: where its endings are, or OPEN
    table: np.ndarray  # [dealer's need - 1, start + pone's hand * dealer's hands + dealer's hand]


def endings_of(machine: PlayMachine, most_need: int) -> PlayEndings:
    closed = (machine.turn == OVER) | (machine.left.min(axis=1) == 0) | (machine.left <= 1).all(1)
    sizes = SIZES[machine.left].prod(axis=1) * closed
    starts = np.where(closed, sizes.cumsum() - sizes, OPEN)
    endings = PlayEndings(starts, np.zeros((most_need, sizes.sum()), np.uint8))
    _fill(machine, play_hands(), np.array(FIRST), endings)
    return endings


@compiled
def _fill(machine: PlayMachine, hands: PlayHands, first: np.ndarray, endings: PlayEndings) -> None:
    """Fills in the endings from the last state back, since every move leads to a later one."""
    for state in np.flatnonzero(endings.starts != OPEN)[::-1]:
        pones, dealers = machine.left[state]
        at = endings.starts[state]
        for pone in range(first[pones], first[pones + 1]):
            for dealer in range(first[dealers], first[dealers + 1]):
                for need in range(1, len(endings.table) + 1):
                    best = _best(machine, hands, first, endings, state, need, pone, dealer)
                    endings.table[need - 1, at] = best
                at += 1


@compiled
def _best(
    machine: PlayMachine, hands: PlayHands, first: np.ndarray, endings: PlayEndings,
    state: int, need: int, pone: int, dealer: int,
) -> int:  # fmt: skip
    """Returns the ending that the player on turn would choose, with these two hands."""
    turn = machine.turn[state]
    if turn == OVER:
        return 1
    hand, best = pone if turn == PONE else dealer, 0
    options = hands.choices[machine.limit[state], hand]
    for option in range(max(options, 1)):
        move, rest = (
            (hands.ranks[hand, option], hands.after[hand, option]) if options else (GO, hand)
        )
        after, points = machine.following[state, move], machine.points[state, move]
        ending = 0
        if after != NO_MOVE and points < need:
            pones, dealers = machine.left[after]
            row = (rest if turn == PONE else pone) - first[pones]
            column = (rest if turn == DEALER else dealer) - first[dealers]
            at = endings.starts[after] + row * (first[dealers + 1] - first[dealers]) + column
            ending = endings.table[need - 1 - max(points, 0), at] + 2 * max(-points, 0)
        if option == 0 or (ending > best) == (turn == PONE):
            best = ending
    return best


# One pass of counterfactual regret minimisation over the play of a last deal.

LEARN, FOLLOW, BEST_RESPONSE = range(3)  # what the player does. Only the first changes any regret
_ZERO, _ONE = np.float32(0), np.float32(1)


class LastDealTree(NamedTuple):
    following: np.ndarray  # the first six are those of `PlayMachine`
    points: np.ndarray
    turn: np.ndarray
    left: np.ndarray
    floor: np.ndarray
    limit: np.ndarray
    skips: np.ndarray  # [open state, move]: from a history's block to its child's
    starts: np.ndarray  # these two are those of `PlayEndings`
    endings: np.ndarray
    sizes: np.ndarray  # [cards]: how many hands
    choices: np.ndarray  # [cards, limit, hand]: how many of its options fit
    options: np.ndarray  # [cards, hand, option]: the rank
    rests: np.ndarray  # [cards, hand, option]: the hand that is left
    ranks: np.ndarray  # [cards, hand, position]
    copies: np.ndarray  # [cards, hand, position]: how many of that rank come before it
    counts: np.ndarray  # [cards, hand, rank]


class LastDealTask(NamedTuple):
    player: int
    mode: int
    pone_need: int
    levels: np.ndarray  # [what pone has pegged, ending]
    regrets: np.ndarray  # a history's block is [hand, option, kind]
    gain_discount: np.float32  # as in `Discounts`
    loss_discount: np.float32


class LastDealScratch(NamedTuple):
    """One thread's working space."""

    below: np.ndarray  # [depth, move, hand and level]: the reach after their move, or my values
    reached: np.ndarray  # [depth, move]: whether they ever make it
    unlaid: np.ndarray  # [rank]


@lean
def walk(
    tree: LastDealTree, task: LastDealTask, work: LastDealScratch,
    state: int, offset: int, depth: int,
    pone_pegged: int, dealer_need: int, ways: np.float32, reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """One step of CFR: adds the counterfactual value of each of the player's hands at this point in
    the play to `out`. `ways` is the number of ways to suit the cards laid."""
    mine = tree.turn[state] == task.player
    if not mine:
        split_reach(tree, task, work, state, offset, depth, reach)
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
        back_up(tree, task, work, state, offset, depth, out)


@inlined
def split_reach(
    tree: LastDealTree, task: LastDealTask, work: LastDealScratch,
    state: int, offset: int, depth: int, reach: np.ndarray,
) -> None:  # fmt: skip
    """Splits the opponent's reach among their moves, into `work.below`, when they are on turn."""
    # With the number of kinds known to the compiler, the loops over them are unrolled.
    if task.player == DEALER:
        _split_reach(tree, task, work, state, offset, depth, reach, KINDS)
    else:
        _split_reach(tree, task, work, state, offset, depth, reach, 1)


@inlined
def back_up(
    tree: LastDealTree, task: LastDealTask, work: LastDealScratch,
    state: int, offset: int, depth: int, out: np.ndarray,
) -> None:  # fmt: skip
    """Adds the values of the player's own moves to `out`, and updates the regrets."""
    if task.player == PONE:
        _back_up(tree, task, work, state, offset, depth, out, KINDS)
    else:
        _back_up(tree, task, work, state, offset, depth, out, 1)


@inlined
def _split_reach(
    tree: LastDealTree, task: LastDealTask, work: LastDealScratch,
    state: int, offset: int, depth: int, reach: np.ndarray, kinds: int,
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
def _back_up(
    tree: LastDealTree, task: LastDealTask, work: LastDealScratch,
    state: int, offset: int, depth: int, out: np.ndarray, kinds: int,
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
                value = below[ranks[option], rests[option] * width + kind + 1]
                old = regrets[option * kinds]
                discount = task.gain_discount if old > 0 else task.loss_discount
                regrets[option * kinds] = old * discount + value - mean
            out[hand * width + kind + 1] += mean - next_kind
            next_kind = mean


@inlined
def _chance(regrets: np.ndarray, option: int, options: int, kinds: int) -> np.float32:
    """Returns an option's chance: in proportion to positive regret, or else uniform."""
    total = _ZERO
    for other in range(options):
        total += max(regrets[other * kinds], _ZERO)
    gain = max(regrets[option * kinds], _ZERO)
    return (gain if total > 0 else _ONE) / (total if total > 0 else np.float32(options))


@inlined
def _end(
    tree: LastDealTree, task: LastDealTask, unlaid: np.ndarray, state: int, pegged: int, need: int,
    ways: np.float32, reach: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """Adds the player's values to `out` at a leaf: where pone has pegged out, or nobody has a
    choice left."""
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


# The play of a last deal, as a strategy that improves with each pass.

_DEPTH = 14
_NO_DISCOUNTS = Discounts(1, 1, 0)
_KINDS = np.array([KINDS, 1])  # by seat


class Range(NamedTuple):
    """How likely a player is to hold each keep."""

    keeps: np.ndarray
    kinds: np.ndarray  # [kind, keep]. They add up to less, as pone's hopeless hands have no kind


class LastPlay:
    """The regrets of a last deal's play. They carry over to the next score, which is similar."""

    def __init__(self, machine: PlayMachine, most_dealer_need: int, pool: Executor) -> None:
        self.machine, self.kept, self._pool = machine, int(machine.left[0, PONE]), pool
        endings, opened = endings_of(machine, most_dealer_need), machine.open_states
        choosing = (endings.starts[:opened] == OPEN) & (machine.held > 1)
        blocks = SIZES[machine.held] * machine.held * _KINDS[machine.turn[:opened]] * choosing
        self._skips, size = machine.lay_out(blocks)
        self.regrets = np.zeros(size, np.float32)
        _, ranks, copies, counts = hand_tables()
        self._tree = LastDealTree(
            *machine, self._skips, *endings, SIZES, *_options_by_size(), ranks, copies, counts
        )
        self._pairs = pairs_of_keeps(self.kept)

    def improve(self, seat: int, needs: Needs, theirs: Range, discounts: Discounts) -> np.ndarray:
        """Updates the seat's regrets in one pass of CFR, and returns pone's chance of winning for
        each [shortfall of the hand, keep]."""
        return self._pass(seat, LEARN, needs, theirs, discounts)

    def pone_wins(self, seat: int, needs: Needs, theirs: Range, best_response: bool) -> np.ndarray:
        """Returns pone's chance of winning for each [shortfall of the hand, keep], if this seat
        plays its current strategy, or else its best response."""
        return self._pass(seat, BEST_RESPONSE if best_response else FOLLOW, needs, theirs)

    def _pass(
        self,
        seat: int,
        mode: int,
        needs: Needs,
        theirs: Range,
        discounts: Discounts = _NO_DISCOUNTS,
    ) -> np.ndarray:
        reach = np.zeros((len(theirs.keeps), len(theirs.kinds) + 1), np.float32)
        reach[:, 1:] = per_ordered_hand(theirs.kinds.cumsum(axis=0), self.kept).T
        factors = np.float32(discounts.gains), np.float32(discounts.losses)
        task = LastDealTask(seat, mode, needs.pone, _levels(needs), self.regrets, *factors)
        by_level = self._from_the_lead(task, needs, reach.ravel()).reshape(len(reach), -1).T
        by_kind = by_level[:0:-1].cumsum(axis=0, dtype=float)[::-1]
        meeting = self._pairs @ theirs.keeps  # how much of their range can be dealt beside a keep
        return np.asarray(np.abs(per_ordered_hand(by_kind, self.kept)) / np.maximum(meeting, 1e-12))

    def first_cards(self, seat: int) -> np.ndarray:
        """Returns pone's leads, [kind, keep, option], or the replies, [rank led, keep, option]."""
        if seat == PONE:
            return self._strategy(0, KINDS)
        return np.concatenate([self._strategy(offset, 1) for offset in self._skips[0, :13]])

    def _strategy(self, offset: int, kinds: int) -> np.ndarray:
        keeps = set_count(self.kept)
        regrets = np.zeros((keeps, MOST_CHOICES, kinds))
        block = self.regrets[offset : offset + keeps * self.kept * kinds]
        regrets[:, : self.kept] = block.reshape(keeps, self.kept, kinds)
        held = np.arange(MOST_CHOICES) < self._tree.choices[self.kept, -1, :keeps, None]
        return regret_matching(regrets.transpose(2, 0, 1), held)

    def _from_the_lead(self, task: LastDealTask, needs: Needs, reach: np.ndarray) -> np.ndarray:
        """Returns the player's values at the root. The cores share out the 13 leads."""
        tree, top, leading = self._tree, _scratch(), task.player == PONE
        size = set_count(self.kept) * (_KINDS[task.player] + 1)

        def follow(lead: int) -> np.ndarray:
            work, values = _scratch(), np.zeros(size, np.float32)
            ways, onward = work.unlaid[lead], reach if leading else top.below[0, lead]
            work.unlaid[lead] -= 1
            state, offset = int(tree.following[0, lead]), int(self._skips[0, lead])
            if state != NO_MOVE:
                walk(tree, task, work, state, offset, 1, 0, needs.dealer, ways, onward, values)
            return values

        if not leading:
            split_reach(tree, task, top, 0, 0, 0, reach)
            return np.asarray(sum(self._pool.map(follow, range(13))))
        top.below[0, :13, :size] = list(self._pool.map(follow, range(13)))
        values = np.zeros(size, np.float32)
        back_up(tree, task, top, 0, 0, 0, values)
        return values


def _levels(needs: Needs) -> np.ndarray:
    """For [what pone has pegged, how the play ends], returns how many of the shortfalls that pone's
    hand may have are small enough to win."""
    pegged, ending = np.indices((needs.pone + 1, 256))
    points, dealer_held = pegged + ending // 2, ending % 2
    counted_out = np.searchsorted(SHORT_BY, points, side="right") * dealer_held
    return np.where(points >= needs.pone, KINDS, counted_out).astype(np.uint8)


def _options_by_size() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    hands = play_hands()
    choices = np.zeros((5, MOVES, SIZES[-1]), np.uint8)
    options, rests = (np.zeros((5, SIZES[-1], MOST_CHOICES), t) for t in (np.uint8, np.uint16))
    for cards in range(1, 5):
        these, count = slice(FIRST[cards], FIRST[cards + 1]), SIZES[cards]
        choices[cards, :, :count] = hands.choices[:, these]
        options[cards, :count] = hands.ranks[these]
        rests[cards, :count] = np.maximum(hands.after[these] - FIRST[cards - 1], 0)
    return choices, options, rests


def _scratch() -> LastDealScratch:
    return LastDealScratch(
        below=np.zeros((_DEPTH, MOVES, SIZES[-1] * (KINDS + 1)), np.float32),
        reached=np.zeros((_DEPTH, MOVES), bool),
        unlaid=np.full(MOVES, 4, np.float32),
    )
