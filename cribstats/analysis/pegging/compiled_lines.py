"""Lines of play, one holding at a time: the best reply, and every line of one keep.

The twins are `pegging/best_reply.py` and `pegging/lines.py`.
"""

from threading import local
from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.lines import PEGGED_OUT
from cribstats.compiling import inlined, stored_lean
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST, MOST_CHOICES, play_hands
from cribstats.models.play_machine import GO, MOVES, OVER
from cribstats.models.play_policy import STEPS, PlayPolicy

# A line is a row of integers, with the option that it is about to take.
# Its hands, and what has been pegged, take a column for each seat.
_STATE, _OFFSET, _HANDS, _PEGGED, _SCORED, _NODE, _OPTION, _COLUMNS = 0, 1, 2, 4, 6, 7, 8, 9
_DEEPEST = 64  # lines that can be waiting at once: under four for each move of a play
_TWO_CARDS = FIRST[2]  # the first hand that has so many
_MOST_NODES = 4 * 24 * 14**3  # my orders, by their three moves before my last choice, and to spare
_MOST_ROWS = 1 << 18  # for one keep: some thirty times as many as the solved strategy makes
_THREAD = local()


class PlayArrays(NamedTuple):
    """As in `PlayMachine`, `PlayPolicy` and `PlayHands`."""

    following: np.ndarray
    points: np.ndarray
    turn: np.ndarray
    floor: np.ndarray
    limit: np.ndarray
    skips: np.ndarray
    thresholds: np.ndarray
    ranks: np.ndarray
    after: np.ndarray
    choices: np.ndarray
    slots: np.ndarray


@kept_with_model()
def play_arrays(policy: PlayPolicy) -> PlayArrays:
    machine, hands = policy.machine, play_hands()
    arrays = (
        *(machine.following, machine.points, machine.turn, machine.floor, machine.limit),
        *(policy.skips, policy.thresholds, hands.ranks, hands.after, hands.choices, hands.slots),
    )
    views = [array.view() for array in arrays]
    for view in views:  # loaded or solved, they are then of one type, and compiled for once
        view.flags.writeable = False
    return PlayArrays(*views)


class Scratch(NamedTuple):
    """Arrays to work in, since the loops are quicker for making none of their own."""

    lines: np.ndarray  # [line, column]: those that wait to be followed, the next one last
    odds: np.ndarray  # [line]: its chance
    shares: np.ndarray  # [option]
    # In a search, lines that look alike to me share a node.
    children: np.ndarray  # [node, move]: 0 where there is none yet
    parents: np.ndarray
    mine: np.ndarray  # [node]: whether it is my turn
    values: np.ndarray
    # What `lines_against` finds.
    rows: np.ndarray
    chances: np.ndarray


def scratch() -> Scratch:
    """Each thread has its own. Only the part that is used takes memory."""
    if not hasattr(_THREAD, "scratch"):
        _THREAD.scratch = Scratch(
            *(np.empty((_DEEPEST, _COLUMNS), np.int64), np.empty(_DEEPEST), np.empty(MOST_CHOICES)),
            *(np.empty((_MOST_NODES, MOVES), np.int32), np.empty(_MOST_NODES, np.int32)),
            *(np.empty(_MOST_NODES, bool), np.empty(_MOST_NODES)),
            *(np.empty((_MOST_ROWS, 4), np.int16), np.empty(_MOST_ROWS)),
        )
    found: Scratch = _THREAD.scratch
    return found


@inlined
def _solved_share(play: PlayArrays, state: int, offset: int, hand: int, option: int) -> float:
    """How often the solved strategy takes the option, where there are several."""
    fits, low, high = play.limit[state], 0, STEPS
    at = offset + play.slots[play.floor[state], fits, hand] + option
    if option:
        low = play.thresholds[at - 1 >> 1] >> (at - 1 & 1) * 4 & 15
    if option < play.choices[fits, hand] - 1:
        high = play.thresholds[at >> 1] >> (at & 1) * 4 & 15
    return (high - low) * (1 / STEPS)


