from pathlib import Path

import pytest

import cribstats
from cribstats.render.charts import style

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


def test_a_total_is_labelled_where_it_lies():
    analysis = cribstats.analyse("AC 2D 7H 9S JC QD", "pone")
    labels = cribstats.chart(analysis).axes[0].texts
    assert [label.xy[0] for label in labels] == [option.total for option in analysis.options]
    assert all(float(label.get_text()) == round(label.xy[0], 2) < 0 for label in labels)


def test_parts_and_throws_share_no_colour():
    spread = cribstats.chart(cribstats.analyse(HAND, "dealer")).axes[1]
    colours = {line.get_color() for line in spread.lines}
    assert len(colours) == 3 and not colours & {style.BLUE, style.ORANGE, style.GREEN}


def test_top_shortens_the_chart(cli):
    cli(f"discard {HAND} --pone --top 3 --chart few.svg")
    cli(f"discard {HAND} --pone --chart all.svg")
    assert ["5H 5S -->" in Path(name).read_text() for name in ("few.svg", "all.svg")] == [0, 1]


def test_throws_that_are_written_alike_are_shown_once(cli):
    analysis = cribstats.analyse("5-5-5-5-J-K", "pone")
    drawn = [label.get_text() for label in cribstats.chart(analysis).axes[0].get_yticklabels()]
    assert sorted(drawn) == ["5 5", "5 J", "5 K", "J K"]
    assert analysis._repr_html_().count("<td>pone") == 4
    rows = [line.split() for line in cli("discard 5555JK --pone").stdout.splitlines()]
    assert [row[0] for row in rows if row and row[0].strip("=").isdigit()] == ["1", "2", "3", "4"]
    assert cli("discard 5555JK --pone --format csv").stdout.count("\n") == 16
    assert cli("batch - --pone --all", stdin="5555JK").stdout.count("\n") == 5


def test_the_panels_of_keeps_share_their_scales():
    dealer, pone = cribstats.chart(cribstats.table("keeps", opponent="random")).axes
    assert (dealer.get_xlim(), dealer.get_ylim()) == (pone.get_xlim(), pone.get_ylim())


def test_the_map_has_every_score_of_the_last_street(cli):
    lines = cli("map 2-5-6-8-9 --dealer --variant five-card").stdout.splitlines()
    rows = [line.split() for line in lines[lines.index("The last street, at every score") + 1 :]]
    assert [(int(row[0]), len(row)) for row in rows[:31]] == [(n, 32) for n in range(60, 29, -1)]
