from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.champion.tables import endgame_range
from cribstats.analysis.deals import even_sample
from cribstats.analysis.forecaster import Forecaster
from cribstats.models.library import SHIPPED, current_library
from cribstats.position import Position
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.scoring.combinatorics import FULL_PACK, set_number
from tests.played_out import at_score, best_wins

HAND = "2C 5D 6H 8S 9C QD"


@pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD], ids=lambda rules: rules.name)
@pytest.mark.slow
def test_the_two_seats_forecasts_add_up(rules):
    champion, hands = current_library().champion(rules), even_sample(rules, 300)
    for needs in ((2, 2), (9, 6), (11, 11), (8, 2), (3, 14)):
        scores = rules.target - np.array(needs)
        pone, dealer = (best_wins(rules, hands, seat, at_score(*scores)).mean() for seat in (0, 1))
        assert pone + dealer == pytest.approx(1, abs=0.04)
        assert dealer == pytest.approx(champion.board.chances[*scores, 0], abs=0.025)


def test_the_champion_is_the_default_with_a_score_and_an_expert_without():
    late = cribstats.analyse(HAND, score="119*-119")
    against_expert = cribstats.analyse(HAND, score="119*-119", opponent="expert")
    assert late.opponent == "champion" and late.best.win < against_expert.best.win - 0.05
    assert late.option("9C QD").total == against_expert.option("9C QD").total
    unscored = cribstats.analyse(HAND, opponent="champion")
    assert unscored.opponent == "expert" and unscored.options == cribstats.analyse(HAND).options


@pytest.mark.parametrize("role", ["dealer", "pone"])
@pytest.mark.slow
def test_there_is_no_step_where_the_endgame_begins(role):
    def gap(score):
        champion, expert = (
            cribstats.analyse(HAND, role, score=(score, score), opponent=name).option("6H 9C").win
            for name in ("champion", "expert")
        )
        return champion - expert

    gaps = np.array([gap(score) for score in range(84, 104)])
    assert abs(gaps[0]) < 0.01 and np.abs(np.diff(gaps)).max() < 0.01


def test_throws_that_differ_only_in_name_tie():
    options = cribstats.analyse("5-5-5-J-7-9", score="112-116*").options
    assert len({(option.discard, option.rank) for option in options}) == len(
        {option.discard for option in options}
    )


@pytest.mark.parametrize(
    ("hand", "score", "better", "worse"),
    [
        ("5H 5S 5C JD KS QS", "108-112*", "5C QS", "5S QS"),
        ("3C 4S 6S 9H TD TH", "111-114*", "9H TD", "9H TH"),
    ],
)
def test_a_chance_of_a_flush_in_their_crib_is_never_a_gain(hand, score, better, worse):
    throws = [option.discard for option in cribstats.analyse(hand, score=score).options]
    assert throws.index(better) < throws.index(worse)


def test_a_token_chance_of_winning_does_not_outweigh_a_skunk():
    options = cribstats.analyse("AH 4S 5D 7C JH KD", score="88-119*").options
    assert options[0].skunked == pytest.approx(min(each.skunked for each in options), abs=0.002)


def test_suits_that_cannot_matter_split_no_tie(cli):
    told = " ".join(cli("discard AH AS AC AD 2S 2H --score 119*-119 --explain").stdout.split())
    assert "8 throws tie" in told
    assert "keep AC AD AS 2S, as you must peg 2 before they count their hand" in told


def test_a_champion_who_must_peg_keeps_low_cards():
    rival = current_library().opponent("champion", STANDARD)
    early, late = (
        endgame_range(rival, Position(119, 119), "dealer", tuple(FULL_PACK), share)
        for share in (0, 1)
    )
    assert early.sum() == pytest.approx(1) == late.sum()
    fives, spread = set_number([4, 4, 10, 11]), set_number([0, 2, 5, 7])
    assert late[fives] < early[fives] / 3 and late[spread] > early[spread]


def test_the_champion_of_another_game_is_refused(cli, tmp_path, monkeypatch):
    (tmp_path / "standard-champion.model").write_bytes(
        (SHIPPED / "five-card-champion.model").read_bytes()
    )
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    assert "holds another model" in cli("odds 0*-0", status=1).stderr


@pytest.mark.parametrize(
    ("cards", "score", "throw", "rolls_out"),
    [
        ("9-T-J-Q-K-K", "112-106*", None, 0.90),
        ("6-T-J-Q-Q-Q", "114-109*", "6 T", 0.90),
        ("A-4-7-9-T-K", "119-106*", "A 7", 0.915),
    ],
)
def test_a_hand_that_is_nearly_out_is_not_taken_to_be_out(cards, score, throw, rolls_out):
    analysis = cribstats.analyse(cards, score=score)
    assert (analysis.option(throw) if throw else analysis.best).win == pytest.approx(
        rolls_out, abs=0.04
    )


def test_a_keep_that_is_out_is_ranked_above_one_that_is_a_point_short():
    options = cribstats.analyse("6-T-J-Q-Q-Q", score="114-109*").options
    assert {option.discard for option in options if option.rank == 1} == {"6 Q"}


@given(st.integers(0, 10**6), st.integers(1, 20), st.integers(9, 25), st.sampled_from([52, 20]))
@pytest.mark.slow
def test_no_throw_is_surer_than_the_count_allows(seed, need, their_need, pack):
    cards = Random(seed).sample(range(52 - pack, 52), 6)  # the last 20 are nines and ten-cards
    champion, expert = (
        cribstats.analyse(cards, "pone", score=(121 - need, 121 - their_need), opponent=name)
        for name in ("champion", "expert")
    )
    for option in champion.options:
        if not 0.001 < option.win < 0.999:
            assert option.win == pytest.approx(expert.option(option.discard).win, abs=0.03)


def test_the_network_takes_over_by_degrees():
    forecaster = Forecaster(current_library().opponent("champion", STANDARD))
    weights = [forecaster.endgame_weight(Position(score, score)) for score in (50, 95, 105, 118)]
    assert weights == pytest.approx([0, 0.5, 1, 1])