@inlined
def _branch(
    lines: np.ndarray, odds: np.ndarray, line: int, shares: np.ndarray, options: int
) -> int:
    """Makes the last of the lines into one for each option that has a share, and notes which in
    its `_OPTION`. Returns how many lines there then are."""
    chance, waiting = odds[line], line
    for option in range(options):
        if shares[option]:
            for column in range(_COLUMNS * (waiting > line)):
                lines[waiting, column] = lines[line, column]
            lines[waiting, _OPTION], odds[waiting] = option, chance * shares[option]
            waiting += 1
    return waiting


@inlined
def _lay(play: PlayArrays, lines: np.ndarray, line: int) -> int:
    """Takes the line's option, and returns the move."""
    state, option = lines[line, _STATE], lines[line, _OPTION]
    held, move = _HANDS + play.turn[state], GO
    hand = lines[line, held]
    if play.ranks[hand, option] < play.limit[state]:
        move, lines[line, held] = play.ranks[hand, option], play.after[hand, option]
    points = lines[line, _SCORED] = play.points[state, move]
    lines[line, _PEGGED + (points > 0)] += abs(points)
    lines[line, _STATE] = play.following[state, move]
    if state < len(play.skips):
        lines[line, _OFFSET] += play.skips[state, move]
    return move


@stored_lean
def best_reply(
    play: PlayArrays,
    scratch: Scratch,
    start: tuple[int, int, int, int],
    needs: tuple[int, int, int],
    hands: np.ndarray,
    chances: np.ndarray,
    replies: np.ndarray,
    tremble: float,
    shows: np.ndarray,
    worths: np.ndarray,
    for_points: float,
) -> int:
    """Puts what each of my cards is worth in `scratch.shares`, and returns how many there are.

    `start` is my seat, my hand, the state and the offset. `needs` is mine, theirs and the dealer's
    `to_safety`. `hands` and `chances` are theirs, by [holding]. `replies` and `tremble` are as in
    `Beliefs`, and `shows` and `worths` as `GameWorth.as_tables` gives them.
    """
    lines, odds, shares, children, parents, mine, values, _, _ = scratch
    seat, nodes = start[0], 1
    children[0], values[0] = 0, 0
    for holding in range(len(hands)):
        lines[0], odds[0], waiting = 0, chances[holding], 1
        lines[0, _STATE], lines[0, _OFFSET], lines[0, _OPTION] = start[2], start[3], -1
        lines[0, _HANDS + seat], lines[0, _HANDS + 1 - seat] = start[1], hands[holding]
        while waiting:
            line = waiting - 1
            node, my_first = lines[line, _NODE], -1
            if lines[line, _OPTION] >= 0:
                # Once I have no choice left, there is no need to tell lines apart.
                choosing = node == 0 or lines[line, _HANDS + seat] >= _TWO_CARDS
                my_first = -1 if node else lines[line, _OPTION]
                my_turn, move = play.turn[lines[line, _STATE]] == seat, _lay(play, lines, line)
                if choosing and not children[node, move]:
                    assert nodes < _MOST_NODES
                    children[node, move], parents[nodes], values[nodes] = nodes, node, 0
                    for later in range(MOVES):
                        children[nodes, later] = 0
                    mine[node], mine[nodes], nodes = my_turn, False, nodes + 1
                if choosing:
                    node = lines[line, _NODE] = children[node, move]

            own, theirs = lines[line, _PEGGED + seat], lines[line, _PEGGED + 1 - seat]
            state, turn = lines[line, _STATE], play.turn[lines[line, _STATE]]
            if turn == OVER or own >= needs[0] or theirs >= needs[1]:
                worth, safe = 0.0, int(lines[line, _PEGGED + 1] >= needs[2])
                if own >= needs[0] or theirs >= needs[1]:
                    worth = worths[PEGGED_OUT, own, theirs]
                else:
                    for way in range(shows.shape[1]):
                        shown = theirs + int(shows[holding, way, 0])
                        worth += shows[holding, way, 1] * worths[safe, own, shown]
                values[node] += odds[line] * (worth + for_points * (own - theirs))
                waiting = line
                continue

            hand = lines[line, _HANDS + turn]
            options = play.choices[play.limit[state], hand] if hand >= _TWO_CARDS else 1
            if options <= 1:
                lines[line, _OPTION] = 0
                continue
            for option in range(options):
                if turn == seat:
                    shares[option] = 1
                elif 0 <= my_first < len(replies):
                    shares[option] = replies[my_first, holding, option]
                else:
                    shares[option] = _solved_share(play, state, lines[line, _OFFSET], hand, option)
                if turn != seat:
                    shares[option] += tremble * (1 - options * shares[option])
            waiting = _branch(lines, odds, line, shares, options)
    return _backed_up(scratch, nodes)


