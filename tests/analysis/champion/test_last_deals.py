import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.champion.tables import last_deal
from cribstats.analysis.champion.throws import ask, mean_over_cuts
from cribstats.analysis.deals import even_sample
from cribstats.analysis.discard import value_throws
from cribstats.analysis.winning.count import Scores, count_deal
from cribstats.cards import JACK, RANKS, Hand, rank_of
from cribstats.models.champion import KINDS, SHORT_BY, LastDeal, LastDeals, Needs
from cribstats.models.library import current_library
from cribstats.models.network import draw_from, logistic
from cribstats.models.play import FIRST, play_hands
from cribstats.rules import FIVE_CARD, STANDARD, TWO_SEATS
from cribstats.scoring.combinatorics import set_number
from cribstats.solver.champion.self_play import CutDeals, SelfPlay
from cribstats.solver.champion.training import own_throws
from cribstats.solver.lines import moved
from tests import oracle
from tests.played_out import at_score, best_wins, models, some_hands


@pytest.fixture(scope="module")
def champion():
    return current_library().champion(STANDARD)


@pytest.mark.parametrize(
    ("score", "exactly"), [("119*-119", 0.639), ("120*-118", 0.914), ("118*-118", 0.557)]
)
def test_the_odds_agree_with_an_independent_solver(score, exactly):
    assert cribstats.odds(score).win == pytest.approx(exactly, abs=0.01)


def test_a_keep_agrees_with_an_independent_solver(champion):
    as_pone, as_dealer = last_deal(champion, Needs(3, 3)).pone_wins
    keep = set_number(map(RANKS.index, "A35J"))
    assert as_pone[:4, keep] == pytest.approx([0.414, 0.410, 0.388, 0.363], abs=0.015)
    assert as_dealer[0, keep] == pytest.approx(0.4405, abs=0.015)


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.integers(1, 7), st.integers(1, 3))
def test_the_network_starts_from_the_worth_of_the_keep_on_each_starter(seed, need, dealer_need):
    cards = sorted(np.random.default_rng(seed).permutation(52)[:6].tolist())
    opponent = current_library().opponent("champion", STANDARD)
    champion, values = opponent.champion, value_throws(Hand(tuple(cards)), "pone", opponent)
    count, scores = count_deal(values), at_score(121 - need, 121 - dealer_need)
    wins = 1 - mean_over_cuts(count, logistic(ask(champion, count, scores).log_odds), scores)[0, 0]
    keep, total = values.keeps[wins.argmax()], 0
    for starter in set(range(52)) - set(cards):
        left = dealer_need - 2 * (rank_of(starter) == JACK)
        if left > 0:
            by_kind = last_deal(champion, Needs(need, left)).pone_wins[0]
            short = need - oracle.show(np.array([*keep, starter]), False)
            total += np.interp(short, SHORT_BY, by_kind[:, set_number(map(rank_of, keep))])
    # A little is added for the deals in which nobody gets out.
    assert -1e-4 < wins.max() - total / 46 < 0.002


@pytest.mark.parametrize(
    ("cards", "score", "throw", "rolled_out"),
    [
        ("AC AD AS 6D QD", "59*-57", "6D QD", 0.38),
        ("5C 5D 5H 5S TH", "55-58*", "5S TH", 0.38),
        ("AS 4S 7C 9H JH", "59-58*", "9H JH", 0.67),
    ],
)
def test_an_odd_five_card_keep_is_worth_what_it_rolls_out_at(cards, score, throw, rolled_out):
    option = cribstats.analyse(cards, score=score, variant="five-card").option(throw)
    assert option.win == pytest.approx(rolled_out, abs=0.06)


