from pathlib import Path

import pytest

import cribstats

HAND = "5H 5S JD 6C 7C 9D"


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_charts(cli, name, start):
    cli(f"discard {HAND} --chart {name}")
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("by", "label"),
    [("win", "chance of winning (%)"), ("game-points", "game points"), ("total", "average points")],
)
def test_the_chart_leads_with_what_orders_the_throws(by, label):
    analysis = cribstats.analyse(HAND, score="110*-113", by=by)
    panel = cribstats.chart(analysis).axes[0]
    assert panel.get_xlabel() == label
    if by == "win":
        drawn = panel.collections[0].get_offsets()[:, 0].tolist()
        assert drawn == pytest.approx([100 * option.win for option in analysis.options])
