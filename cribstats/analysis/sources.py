"""Splits one throw's average hand and crib into fifteens, pairs, runs, flush and nobs."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard import FLUSH, MIXED, ThrowValues, holdings_of
from cribstats.cards import JACK, Hand, ranks_of, suit_of
from cribstats.rules import CRIB_SIZE
from cribstats.scoring.combinatorics import rank_counts, set_number, unions, ways
from cribstats.scoring.tables import rank_parts


class Sources(NamedTuple):
    """The average points of a hand or crib, by the kind of combination that scores them."""

    fifteens: float
    pairs: float
    runs: float
    flush: float
    nobs: float


def hand_sources(values: ThrowValues, place: int) -> Sources:
    """Splits the hand's average into fifteens, pairs, runs, flush and nobs, to explain the throw at
    `place`."""
    keep = holdings_of(Hand(values.keeps[place], values.hand.suited))
    with_starter = unions(keep.size, 1)[keep.ranks[0]]
    by_rank = rank_parts(keep.size + 1)[:, with_starter] @ values.starter_ranks
    suit = keep.suits[0]
    flush = 0 if suit == MIXED else keep.size + values.starters[suit::4].sum()
    return Sources(*map(float, [*by_rank, flush, keep.nobs[0] @ values.starters]))


def crib_sources(values: ThrowValues, place: int) -> Sources:
    """Splits the crib's average into fifteens, pairs, runs, flush and nobs, to explain the throw at
    `place`."""
    throw = values.throws[place]
    cribs = unions(len(throw), CRIB_SIZE - len(throw))[set_number(ranks_of(throw))]
    parts = rank_parts(CRIB_SIZE + 1)[:, unions(CRIB_SIZE, 1)[cribs]]
    by_rank = np.einsum("pts,st,s->p", parts, values.rest_of_crib, values.starter_ranks)
    return Sources(*map(float, [*by_rank, _crib_flush(values, place), _crib_nobs(values, place)]))


def _crib_flush(values: ThrowValues, place: int) -> float:
    """Returns the mean points that a flush adds to the crib after the throw at index `place`, for
    the breakdown that explains a throw."""
    throw = holdings_of(Hand(values.throws[place], values.hand.suited))
    suit, others = throw.suits[0], CRIB_SIZE - throw.size
    if suit == MIXED:
        return 0
    in_pack = np.ones(13, int)
    in_pack[ranks_of(card for card in values.hand.cards if suit_of(card) == suit)] = 0
    beside_starter = in_pack * (1 - np.eye(13, dtype=int))
    all_of_suit = ways(others, beside_starter) / np.maximum(ways(others, values.unseen), 1)
    chance = (values.rest_of_crib * all_of_suit).sum(axis=1) @ values.starters[suit::4]
    return float(FLUSH * chance)


def _crib_nobs(values: ThrowValues, place: int) -> float:
    """Returns the mean points that nobs adds to the crib after the throw at index `place`, from my
    jack or another player's, for the breakdown that explains a throw."""
    throw = values.throws[place]
    thrown, held = (holdings_of(Hand(cards, True)).nobs[0] for cards in (throw, values.hand.cards))
    jacks_from_others = values.rest_of_crib @ rank_counts(CRIB_SIZE - len(throw))[:, JACK]
    one_jack = jacks_from_others / max(values.unseen[JACK], 1)
    one_jack[JACK] = 0
    return float((thrown + (1 - held) * one_jack.repeat(4)) @ values.starters)
