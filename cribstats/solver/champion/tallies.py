"""The champion's tables: the averages that it starts from, and its board and ranges."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.bulk.deals import even_sample, every_rank_deal, suited_at_random
from cribstats.analysis.champion.rough import point_worth
from cribstats.analysis.champion.throws import judged_wins
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import holdings_of
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.forecaster import shares_of
from cribstats.analysis.outcome import Outcome
from cribstats.analysis.own_choice import throw_chances
from cribstats.analysis.winning.board import dealer_wins_before_deal
from cribstats.analysis.winning.count import count_deal
from cribstats.analysis.winning.finishes import Scores
from cribstats.cards import Hand, unseen_by_rank
from cribstats.combinatorics import rank_sets, set_count, split_sets
from cribstats.models.board import Board
from cribstats.models.champion import Averages, Champion, Ranges
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER, PONE
from cribstats.models.races import Race
from cribstats.notation import as_hand
from cribstats.rules import TWO_SEATS, Role
from cribstats.scoring.tables import SCORES
from cribstats.solver.board import sample_deals
from cribstats.solver.champion.dealing import QuickThrows
from cribstats.stakes import WINS

_RANGE_NEEDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 29, 36, 46)


def averages_of(expert: Opponent, deals: int, seed: int) -> Averages:
    sample = next(sample_deals(expert, expert.play_policy, deals, seed))  # one part is enough
    ends = sample.played.ends
    pegging = [
        np.bincount(np.minimum(points, SCORES - 1), ends.chance / ends.chance.sum(), SCORES)
        for points in (ends.pone, ends.dealer)
    ]
    hands = [np.bincount(points, minlength=SCORES) / len(points) for points in sample.hands]
    cribs = [list(_cribs_by_throw(expert, role)) for role in TWO_SEATS]
    return Averages(*(np.array(part, np.float32) for part in (pegging, hands, cribs)))


def with_new_board(
    champion: Champion, expert: Opponent, race: Race, hands: int, pool: Executor
) -> Champion:
    """In the endgame its chances are the mean of the two seats' own forecasts, for so many hands.

    Both seats get the same hands, so that the luck of the sample cancels, and so does every
    score, so that neighbours differ by the score alone. `race` is that of a deal between experts.
    """
    rules = expert.rules
    weights = champion.weight_at(*np.indices((rules.target,) * 2))
    late = np.flatnonzero(weights.any(axis=0))

    def forecast(cards: np.ndarray) -> np.ndarray:
        seats = [own_throws(champion, expert, cards, at, Scores(late, late)) for at in (0, 1)]
        return np.asarray(sum((wins * chances).sum(axis=2) for wins, chances in seats) / 2)

    judged = np.zeros_like(weights)
    judged[np.ix_(late, late)] = np.mean(list(pool.map(forecast, even_sample(rules, hands))), 0)
    (wins,) = dealer_wins_before_deal([race], rules.target, (weights, judged))
    board = Board.of_wins(_never_worse_for_a_point(wins), race.ends, expert.board.cribs, rules)

    # A skunk is as likely as on that board as far as it is fought for, and else as between experts.
    pone, dealer = np.indices(wins.shape)
    shares = shares_of(replace(champion, board=board), rules, dealer, pone, "dealer")
    shares[0] = 1
    fought, usual = (Outcome.of_dealer(each.chances).contests() for each in (board, expert.board))
    outcome = Outcome.of_contests("dealer", usual + shares * (fought - usual))
    return replace(champion, board=replace(board, chances=np.stack(outcome[1:], axis=-1)))


def own_throws(
    champion: Champion, expert: Opponent, cards: np.ndarray, seat: int, scores: Scores
) -> tuple[np.ndarray, np.ndarray]:
    """By the throw network, the dealer's chance after each throw from one hand, and how often the
    champion makes it. Both are [pone's score, dealer's score, throw]."""
    values = value_throws(Hand(tuple(cards.tolist())), TWO_SEATS[seat], expert)
    wins = judged_wins(champion, count_deal(values), scores, np.float32)
    grid = np.ix_(*scores)
    point = point_worth(champion, expert.rules, WINS)[seat, grid[seat], grid[1 - seat]]
    return wins, throw_chances(wins if seat == DEALER else 1 - wins, values.figures["total"], point)


def ranges_of(champion: Champion, expert: Opponent, seed: int) -> Ranges:
    """Counts the keeps from every set of ranks, each with suits at random."""
    rules, random = expert.rules, np.random.default_rng(seed)
    needs = np.array(_RANGE_NEEDS[: np.searchsorted(_RANGE_NEEDS, champion.endgame.max()) + 1])
    deals, counts = every_rank_deal(rules)
    cards, shares = suited_at_random(deals.cards, random), counts[:, None] / counts.sum()
    kept = split_sets(rules.dealt, rules.thrown)[1].take(deals.ranks, axis=0).ravel()
    keeps = np.zeros((2, len(needs), len(needs), set_count(rules.kept)), np.float16)
    for seat in (PONE, DEALER):
        throws = QuickThrows(champion, expert, cards, seat)
        for at in np.ndindex(len(needs), len(needs)):
            made = shares * throws.chances(rules.target - needs.take(at))
            keeps[seat, *at] = np.bincount(kept, made.ravel(), keeps.shape[-1])
    return Ranges(needs, keeps)


def _cribs_by_throw(expert: Opponent, role: Role) -> Iterable[np.ndarray]:
    """For each thrown set, [starter's rank, points], knowing those cards alone."""
    for ranks in rank_sets(expert.rules.thrown).tolist():
        throw = as_hand([(rank, None) for rank in ranks])
        unseen = np.array(unseen_by_rank(throw.cards))
        rest = rest_of_deal(expert, role, unseen).crib
        cribs = crib_chances(holdings_of([throw.cards], False), throw, unseen, rest).by_starter()
        yield np.maximum(cribs.reshape(13, 4, SCORES).mean(axis=1), 0)


def _never_worse_for_a_point(dealer_wins: np.ndarray) -> np.ndarray:
    """Irons out the network's ripples: midway between the nearest such tables above and below."""
    above = np.maximum.accumulate(np.maximum.accumulate(dealer_wins[::-1], 0), 1)
    below = np.minimum.accumulate(np.minimum.accumulate(dealer_wins[:, ::-1], 0), 1)
    return np.asarray((above[::-1] + below[:, ::-1]) / 2)
