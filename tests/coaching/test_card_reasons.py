"""Reasons for cards name a mechanism, and all that they say of it is true."""

from collections import Counter

import pytest

import cribstats
from tests.coaching.mistakes import checked, happenings, mistakes


@pytest.mark.parametrize(("seed", "number"), [(1, 8), pytest.param(2, 80, marks=pytest.mark.slow)])
def test_every_figure_and_card_of_a_reason_is_the_searchs(seed, number):
    named = Counter(checked(*mistake) for mistake in mistakes(seed, number))
    assert len(named) >= (7 if number > 8 else 2) and named["in general"] <= number / 20


def test_the_card_saved_for_last_may_be_one_of_several_alike():
    asked = cribstats.peg(hand="2D KD KH KS", seen="6C AC 8C", score="115-118*")
    assert "It saves your K for the end of the play" in " ".join(str(asked.explain("K")).split())


def test_the_lines_end_the_game_as_often_as_the_search_says():
    for drill, grade in mistakes(3, 6)[1::2]:
        ends, chances = drill.ranked.prospects[0].endings, happenings(drill.ranked, grade.best)
        assert chances["pegs out", True] == pytest.approx(ends.peg_out)
        assert chances["pegs out", False] == pytest.approx(ends.they_peg_out)


@pytest.mark.parametrize(
    ("played", "hand", "score", "other", "words"),
    [
        ("", "2 5 9 K", None, "5", "Leading 5 lets them score"),
        ("", "2 5 9 K", "119-120*", "5", "Leading 5 lets them peg out"),
        ("", "3 3 8 K", None, "K", "your other 3 makes three of a kind"),
        ("K Q", "A 9 T K", None, "A", "your A"),
        ("K 4 A Q", "A 2 6 K", None, "2", "It scores 2 at once, for thirty-one"),
    ],
)
def test_the_lessons_of_the_books_are_named(played, hand, score, other, words):
    result = cribstats.peg(played, hand=hand, role="pone", score=score, seen="4" if score else "")
    told = " ".join(str(result.explain(other)).split())
    assert words in told


def test_a_card_is_not_said_to_be_shed_when_it_is_more_dangerous_now():
    result = cribstats.peg("4C", hand="5D 9D TD KD", score="114*-113", seen="3C 4H KC")
    told = " ".join(str(result.explain("KD")).split())
    assert "Lay 9D rather than KD" in told and "If you keep your 9 for later" not in told
