"""The champion's throws and first cards at the scores whose last deal has been solved."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.estimate import Hands, cribs_of, wins_by_show
from cribstats.combinatorics import split_sets
from cribstats.models.champion import Champion
from cribstats.models.last_deals import LastDeal, Needs, kinds_of
from cribstats.models.memory import kept_with_model
from cribstats.models.play_machine import DEALER, PONE
from cribstats.position import by_seat, own_first
from cribstats.rules import HEELS, TWO_SEATS, Rules
from cribstats.scoring.tables import SCORES


class Prospects(NamedTuple):
    """What each [deal, throw] of one seat may come to, at one score."""

    keeps: np.ndarray
    kinds: np.ndarray  # [deal, throw, kind]: its chance, with a starter that is no jack
    otherwise: np.ndarray  # pone's chance after his heels, or when neither player gets out

    def pone_wins(self, by_keep: np.ndarray) -> np.ndarray:
        """`by_keep` is this seat's part of `LastDeal.pone_wins`."""
        return np.asarray(self.otherwise + _worth(self.keeps, self.kinds, by_keep))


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


def nearest_solved(
    champion: Champion, seat: int, own: np.ndarray, theirs: np.ndarray
) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
    """For each deal: the nearest solved score, mine first, and how many holes away that is."""
    if not champion.last_deals.sizes.size:
        return (own, theirs), np.full(len(own), np.inf)
    dealer_from, pone_from = len(champion.board.chances) - np.array(champion.last_deals.sizes.shape)
    own_from, their_from = own_first(pone_from, dealer_from, TWO_SEATS[seat])
    nearest = np.maximum(own, own_from), np.maximum(theirs, their_from)
    return nearest, nearest[0] - own + nearest[1] - theirs


def with_solved_wins(
    champion: Champion, rules: Rules, hands: Hands, own: np.ndarray, theirs: np.ndarray,
    wins: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """My chances, `wins[deal, throw]`, but taken from the solution wherever there is one."""
    scores = np.array(by_seat(own, theirs, TWO_SEATS[hands.seat]))
    wins = wins.copy()
    for needs, deals in solved_among(champion, scores):
        prospects = prospects_of(champion, rules, hands.part(deals), needs)
        pone_wins = prospects.pone_wins(last_deal(champion, needs).pone_wins[hands.seat])
        wins[deals] = np.clip(pone_wins if hands.seat == PONE else 1 - pone_wins, 0, 1)
    return wins


def prospects_of(champion: Champion, rules: Rules, hands: Hands, needs: Needs) -> Prospects:
    keeps = split_sets(rules.dealt, rules.thrown)[1].take(hands.ranks, axis=0)
    short = needs.pone - np.arange(SCORES)
    kinds = kinds_of(short) if hands.seat == PONE else np.ones((SCORES, 1))
    kinds = kinds.astype(hands.shows.dtype)
    otherwise = _if_nobody_is_out(champion, rules, hands, needs)
    if needs.dealer > HEELS:
        after_heels = last_deal(champion, needs._replace(dealer=needs.dealer - HEELS))
        otherwise += _worth(keeps, hands.on_heels @ kinds, after_heels.pone_wins[hands.seat])
    return Prospects(keeps, (hands.shows - hands.on_heels) @ kinds, otherwise)


def _worth(keeps: np.ndarray, kinds: np.ndarray, by_keep: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("dtk,dtk->dt", kinds, by_keep.T.take(keeps, axis=0)))


def _if_nobody_is_out(champion: Champion, rules: Rules, hands: Hands, needs: Needs) -> np.ndarray:
    """[deal, throw]: the chance that the dealer fails to count out after all, and pone then wins.

    It is small, so average pegging will do for it.
    """
    scores = rules.target - np.array(needs)[:, None]
    (wins,) = wins_by_show(champion, hands.seat, scores[hands.seat], scores[1 - hands.seat])
    sure_to_count_out = wins[-1]  # with the best of cribs
    to_pone = (sure_to_count_out - wins) if hands.seat == DEALER else (wins - sure_to_count_out)
    return np.asarray((hands.shows * (cribs_of(champion, rules, hands) @ to_pone)).sum(axis=2))
