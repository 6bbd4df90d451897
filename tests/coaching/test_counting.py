"""Counting: the table's names, what only looks like a score, and the trainer."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats.coaching.counting import hand_to_count, judge_count, slips_after, spoken
from cribstats.rules import STANDARD
from tests.web.asking import answered

HANDS = st.lists(st.integers(0, 51), min_size=5, max_size=5, unique=True)


@pytest.mark.parametrize(
    ("cards", "ending"),
    [
        ("9C TD TH JS 2C", "A double run for eight."),
        ("9C TD TH JS QC", "A double run of four for ten."),
        ("TC JD JH JS QC", "A triple run for fifteen."),
        ("TC TD JH JS QC", "A double-double run for sixteen."),
        ("KC KD KH 2S 9C", "A pair royal for six."),
        ("KC KD KH KS 9C", "A double pair royal for twelve."),
        ("TC JD QH 2S 2C", "A pair for two, and a run of three is five."),
    ],
)
def test_the_names_are_the_tables(cards, ending):
    assert spoken(cribstats.score(cards)) == ending


@pytest.mark.parametrize(
    ("line", "why_not"),
    [
        ("2H 4H 8H TH KS --crib", "no flush in the crib"),
        ("2H 4H 8H TS KH", "starter cannot make up a flush"),
        ("2H 4D 8H TS JH", "jack that is cut is not nobs"),
        ("2H 4D 8H JS TH", "jack of the starter's suit"),
        ("AH 7D QH KS 9H", "Aces are low"),
    ],
)
def test_what_only_looks_like_a_score_is_explained(cli, line, why_not):
    assert why_not in " ".join(cli(f"score {line}").stdout.split())
    assert "flush" not in cli("score 2H 4H 8C TS KH").stdout


@given(HANDS, st.booleans(), st.integers(0, 29))
def test_what_was_missed_makes_up_the_difference(cards, crib, claimed):
    score = cribstats.score(cards, crib=crib)
    verdict = judge_count(score, claimed)
    assert verdict.is_right == (claimed == score.total)
    assert set(verdict.missed) <= set(score.combinations)
    if claimed < score.total and not re.search("a card of|scores 2", verdict.sentence):
        assert sum(found.points for found in verdict.missed) == score.total - claimed
        assert all(found.cards in verdict.sentence for found in verdict.missed)


@pytest.mark.parametrize(
    ("cards", "crib", "claimed", "told"),
    [
        ("AC AD 9C JS 9D", False, 3, "Each fifteen and each pair scores 2."),
        ("2H 4D 8H JH TH", False, 0, "You missed his nobs JH"),
        ("5H TD 2C 3S 8H", False, 4, "may have missed the fifteen 2C 3S TD"),
        ("2H 4H 8H TH KS", True, 4, "no flush in the crib"),
        ("9H TD JH QS 2C", False, 7, "only at its full length"),
        ("9H 9D QH KS 2C", False, 4, "counted the pair 9D 9H twice"),
    ],
)
def test_a_wrong_total_is_put_down_to_its_likeliest_cause(cards, crib, claimed, told):
    assert told in judge_count(cribstats.score(cards, crib=crib), claimed).sentence


def test_it_deals_more_of_what_is_got_wrong_until_that_is_got_right():
    def jacks_in_100(slips):
        random = Random(1)
        return Counter("J" in str(hand_to_count(random, STANDARD, slips)[:2]) for _ in range(100))

    nobs = cribstats.score("2H 4D 8H JH TH")
    slips = slips_after({"nobs": 2}, nobs, judge_count(nobs, 0))
    assert jacks_in_100(slips)[True] > jacks_in_100({})[True] + 20
    assert slips_after(slips, nobs, judge_count(nobs, 1)) == {"nobs": 2}


def test_the_trainer_takes_totals_and_hints(cli):
    first = cli("train --counting --seed 2 --hands 3", stdin="hint\nlots\n0\n0\n0\n").stdout
    assert "Look for" in first and "Type a number" in first
    kind, hand, starter = re.search(r"Count this (\w+): (.*), starter (..)", first).groups()
    total = cribstats.score(hand, starter, crib=kind == "crib").total
    assert f"It is {total}, not 0. You missed" in first
    assert "1 of 1 right." in cli("train --counting --seed 2 --hands 1", stdin=f"{total}\n").stdout
    assert "--counting takes only" in cli("train --counting --log a.csv", status=2).stderr


def test_so_does_the_site():
    dealt = answered("practice.to_count", {"flush": 9})
    total = cribstats.score(dealt["hand"], dealt["starter"], crib=dealt["crib"]).total
    assert answered("practice.count", dealt, str(total), {})["verdict"] == f"Right: {total}."


def test_muggins_shows_the_cards_that_were_missed(cli):
    start = "play --muggins --seed 1 --pone --cards 5H,5S,6C,7C,9D,JD --opponent casual"
    told = " ".join(cli(start, stdin="9 J\n" + "\n".join(["5", "6", "7", ""] * 12)).stdout.split())
    assert re.search(r"You lay \w\w, and the count is \d+\. Points\?", told)
    assert re.search(r"Your hand: .*? missed .*?the (pair 5H 5S|run 5. 6C 7C).*? Muggins!", told)
