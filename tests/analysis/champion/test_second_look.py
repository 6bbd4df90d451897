from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.beliefs.their_cards import their_keeps_from
from cribstats.analysis.champion.estimate import chance_of
from cribstats.analysis.champion.rough import rough_chances
from cribstats.analysis.champion.second_look import Throws, _how_it_pegs, taken_from_them
from cribstats.analysis.discard.pegging import mean_pegging
from cribstats.cards import RANKS
from cribstats.combinatorics import rank_counts, set_number
from cribstats.models.champion import PEGGED
from cribstats.models.library import current_library
from cribstats.notation import parse_deal
from cribstats.position import by_seat
from cribstats.rules import FIVE_CARD, STANDARD, TWO_SEATS
from cribstats.solver.champion.second_examples import played_out
from cribstats.solver.champion.self_play import SelfPlay


@pytest.fixture(scope="module")
def game():
    return SelfPlay(current_library().opponent("expert", STANDARD))


@pytest.fixture(scope="module")
def champion():
    return current_library().champion(STANDARD)


def dealt(text):
    return np.array([parse_deal(text, STANDARD).cards], np.uint8)


@pytest.mark.parametrize(
    ("cards", "role", "score", "throw"),
    [
        ("AH 4D 4H 4S 7C 9C", "pone", (120, 119), "4H 4S"),  # only one four is left to pair mine
        ("5C 5D 5H 8C JH QC", "pone", (120, 119), "5D 5H"),
        ("AD AH AS 2S 3S TS", "dealer", (112, 115), "2S 3S"),  # three aces peg like no other keep
    ],
)
@pytest.mark.slow
def test_an_odd_throw_is_worth_what_it_plays_out_at(champion, game, cards, role, score, throw):
    place = np.flatnonzero([f"{a} {b}" == throw for a, b in combinations(cards.split(), 2)])
    scores, random = np.array(by_seat(*score, role))[:, None], np.random.default_rng(0)
    wins, *_ = played_out(
        champion, game, TWO_SEATS.index(role), dealt(cards), scores, place[None], random, 4000
    )
    told = cribstats.analyse(cards, role, score=score).option(throw).win
    assert told == pytest.approx(wins.mean(), abs=0.05)


def test_a_four_is_safer_to_lead_with_two_more_thrown():
    fours, others = (
        cribstats.analyse(f"A-4-7-9-{first}-{second}", score="120-119*").option(f"{first} {second}")
        for first, second in ("44", "QK")
    )
    assert fours.win > others.win + 0.1


@pytest.mark.slow
def test_a_throw_takes_its_ranks_from_them_and_leaves_more_of_the_rest(game):
    hands = game.hands(dealt("AH 4D 4H 4S 7C 9C"), 0)
    taken = taken_from_them(Throws.at(np.array([5]), hands, STANDARD), STANDARD)[0, 0]
    assert taken[3] == pytest.approx(6 * 3 / 48 - 6 * 1 / 46)
    assert taken[12] == pytest.approx(6 * 4 / 48 - 6 * 4 / 46)
    assert taken.sum() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("rules", "keep"), [(STANDARD, "5TJK"), (STANDARD, "2689"), (FIVE_CARD, "47Q")]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_how_a_keep_pegs_agrees_with_its_solved_mean(rules, keep, seat):
    expert, keep = current_library().opponent("expert", rules), set_number(map(RANKS.index, keep))
    chances = current_library().champion(rules).keep_pegging[seat, keep].astype(float)
    mine, theirs = np.indices((PEGGED, PEGGED)).reshape(2, -1)
    unseen = 4 - rank_counts(rules.kept)[keep].astype(int)
    their_keeps = their_keeps_from(expert, TWO_SEATS[1 - seat], unseen)
    (net,) = mean_pegging(expert, TWO_SEATS[seat], [keep], their_keeps)
    heels = 2 / 13 * (1 if seat else -1)
    assert chances.sum() == pytest.approx(1, abs=0.002)
    assert chances @ (mine - theirs) == pytest.approx(net + heels, abs=0.05)


@given(st.integers(0, 1), st.integers(0, 1819), st.integers(95, 120), st.integers(95, 120))
def test_what_a_keeps_pegging_comes_to_is_the_plain_sum(seat, keep, own, theirs):
    champion = current_library().champion(STANDARD)
    shows = np.random.default_rng(keep).dirichlet(np.ones(30))
    after_play, win = rough_chances(champion).after_play[seat], 0
    for cell, chance in enumerate(champion.keep_pegging[seat, keep].tolist()):
        me, them = own + cell // PEGGED, theirs + cell % PEGGED
        if max(me, them) >= 121:
            win += chance * (0.5 if min(me, them) >= 121 else me >= 121)
        else:
            win += chance * shows @ after_play[me : me + 30, them]
    asked = np.array([[keep]]), shows[None, None], np.array([own]), np.array([theirs])
    found = _how_it_pegs(champion, seat, *asked, np.zeros((1, 1)))["by_its_pegging"].item() / 2
    assert chance_of(found) == pytest.approx(np.clip(win, chance_of(-3), chance_of(3)), abs=1e-6)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.slow
def test_what_is_all_but_sure_at_a_first_look_moves_little(champion, game, seat):
    random = np.random.default_rng(0)
    deals = game.deal(random.integers(102, 121, (2, 150)), random)
    asked = game.hands(deals.cards[seat], seat), *deals.own_first(seat)
    first = game.forecaster(champion).first_look(*asked).wins
    second = game.forecaster(champion).endgame_wins(*asked)
    sure = abs(first - 0.5) > 0.499
    assert sure.any() and second[sure] == pytest.approx(first[sure], abs=0.015)
    assert abs(second - first).max() > 0.02 and abs((second - first).mean()) < 0.01
