"""Looks up the champion's solved last deals."""

from collections.abc import Iterator

import numpy as np

from cribstats.analysis.winning.count import CUT_HEELS, Count
from cribstats.models.champion import Champion
from cribstats.models.last_deals import LastDeal, Needs, kinds_of
from cribstats.models.memory import kept_with_model
from cribstats.models.play_machine import PONE
from cribstats.scoring.tables import SCORES

_KINDS = kinds_of(np.arange(SCORES + 1))  # [points short, kind]


@kept_with_model(most=8)
def last_deal(champion: Champion, needs: Needs) -> LastDeal:
    return champion.last_deals.at(needs)


def solved_among(champion: Champion, scores: np.ndarray) -> Iterator[tuple[Needs, np.ndarray]]:
    """Each solved score among `scores[seat, place]`, with the places that have it."""
    pone, dealer = len(champion.board.chances) - scores
    solved = np.flatnonzero(champion.last_deals.cover(pone, dealer))
    pone, dealer = pone.take(solved), dealer.take(solved)
    for needs in set(map(Needs, pone.tolist(), dealer.tolist())):
        yield needs, solved[(pone == needs.pone) & (dealer == needs.dealer)]


def nearest_solutions(
    champion: Champion, count: Count, pone_needs: np.ndarray, dealer_needs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The dealer's chance at the nearest solved score, as [pone's need, dealer's need, throw, cut],
    and how many holes away that score is, as [pone's need, dealer's need, cut]."""
    after_heels = dealer_needs[:, None] - CUT_HEELS
    shape = len(pone_needs), len(dealer_needs), *count.shows.shape
    most_dealer, most_pone = champion.last_deals.sizes.shape
    if not most_dealer:  # the champion is still in training
        return np.full(shape, 0.5), np.full((*shape[:2], len(CUT_HEELS)), np.inf)

    nearest = after_heels.clip(1, most_dealer)
    solved, which = np.unique(nearest, return_inverse=True)
    pone_wins = np.zeros(shape)
    for row, need in zip(pone_wins, pone_needs.tolist(), strict=True):
        nearby = [Needs(min(need, most_pone), dealer) for dealer in solved.tolist()]
        by_kind = np.array(
            [_pone_wins(champion, needs)[count.seat][:, count.keeps] for needs in nearby]
        )
        short = (need - count.shows).clip(0, SCORES)
        kinds = _KINDS[short] if count.seat == PONE else np.ones((*short.shape, 1))
        row[:] = np.einsum("dckt,tck->dtc", by_kind[which], kinds) * (after_heels > 0)[:, None]
    holes = (pone_needs - most_pone).clip(0)[:, None, None] + (after_heels - nearest).clip(0)
    return 1 - pone_wins, holes


@kept_with_model()
def _pone_wins(champion: Champion, needs: Needs) -> tuple[np.ndarray, np.ndarray]:
    return champion.last_deals.pone_wins(needs)