@inlined
def _backed_up(scratch: Scratch, nodes: int) -> int:
    """A child comes after its parent. I take my best move, while theirs add up."""
    for node in range(nodes):
        if scratch.mine[node]:
            scratch.values[node] = -1e9  # worse than any line
    for node in range(nodes - 1, 0, -1):
        parent, value = scratch.parents[node], scratch.values[node]
        so_far = scratch.values[parent]
        scratch.values[parent] = max(so_far, value) if scratch.mine[parent] else so_far + value
    options = 0
    for move in range(MOVES):
        if scratch.children[0, move]:
            scratch.shares[options] = scratch.values[scratch.children[0, move]]
            options += 1
    return options


@stored_lean
def lines_against(
    play: PlayArrays, scratch: Scratch, seat: int, my_hand: int, their_hands: np.ndarray
) -> int:
    """Puts every line of the solved strategy in `scratch.rows`: a row for each move that scores,
    and for each end. Returns how many there are.

    A row is the place of their hand, pone's points, the dealer's, and the move's signed points,
    which are 0 at an end.
    """
    lines, odds, shares, _, _, _, _, rows, chances = scratch
    found = 0
    for place, their_hand in enumerate(their_hands):
        assert found + 24 * 24 * 10 < _MOST_ROWS  # every order of the cards, with each score in it
        lines[0], odds[0], waiting, first = 0, 1, 1, found
        lines[0, _HANDS + seat], lines[0, _HANDS + 1 - seat] = my_hand, their_hand
        lines[0, _OPTION] = -1
        while waiting:
            line = waiting - 1
            if lines[line, _OPTION] >= 0:
                _lay(play, lines, line)
            pone, dealer, scored = (
                lines[line, _PEGGED],
                lines[line, _PEGGED + 1],
                lines[line, _SCORED],
            )
            state, turn = lines[line, _STATE], play.turn[lines[line, _STATE]]
            if scored:
                found = _noted(
                    rows, chances, first, found, (place, pone, dealer, scored), odds[line]
                )
            if turn == OVER:
                found = _noted(rows, chances, first, found, (place, pone, dealer, 0), odds[line])
                waiting = line
                continue

            hand = lines[line, _HANDS + turn]
            options = play.choices[play.limit[state], hand] if hand >= _TWO_CARDS else 1
            if options <= 1:
                lines[line, _OPTION] = 0
                continue
            for option in range(options):
                shares[option] = _solved_share(play, state, lines[line, _OFFSET], hand, option)
            waiting = _branch(lines, odds, line, shares, options)
    return found


@inlined
def _noted(
    rows: np.ndarray,
    chances: np.ndarray,
    first: int,
    found: int,
    new: tuple[int, int, int, int],
    chance: float,
) -> int:
    """Adds a row, unless one from `first` on is the same. Returns how many there then are."""
    for row in range(first, found):
        if rows[row, 3] == new[3] and rows[row, 1] == new[1] and rows[row, 2] == new[2]:
            chances[row] += chance
            return found
    rows[found, 0], rows[found, 1], rows[found, 2], rows[found, 3] = new
    chances[found] = chance
    return found + 1
