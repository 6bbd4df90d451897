"""Every line of one keep, a holding at a time. Its twin is `lines_of_keep` in `lines.py`."""

from threading import local
from typing import NamedTuple

import numpy as np

from cribstats.compiling import inlined, stored_lean
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST, play_hands
from cribstats.models.play_machine import DEALER, GO, OVER
from cribstats.models.play_policy import STEPS, PlayPolicy

_NO_OPTION = -1  # for a line before its first move
_DEEPEST = 64  # lines that can be waiting at once: under four for each move of a play
_TWO_CARDS = FIRST[2]  # the first hand that has so many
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

    lines: np.ndarray  # those that wait, the next one last: each `Line`, and its option
    odds: np.ndarray  # [line]: its chance
    # What `lines_against` finds.
    rows: np.ndarray
    chances: np.ndarray


def scratch() -> Scratch:
    """Each thread has its own. Only the part that is used takes memory."""
    if not hasattr(_THREAD, "scratch"):
        _THREAD.scratch = Scratch(
            *(np.empty((_DEEPEST, len(Line._fields) + 1), np.int64), np.empty(_DEEPEST)),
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
def _laid(play: PlayArrays, line: Line, option: int) -> tuple[Line, int]:
    """The line once the option is taken, and the move's points: the dealer's positive."""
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
    return Line(state, offset, pone_hand, dealer_hand, pone, dealer), points


@inlined
def _put_by(scratch: Scratch, waiting: int, line: Line, option: int, chance: float) -> int:
    """Leaves a line to be followed later, from that option. Returns how many then wait."""
    row = scratch.lines[waiting]
    row[0], row[1], row[2], row[3], row[4], row[5] = line
    row[6], scratch.odds[waiting] = option, chance
    return waiting + 1


@inlined
def _taken_up(scratch: Scratch, place: int) -> tuple[Line, int, float]:
    """What `_put_by` left there."""
    row = scratch.lines[place]
    return Line(row[0], row[1], row[2], row[3], row[4], row[5]), row[6], scratch.odds[place]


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
        waiting = _put_by(scratch, 0, line, _NO_OPTION, 1.0)
        while waiting:
            waiting -= 1
            line, option, chance = _taken_up(scratch, waiting)
            while True:  # through the forced moves, as far as an end or a choice
                if option != _NO_OPTION:
                    line, scored = _laid(play, line, option)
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
                    waiting = _put_by(scratch, waiting, line, option, chance * share)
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
