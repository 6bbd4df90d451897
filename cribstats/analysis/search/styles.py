"""How each kind of player lays in a two-player game.

A style takes some nodes at which the player is on turn with so many cards, and returns the chance
of [option, node, hand] for every hand of that size. A hand's options are its different ranks,
lowest first. What it returns for a hand with no card that fits is never used.

To add a style, write such a function and name it in STYLES.
"""

from collections.abc import Callable
from functools import cache, partial
from math import comb
from typing import TypeAlias

import numpy as np

from cribstats.analysis.search.tree import Nodes
from cribstats.combinatorics import rank_sets
from cribstats.models.memory import kept_with_model
from cribstats.models.play_hands import FIRST, play_hands
from cribstats.models.play_machine import GO, NO_MOVE
from cribstats.models.play_policy import PlayPolicy

Style: TypeAlias = Callable[[PlayPolicy, Nodes, int], np.ndarray]
# For players who rank the cards without regard to the rest of their hand: [state, rank].
Liking: TypeAlias = Callable[[PlayPolicy, np.ndarray], np.ndarray]

# [cards held, ranks]: the chance that they hold none of so many ranks, if each has all four cards.
_HOLDS_NONE = np.array([[comb(52 - 4 * n, k) / comb(52, k) for n in range(14)] for k in range(5)])


def random(policy: PlayPolicy, nodes: Nodes, cards: int) -> np.ndarray:
    """Lays any card that fits."""
    return np.asarray(_any_card(cards).take(policy.machine.limit.take(nodes.state), axis=1))


def expert(policy: PlayPolicy, nodes: Nodes, cards: int) -> np.ndarray:
    """Lays by the solved strategy."""
    return policy.chances_of_every_hand(nodes.state, nodes.offset, cards)


def points_at_once(policy: PlayPolicy, states: np.ndarray) -> np.ndarray:
    """[..., rank]: what it scores for the player on turn. `casual` goes by this alone."""
    return np.asarray(np.abs(policy.machine.points.take(states, axis=0)[..., :GO]))


def one_reply_ahead(policy: PlayPolicy, states: np.ndarray) -> np.ndarray:
    """[state, rank]: its points, less the best reply that can be expected, plus the chance of a go.

    `book` goes by this. It takes the other hand to be any cards of a whole pack.
    """
    machine = policy.machine
    after = machine.following[states, :GO]
    other = 1 - machine.turn[states, None]
    holds_none = _HOLDS_NONE[machine.left[after, other] * (machine.turn.take(after) == other)]
    # A reply is the best that they have if they hold its rank, and none that scores more.
    replies = np.sort(points_at_once(policy, after).astype(np.int32), axis=-1)[..., ::-1]
    best_reply = np.einsum("srn,srn->sr", replies, -np.diff(holds_none))
    fitting = machine.limit.take(after)
    go = np.take_along_axis(holds_none, fitting[..., None], axis=-1)[..., 0] * (fitting < 13)
    return np.asarray(points_at_once(policy, states) - best_reply + go)


def preferences(policy: PlayPolicy, liking: Liking, states: np.ndarray) -> np.ndarray:
    """[state, move]: from 1 up, and higher for a rank that is liked more.

    A tie goes to the higher rank. Each state is worked out when it is first met.
    """
    known = _preferences_so_far(policy, liking)
    if len(new := np.flatnonzero(np.bincount(states[known[states, 0] == 0]))):
        fits = policy.machine.following[new, :GO] != NO_MOVE
        order = np.where(fits, liking(policy, new).round(9), -99).argsort(axis=1, kind="stable")
        known[new, :GO] = order.argsort(axis=1) + 1
    return np.asarray(known.take(states, axis=0))


def lays_its_favourite(liking: Liking, policy: PlayPolicy, nodes: Nodes, cards: int) -> np.ndarray:
    """The style of a player who always lays the rank that it likes best."""
    liked = preferences(policy, liking, nodes.state).T[options_of(cards)]
    return np.ascontiguousarray((liked == liked.max(axis=0)).swapaxes(1, 2))


def options_of(cards: int) -> np.ndarray:
    """[option, hand]: its rank, or GO where the hand has fewer options."""
    return np.asarray(play_hands().ranks[FIRST[cards] : FIRST[cards + 1], :cards].T)


@kept_with_model()
def _preferences_so_far(policy: PlayPolicy, liking: Liking) -> np.ndarray:
    return np.zeros((len(policy.machine.turn), GO + 1), np.int8)


@cache
def _any_card(cards: int) -> np.ndarray:
    """[option, how many ranks fit, hand]: its share of the cards that fit."""
    ranks = options_of(cards)
    copies = (ranks[..., None] == rank_sets(cards)).sum(axis=-1)
    fitting = copies[:, None] * (ranks[:, None] < np.arange(14)[:, None])
    return np.asarray(fitting / np.maximum(fitting.sum(axis=0), 1))


LIKINGS: dict[str, Liking] = {"casual": points_at_once, "book": one_reply_ahead}
STYLES: dict[str, Style] = {
    "random": random,
    **{name: partial(lays_its_favourite, liking) for name, liking in LIKINGS.items()},
    "expert": expert,
    "champion": expert,  # until the endgame, which is in `endgame_style.py`
}
