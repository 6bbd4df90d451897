"""The throw network, against deals that are played out."""

from itertools import combinations

import pytest

import cribstats
from cribstats.analysis.champion.throws import ask
from cribstats.analysis.discard import value_throws
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.winning.count import count_deal
from cribstats.models.library import current_library
from cribstats.notation import parse_deal
from cribstats.position import Position, by_seat
from cribstats.rules import FIVE_CARD, STANDARD
from tests.played_out import at_score, played_out, rivals_of, some_hands


@pytest.mark.parametrize(
    ("rules", "cards", "role", "score", "throw"),
    [
        (
            STANDARD,
            "AH 4D 4H 4S 7C 9C",
            "pone",
            (120, 119),
            "4H 4S",
        ),  # one four is left
        (STANDARD, "5C 5D 5H 8C JH QC", "pone", (120, 119), "5D 5H"),
        (STANDARD, "AD AH AS 2S 3S TS", "dealer", (112, 115), "2S 3S"),  # three aces peg oddly
        (FIVE_CARD, "2C 4D 5H 9S JD", "pone", (55, 55), "2C 9S"),
        (FIVE_CARD, "2C 4D 5H 9S JD", "dealer", (52, 56), "5H JD"),
    ],
)
@pytest.mark.slow
def test_a_throw_ends_as_it_does_when_played_out(rules, cards, role, score, throw):
    hand, position = parse_deal(cards, rules), Position(*score)
    place = [f"{a} {b}" for a, b in combinations(cards.split(), 2)].index(throw)
    theirs = some_hands(rules, 1200, without=hand.cards)
    rivals = rivals_of(rules, role, at_score(*by_seat(*score, role)), theirs)
    endings = played_out(rules, hand.cards, role, position, place, rivals, starters=4).mean(axis=0)

    values = value_throws(hand, role, current_library().opponent("champion", rules))
    forecaster = Forecaster(values.opponent)
    (win,) = forecaster.after_throw(values, position, [place]).win
    assert win == pytest.approx(endings[0].sum(), abs=0.06)
    assert forecaster.endings(values, place, position, win) == pytest.approx(
        endings.ravel(), abs=0.06
    )


def test_a_four_is_safer_to_lead_with_two_more_thrown():
    fours, others = (
        cribstats.analyse(f"A-4-7-9-{first}-{second}", score="120-119*").option(f"{first} {second}")
        for first, second in ("44", "QK")
    )
    assert fours.win > others.win + 0.1


def test_a_throw_and_a_starter_take_their_ranks_from_them_and_leave_more_of_the_rest():
    rival = current_library().opponent("champion", STANDARD)
    values = value_throws(parse_deal("AH 4D 4H 4S 7C 9C", STANDARD), "pone", rival)
    two_fours, king = [5], [48]
    (taken,) = ask(rival.champion, count_deal(values, two_fours, king), at_score(119, 119)).taken
    assert taken[3] == pytest.approx(6 * 3 / 48 - 6 * 1 / 45)
    assert taken[12] == pytest.approx(6 * 4 / 48 - 6 * 3 / 45)
    assert taken[1] == pytest.approx(6 * 4 / 48 - 6 * 4 / 45)
    assert taken.sum() == pytest.approx(0)
