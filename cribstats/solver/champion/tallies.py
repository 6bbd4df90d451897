"""The champion's tables: the averages that it starts from, and its board and ranges."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.bulk.deals import every_rank_deal, suited_at_random
from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.throws import throw_chances
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import holdings_of
from cribstats.analysis.own_choice import how_it_throws
from cribstats.analysis.pegging.lines import play_out
from cribstats.analysis.ranking import best_of
from cribstats.analysis.winning.race import Race
from cribstats.cards import JACK, rank_of, unseen_by_rank
from cribstats.combinatorics import rank_sets, set_count, split_sets
from cribstats.models.board import WIN
from cribstats.models.champion import Averages, Champion, Ranges
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER, PONE
from cribstats.notation import as_hand
from cribstats.position import own_first
from cribstats.rules import HEELS, TWO_SEATS, Role
from cribstats.scoring.tables import SCORES
from cribstats.solver.board import Endgame, board_chances, with_skunks
from cribstats.solver.champion.self_play import SelfPlay
from cribstats.stakes import WINS

_AT_ONCE = 1000  # deals


def averages_of(
    expert: Opponent, game: SelfPlay, deals: int, random: np.random.Generator
) -> Averages:
    dealt, rows = game.deal(np.zeros((2, deals), np.intp), random), np.arange(deals)
    seats = [game.hands(dealt.cards[seat], seat) for seat in (PONE, DEALER)]
    best = [best_of(hands.totals) for hands in seats]
    shows = [hands.shows[rows, best[hands.seat]].mean(axis=0) for hands in seats]
    kept = split_sets(expert.rules.dealt, expert.rules.thrown)[1]
    ends = play_out(game.policy, *(kept[hands.ranks, best[hands.seat]] for hands in seats)).ends
    heels = HEELS * (rank_of(dealt.starters) == JACK).take(ends.pair)
    pegging = [
        np.bincount(np.minimum(points, SCORES - 1), ends.chance / deals, SCORES)
        for points in (ends.pone, ends.dealer + heels)
    ]
    cribs = [list(_cribs_by_throw(expert, role)) for role in TWO_SEATS]
    return Averages(*(np.array(part, np.float32) for part in (pegging, shows, cribs)))


def chances_before_deal(
    champion: Champion,
    game: SelfPlay,
    race: Race,
    deals: int,
    random: np.random.Generator,
    pool: Executor,
) -> np.ndarray:
    """A board's chances. In the endgame they are the mean of the two seats' own forecasts.

    Both seats get the same hands, so that the luck of the sample cancels, and so does every
    score, so that neighbours differ by the score alone.
    """
    rules, forecaster = game.rules, game.forecaster(champion)
    cards = _even_sample(game, deals, random)
    pone_hands, dealer_hands = (game.hands(cards, seat) for seat in (PONE, DEALER))

    def forecast(hands: Hands, own: int, theirs: int) -> float:
        scores = np.full(deals, own), np.full(deals, theirs)
        wins = forecaster.endgame_wins(hands, *scores)
        made = throw_chances(champion, rules, hands, *scores, wins)
        return float((wins * made).sum() / deals)

    def dealer_wins(pone: int, dealer: int) -> float:
        return (forecast(dealer_hands, dealer, pone) + 1 - forecast(pone_hands, pone, dealer)) / 2

    wins, scores = np.zeros((rules.target,) * 2), forecaster.endgame_scores()
    wins[scores] = list(pool.map(dealer_wins, *scores))
    chances = board_chances(race, rules, Endgame(forecaster, wins))
    chances[..., WIN] = _never_worse_for_a_point(chances[..., WIN])
    return with_skunks(game.forecaster(with_chances(champion, chances)))


def with_chances(champion: Champion, chances: np.ndarray) -> Champion:
    """The same champion, with these on its board."""
    return replace(champion, board=replace(champion.board, chances=chances))


def ranges_of(
    champion: Champion, game: SelfPlay, every: int, random: np.random.Generator, pool: Executor
) -> Ranges:
    """Counts the keeps from every set of ranks, or one in `every`, each with suits at random."""
    rules, needs = game.rules, champion.ranges.needs
    deals, counts = every_rank_deal(rules)
    cards, shares = (
        suited_at_random(deals.cards[::every], random),
        counts[::every] / counts[::every].sum(),
    )
    kept = split_sets(rules.dealt, rules.thrown)[1].take(deals.ranks[::every], axis=0)

    def keeps(hands: Hands, pone_need: int, dealer_need: int) -> np.ndarray:
        own_need, their_need = own_first(pone_need, dealer_need, TWO_SEATS[hands.seat])
        made = []
        for start in range(0, len(cards), _AT_ONCE):
            some = hands.part(slice(start, start + _AT_ONCE))
            own, theirs = (
                np.full(len(some.ranks), rules.target - n) for n in (own_need, their_need)
            )
            made.append(how_it_throws(game.forecaster(champion), some, own, theirs, WINS))
        weights = np.concatenate(made) * shares[:, None]
        return np.bincount(kept.ravel(), weights.ravel(), set_count(rules.kept))

    grid = needs.repeat(len(needs)), np.tile(needs, len(needs))
    seats = [game.hands(cards, seat) for seat in (PONE, DEALER)]
    found = [list(pool.map(partial(keeps, hands), *grid)) for hands in seats]
    return Ranges(needs, np.array(found, np.float16).reshape(2, len(needs), len(needs), -1))


def _cribs_by_throw(expert: Opponent, role: Role) -> Iterable[np.ndarray]:
    """For each thrown set, [starter's rank, points], knowing those cards alone."""
    for ranks in rank_sets(expert.rules.thrown).tolist():
        throw = as_hand([(rank, None) for rank in ranks])
        unseen = np.array(unseen_by_rank(throw.cards))
        rest = rest_of_deal(expert, role, unseen).crib
        cribs = crib_chances(holdings_of([throw.cards], False), throw, unseen, rest).by_starter()
        yield np.maximum(cribs.reshape(13, 4, SCORES).mean(axis=1), 0)


def _even_sample(game: SelfPlay, deals: int, random: np.random.Generator) -> np.ndarray:
    """Hands that are spread evenly from the worst to the best, and from low cards to high."""
    cards = game.deal(np.zeros((2, 30 * deals), np.intp), random).cards[PONE]
    shows = game.hands(cards, PONE).shows @ np.arange(SCORES)
    order = np.lexsort([rank_of(cards).sum(axis=1), shows.max(axis=1).round()])
    return np.asarray(cards[order[15::30]])


def _never_worse_for_a_point(dealer_wins: np.ndarray) -> np.ndarray:
    """Irons out the network's ripples: midway between the nearest such tables above and below."""
    above = np.maximum.accumulate(np.maximum.accumulate(dealer_wins[::-1], 0), 1)
    below = np.minimum.accumulate(np.minimum.accumulate(dealer_wins[:, ::-1], 0), 1)
    return np.asarray((above[::-1] + below[:, ::-1]) / 2)
