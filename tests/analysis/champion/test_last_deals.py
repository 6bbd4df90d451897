from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.deals import leads_at
from cribstats.analysis.champion.last_deals import last_deal
from cribstats.analysis.champion.throws import one_hand
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.own_choice import how_it_throws
from cribstats.analysis.pegging.lines import hands_on_turn, moved
from cribstats.cards import JACK, RANKS, Hand, rank_of
from cribstats.combinatorics import set_number
from cribstats.models.last_deals import KINDS, SHORT_BY, LastDeal, LastDeals, Needs
from cribstats.models.library import current_library
from cribstats.models.network import draw_from
from cribstats.models.play_hands import FIRST, play_hands
from cribstats.rules import FIVE_CARD, STANDARD, TWO_SEATS
from cribstats.solver.champion.self_play import SelfPlay
from cribstats.stakes import WINS
from tests import oracle


@pytest.fixture(scope="module")
def champion():
    return current_library().champion(STANDARD)


@cache
def self_play(rules):
    return SelfPlay(current_library().opponent("expert", rules))


@pytest.fixture
def game():
    return self_play(STANDARD)


def dealt_at(game, needs, deals):
    scores = game.rules.target - np.array(needs)
    return game.deal(np.tile(scores, (deals, 1)).T, np.random.default_rng(0))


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
def test_at_first_look_a_throw_is_worth_its_keep_on_each_starter(seed, need, dealer_need):
    cards = sorted(np.random.default_rng(seed).permutation(52)[:6].tolist())
    opponent = current_library().opponent("champion", STANDARD)
    champion, values = opponent.champion, value_throws(Hand(tuple(cards)), "pone", opponent)
    scores = 121 - np.array([[need], [dealer_need]])
    (wins,) = Forecaster(opponent).first_look(one_hand(values), *scores).wins
    keep, total = values.keeps[wins.argmax()], 0
    for starter in set(range(52)) - set(cards):
        left = dealer_need - 2 * (rank_of(starter) == JACK)
        if left > 0:
            by_kind = last_deal(champion, Needs(need, left)).pone_wins[0]
            short = need - oracle.show(np.array([*keep, starter]), False)
            total += np.interp(short, SHORT_BY, by_kind[:, set_number(map(rank_of, keep))])
    # A little is added for the deals in which nobody gets out.
    assert -1e-6 < wins.max() - total / 46 < 0.002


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
    champion, game = current_library().champion(rules), self_play(rules)
    deals, forecasts, places = dealt_at(game, needs, 8000), [], []
    for seat in (0, 1):
        asked = game.hands(deals.cards[seat], seat), *deals.own_first(seat)
        places.append(
            draw_from(
                how_it_throws(game.forecaster(champion), *asked, WINS), deals.draws[:, seat, 0]
            )
        )
        forecasts.append(
            game.forecaster(champion).endgame_wins(*asked)[np.arange(8000), places[-1]]
        )
    thrown = game.throw(champion, deals, np.array(places))
    dealer_wins = game.finish(champion, deals, thrown, leads_at(game.policy, thrown.known))[0]
    for forecast, won in zip(forecasts, (1 - dealer_wins, dealer_wins), strict=True):
        for half in (forecast < np.median(forecast), forecast >= np.median(forecast)):
            assert won[half].mean() == pytest.approx(forecast[half].mean(), abs=0.025)


@pytest.mark.slow
def test_the_first_two_cards_are_the_solutions(champion, game):
    known = game.throw(champion, dealt_at(game, (6, 5), 60), np.zeros((2, 60), int)).known
    strategy, front = ChampionPlay(champion, game.policy, known), leads_at(game.policy, known)
    leads = strategy.chances(front)
    after = moved(game.policy, front, hands_on_turn(game.policy, front), leads.argmax(axis=1))
    replies = strategy.chances(after.front)
    assert JACK in known.starters
    for deal, (pone, dealer) in enumerate(known.keeps.T - FIRST[4]):
        solution = last_deal(champion, Needs(6, 3 if known.starters[deal] == JACK else 5))
        assert np.array_equal(leads[deal], solution.leads[max(6 - known.shows[0, deal], 0), pone])
        assert np.array_equal(replies[deal], solution.replies[after.move[deal], dealer])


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
def test_a_point_gained_at_the_edge_of_the_solved_scores_is_seldom_a_loss(champion, game, seat):
    hands = game.hands(dealt_at(game, (1, 1), 200).cards[seat], seat)

    def pone_wins(*needs):
        scores = [np.full(200, 121 - need) for need in needs]
        best = (
            game.forecaster(champion)
            .endgame_wins(hands, scores[seat], scores[1 - seat])
            .max(axis=1)
        )
        return 1 - best if seat else best

    for gains in (pone_wins(16, 4) - pone_wins(17, 4), pone_wins(9, 9) - pone_wins(9, 8)):
        assert np.mean(gains < -0.005) < 0.08 and gains.min() > -0.02


def test_a_point_is_worth_something_at_the_edge_of_the_solved_scores():
    assert cribstats.odds("104-118*").own_point > 0.001
    assert cribstats.odds("112*-117").own_point > 0.001
