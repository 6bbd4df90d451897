"""Samples whole deals between experts, to find the board: the chance of winning before a deal."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk import DiscardTables
from cribstats.analysis.deals import number_deals, sort_cards
from cribstats.analysis.pegging import Lines
from cribstats.analysis.ranking import best_of
from cribstats.analysis.winning.board import SPAN, dealer_wins_before_deal
from cribstats.cards import JACK, rank_of
from cribstats.models.board import Board
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, PONE, PlayPolicy
from cribstats.models.races import Race
from cribstats.rules import HEELS, Rules
from cribstats.scoring.combinatorics import set_numbers, splits
from cribstats.scoring.tables import SCORES, show_scores
from cribstats.solver.lines import PlayedOut, dealer_out_by, ends_of, join_lines, play_out

DEALS_AT_ONCE = 50_000


class Sample(NamedTuple):
    """Some deals, each with every way that its play can go. A `pair` in `played` numbers a deal."""

    played: PlayedOut  # his heels are among its scores
    starters: np.ndarray
    hands: np.ndarray  # [seat, deal]: points
    cribs: np.ndarray  # [deal]: points


def solve_board(expert: Opponent, policy: PlayPolicy, deals: int, seed: int) -> Board:
    """Returns the chances of winning and of skunks before a deal, at every score, between experts.
    They are worked back from the last hole, with what is scored in `deals` sampled deals."""
    race, cribs = sample_race(expert, policy, deals, seed)
    (wins,) = dealer_wins_before_deal([race], expert.rules.target)
    return Board.of_wins(wins, race.ends, cribs, expert.rules)


def sample_race(
    expert: Opponent, policy: PlayPolicy, deals: int, seed: int
) -> tuple[Race, np.ndarray]:
    """Samples whole deals between experts, and returns a `Race` (the chances of both players'
    points, and of who scores them first) and the crib's chances of [starter's rank, points].

    The chance of winning at every score is worked out from these.
    """
    ends, dealer_out = np.zeros((2, SPAN, SPAN))
    cribs = np.zeros((13, SCORES))
    for sample in sample_deals(expert, policy, deals, seed):
        np.add.at(cribs, (rank_of(sample.starters), sample.cribs), 1)
        pegged, scores, scored = sample.played
        shows = np.array([sample.hands[PONE], sample.hands[DEALER] + sample.cribs], np.intp)
        pone_shows, dealer_shows = shows[:, pegged.pair]
        shown = pegged._replace(pone=pegged.pone + pone_shows, dealer=pegged.dealer + dealer_shows)
        ends += ends_of(shown, SPAN)
        out_in_the_play = dealer_out_by(scores, scored, SPAN)
        dealer_out += out_in_the_play + dealer_out_by(shown, dealer_shows, SPAN)
    return Race.of(ends / deals, dealer_out / deals), cribs / cribs.sum(axis=1, keepdims=True)


def sample_deals(expert: Opponent, policy: PlayPolicy, deals: int, seed: int) -> Iterator[Sample]:
    """Yields `deals` random deals between experts, with their pegging, hands and cribs scored, in
    chunks that fit in memory. They show what an average deal scores."""
    rules, random = expert.rules, np.random.default_rng(seed)
    tables = [DiscardTables(expert, role) for role in rules.seats]
    for start in range(0, deals, DEALS_AT_ONCE):
        size = min(DEALS_AT_ONCE, deals - start)
        packs = random.permuted(np.tile(np.arange(52, dtype=np.uint8), (size, 1)), axis=1)
        dealt = [packs[:, seat * rules.dealt :][:, : rules.dealt] for seat in range(2)]
        keeps, throws = zip(*map(best_splits, tables, dealt, [rules] * 2), strict=True)
        starters = packs[:, -1]
        played = play_out(policy, *(set_numbers(rank_of(keep)) for keep in keeps))
        hands = np.array([show_scores(keep, starters, crib=False) for keep in keeps])
        cribs = show_scores(sort_cards(np.hstack(throws)), starters, crib=True)
        heels = HEELS * (rank_of(starters) == JACK)
        yield Sample(_after_heels(played, heels), starters, hands, cribs)


def best_splits(
    tables: DiscardTables, cards: np.ndarray, rules: Rules
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the cards that an expert keeps, and those that it throws, from each dealt hand in
    `cards[deal, position]`. Sampled deals between experts are played from these."""
    cards = sort_cards(cards)
    best = best_of(tables.standings(number_deals(cards, rules)))
    throws, keeps = splits(rules.dealt, rules.thrown)
    return np.take_along_axis(cards, keeps[best], 1), np.take_along_axis(cards, throws[best], 1)


def _after_heels(played: PlayedOut, heels: np.ndarray) -> PlayedOut:
    """Returns the played-out deals with the dealer's points for his heels, `heels[deal]`, added
    before the first card. The order matters to who goes out first."""
    ends, scores = (
        lines._replace(dealer=lines.dealer + heels[lines.pair])
        for lines in (played.ends, played.scores)
    )
    cuts = Lines(np.arange(len(heels)), np.ones(len(heels)), np.zeros_like(heels), heels)
    return PlayedOut(ends, join_lines([cuts, scores]), np.concatenate([heels, played.scored]))
