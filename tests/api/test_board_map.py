import pytest

import cribstats


def test_the_map_is_discard_at_every_score():
    frame = cribstats.board_map("2C 5D 6H 8S QD", "dealer", variant="five-card")
    assert (
        list(frame) == ["own_score", "opponent_score", "discard", "win", "gain"]
        and len(frame) == 61**2
    )
    for row in frame.iloc[[0, 1900, 3470, 3655, 3720]].itertuples():
        analysis = cribstats.analyse(
            "2C 5D 6H 8S QD", "dealer", variant="five-card", score=row[1:3]
        )
        gain = analysis.option(frame.attrs["for_points"]).loss
        assert (row.discard, row.win, row.gain) == (
            analysis.best.discard,
            pytest.approx(analysis.best.win),
            pytest.approx(gain, abs=1e-9),
        )
    assert cribstats.chart(frame).axes[0].get_xlabel() == "your score"
