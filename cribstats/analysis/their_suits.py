"""What nobs and flushes may add to the opponent's hand, which `their_cards.py` knows by ranks.

`suit_extras` is for before the play. `suits_in_play` allows for the suits that have been shown.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.their_cards import their_cards
from cribstats.cards import JACK, Card, card_of, rank_of, ranks_of, suit_of
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.rules import Role
from cribstats.scoring.combinatorics import (
    FULL_PACK,
    rank_counts,
    rank_sets,
    set_number,
    unions,
    ways,
)

Extras = list[tuple[int, np.ndarray]]  # some points, and their chance for [starter's rank, keep]

_NO_JACK = np.arange(13)[:, None] != JACK  # [starter's rank]: whether nobs is possible
# In the play, this share of their keeps is taken to be any cards, in any suits. A model keeps some
# ranks only as a flush, and others never as one, but a person may not.
ANY_SUITS = 0.05


class TheirSuits(NamedTuple):
    extras: Extras
    evidence: np.ndarray  # [keep]: how much likelier the suits that they have shown make it


@kept_with_model()
def suit_extras(opponent: Opponent, role: Role, any_suits: float = 0) -> Extras:
    """Returns what nobs and flushes may add to the opponent's hand, before any card is shown: each
    number of points, with its chance for [starter's rank, keep]."""
    kept, flush = opponent.rules.kept, _flush_rate(opponent, role, any_suits)
    copies = np.ascontiguousarray(rank_counts(kept).T)  # [rank, keep]
    with_starter = flush * (copies == 0) / 4
    nobs = (1 - flush) * copies[JACK] / 4 * _NO_JACK
    return [
        (0, 1 - flush - nobs),
        (1, nobs),
        (kept, flush - with_starter),
        (kept + 1, with_starter),
    ]


@kept_with_model(most=2)  # each turn asks more than once
def suits_in_play(
    opponent: Opponent,
    role: Role,
    shown: tuple[Card, ...],
    elsewhere: tuple[Card, ...],
    starter: Card | None,
) -> TheirSuits:
    """Returns what nobs and flushes may add to the opponent's hand, and how much likelier each keep
    is, given the suits seen in the play.

    `shown` are their cards and `elsewhere` cannot be, each listed only if its suit is known. A nobs
    or flush that is shown is certain, and one that is broken is impossible.
    """
    kept = opponent.rules.kept
    nobs_gone = starter is not None and card_of(JACK, suit_of(starter)) in elsewhere
    if not shown and not nobs_gone:
        return TheirSuits(suit_extras(opponent, role, ANY_SUITS), np.ones(len(rank_counts(kept))))

    in_pack = np.ones((13, 4))  # [rank, suit]: 1 if it may be among their hidden cards
    in_pack.put([*shown, *elsewhere], 0)
    copies = rank_counts(kept).T
    one_suit, jacks = _one_suit(kept, shown, in_pack), _jacks(kept, shown, in_pack)
    sought, usual = _seeking_flushes(opponent, role)
    weight = 1 + (sought - 1) * one_suit.sum(axis=0)
    flush = sought * one_suit / weight
    jack_without_flush = np.maximum(jacks - one_suit * copies[JACK], 0) / weight

    # [starter's rank, suit]: the chance of the suit, given the rank
    cut = in_pack + 1e-12 if starter is None else np.eye(4)[[suit_of(starter)]]
    cut /= cut.sum(axis=1, keepdims=True)
    # Where the starter is known, its row stands for them all.
    ranks = slice(None) if starter is None else [rank_of(starter)]
    any_flush, with_starter = flush.sum(axis=0), cut @ flush * (copies[ranks] == 0)
    nobs, with_nobs = cut @ jack_without_flush * _NO_JACK[ranks], with_starter * copies[JACK]
    extras = [
        (0, 1 - any_flush - nobs),
        (1, nobs),
        (kept, any_flush - with_starter),
        (kept + 1, with_starter - with_nobs),
        (kept + 2, with_nobs),
    ]
    extras = [(points, np.broadcast_to(chance, copies.shape)) for points, chance in extras]
    return TheirSuits(extras, weight / usual)


@kept_with_model()
def _seeking_flushes(opponent: Opponent, role: Role) -> tuple[np.ndarray, np.ndarray]:
    """Returns two weights for each keep, by which the suits that the opponent shows update the
    chance of a flush. The first is how much likelier the opponent is to hold those ranks in one
    given suit than in any given mix of suits. The second is the mean weight over all the ways to
    suit them.

    Players seek flushes, so the first is set to give each keep its known rate of flushes.
    """
    kept = opponent.rules.kept
    rate = _flush_rate(opponent, role, ANY_SUITS)
    by_luck = 4 / 4**kept
    sought = rate / (1 - rate) * (1 - by_luck) / by_luck
    return sought, 1 + (sought - 1) * by_luck * _all_different(kept)


@cache
def _all_different(kept: int) -> np.ndarray:
    return np.asarray(rank_counts(kept).max(axis=1) == 1)


def _flush_rate(opponent: Opponent, role: Role, any_suits: float) -> np.ndarray:
    """Returns how often each keep is a flush in the opponent's hand. `any_suits` is the share of
    keeps that are taken to be random cards, not chosen by the opponent's policy."""
    kept = opponent.rules.kept
    dealt = ways(kept, FULL_PACK)
    by_luck = _all_different(kept) * 4 / dealt
    if not opponent.throws:
        return np.asarray(by_luck)
    rate = opponent.throws[role].flush_rate.astype(float)
    if any_suits:
        by_chance = any_suits * dealt / dealt.sum()
        chosen = (1 - any_suits) * their_cards(opponent, role, FULL_PACK).keeps()
        rate += (by_luck - rate) * by_chance / (by_chance + chosen)
    return rate


def _one_suit(kept: int, shown: Sequence[Card], in_pack: np.ndarray) -> np.ndarray:
    """Returns the chance that each keep is a flush in each suit, as [suit, keep], given the cards
    `shown` and those still in the pack."""
    hidden, keeps = _hidden_ranks(kept, shown)
    share = in_pack / np.maximum(in_pack.sum(axis=1, keepdims=True), 1)
    one_suit = np.zeros((4, len(rank_counts(kept))))
    for suit in range(4):
        if all(suit_of(card) == suit for card in shown):
            one_suit[suit, keeps] = share[hidden.T, suit].prod(axis=0)
    return np.asarray(one_suit * _all_different(kept))


def _jacks(kept: int, shown: Sequence[Card], in_pack: np.ndarray) -> np.ndarray:
    """Returns the chance that each keep holds each suit's jack, which may be nobs, as [suit, keep],
    given the cards `shown` and those still in the pack."""
    hidden, keeps = _hidden_ranks(kept, shown)
    share = in_pack[JACK] / max(in_pack[JACK].sum(), 1)
    jacks = np.zeros((4, len(rank_counts(kept))))
    jacks[:, keeps] = np.minimum(np.outer(share, (hidden == JACK).sum(axis=1)), 1)
    jacks[[suit_of(card) for card in shown if rank_of(card) == JACK]] = 1
    return jacks


def _hidden_ranks(kept: int, shown: Sequence[Card]) -> tuple[np.ndarray, np.ndarray]:
    """Lists what the opponent may still hold beside the cards shown: each set of hidden ranks, and
    the number of the whole keep that it makes."""
    hidden = kept - len(shown)
    return rank_sets(hidden), unions(len(shown), hidden)[set_number(ranks_of(shown))]
