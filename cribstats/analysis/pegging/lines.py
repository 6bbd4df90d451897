"""Plays pairs of keeps against each other, down every line that the solved strategy takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import rank_counts
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST, MOST_CHOICES, play_hands
from cribstats.models.play_machine import DEALER, GO, MOVES, OVER
from cribstats.models.play_policy import STEPS, PlayPolicy
from cribstats.position import by_seat
from cribstats.rules import Role

# A line ends with the dealer short of the skunk line (0), or past it (1), or with somebody out.
PEGGED_OUT = 2
MOST_FOR_A_CARD = 14  # four of a kind, with 15 or 31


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
    state: np.ndarray  # in the machine
    offset: np.ndarray  # of this history in the solved strategy
    pone_hand: np.ndarray  # still held, numbered as in `play_hands`
    dealer_hand: np.ndarray

    def pick(self, chosen: np.ndarray) -> "Front":
        return Front(self.lines.pick(chosen), *(column.take(chosen) for column in self[1:]))

    def with_chances(self, chances: np.ndarray) -> "Front":
        return self._replace(lines=self.lines._replace(chance=chances))


class Step(NamedTuple):
    """One move on. Each new line has the line that it came from, the move, and its points."""

    front: Front
    parent: np.ndarray
    move: np.ndarray
    points: np.ndarray  # the dealer's positive, pone's negative


class Moved(NamedTuple):
    front: Front
    move: np.ndarray
    points: np.ndarray  # signed as in Step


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
    return PlayedOut(join_lines(ends), join_lines(scores), np.concatenate(scored))


@kept_with_model(most=1200)  # about 250 MB when full
def lines_of_keep(policy: PlayPolicy, role: Role, keep: int) -> PlayedOut:
    """My keep against every keep that can be dealt beside it. A line's `pair` is their keep."""
    counts = rank_counts(policy.machine.left.item(0, 0))
    theirs = np.flatnonzero((counts + counts[keep]).max(axis=1) <= 4).astype(np.uint16)
    ends, scores, scored = play_out(policy, *by_seat(np.array([keep]), theirs, role))
    ends, scores = (lines._replace(pair=theirs.take(lines.pair)) for lines in (ends, scores))
    return PlayedOut(_merged(ends), scores, scored)


def first_lead(policy: PlayPolicy, pone_keeps: np.ndarray, dealer_keeps: np.ndarray) -> Front:
    """A line for each pair of keeps, before any card is laid."""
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
    """The numbers of the lines whose play is over."""
    return np.flatnonzero(policy.machine.turn.take(front.state) == OVER)


def step(
    policy: PlayPolicy, front: Front, chances: np.ndarray | None = None, free: int | None = None
) -> Step:
    """Makes the next move in every unfinished line, branching where the strategy is mixed.

    That is the solved one, unless the `chances` of each [line, option] are given. The `free` seat
    tries every card, at no cost in chance.
    """
    turn = policy.machine.turn.take(front.state)
    hand = hands_on_turn(policy, front)
    if chances is None:
        chances = policy.chances(front.state, front.offset, hand * (turn != free)).T
    else:
        chances = chances.T * float(STEPS)
    if free is not None:
        legal = np.arange(MOST_CHOICES)[:, None] < np.maximum(policy.choices(front.state, hand), 1)
        chances = np.where(turn == free, legal * np.uint8(STEPS), chances)
    taken = (chances > 0) & (turn != OVER)
    branches = [np.flatnonzero(option) for option in taken]
    parent = np.concatenate(branches)
    option = np.arange(MOST_CHOICES).repeat([len(branch) for branch in branches])
    chance = chances.take(option * len(turn) + parent) / STEPS

    onward, move, points = moved(policy, front.pick(parent), hand.take(parent), option, chance)
    return Step(onward, parent, move, points)


def solved_chances(policy: PlayPolicy, front: Front) -> np.ndarray:
    """[line, option]: how often the solved strategy takes it."""
    steps = policy.chances(front.state, front.offset, hands_on_turn(policy, front))
    return np.asarray(steps / STEPS)


def ways_out(
    policy: PlayPolicy, front: Front, pone_need: int, dealer_need: int
) -> tuple[np.ndarray, np.ndarray]:
    """The lines in which the player on turn may choose to peg out, and the chance of each option
    for one who does. A need of 0 is passed over."""
    machine, hands = policy.machine, hands_on_turn(policy, front)
    dealing = machine.turn.take(front.state) == DEALER
    need = np.where(dealing, dealer_need - front.lines.dealer, pone_need - front.lines.pone)
    near = np.flatnonzero((need > 0) & (need <= MOST_FOR_A_CARD) & (hands >= FIRST[2]))
    state, ranks = front.state[near, None], play_hands().ranks.take(hands.take(near), axis=0)
    points = machine.points.take(state * MOVES + ranks) * np.where(dealing[near, None], 1, -1)
    goes_out = (ranks < machine.limit.take(state)) & (points >= need[near, None])
    ways = goes_out.sum(axis=1)
    able = np.flatnonzero(ways)
    return near.take(able), goes_out[able] / ways[able, None]


def trembling(policy: PlayPolicy, front: Front, chances: np.ndarray, tremble: float) -> np.ndarray:
    """[line, option]: these chances, with at least `tremble` for every card."""
    options = policy.choices(front.state, hands_on_turn(policy, front))[:, None]
    legal = np.arange(MOST_CHOICES) < options
    return np.asarray(chances * (1 - tremble * options) + tremble * legal)


def hands_on_turn(policy: PlayPolicy, front: Front) -> np.ndarray:
    """[line]: the hand of the player who is to move, or the empty hand if the play is over."""
    turn = policy.machine.turn.take(front.state)
    return np.asarray(np.where(turn == DEALER, front.dealer_hand, front.pone_hand) * (turn != OVER))


def join_fronts(fronts: Sequence[Front]) -> Front:
    lines, *columns = zip(*fronts, strict=True)
    return Front(join_lines(lines), *map(np.concatenate, columns))


def moved(
    policy: PlayPolicy,
    front: Front,
    hand: np.ndarray,
    option: np.ndarray,
    chance: np.ndarray | float = 1,
) -> Moved:
    """Each line once the player on turn has taken `option` from `hand`, with that `chance`."""
    machine, hands = policy.machine, play_hands()
    cell = hand * MOST_CHOICES + option
    rank = hands.ranks.take(cell)
    fits = rank < machine.limit.take(front.state)
    move, hand = np.where(fits, rank, GO), np.where(fits, hands.after.take(cell), hand)
    state, offset, points = policy.advance(front.state, front.offset, move)
    lines = Lines(
        front.lines.pair,
        front.lines.chance * chance,
        front.lines.pone - np.minimum(points, 0),
        front.lines.dealer + np.maximum(points, 0),
    )
    dealers = machine.turn.take(front.state) == DEALER
    pone_hand = np.where(dealers, front.pone_hand, hand)
    dealer_hand = np.where(dealers, hand, front.dealer_hand)
    return Moved(Front(lines, state, offset, pone_hand, dealer_hand), move, points)


def _merged(ends: Lines) -> Lines:
    """Lines that reach the same points by different cards become one."""
    key = (ends.pair * np.int32(64) + ends.pone) * 64 + ends.dealer
    _, first, same = np.unique(key, return_index=True, return_inverse=True)
    return ends.pick(first)._replace(chance=np.bincount(same, ends.chance))


def join_lines(parts: Sequence[Lines]) -> Lines:
    return Lines(*map(np.concatenate, zip(*parts, strict=True)))
