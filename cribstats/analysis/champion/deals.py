"""Plays many deals out at once, with a champion in both seats."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import sort_cards
from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.knowledge import Knowledge, Side, side_that_threw
from cribstats.analysis.champion.replies import hand_tables
from cribstats.analysis.pegging.lines import Front, first_lead, hands_on_turn, moved
from cribstats.cards import JACK, cards_of_rank, rank_of, suit_of
from cribstats.combinatorics import set_numbers, splits
from cribstats.models.champion import Champion
from cribstats.models.network import draw_from
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import DEALER, OVER, PONE
from cribstats.models.play_policy import PlayPolicy
from cribstats.rules import HEELS, Rules
from cribstats.scoring.tables import SCORES, hand_points, show_scores


class Thrown(NamedTuple):
    """Deals at the moment when the starter has been cut."""

    known: Knowledge
    crib: np.ndarray  # [deal]: its points


def hands_of(cards: np.ndarray, seat: int, totals: np.ndarray, rules: Rules) -> Hands:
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
    cells = points + np.arange(totals.size).reshape(*totals.shape, 1) * (SCORES + 1)

    def chances(cells: np.ndarray) -> np.ndarray:
        counts = np.bincount(cells.ravel(), minlength=totals.size * (SCORES + 1))
        starters = counts.reshape(*totals.shape, -1)[..., :SCORES]
        return starters.astype(np.float32) / (52 - rules.dealt)

    shows, on_heels = chances(cells), chances(cells[..., cards_of_rank(JACK)])
    return Hands(seat, set_numbers(rank_of(cards)), shows, on_heels, totals.astype(np.float32))


def throw_and_cut(
    champion: Champion,
    rules: Rules,
    cards: np.ndarray,
    places: np.ndarray,
    starters: np.ndarray,
    scores: np.ndarray,
) -> Thrown:
    """Makes the throws at `places[seat, deal]` from the sorted `cards[seat, deal, position]`.

    `scores` is [seat, deal], before the deal. The dealer's gains his heels.
    """
    thrown, kept = (
        np.take_along_axis(cards, positions[places], axis=2)
        for positions in splits(rules.dealt, rules.thrown)
    )
    cut = rank_of(starters).astype(np.intp)

    def side(seat: int) -> Side:
        ranks, shows = rank_of(kept[seat]), show_scores(kept[seat], starters, crib=False)
        return side_that_threw(champion, seat, ranks, rank_of(thrown[seat]), cut, shows)

    known = Knowledge.of(side(PONE), side(DEALER), scores + np.outer((0, HEELS), cut == JACK), cut)
    return Thrown(known, show_scores(sort_cards(np.hstack(list(thrown))), starters, crib=True))


def leads_at(policy: PlayPolicy, known: Knowledge) -> Front:
    """A line for each deal, before any card is laid."""
    return first_lead(policy, *(known.keeps - FIRST[policy.machine.left.item(0, 0)]))


def is_playing(policy: PlayPolicy, known: Knowledge, front: Front, target: int) -> np.ndarray:
    """[line]: whether cards are left to lay, and nobody has gone out."""
    pone, dealer = known.scores.take(front.lines.pair, axis=1)
    nobody_out = np.maximum(pone + front.lines.pone, dealer + front.lines.dealer) < target
    return np.asarray(nobody_out & (policy.machine.turn.take(front.state) != OVER))


def play_on(
    champion: Champion, policy: PlayPolicy, known: Knowledge, front: Front, draws: np.ndarray
) -> np.ndarray:
    """[seat, line]: the scores once each line's play is over, or somebody has pegged out.

    `draws[deal, seat, cards held]` decide the mixed choices. Lines of one deal share them, so
    that they differ by less luck.
    """
    strategy, target = ChampionPlay(champion, policy, known), len(champion.board.chances)
    scores = known.scores.take(front.lines.pair, axis=1)
    pegged, lines = np.zeros_like(scores), np.arange(len(front.state))
    while True:
        pegged[:, lines] = front.lines.pone, front.lines.dealer
        playing = np.flatnonzero(is_playing(policy, known, front, target))
        if not len(playing):
            return np.asarray(scores + pegged)
        front, lines = front.pick(playing), lines.take(playing)
        seat, hand = policy.machine.turn.take(front.state), hands_on_turn(policy, front)
        draw = draws[front.lines.pair, seat, hand_tables().size.take(hand)]
        front = moved(policy, front, hand, draw_from(strategy.chances(front), draw)).front
