"""Late reasons, and the best choice against mine."""

import numpy as np
import pytest

import cribstats
from cribstats.analysis.outcome import Endings
from cribstats.api.peg import PegAnswer
from cribstats.coaching.grades import aim_of

TENS = {"hand": "5S TC TS JD", "seen": "4D 2D 2H", "score": "110-111*"}


def flat(text):
    return " ".join(str(text).split())


def test_a_late_card_is_explained_by_the_count_and_the_holes_left():
    result = cribstats.peg("JD KD", **TENS)
    text = flat(result.explain("5"))
    hand = cribstats.score("5S TC TS JD 4D").total
    assert f"Lay TC rather than 5S, as you need 11 and your hand counts {hand}." in text


def test_a_late_throw_is_explained_by_the_cuts_that_are_enough():
    compared = cribstats.analyse("4H 5S 6D 6C TD KS", score="109-115*").explain("4H TD")
    cuts = [card for card in range(52) if card not in cribstats.card_numbers("4H 5S 6D 6C TD KS")]
    other = cribstats.card_numbers(compared.other.keep)
    enough = np.mean([cribstats.score([*other, cut]).total >= 12 for cut in cuts])
    assert f"keep {compared.best.keep}, as you need 12 and count first." in flat(compared)
    assert f"on 100% of cuts, but keeping {compared.other.keep} on {enough:.0%} of" in flat(
        compared
    )


@pytest.mark.parametrize("question", [{"role": "pone"}, {"role": "dealer"}, {"score": "60*-70"}])
def test_the_starters_add_up_to_the_two_throws(question):
    compared = cribstats.analyse("AH 2C 7D 9S JH QH", **question).explain("A 9")
    _, cards, best, other = zip(*compared.starters, strict=True)
    measure, within = ("win", 0.002) if "score" in question else ("total", 0.03)
    for figures, option in ((best, compared.best), (other, compared.other)):
        mean = np.average(figures, weights=cards)
        assert mean == pytest.approx(getattr(option, measure), abs=within)
    assert compared.other.discard == "AH 9S"


def test_the_replies_add_up_to_the_two_cards():
    compared = cribstats.peg("7", hand="4 8 9 K", role="dealer").explain("K")
    best = sum(row.best_chance * row.best for row in compared.replies if row.best is not None)
    other = sum(row.other_chance * row.other for row in compared.replies if row.other is not None)
    assert (best, other) == pytest.approx((compared.best.value, compared.other.value), abs=0.02)


def test_a_throw_outside_the_top_is_compared_and_the_best_with_the_next(cli):
    assert "7 Q against A 2" in cli("discard A-2-7-9-J-Q --pone --top 1 --compare A-2").stdout
    assert "7 Q against 9 Q" in cli("discard A-2-7-9-J-Q --pone --compare 7-Q").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("discard A-2-7-9-J-Q --compare 3-4", "3"),
        ("discard A-2-7-9-J-Q --compare 7", "2"),
        ("peg 7 --hand 4,8,9,K --dealer --compare 5", "cards that you may lay"),
        ("peg 7 8 --compare 5", "--hand"),
    ],
)
def test_a_choice_that_is_not_mine_to_make_is_refused(cli, line, cause):
    assert cause in cli(line, status=2).stderr


@pytest.mark.parametrize(
    ("play", "hand", "seen", "score"),
    [("JD KD", *TENS.values()), ("2D", "5S JS QD QH", "KS 3C 8H", "103*-107")],
)
def test_the_endings_behind_a_reason_add_up_to_the_chance_of_winning(play, hand, seen, score):
    ranked = PegAnswer(cribstats.peg(play, hand=hand, seen=seen, score=score).question, False).cards
    for advice, prospects in zip(ranked.advice, ranked.prospects, strict=True):
        assert sum(prospects.endings) == pytest.approx(1)
        assert prospects.endings.win == pytest.approx(advice.win, abs=1e-4)


@pytest.mark.parametrize(
    ("role", "best", "other", "aim"),
    [  # win, peg out, out, they peg out, they are out
        ("dealer", (0.5, 0.35, 0.5, 0, 0.5), (0.4, 0.2, 0.4, 0, 0.6), "peg out"),
        ("dealer", (0.5, 0.1, 0.5, 0, 0.5), (0.4, 0.1, 0.4, 0, 0.6), "hold them short"),
        ("pone", (0.5, 0, 0.5, 0.1, 0.5), (0.4, 0, 0.4, 0.1, 0.6), "get out"),
        ("pone", (0.9, 0, 0.9, 0.1, 0.1), (0.8, 0, 0.8, 0.2, 0.2), "stop them pegging out"),
        ("pone", (0.4, 0, 0, 0, 0.2), (0.3, 0, 0, 0, 0.4), "hold them short"),
        ("pone", (0.5, 0, 0, 0, 0.05), (0.4, 0, 0, 0, 0.05), "next deal"),
    ],
)
def test_the_aim_is_the_one_that_brings_the_gain(role, best, other, aim):
    def endings(win, peg_out, out, they_peg_out, they_are_out):
        theirs = they_peg_out, they_are_out - they_peg_out, 1 - win - they_are_out
        return Endings(peg_out, out - peg_out, win - out, *theirs)

    assert aim_of(endings(*best), endings(*other), role) == aim
