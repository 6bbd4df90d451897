"""Where a discard's points come from, by kind of combination and by starter."""

import numpy as np

from cribstats.analysis.discard.crib import holdings_of
from cribstats.analysis.discard.values import Appraisal
from cribstats.cards import JACK
from cribstats.combinatorics import rank_counts, set_number, unions
from cribstats.rules import CRIB_SIZE
from cribstats.scoring.tables import SCORES, rank_parts

SOURCES = ("fifteens", "pairs", "runs", "flush", "nobs")


def hand_sources(appraisal: Appraisal, discard: int) -> dict[str, float]:
    keep = appraisal.keeps[discard]
    with_starter = unions(len(keep), 1)[appraisal.keep_sets[discard]]
    by_rank = rank_parts(len(keep) + 1)[:, with_starter] @ appraisal.starter_ranks
    nobs = holdings_of([keep], True).nobs()[0] @ appraisal.starters
    return _with_flush(by_rank, nobs, appraisal.values["hand"][discard])


def crib_sources(appraisal: Appraisal, discard: int) -> dict[str, float]:
    throw, chances = appraisal.throws[discard], appraisal.rest_of_crib
    rest = CRIB_SIZE - len(throw)
    cribs = unions(len(throw), rest)[set_number(card >> 2 for card in throw)]
    parts = rank_parts(CRIB_SIZE + 1)[:, unions(CRIB_SIZE, 1)[cribs]]
    by_rank = np.einsum("pts,st,s->p", parts, chances, appraisal.starter_ranks)
    own, held = holdings_of([throw, appraisal.hand.cards], True).nobs()
    one_jack = chances @ rank_counts(rest)[:, JACK] / max(appraisal.unseen[JACK], 1)
    one_jack[JACK] = 0
    nobs = (own + (1 - held) * one_jack.repeat(4)) @ appraisal.starters
    return _with_flush(by_rank, nobs, appraisal.values["crib"][discard])


def crib_by_starter(appraisal: Appraisal, discard: int) -> np.ndarray:
    """[starter]: the crib's mean."""
    means = appraisal.cribs.distributions[discard] @ np.arange(SCORES)
    return np.asarray(means[appraisal.cribs.case[discard]])


def _with_flush(by_rank: np.ndarray, nobs: float, mean: float) -> dict[str, float]:
    flush = max(mean - by_rank.sum() - nobs, 0)
    return dict(zip(SOURCES, map(float, [*by_rank, flush, nobs]), strict=True))
