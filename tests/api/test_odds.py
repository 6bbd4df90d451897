import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats

scores = st.integers(0, 120)


@given(scores, scores, st.sampled_from(["champion", "expert"]))
def test_the_two_sides_see_one_position(own, theirs, opponent):
    mine = cribstats.odds((own, theirs), "dealer", opponent=opponent)
    other = cribstats.odds((theirs, own), "pone", opponent=opponent)
    assert mine.win + other.win == pytest.approx(1)
    assert (mine.skunk, mine.own_point) == pytest.approx((other.skunked, other.their_point))
    assert mine.own_point >= 0 <= mine.their_point and mine.own_to_par == other.their_to_par
    assert {mine.stance, other.stance} in ({"balanced"}, {"offence", "defence"})
    if own < 120:
        ahead = cribstats.odds((own + 1, theirs), "dealer", opponent=opponent)
        assert ahead.win - mine.win == pytest.approx(mine.own_point, abs=1e-9)


@pytest.mark.parametrize("variant", ["standard", "five-card"])
def test_the_board_is_sound(variant):
    table = cribstats.table("win", variant=variant)
    wins = table.pivot(index="dealer_score", columns="pone_score", values="dealer_win").to_numpy()
    assert np.diff(wins, axis=0).min() >= 0 >= np.diff(wins, axis=1).max()
    assert (table["dealer_skunk"] <= table["dealer_win"] + 1e-3).all()
    assert table.attrs["opponent"] == "champion"
    assert cribstats.odds("50*-44", variant=variant).win == wins[50, 44]


def test_last_deals_are_near_their_exact_values():
    """The values are from an independent solver: see docs/accuracy.md."""
    assert cribstats.odds("119*-119").win == pytest.approx(0.640, abs=0.015)
    assert cribstats.odds("119*-113").win == pytest.approx(0.895, abs=0.015)


def test_the_command(cli):
    result = json.loads(cli("odds 96*-104 --format json").stdout)
    assert {"win", "game_points", "skunk", "skunked", "own_point", "their_point"} <= set(result)
    assert (result["stance"], result["own_to_par"], result["their_to_par"]) == ("offence", 1, -7)
    assert "Play off" in cli("odds 104-96 --pone").stdout
    assert cli("odds 0*-0 --format csv").stdout.splitlines()[1].startswith("0*-0,dealer,champion")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("96-104", "Who deals?"),
        ("121*-0", "the game is over"),
        ("0*-0 --variant four-player", "standard and five-card"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli(f"odds {words}", status=2).stderr


def test_many_scores_are_the_rows_of_each():
    frame = cribstats.odds_many(["96*-104", (96, 104)], [None, "pone"], opponent="book")
    for row, role in zip(frame.to_dict("records"), ["dealer", "pone"], strict=True):
        assert row.items() <= cribstats.odds("96-104", role, opponent="book")._asdict().items()
    with pytest.raises(cribstats.InputError, match="Score 2: Who deals"):
        cribstats.odds_many(["1*-2", "1-2"])
