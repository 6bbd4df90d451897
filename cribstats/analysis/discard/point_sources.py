"""Where a throw's points come from, by kind of combination and by starter."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.hand import MIXED, holdings_of
from cribstats.analysis.discard.values import ThrowValues
from cribstats.cards import JACK, ranks_of, suit_of
from cribstats.combinatorics import rank_counts, set_number, unions, ways
from cribstats.rules import CRIB_SIZE
from cribstats.scoring.tables import SCORES, rank_parts


class Sources(NamedTuple):
    """Average points, each counted on its own."""

    fifteens: float
    pairs: float
    runs: float
    flush: float
    nobs: float


def hand_sources(values: ThrowValues, place: int) -> Sources:
    keep = holdings_of([values.keeps[place]], values.hand.suited)
    with_starter = unions(keep.size, 1)[keep.ranks[0]]
    by_rank = rank_parts(keep.size + 1)[:, with_starter] @ values.starter_ranks
    suit = keep.suits[0]
    flush = 0 if suit == MIXED else keep.size + values.starters[suit::4].sum()
    return Sources(*map(float, [*by_rank, flush, keep.nobs()[0] @ values.starters]))


def crib_sources(values: ThrowValues, place: int) -> Sources:
    throw = values.throws[place]
    cribs = unions(len(throw), CRIB_SIZE - len(throw))[set_number(ranks_of(throw))]
    parts = rank_parts(CRIB_SIZE + 1)[:, unions(CRIB_SIZE, 1)[cribs]]
    by_rank = np.einsum("pts,st,s->p", parts, values.rest_of_crib, values.starter_ranks)
    return Sources(*map(float, [*by_rank, _crib_flush(values, place), _crib_nobs(values, place)]))


def crib_by_starter(values: ThrowValues, place: int) -> np.ndarray:
    """[starter]: the crib's mean."""
    means = values.cribs.distributions[place] @ np.arange(SCORES)
    return np.asarray(means[values.cribs.row[place]])


def _crib_flush(values: ThrowValues, place: int) -> float:
    """All five must be of the suit of my throw, and none of them a card that I keep."""
    throw = holdings_of([values.throws[place]], values.hand.suited)
    suit, others = throw.suits[0], CRIB_SIZE - throw.size
    if suit == MIXED:
        return 0
    in_pack = np.ones(13, int)
    in_pack[ranks_of(card for card in values.hand.cards if suit_of(card) == suit)] = 0
    beside_starter = in_pack * (1 - np.eye(13, dtype=int))
    all_of_suit = ways(others, beside_starter) / np.maximum(ways(others, values.unseen), 1)
    chance = (values.rest_of_crib * all_of_suit).sum(axis=1) @ values.starters[suit::4]
    return float((CRIB_SIZE + 1) * chance)


def _crib_nobs(values: ThrowValues, place: int) -> float:
    throw = values.throws[place]
    thrown, held = holdings_of([throw, values.hand.cards], True).nobs()
    jacks_from_others = values.rest_of_crib @ rank_counts(CRIB_SIZE - len(throw))[:, JACK]
    one_jack = jacks_from_others / max(values.unseen[JACK], 1)
    one_jack[JACK] = 0
    return float((thrown + (1 - held) * one_jack.repeat(4)) @ values.starters)
