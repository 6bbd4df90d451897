"""Plays pairs of keeps against each other, down every line that the solved strategy takes."""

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
from cribstats.position import by_seat
from cribstats.rules import Role
from cribstats.scoring.combinatorics import rank_counts


class Moved(NamedTuple):
    """Some lines of play, just after a move in each."""

    in_play: LinesInPlay  # where each line has now got to
    move: np.ndarray
    points: np.ndarray  # the dealer's positive, pone's negative


class PlayedOut(NamedTuple):
    ends: Lines  # at the end of the play
    scores: Lines  # just after each move that scores
    scored: np.ndarray  # that move's points, signed as in Moved


def play_out(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> PlayedOut:
    """Returns every way that the policy plays each pair of keeps (a line), and its chance."""
    in_play = first_lead(policy, pone_keeps, dealer_keeps)
    ends, scores, scored = [], [], []
    while len(in_play.state):
        finished = np.flatnonzero(policy.machine.turn.take(in_play.state) == OVER)
        ends.append(in_play.lines.pick(finished))
        in_play, _, points = step(policy, in_play)
        scoring = np.flatnonzero(points)
        scores.append(in_play.lines.pick(scoring))
        scored.append(points.take(scoring))
    return PlayedOut(join_lines(ends), join_lines(scores), np.concatenate(scored))


def lines_of_keep(policy: PlayPolicy, role: Role, keep: int) -> PlayedOut:
    """Plays my keep out against each keep that can be dealt beside it, and returns every way that
    the play goes. The result's `pair` says which keep was theirs."""
    counts = rank_counts(policy.machine.left.item(0, 0))
    theirs = np.flatnonzero((counts + counts[keep]).max(axis=1) <= 4)
    ends, scores, scored = play_out(policy, *by_seat(np.array([keep]), theirs, role))
    ends, scores = (lines._replace(pair=theirs.take(lines.pair)) for lines in (ends, scores))
    return PlayedOut(ends, scores, scored)


def pair_values(policy: PlayPolicy, keeps: np.ndarray) -> np.ndarray:
    """Returns the dealer's mean net pegging for [pone's keep, dealer's keep], among `keeps`."""
    rows = []
    for start in range(0, len(keeps), 10):
        pone = keeps[start : start + 10]
        ends = play_out(policy, pone.repeat(len(keeps)), np.tile(keeps, len(pone))).ends
        rows.append(np.bincount(ends.pair, ends.chance * (ends.dealer - ends.pone)))
    return np.concatenate(rows).reshape(len(keeps), len(keeps))


def ends_of(lines: Lines, size: int) -> np.ndarray:
    """Returns the chance of [pone's points, dealer's points] over these finished plays, with points
    capped at `size - 1`."""
    pone, dealer = (np.minimum(points, size - 1, dtype=np.intp) for points in lines[2:])
    return np.bincount(pone * size + dealer, lines.chance, size * size).reshape(size, size)


def dealer_out_by(scores: Lines, scored: np.ndarray, size: int) -> np.ndarray:
    """Returns the chance, for [pone's need, dealer's need], that the dealer goes out first.

    The arguments are as in `PlayedOut`. A score puts the dealer out first if the dealer had less
    than the need before it and has enough after it, while pone still has less.
    """
    dealers = np.flatnonzero(scored > 0)
    after = scores.pick(dealers)
    before = after._replace(dealer=after.dealer - scored.take(dealers))
    is_less = np.tri(size, k=-1)  # [need, points]
    return np.asarray(is_less @ (ends_of(before, size) - ends_of(after, size)) @ is_less.T)


def first_lead(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> LinesInPlay:
    """Starts a line of play for each pair of keeps, with no card yet laid."""
    first = FIRST[policy.machine.left.item(0, 0)]
    pone_hand, dealer_hand = (
        np.array(np.broadcast_arrays(pone_keeps, dealer_keeps), np.intp) + first
    )
    pairs = len(pone_hand)
    numbers = np.arange(pairs, dtype=np.min_scalar_type(pairs))
    lines = Lines(numbers, np.ones(pairs), *np.zeros((2, pairs), np.int8))
    state, offset = np.zeros((2, pairs), np.intp)
    return LinesInPlay(lines, state, offset, pone_hand, dealer_hand)


def step(policy: PlayPolicy, in_play: LinesInPlay) -> Moved:
    """Makes the next move in every unfinished line, branching where the strategy is mixed."""
    turn = policy.machine.turn.take(in_play.state)
    hand = hands_on_turn(policy, in_play)
    chances = policy.chances(in_play.state, in_play.offset, hand).T
    taken = (chances > 0) & (turn != OVER)
    branches = [np.flatnonzero(option) for option in taken]
    parent = np.concatenate(branches)
    option = np.arange(MOST_CHOICES).repeat([len(branch) for branch in branches])
    chance = chances.take(option * len(turn) + parent) / STEPS
    return moved(policy, in_play.pick(parent), hand.take(parent), option, chance)


def join_fronts(fronts: Sequence[LinesInPlay]) -> LinesInPlay:
    lines, *columns = zip(*fronts, strict=True)
    return LinesInPlay(join_lines(lines), *map(np.concatenate, columns))


def moved(
    policy: PlayPolicy,
    in_play: LinesInPlay,
    hand: np.ndarray,
    option: np.ndarray,
    chance: np.ndarray | float = 1,
) -> Moved:
    """Advances each unfinished play by one move: the mover's `option` from `hand`, which has that
    `chance`."""
    machine, hands = policy.machine, play_hands()
    cell = hand * MOST_CHOICES + option
    rank = hands.ranks.take(cell)
    fits = rank < machine.limit.take(in_play.state)
    move, hand = np.where(fits, rank, GO), np.where(fits, hands.after.take(cell), hand)
    state, offset, points = policy.advance(in_play.state, in_play.offset, move)
    lines = Lines(
        in_play.lines.pair,
        in_play.lines.chance * chance,
        in_play.lines.pone - np.minimum(points, 0),
        in_play.lines.dealer + np.maximum(points, 0),
    )
    dealers = machine.turn.take(in_play.state) == DEALER
    pone_hand = np.where(dealers, in_play.pone_hand, hand)
    dealer_hand = np.where(dealers, hand, in_play.dealer_hand)
    return Moved(LinesInPlay(lines, state, offset, pone_hand, dealer_hand), move, points)


def join_lines(parts: Sequence[Lines]) -> Lines:
    return Lines(*map(np.concatenate, zip(*parts, strict=True)))
