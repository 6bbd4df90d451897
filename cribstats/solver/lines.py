"""Plays known keeps against each other, many pairs at once.

A *line* is one way that the play between two keeps may go. `first_lead` starts some lines and
`moved` advances them, for any strategy. `play_out` follows every line that the solved strategy
takes, and `ends_of` and `dealer_out_by` sum its result up as the two tables of a `Race`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging import Lines, LinesInPlay, hands_on_turn
from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    MOST_CHOICES,
    OVER,
    STEPS,
    PlayPolicy,
    play_hands,
)


class PlayedOut(NamedTuple):
    """Every way that some plays can go. It has each of the dealer's scores on the way, since those
    decide who would peg out first."""

    ends: Lines  # at the end of the play
    scores: Lines  # just after each move in which the dealer may score
    scored: np.ndarray  # the dealer's points for that move. Any but a positive number is ignored


def first_lead(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> LinesInPlay:
    """Returns the pegging of each pair of keeps with no card yet laid, for `moved` to advance."""
    keeps = np.array(np.broadcast_arrays(pone_keeps, dealer_keeps), np.intp)
    pone_hand, dealer_hand = FIRST[policy.machine.left.item(0, 0)] + keeps
    pairs = len(pone_hand)
    numbers = np.arange(pairs, dtype=np.min_scalar_type(pairs))
    lines = Lines(numbers, np.ones(pairs), *np.zeros((2, pairs), np.int8))
    state, offset = np.zeros((2, pairs), np.intp)
    return LinesInPlay(lines, state, offset, pone_hand, dealer_hand)


def moved(policy: PlayPolicy, in_play: LinesInPlay, option: np.ndarray) -> LinesInPlay:
    """Returns each unfinished play one move on. The player on turn lays the rank that is number
    `option` among those in hand, or says go if that rank does not fit."""
    machine, hands, lines = policy.machine, play_hands(), in_play.lines
    is_dealer = machine.turn.take(in_play.state) == DEALER
    hand = np.where(is_dealer, in_play.dealer_hand, in_play.pone_hand)
    cell = hand * MOST_CHOICES + option
    rank = hands.ranks.take(cell)
    fits = rank < machine.limit.take(in_play.state)
    move, hand = np.where(fits, rank, GO), np.where(fits, hands.after.take(cell), hand)
    state, offset, points = policy.advance(in_play.state, in_play.offset, move)
    pone, dealer = lines.pone - np.minimum(points, 0), lines.dealer + np.maximum(points, 0)
    return LinesInPlay(
        lines._replace(pone=pone, dealer=dealer),
        state,
        offset,
        pone_hand=np.where(is_dealer, in_play.pone_hand, hand),
        dealer_hand=np.where(is_dealer, hand, in_play.dealer_hand),
    )


def play_out(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> PlayedOut:
    """Returns every way that the solved strategy plays each pair of keeps, with its chance."""
    in_play = first_lead(policy, pone_keeps, dealer_keeps)
    ends, scores, scored = [], [], []
    while len(in_play.state):
        is_over = policy.machine.turn.take(in_play.state) == OVER
        ends.append(in_play.lines.pick(np.flatnonzero(is_over)))

        # Each unfinished line branches, once for each option that the strategy ever takes.
        chances = policy.chances(in_play.state, in_play.offset, hands_on_turn(policy, in_play)).T
        taken = np.flatnonzero((chances > 0) & ~is_over)
        option, line = np.divmod(taken, len(is_over))
        before = in_play.pick(line)
        before.lines.chance[:] *= chances.take(taken) / STEPS
        in_play = moved(policy, before, option)

        points = in_play.lines.dealer - before.lines.dealer
        scoring = np.flatnonzero(points)
        scores.append(in_play.lines.pick(scoring))
        scored.append(points.take(scoring))
    return PlayedOut(join_lines(ends), join_lines(scores), np.concatenate(scored))


def pair_values(policy: PlayPolicy, keeps: np.ndarray) -> np.ndarray:
    """Returns the dealer's mean pegging less pone's under the policy, for [pone's keep, dealer's
    keep] among `keeps`. A throw's pegging value against an expert comes from this table."""
    rows = []
    # Ten of pone's keeps at a time are few enough for the lines to fit in memory.
    for start in range(0, len(keeps), 10):
        pone = keeps[start : start + 10]
        ends = play_out(policy, pone.repeat(len(keeps)), np.tile(keeps, len(pone))).ends
        rows.append(np.bincount(ends.pair, ends.chance * (ends.dealer - ends.pone)))
    return np.concatenate(rows).reshape(len(keeps), len(keeps))


def ends_of(lines: Lines, size: int) -> np.ndarray:
    """Returns the joint distribution of the points scored in these finished lines of play.

    It is [pone's points, dealer's points], capped at `size - 1`. Win chances are built from it.
    """
    pone, dealer = np.minimum([lines.pone, lines.dealer], size - 1, dtype=np.intp)
    return np.bincount(pone * size + dealer, lines.chance, size * size).reshape(size, size)


def dealer_out_by(scores: Lines, scored: np.ndarray, size: int) -> np.ndarray:
    """Returns the chance that the dealer goes out before pone in these plays, for each [pone's
    need, dealer's need] below `size`. One table thus serves every score.

    `scores` has the plays just after each move in which the dealer may score, and `scored` that
    move's points. The move puts the dealer out first if it reaches the dealer's need from below,
    while pone is still short.
    """
    dealers = np.flatnonzero(scored > 0)
    after = scores.pick(dealers)
    before = after._replace(dealer=after.dealer - scored.take(dealers))
    is_less = np.tri(size, k=-1)  # [need, points]
    return np.asarray(is_less @ (ends_of(before, size) - ends_of(after, size)) @ is_less.T)


def join_lines(parts: Sequence[Lines]) -> Lines:
    """Joins several arrays of lines (ways that the pegging may go) into one. Lines end after
    different numbers of moves, and so are found in pieces."""
    return Lines(*map(np.concatenate, zip(*parts, strict=True)))


def join_lines_in_play(parts: Sequence[LinesInPlay]) -> LinesInPlay:
    """Concatenates several batches of unfinished pegging, to be played on together."""
    lines, *columns = zip(*parts, strict=True)
    return LinesInPlay(join_lines(lines), *map(np.concatenate, columns))
