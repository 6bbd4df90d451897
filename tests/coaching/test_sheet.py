import json
from random import Random
from statistics import fmean

import pytest

import cribstats
from cribstats.cards import RANKS


@pytest.fixture(scope="module")
def figures():
    return cribstats.sheet().to_frame()


def test_the_sheet_agrees_with_the_other_commands(figures):
    cribs = figures[figures["part"] == "crib"].set_index(["role", "name"])["value"]
    for role, low, high, crib in cribstats.table("crib")[["role", "low", "high", "crib"]].values:
        assert cribs[role, f"{low} {high}"] == pytest.approx(crib)
    par = figures.query("part == 'par' and role == 'dealer'")["value"]
    assert list(par) == list(cribstats.odds("0*-0").par_holes)
    for hole in figures.query("part == 'par' and role == 'pone'")["value"]:
        assert cribstats.odds(f"{hole:.0f}-50*").own_to_par == 0
    for name in figures.query("part == 'best lead'")["name"][::6]:
        lead, keep = name.split(" from ")
        values = {one.card: one.value for one in cribstats.peg(hand=keep, role="pone").advice}
        assert values[lead] == pytest.approx(max(values.values()), abs=0.002)


def test_a_rule_costs_what_following_it_deal_by_deal_does(figures):
    random, no_five, most_points = Random(1), [], []
    for _ in range(600):
        ranks = [RANKS[card // 4] for card in random.sample(range(52), 6)]
        options = cribstats.analyse(ranks, "pone").options
        no_five.append(min(one.loss for one in options if "5" not in one.discard))
        points = [cribstats.score(one.keep).total for one in options]
        most = [one for one, held in zip(options, points, strict=True) if held == max(points)]
        most_points.append(fmean(one.loss for one in most))
    costs = figures.query("part == 'rule' and role == 'pone'").set_index("name")["value"]
    assert costs["Never throw a five"] == pytest.approx(fmean(no_five), abs=0.02)
    assert costs["Keep the most points"] == pytest.approx(fmean(most_points), abs=0.07)


def test_the_command_writes_each_form(cli, tmp_path, figures):
    assert max(map(len, cli("sheet").stdout.splitlines())) <= 80
    assert len(json.loads(cli("sheet --format json").stdout)) == len(figures)
    cli("sheet --variant five-card -o sheet.html")
    assert "five-card game</h1>" in (tmp_path / "sheet.html").read_text()
    assert "two players" in cli("sheet --variant three-player", status=2).stderr
