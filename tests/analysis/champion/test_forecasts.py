import numpy as np
import pytest

import cribstats
from cribstats.analysis.forecaster import Forecaster
from cribstats.combinatorics import FULL_PACK, set_number
from cribstats.models.library import SHIPPED, current_library
from cribstats.position import Position
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.solver.champion.self_play import SelfPlay

HAND = "2C 5D 6H 8S 9C QD"


@pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD], ids=lambda rules: rules.name)
def test_the_two_seats_forecasts_add_up(rules):
    champion = current_library().champion(rules)
    game = SelfPlay(current_library().opponent("expert", rules))
    for needs in ((2, 2), (9, 6), (11, 11), (8, 2), (3, 14)):
        scores = np.tile(rules.target - np.array(needs), (4000, 1)).T
        deals = game.deal(scores, np.random.default_rng(1))
        pone, dealer = (
            game.forecaster(champion)
            .endgame_wins(game.hands(deals.cards[seat], seat), *deals.own_first(seat))
            .max(axis=1)
            .mean()
            for seat in (0, 1)
        )
        assert pone + dealer == pytest.approx(1, abs=0.04)
        assert dealer == pytest.approx(champion.board.chances[*scores[:, 0], 0], abs=0.025)


def test_the_champion_is_the_default_with_a_score_and_an_expert_without():
    late = cribstats.analyse(HAND, score="119*-119")
    against_expert = cribstats.analyse(HAND, score="119*-119", opponent="expert")
    assert late.opponent == "champion" and late.best.win < against_expert.best.win - 0.05
    assert late.option("9C QD").total == against_expert.option("9C QD").total
    unscored = cribstats.analyse(HAND, opponent="champion")
    assert unscored.opponent == "expert" and unscored.options == cribstats.analyse(HAND).options


@pytest.mark.parametrize("role", ["dealer", "pone"])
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


def test_a_champion_who_must_peg_keeps_low_cards():
    rival = current_library().opponent("champion", STANDARD)
    early, late = (
        Forecaster(rival).their_keeps(Position(*scores), "dealer", FULL_PACK)
        for scores in ((0, 0), (119, 119))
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
