"""The opening book: what each lead is worth from each keep, and each reply to each lead.

These are the values that `peg` gives when it is told nothing but the keep.
"""

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.ranking import losses
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.cards import Rank
from cribstats.combinatorics import FULL_PACK, rank_counts, rank_sets
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER, PONE
from cribstats.notation import as_hand
from cribstats.progress import Progress
from cribstats.rules import TWO_SEATS

BOOKS = ("leads", "replies")


def book_values(opponent: Opponent, name: str, progress: Progress) -> np.ndarray:
    """My pegging less theirs: [keep, lead] as pone, or [keep, lead, reply] as the dealer.

    It is NaN where that cannot happen. The search takes minutes, so the books against a stranger
    and an expert are shipped.
    """
    solved = opponent.opening_book()
    return solved[name].astype(float) if solved else search_book(opponent, name, progress)


def search_book(opponent: Opponent, name: str, progress: Progress) -> np.ndarray:
    if name == "leads":
        return _search(opponent, [None], progress)[:, 0]
    return _search(opponent, list(range(13)), progress)


def book_losses(values: np.ndarray) -> np.ndarray:
    """How far each card of either table is behind the best there."""
    lost = losses(np.nan_to_num(values, nan=-99))
    return np.where(np.isnan(values), np.nan, lost)


def average_losses(opponent: Opponent, values: np.ndarray) -> np.ndarray:
    """Either table in brief, averaged over the keeps as often as they are held.

    The leads give [lead, another rank in the keep], and the replies [lead, reply].
    """
    copies, lost = rank_counts(opponent.rules.kept), book_losses(values)
    if values.ndim == 2:
        return _average(opponent, PONE, lost[:, :, None], copies[:, None, :] > np.eye(13))
    return _average(opponent, DEALER, lost, 4 - copies[:, :, None])


def _average(opponent: Opponent, seat: int, lost: np.ndarray, ways: np.ndarray) -> np.ndarray:
    held = their_cards(opponent, TWO_SEATS[seat], FULL_PACK).keeps() + 1e-12
    weights = held[:, None, None] * ways * ~np.isnan(lost)
    return np.asarray((weights * np.nan_to_num(lost)).sum(axis=0) / weights.sum(axis=0))


def _search(opponent: Opponent, leads: list[Rank | None], progress: Progress) -> np.ndarray:
    keeps = rank_sets(opponent.rules.kept).tolist()
    values = np.full((len(keeps), len(leads), 13), np.nan)
    for number, ranks in enumerate(keeps):
        keep = as_hand([(rank, None) for rank in ranks]).cards
        for at, lead in enumerate(leads):
            if lead is None:
                turn = Turn.before_the_play(PONE, keep, (), suited=False)
            elif ranks.count(lead) < 4:
                live = len(keep) - 1, len(keep)
                turn = Turn(DEALER, keep, ((PONE, lead),), (lead,), live, (), None, ())
            else:
                continue
            search = Search(Beliefs(opponent, turn, None))
            values[number, at, turn.playable] = search.for_points.values
        progress(number + 1, len(keeps))
    return values
