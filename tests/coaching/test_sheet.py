import json
import re
from functools import cache
from itertools import product
from random import Random
from statistics import fmean

import pytest

import cribstats
from cribstats.analysis.winning import board as par
from cribstats.cards import RANKS


@cache
def sheet_of(variant):
    return cribstats.sheet(variant=variant)


@pytest.fixture(scope="module")
def figures():
    return sheet_of("standard").to_frame()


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


@pytest.mark.parametrize("role", ["dealer", "pone"])
@pytest.mark.parametrize(("variant", "target"), [("standard", 121), ("five-card", 61)])
@pytest.mark.slow
def test_the_printed_board_rule_agrees_with_odds(monkeypatch, variant, target, role):
    monkeypatch.setattr(par, "_pars", cache(vars(par)["_pars"]))  # most of the time of `odds`
    text, rule = str(sheet_of(variant)), {}
    for first, last, *seats in re.findall(r"(\d+) to (\d+) +play (\w+) +play (\w+)", text):
        stance = {"on": "offence", "off": "defence"}[seats[role == "pone"]]
        rule |= dict.fromkeys(range(int(first), int(last) + 1), stance)
    assert "lead is 20 or less and each of you needs more than 6" in " ".join(text.split())
    said = [
        (rule.get(sum(score)), cribstats.odds(score, role, variant=variant).stance)
        for score in product(range(target - 6), repeat=2)
        if abs(score[0] - score[1]) <= 20
    ]
    assert {odds for sheet, odds in said if sheet and sheet != odds} <= {"balanced"}
    assert fmean(sheet == odds for sheet, odds in said if sheet) > 0.85
    assert fmean(sheet == odds for sheet, odds in said if odds != "balanced") > 0.8


@pytest.mark.slow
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
