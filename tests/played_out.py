"""Plays throws out against many hands, with the networks laying the cards. It checks forecasts."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.winning.count import Scores
from cribstats.models.library import current_library
from cribstats.models.network import draw_from
from cribstats.models.play import seat_of
from cribstats.position import by_seat, own_first
from cribstats.solver.champion.self_play import CutDeals, SelfPlay
from cribstats.solver.champion.training import own_throws


class Rivals(NamedTuple):
    """Hands for the other seat, and how the champion throws from each at some scores."""

    cards: np.ndarray
    scores: Scores
    throws: np.ndarray  # [hand, pone's score, dealer's score, throw]


def models(rules):
    return current_library().champion(rules), current_library().opponent("expert", rules)


def at_score(pone, dealer):
    return Scores(np.array([pone]), np.array([dealer]))


def some_hands(rules, hands, seed=0, without=()):
    pack = np.tile(np.setdiff1d(range(52), without).astype(np.uint8), (hands, 1))
    return np.sort(np.random.default_rng(seed).permuted(pack, axis=1)[:, : rules.dealt])


def best_wins(rules, hands, seat, scores):
    """[hand, pone's score, dealer's score]: my chance after the best throw, by the network."""
    wins = np.array([own_throws(*models(rules), hand, seat, scores)[0] for hand in hands])
    return (wins if seat else 1 - wins).max(axis=3)


def rivals_of(rules, role, scores, cards):
    seat = 1 - seat_of(role)
    throws = [own_throws(*models(rules), hand, seat, scores)[1] for hand in cards]
    return Rivals(cards, scores, np.array(throws, np.float32))


def played_out(rules, cards, role, position, place, rivals, starters=1):
    """[deal; me, them; way to win], against each rival who shares no card, on so many starters."""
    random, scores = np.random.default_rng(list(cards)), by_seat(*position, role)
    met = np.flatnonzero(~np.isin(rivals.cards, cards).any(axis=1)).repeat(starters)
    at = (each.tolist().index(score) for each, score in zip(rivals.scores, scores, strict=True))
    theirs = draw_from(rivals.throws[met, *at], random.random(len(met)))
    hands = by_seat(np.tile(np.array(cards, np.uint8), (len(met), 1)), rivals.cards[met], role)
    deals = CutDeals.cut(np.array(hands), np.tile(scores, (len(met), 1)).T, random)
    places = np.array(by_seat(np.full_like(theirs, place), theirs, role))
    game = SelfPlay(*models(rules), deals, places)
    endings = game.finish(game.leads()).endings
    return np.stack(own_first(endings[:, 0], endings[:, 1], role), axis=1)
