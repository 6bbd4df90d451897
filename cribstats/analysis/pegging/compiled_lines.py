"""Lines of play, one holding at a time: the best reply, and every line of one keep.

The twins are `pegging/best_reply.py` and `pegging/lines.py`.
"""

from threading import local
from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.lines import MOST_FOR_A_CARD, PEGGED_OUT
from cribstats.compiling import inlined, stored_lean
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST, MOST_CHOICES, play_hands
from cribstats.models.play_machine import DEALER, GO, MOVES, OVER
from cribstats.models.play_policy import STEPS, PlayPolicy

_NO_OPTION = -1  # for a line before its first move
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


class Line(NamedTuple):
    """A moment in the play. As a tuple it stays in the processor's registers."""

    state: int
    offset: int
    pone_hand: int
    dealer_hand: int
    pone: int  # points pegged so far
    dealer: int


class Scratch(NamedTuple):
    """Arrays to work in, since the loops are quicker for making none of their own."""

    lines: np.ndarray  # those that wait, the next one last: each `Line`, its node and its option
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
            *(np.empty((_DEEPEST, len(Line._fields) + 2), np.int64), np.empty(_DEEPEST)),
            np.empty(MOST_CHOICES),
            *(np.empty((_MOST_NODES, MOVES), np.int32), np.empty(_MOST_NODES, np.int32)),
            *(np.empty(_MOST_NODES, bool), np.empty(_MOST_NODES)),
            *(np.empty((_MOST_ROWS, 4), np.int16), np.empty(_MOST_ROWS)),
        )
    found: Scratch = _THREAD.scratch
    return found


@inlined
def _hand_on_turn(play: PlayArrays, line: Line) -> int:
    return line.dealer_hand if play.turn[line.state] == DEALER else line.pone_hand


@inlined
def _options(play: PlayArrays, line: Line) -> int:
    """How many ranks the player on turn may choose from. Under two, option 0 is forced."""
    hand = _hand_on_turn(play, line)
    return int(play.choices[play.limit[line.state], hand]) if hand >= _TWO_CARDS else 1


@inlined
def _solved_share(play: PlayArrays, line: Line, option: int) -> float:
    """How often the solved strategy takes the option, where there are several."""
    fits, hand, low, high = play.limit[line.state], _hand_on_turn(play, line), 0, STEPS
    at = line.offset + play.slots[play.floor[line.state], fits, hand] + option
    if option:
        low = play.thresholds[at - 1 >> 1] >> (at - 1 & 1) * 4 & 15
    if option < play.choices[fits, hand] - 1:
        high = play.thresholds[at >> 1] >> (at & 1) * 4 & 15
    return (high - low) * (1 / STEPS)


@inlined
def _points_for(play: PlayArrays, line: Line, option: int) -> int:
    """What a card that fits scores for the player on turn."""
    points = play.points[line.state, play.ranks[_hand_on_turn(play, line), option]]
    return int(points if play.turn[line.state] == DEALER else -points)


@inlined
def _ways_out(play: PlayArrays, line: Line, need: int) -> int:
    """How many options peg out."""
    ways = 0
    for option in range(_options(play, line) if 0 < need <= MOST_FOR_A_CARD else 0):
        ways += _points_for(play, line, option) >= need
    return ways


@inlined
def _laid(play: PlayArrays, line: Line, option: int) -> tuple[Line, int, int]:
    """The line once the option is taken, the move, and its points: the dealer's positive."""
    state, offset, pone_hand, dealer_hand, pone, dealer = line
    hand, move = _hand_on_turn(play, line), GO
    if play.ranks[hand, option] < play.limit[state]:
        move, hand = play.ranks[hand, option], play.after[hand, option]
    if play.turn[state] == DEALER:
        dealer_hand = hand
    else:
        pone_hand = hand
    if state < len(play.skips):
        offset += play.skips[state, move]
    state, points = play.following[state, move] + 0, play.points[state, move] + 0  # as wide numbers
    pone, dealer = pone + max(-points, 0), dealer + max(points, 0)
    return Line(state, offset, pone_hand, dealer_hand, pone, dealer), move, points


@inlined
def _put_by(
    scratch: Scratch, waiting: int, line: Line, node: int, option: int, chance: float
) -> int:
    """Leaves a line to be followed later, from that option. Returns how many then wait."""
    row = scratch.lines[waiting]
    row[0], row[1], row[2], row[3], row[4], row[5] = line
    row[6], row[7], scratch.odds[waiting] = node, option, chance
    return waiting + 1


