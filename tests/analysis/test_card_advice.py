import json

import pytest

import cribstats
from cribstats import peg


@pytest.mark.parametrize("cards", ["3 4 5 6 K K", "A 2 9 T J Q", "5 5 5 5 2 8"])
def test_every_keep_pegs_soundly_even_one_that_no_expert_holds(cards):
    for option in cribstats.analyse(cards, "pone").options[::4]:
        advice = peg(hand=option.keep, role="pone", seen=option.discard).advice
        assert option.pegging - 0.01 < advice[0].value < option.pegging + 0.3
        assert sum(card.probability for card in advice) == pytest.approx(1)


def test_advice_stays_sound_after_blunders():
    # Nobody leads a 5 from this hand, and no expert lets the count reach 21.
    assert peg("5 6", hand="5 4 K 9", role="pone").advice[0].card == "4"
    assert peg("K 5 6", hand="5 Q 2 3", role="dealer").advice[0].card == "Q"
    assert peg("5", hand="K 9 2 8", role="dealer").advice[0].card == "K"


def test_with_a_score_it_pegs_out_and_defends():
    out = peg("7", hand="2 5 8 9", role="dealer", score="119-120").advice
    assert (out[0].card, out[0].win) == ("8", 1) and out[1].win < 0.9
    # For points a pair is taken. Six holes from defeat, it invites three of a kind, and is not.
    known = {"hand": "4 7 8 8", "role": "dealer", "seen": "9 2 A"}
    assert peg("4", **known).advice[0].card == "4"
    best, *_, pair = peg("4", **known, score="112-115").advice
    assert pair.card == "4" and best.win > pair.win + 0.02


def test_json(cli):
    result = json.loads(cli("peg 4H 6S --hand 4H,5C,JD,KS --pone --format json").stdout)
    assert result["points"] == {"pone": 0, "dealer": 0} and len(result["plays"]) == 2
    assert [list(card) for card in result["advice"]] == [["card", "value", "probability"]] * 3
    assert result["advice"][0]["card"] == "5C"
    assert "advice" not in json.loads(cli("peg 4H --hand 4H,5C,JD,KS --pone --format json").stdout)