@pytest.mark.parametrize(
    ("rules", "needs"),
    [(STANDARD, (3, 2)), (STANDARD, (9, 4)), (STANDARD, (7, 8)), (FIVE_CARD, (5, 4))],
)
@pytest.mark.slow
def test_the_forecasts_come_true_with_real_cards(rules, needs):
    random, scores = np.random.default_rng(0), at_score(*(rules.target - np.array(needs)))
    cards = np.array([even_sample(rules, 300, seed) for seed in (0, 1)])
    forecasts, chances = np.array(
        [
            [own_throws(*models(rules), hand, seat, scores) for hand in cards[seat]]
            for seat in (0, 1)
        ]
    )[:, :, :, 0, 0].transpose(2, 0, 1, 3)
    # Each hand meets every hand of the other seat that shares no card with it.
    hands = np.array(np.nonzero((cards[0, :, None, :, None] != cards[1, :, None]).all(axis=(2, 3))))
    seats = np.array([[0], [1]])
    places = draw_from(chances[seats, hands], random.random(hands.shape))
    deals = CutDeals.cut(cards[seats, hands], np.repeat(scores, hands.shape[1], axis=1), random)
    game = SelfPlay(*models(rules), deals, places)
    dealer_wins = game.finish(game.leads()).dealer_wins
    for forecast in forecasts[seats, hands, places]:
        for half in (forecast < np.median(forecast), forecast >= np.median(forecast)):
            assert dealer_wins[half].mean() == pytest.approx(forecast[half].mean(), abs=0.025)


@pytest.mark.slow
def test_the_first_two_cards_are_the_solutions(champion):
    low, high = some_hands(STANDARD, 60, 0, range(26)), some_hands(STANDARD, 60, 1, range(26, 52))
    scores, random = np.tile([115, 116], (60, 1)).T, np.random.default_rng(0)
    deals = CutDeals.cut(np.array([low, high]), scores, random)
    game = SelfPlay(*models(STANDARD), deals, np.zeros((2, 60), int))
    known, strategy, in_play = game.known, game.strategy, game.leads()
    leads = strategy.chances(in_play)
    led = play_hands().ranks[in_play.pone_hand, leads.argmax(axis=1)]
    replies = strategy.chances(moved(game.policy, in_play, leads.argmax(axis=1)))
    assert JACK in known.starters
    for deal, (pone, dealer) in enumerate(known.keeps.T - FIRST[4]):
        solution = last_deal(champion, Needs(6, 3 if known.starters[deal] == JACK else 5))
        assert np.array_equal(leads[deal], solution.leads[max(6 - known.shows[0, deal], 0), pone])
        assert np.array_equal(replies[deal], solution.replies[led[deal], dealer])


def test_a_dealer_who_needs_two_takes_the_pair(champion):
    keep = set_number(map(RANKS.index, "369K"))
    replies = last_deal(champion, Needs(2, 2)).replies[RANKS.index("3"), keep]
    assert play_hands().ranks[FIRST[4] + keep, replies.argmax()] == RANKS.index("3")


def test_solutions_are_stored_and_found_again():
    random = np.random.default_rng(0)

    def any_deal():
        wins = random.random((KINDS, 30)), random.random((1, 30))
        return LastDeal(wins, *(random.dirichlet([1] * 4, (rows, 30)) for rows in (KINDS, 13)))

    rows = [[any_deal() for _ in range(3)] for _ in range(2)]
    stored = LastDeals.none().with_row(rows[0]).with_row(rows[1])
    assert stored.cover(np.array([3, 4, 1, 1]), np.array([2, 1, 3, 0])).tolist() == [1, 0, 0, 0]
    for dealer, pone in np.ndindex(2, 3):
        found, deal = stored.at(Needs(pone + 1, dealer + 1)), rows[dealer][pone]
        for seat in range(len(TWO_SEATS)):
            assert found.pone_wins[seat] == pytest.approx(deal.pone_wins[seat], abs=1 / 7999)
        assert found.replies == pytest.approx(deal.replies, abs=1 / 15)
        assert found.leads.sum(axis=2) == pytest.approx(1)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.slow
def test_a_point_gained_at_the_edge_of_the_solved_scores_is_seldom_a_loss(seat):
    scores = Scores(121 - np.array([17, 16, 9]), 121 - np.array([9, 8, 4]))
    best = best_wins(STANDARD, some_hands(STANDARD, 200), seat, scores)

    def pone_wins(*needs):
        wins = best[:, [17, 16, 9].index(needs[0]), [9, 8, 4].index(needs[1])]
        return 1 - wins if seat else wins

    for gains in (pone_wins(16, 4) - pone_wins(17, 4), pone_wins(9, 9) - pone_wins(9, 8)):
        assert gains.mean() > 0 and np.mean(gains < -0.02) < 0.1


def test_a_point_is_worth_something_at_the_edge_of_the_solved_scores():
    assert cribstats.odds("104-118*").own_point > 0.001
    assert cribstats.odds("112*-117").own_point > 0.001