@inlined
def _taken_up(scratch: Scratch, place: int) -> tuple[Line, int, int, float]:
    """What `_put_by` left there."""
    row = scratch.lines[place]
    return Line(row[0], row[1], row[2], row[3], row[4], row[5]), row[6], row[7], scratch.odds[place]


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
    their_need: int,
    shows: np.ndarray,
    worths: np.ndarray,
    for_points: float,
) -> int:
    """Puts what each of my cards is worth in `scratch.shares`, and returns how many there are.

    `start` is my seat, my hand, the state and the offset. `needs` is mine, theirs and the dealer's
    `to_safety`. `hands` and `chances` are theirs, by [holding]. The next three are as in
    `Beliefs`, and `shows` and `worths` as `GameWorth.as_tables` gives them.
    """
    (seat, my_hand, state, offset), nodes = start, 1
    scratch.children[0], scratch.values[0], dealing = 0, 0, seat == DEALER
    for holding, their_hand in enumerate(hands):
        pone_hand, dealer_hand = (their_hand, my_hand) if dealing else (my_hand, their_hand)
        line = Line(state, offset, pone_hand, dealer_hand, 0, 0)
        waiting = _put_by(scratch, 0, line, 0, _NO_OPTION, chances[holding])
        while waiting:
            waiting -= 1
            line, node, option, chance = _taken_up(scratch, waiting)
            while True:  # through the forced moves, as far as an end or a choice
                my_first = _NO_OPTION if node else option
                if option != _NO_OPTION:
                    # Once I have no choice left, there is no need to tell lines apart.
                    held = line.dealer_hand if dealing else line.pone_hand
                    my_turn = play.turn[line.state] == seat
                    line, move, _ = _laid(play, line, option)
                    if node == 0 or held >= _TWO_CARDS:
                        node, nodes = _child(scratch, node, move, my_turn, nodes)
                own, theirs = (line.dealer, line.pone) if dealing else (line.pone, line.dealer)
                pegged_out = own >= needs[0] or theirs >= needs[1]
                ended = pegged_out or play.turn[line.state] == OVER
                if ended or _options(play, line) > 1:
                    break
                option = 0

            if ended:
                worth = worths[PEGGED_OUT, own, theirs] if pegged_out else 0.0
                for way in range(0 if pegged_out else shows.shape[1]):
                    safe, shown = int(line.dealer >= needs[2]), theirs + int(shows[holding, way, 0])
                    worth += shows[holding, way, 1] * worths[safe, own, shown]
                scratch.values[node] += chance * (worth + for_points * (own - theirs))
                continue
            options, their_turn = _options(play, line), play.turn[line.state] != seat
            ways_out = _ways_out(play, line, their_need - theirs) if their_turn else 0
            for option in range(options):
                share = 1.0
                if their_turn:
                    if ways_out:
                        share = (_points_for(play, line, option) >= their_need - theirs) / ways_out
                    elif 0 <= my_first < len(replies):
                        share = replies[my_first, holding, option]
                    else:
                        share = _solved_share(play, line, option)
                    share += tremble * (1 - options * share)
                if share:
                    waiting = _put_by(scratch, waiting, line, node, option, chance * share)
    return _backed_up(scratch, nodes)


@inlined
def _child(scratch: Scratch, node: int, move: int, my_turn: bool, nodes: int) -> tuple[int, int]:
    """The node that a move leads to, and how many there are now that it has been made."""
    if scratch.children[node, move]:
        return scratch.children[node, move] + 0, nodes  # as a wide number
    assert nodes < _MOST_NODES
    scratch.children[node, move], scratch.parents[nodes], scratch.values[nodes] = nodes, node, 0
    for later in range(MOVES):
        scratch.children[nodes, later] = 0
    scratch.mine[node], scratch.mine[nodes] = my_turn, False
    return nodes, nodes + 1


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
    rows, chances, found = scratch.rows, scratch.chances, 0
    for place, their_hand in enumerate(their_hands):
        assert found + 24 * 24 * 10 < _MOST_ROWS  # every order of the cards, with each score in it
        pone_hand, dealer_hand = (their_hand, my_hand) if seat == DEALER else (my_hand, their_hand)
        line, first = Line(0, 0, pone_hand, dealer_hand, 0, 0), found
        waiting = _put_by(scratch, 0, line, 0, _NO_OPTION, 1.0)
        while waiting:
            waiting -= 1
            line, _, option, chance = _taken_up(scratch, waiting)
            while True:  # through the forced moves, as far as an end or a choice
                if option != _NO_OPTION:
                    line, _, scored = _laid(play, line, option)
                    if scored:
                        row = place, line.pone, line.dealer, scored
                        found = _noted(rows, chances, first, found, row, chance)
                if play.turn[line.state] == OVER or _options(play, line) > 1:
                    break
                option = 0

            if play.turn[line.state] == OVER:
                row = place, line.pone, line.dealer, 0
                found = _noted(rows, chances, first, found, row, chance)
                continue
            for option in range(_options(play, line)):
                share = _solved_share(play, line, option)
                if share:
                    waiting = _put_by(scratch, waiting, line, 0, option, chance * share)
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
