"""How the game may end after a throw, from deals that two champions play out."""

import numpy as np

from cribstats.analysis.beliefs.their_suits import suit_extras
from cribstats.analysis.champion.deals import leads_at, play_on
from cribstats.analysis.champion.knowledge import Knowledge, Side, side_that_keeps, side_that_threw
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.winning.race import win_after_show
from cribstats.cards import JACK, rank_of, ranks_of
from cribstats.combinatorics import rank_counts
from cribstats.models.champion import Champion
from cribstats.models.network import draw_from
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import DEALER, PONE, seat_of
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import HEELS
from cribstats.scoring.tables import hand_points

SAMPLED_DEALS = 2000  # a standard error of under one per cent, and endings are shown in whole ones
_PRIMES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41


def sampled_endings(
    champion: Champion, values: ThrowValues, place: int, position: Position, their_keeps: np.ndarray
) -> np.ndarray:
    """What `summed_endings` gives, when they hold each keep with the chance in `their_keeps`.

    Every throw of a hand meets the same cards.
    """
    role, (for_starter, for_keep, for_suits, for_crib, *for_cards) = values.role, _even_draws()
    policy, target = values.opponent.play_policy, values.opponent.rules.target
    starters = draw_from(values.starters, for_starter)
    cuts, shows = rank_of(starters), values.hands[place].take(starters)
    kept, thrown = (
        np.tile(ranks_of(cards[place]), (len(cuts), 1)) for cards in (values.keeps, values.throws)
    )
    mine = side_that_threw(champion, seat_of(role), kept, thrown, cuts, shows)
    theirs = _their_side(champion, values, their_keeps, cuts, for_keep, for_suits)
    scores = np.array(by_seat(*position, role))[:, None] + np.outer((0, HEELS), cuts == JACK)
    known = Knowledge.of(*by_seat(mine, theirs, role), scores, cuts)

    draws = np.transpose(for_cards).reshape(-1, 2, 5)
    pegged = play_on(champion, policy, known, leads_at(policy, known), draws)
    pone, dealer = np.minimum(pegged, target) + known.shows
    dealer += draw_from(values.cribs.by_starter()[place, starters], for_crib)

    pegs_out = pegged >= target
    counts_out = np.array([pone >= target, (pone < target) & (dealer >= target)])
    counts_out &= ~pegs_out.any(axis=0)
    dealer_wins = win_after_show(champion.board, "dealer")[dealer, pone]
    later = np.array([1 - dealer_wins, dealer_wins]) * (np.maximum(pone, dealer) < target)
    by_seats = np.array([pegs_out, counts_out, later]).mean(axis=2)
    return np.array(own_first(by_seats[:, PONE], by_seats[:, DEALER], role))


def _even_draws() -> np.ndarray:
    """[purpose, deal], from 0 up to 1. They cover their range more evenly than random ones would,
    alone and together, so fewer deals are needed: each goes round by its own irrational step."""
    deals = np.arange(SAMPLED_DEALS) + 0.5
    return np.outer([1 / SAMPLED_DEALS, *np.sqrt(_PRIMES)], deals) % 1


def _their_side(
    champion: Champion, values: ThrowValues, chances: np.ndarray, cuts: np.ndarray,
    for_keep: np.ndarray, for_suits: np.ndarray,
) -> Side:  # fmt: skip
    """A keep of theirs, with its flush or nobs, drawn to go with each rank among the `cuts`.

    The keeps are put in order of their points, so that even draws spread evenly over those.
    """
    rules, keeps = values.opponent.rules, np.zeros(len(cuts), np.intp)
    for rank in np.unique(cuts):
        beside = chances * np.maximum(values.unseen[rank] - rank_counts(rules.kept)[:, rank], 0)
        by_points = np.argsort(hand_points(rules.kept)[:, rank], kind="stable")
        rising, deals = beside.take(by_points).cumsum(), cuts == rank
        keeps[deals] = by_points[rising.searchsorted(rising[-1] * for_keep[deals], "right")]
    points, odds = zip(*suit_extras(values.opponent, rules.others(values.role)[0]), strict=True)
    by_suits = draw_from(np.array(odds)[:, cuts, keeps].T, for_suits)
    shows = hand_points(rules.kept)[keeps, cuts] + np.take(points, by_suits)
    return side_that_keeps(champion, FIRST[rules.kept] + keeps, cuts, shows)
