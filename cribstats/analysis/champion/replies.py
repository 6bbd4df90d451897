"""Tables of what can follow a card in the play: their replies, and my answers to those."""

from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.cards import PIPS
from cribstats.combinatorics import rank_counts, rank_sets
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import DEALER, GO, MOVES, NO_MOVE
from cribstats.models.play_policy import PlayPolicy
from cribstats.rules import MAX_COUNT
from cribstats.scoring.tables import hand_points


class Replies(NamedTuple):
    counts: np.ndarray  # [state]. Where states that play alike were merged, the count of one
    fits: np.ndarray  # [state, move]: 1 if the player on turn may make it
    points: np.ndarray  # [state, move]: what it scores for that player


class HandTables(NamedTuple):
    """By the numbers of `play_hands`."""

    copies: np.ndarray  # [hand, move]: of each rank, and 0 for a go
    ranks: np.ndarray  # [position, hand], padded with GO
    size: np.ndarray
    shows: np.ndarray  # [hand, starter's rank]: its fifteens, pairs and runs
    keys: np.ndarray  # they rise with the hand's number, and add up as hands do, but for the size


@kept_with_model()
def replies_in(policy: PlayPolicy) -> Replies:
    machine = policy.machine
    fits = machine.following != NO_MOVE
    sign = np.where(machine.turn == DEALER, 1, -1).astype(np.int8)
    points = np.maximum(machine.points * sign[:, None], 0).astype(np.uint8)
    points[:, GO] = 0
    return Replies(_counts(policy), fits.view(np.uint8), points)


def best_answers(policy: PlayPolicy, states: np.ndarray, my_ranks: np.ndarray) -> np.ndarray:
    """[row, their move]: the most that one of `my_ranks[position, row]` scores after it."""
    machine, (states, place) = policy.machine, np.unique(states, return_inverse=True)
    after = machine.following.take(states, axis=0)
    passes = (after != NO_MOVE) & (machine.turn.take(after) != machine.turn[states, None])
    answers = replies_in(policy).points.take(after, axis=0) * passes[..., None]
    by_my_rank = answers.transpose(0, 2, 1).reshape(-1, MOVES)
    return np.asarray(by_my_rank.take(place * MOVES + my_ranks, axis=0).max(axis=0))


@cache
def hand_tables() -> HandTables:
    copies = np.zeros((FIRST[-1], MOVES), np.uint8)
    ranks, shows = np.full((4, FIRST[-1]), GO), np.zeros((FIRST[-1], 13), np.intp)
    for size in range(1, 5):
        hands = slice(FIRST[size], FIRST[size + 1])
        copies[hands, :GO], ranks[:size, hands] = rank_counts(size), rank_sets(size).T
        shows[hands] = hand_points(size)
    digits = 8 ** np.arange(13, dtype=np.int64)  # in a browser, a plain integer has 32 bits
    keys = copies @ np.append(digits, 0) + copies.sum(axis=1, dtype=np.int64) * 8**13
    return HandTables(copies, ranks, copies.sum(axis=1, dtype=np.intp), shows, keys)


def laid_from(keep: np.ndarray, hand: np.ndarray) -> np.ndarray:
    """The cards of each keep that are no longer in the hand, as a hand."""
    keys = hand_tables().keys
    return np.asarray(keys.searchsorted(keys.take(keep) - keys.take(hand)))


def _counts(policy: PlayPolicy) -> np.ndarray:
    machine = policy.machine
    counts, states = np.zeros(len(machine.turn), np.int8), np.zeros(1, np.intp)
    pips = np.array([*PIPS, 0], np.int8)
    while len(states):
        following = machine.following.take(states, axis=0)
        edges = np.flatnonzero(following != NO_MOVE)
        after, count = following.take(edges), (counts[states, None] + pips).take(edges)
        restarted = (count > MAX_COUNT - max(PIPS)) & (machine.limit.take(after) == 13)
        counts.put(after, np.minimum(count, MAX_COUNT) * ~restarted)
        states = np.flatnonzero(np.bincount(after))
    return counts
