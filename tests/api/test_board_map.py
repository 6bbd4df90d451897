import numpy as np
import pytest

import cribstats
from cribstats.analysis.throw_map import NEAR_TIE, like_their_neighbours


def test_the_map_is_discard_at_every_score():
    frame = cribstats.board_map("2C 5D 6H 8S QD", "dealer", variant="five-card")
    assert (
        list(frame)[:5] == ["own_score", "opponent_score", "discard", "win", "gain"]
        and len(frame) == 61**2
    )
    for row in frame.iloc[[0, 1900, 2767, 3470, 3655, 3720]].itertuples():
        analysis = cribstats.analyse(
            "2C 5D 6H 8S QD", "dealer", variant="five-card", score=row[1:3]
        )
        chosen, for_points = map(analysis.option, (row.discard, frame.attrs["for_points"]))
        assert chosen.loss < NEAR_TIE and (chosen.rank == 1 or max(row[1:3]) > 10)
        for name in ("win", "game_points", "skunk", "skunked", "net_games"):
            assert getattr(row, name) == pytest.approx(getattr(chosen, name), abs=1e-9)
        assert row.gain == pytest.approx(max(chosen.win - for_points.win, 0), abs=1e-9)
    assert cribstats.chart(frame).axes[0].get_xlabel() == "your score"


def test_a_speck_takes_its_neighbours_throw_only_if_that_all_but_ties():
    places, near_ties = np.zeros((9, 9), int), np.ones((9, 9, 2), bool)
    places[:, 6:] = places[1, 1] = places[7, 2] = 1
    near_ties[7, 2, 0] = False
    expected = places.copy()
    expected[1, 1] = 0
    assert np.array_equal(like_their_neighbours(places, near_ties), expected)
