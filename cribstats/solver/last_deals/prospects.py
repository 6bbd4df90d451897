"""What each throw from many deals may come to in a last deal, once each keep's worth is known."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.champion.last_deals import last_deal
from cribstats.analysis.champion.rough import scoring, wins_with_their_hand
from cribstats.cards import JACK, cards_of_rank, rank_of, suit_of
from cribstats.combinatorics import set_numbers, split_sets, splits
from cribstats.models.champion import Champion
from cribstats.models.last_deals import Needs, kinds_of
from cribstats.models.play_machine import DEALER, PONE
from cribstats.rules import HEELS, Rules
from cribstats.scoring.tables import SCORES, hand_points


class Hands(NamedTuple):
    """Some deals to one seat, with the throws in the order of `combinatorics.splits`."""

    seat: int
    ranks: np.ndarray  # [deal]: the dealt set
    shows: np.ndarray  # [deal, throw, points]: the chance that the keep shows that many
    on_heels: np.ndarray  # the part of that in which the starter is a jack


class Prospects(NamedTuple):
    """What each [deal, throw] of one seat may come to, at one score."""

    keeps: np.ndarray
    kinds: np.ndarray  # [deal, throw, kind]: its chance, with a starter that is no jack
    otherwise: np.ndarray  # pone's chance after his heels, or when neither player gets out

    def pone_wins(self, by_keep: np.ndarray) -> np.ndarray:
        """`by_keep` is this seat's part of `LastDeal.pone_wins`."""
        return np.asarray(self.otherwise + _worth(self.keeps, self.kinds, by_keep))


def hands_of(cards: np.ndarray, seat: int, rules: Rules) -> Hands:
    """From [deal, position] of sorted cards."""
    keeps = cards[:, splits(rules.dealt, rules.thrown)[1]]
    ranks, suits = rank_of(keeps), suit_of(keeps)
    follows = suits[..., None] == np.arange(4, dtype=np.uint8)  # [deal, throw, position, suit]
    flush = follows.all(axis=2)
    nobs = (follows & (ranks == JACK)[..., None]).any(axis=2)
    by_suit = (flush.any(axis=2, keepdims=True) * rules.kept + flush + nobs).astype(np.uint8)
    by_rank = hand_points(rules.kept).take(set_numbers(ranks), axis=0)
    points = by_rank.repeat(4, axis=2) + np.tile(by_suit, 13)  # [deal, throw, starter]
    # A spare score takes the starters that are in my own hand.
    points[np.arange(len(cards))[:, None], :, cards] = SCORES
    shape = points.shape[:2]
    cells = points + np.arange(np.prod(shape)).reshape(*shape, 1) * (SCORES + 1)

    def chances(cells: np.ndarray) -> np.ndarray:
        counts = np.bincount(cells.ravel(), minlength=np.prod(shape) * (SCORES + 1))
        starters = counts.reshape(*shape, -1)[..., :SCORES]
        return starters.astype(np.float32) / (52 - rules.dealt)

    shows, on_heels = chances(cells), chances(cells[..., cards_of_rank(JACK)])
    return Hands(seat, set_numbers(rank_of(cards)), shows, on_heels)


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
    seat, scores = hands.seat, rules.target - np.array(needs)
    wins = wins_with_their_hand(champion, seat)
    own, theirs = (scoring(champion.averages.pegging[at], len(wins)) for at in (seat, 1 - seat))
    wins = (own @ wins @ theirs.T)[scores[seat] :, scores[1 - seat] :]
    # My chance for [the crib's points, my hand's points].
    if seat == DEALER:
        wins = sliding_window_view(wins[: 2 * SCORES - 1, 0], SCORES)
    else:
        wins = wins[:SCORES, :SCORES].T
    sure_to_count_out = wins[-1]  # with the best of cribs
    to_pone = (sure_to_count_out - wins) if seat == DEALER else (wins - sure_to_count_out)
    by_throw = (champion.averages.cribs[seat].mean(axis=1) @ to_pone).astype(hands.shows.dtype)
    thrown = split_sets(rules.dealt, rules.thrown)[0].take(hands.ranks, axis=0)
    return np.asarray((hands.shows * by_throw.take(thrown, axis=0)).sum(axis=2))
