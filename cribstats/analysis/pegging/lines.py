"""Plays pairs of keeps against each other, down every line that the solved strategy takes."""

from typing import NamedTuple

import numpy as np

from cribstats.models.play_hands import FIRST, MOST_CHOICES, play_hands
from cribstats.models.play_machine import DEALER, GO, OVER
from cribstats.models.play_policy import STEPS, PlayPolicy


class Lines(NamedTuple):
    """Moments in the play, one entry each."""

    pair: np.ndarray  # which pair of keeps
    chance: np.ndarray
    pone: np.ndarray  # points pegged so far
    dealer: np.ndarray

    def pick(self, chosen: np.ndarray) -> "Lines":
        return Lines(*(column.take(chosen) for column in self))


class Front(NamedTuple):
    """The lines that are still being played, and where each has got to."""

    lines: Lines
    state: np.ndarray
    offset: np.ndarray
    pone_hand: np.ndarray
    dealer_hand: np.ndarray


class Step(NamedTuple):
    """One move on. Each new line has the line that it came from, the move, and its points."""

    front: Front
    parent: np.ndarray
    move: np.ndarray
    points: np.ndarray  # the dealer's positive, pone's negative


class PlayedOut(NamedTuple):
    ends: Lines
    scores: Lines  # just after each move that scores
    scored: np.ndarray  # that move's points, signed as in Step


def play_out(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> PlayedOut:
    """All the lines for each pair of kept rank sets, with their chances given the pair."""
    front = first_lead(policy, pone_keeps, dealer_keeps)
    ends, scores, scored = [], [], []
    while len(front.state):
        ends.append(front.lines.pick(finished(policy, front)))
        front, _, _, points = step(policy, front)
        scoring = np.flatnonzero(points)
        scores.append(front.lines.pick(scoring))
        scored.append(points.take(scoring))
    return PlayedOut(_join(ends), _join(scores), np.concatenate(scored))


def first_lead(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> Front:
    first = FIRST[policy.machine.left.item(0, 0)]
    pone_hand, dealer_hand = (
        np.array(np.broadcast_arrays(pone_keeps, dealer_keeps), np.intp) + first
    )
    pairs = len(pone_hand)
    numbers = np.arange(pairs, dtype=np.min_scalar_type(pairs))
    lines = Lines(numbers, np.ones(pairs), *np.zeros((2, pairs), np.int8))
    state, offset = np.zeros((2, pairs), np.intp)
    return Front(lines, state, offset, pone_hand, dealer_hand)


def finished(policy: PlayPolicy, front: Front) -> np.ndarray:
    return np.flatnonzero(policy.machine.turn.take(front.state) == OVER)


def step(
    policy: PlayPolicy,
    front: Front,
    *,
    free: int | None = None,
    tremble: float = 0,
    only: int | None = None,
) -> Step:
    """Makes the next move in every unfinished line, branching where the strategy is mixed.

    The `free` seat tries every card, at no cost in chance. With `tremble`, the other lays any
    card with that chance at least. With `only`, lines that make another move are dropped.
    """
    machine, hands = policy.machine, play_hands()
    turn = machine.turn.take(front.state)
    hand = np.where(turn == DEALER, front.dealer_hand, front.pone_hand)
    hand[turn == OVER] = 0
    chances = policy.chances(front.state, front.offset, hand).T
    if free is not None or tremble:
        choices = np.maximum(policy.choices(front.state, hand), 1)
        legal = np.arange(MOST_CHOICES)[:, None] < choices
        if tremble:
            chances = chances * (1 - tremble * choices) + legal * (tremble * STEPS)
        chances = np.where(turn == free, legal * np.uint8(STEPS), chances)
    taken = (chances > 0) & (turn != OVER)
    if only is not None:
        ranks = hands.ranks.take(hand, axis=0).T
        taken &= np.where(ranks < machine.limit.take(front.state), ranks, GO) == only
    branches = [np.flatnonzero(option) for option in taken]
    parent = np.concatenate(branches)
    option = np.arange(MOST_CHOICES).repeat([len(branch) for branch in branches])

    state, dealers, hand = front.state.take(parent), turn.take(parent) == DEALER, hand.take(parent)
    cell = hand * MOST_CHOICES + option
    rank = hands.ranks.take(cell)
    fits = rank < machine.limit.take(state)
    move, hand = np.where(fits, rank, GO), np.where(fits, hands.after.take(cell), hand)
    state, offset, points = policy.advance(state, front.offset.take(parent), move)
    before = front.lines.pick(parent)
    lines = Lines(
        before.pair,
        before.chance * (chances.take(option * len(turn) + parent) / STEPS),
        before.pone - np.minimum(points, 0),
        before.dealer + np.maximum(points, 0),
    )
    pone_hand = np.where(dealers, front.pone_hand.take(parent), hand)
    dealer_hand = np.where(dealers, hand, front.dealer_hand.take(parent))
    return Step(Front(lines, state, offset, pone_hand, dealer_hand), parent, move, points)


def _join(parts: list[Lines]) -> Lines:
    return Lines(*map(np.concatenate, zip(*parts, strict=True)))
