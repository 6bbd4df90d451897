from itertools import combinations
from random import Random

import numpy as np
import pytest
from cribbage_scorer.cribbage_scorer import show_calc_score
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

import cribstats
from cribstats.coaching.counting import spoken
from cribstats.scoring.show import show_points
from cribstats.scoring.tables import show_scores
from tests import oracle


@pytest.mark.parametrize(
    ("cards", "crib", "total"),
    [
        ("2C 4D 6H 8S JH", False, 0), ("2H 4H 6H 8S QH", False, 0), ("AS AH 2D 2C 3C", False, 16),
        ("AS 2H 2D 3C 3D", False, 16), ("2C 2D 2H 3S 4C", False, 15), ("5H 5S 6C 7C KD", False, 12),
        ("9S 8S 7S 6S 5H", False, 13), ("9S 8S 7S 6S 5H", True, 9), ("5H 5S 5C JD 5D", False, 29),
        ("QH KS AC 2D 8D", False, 0), ("2H 4H 6H 8H QH", True, 5), ("5 5 5 J 5", False, 28),
    ],
)  # fmt: skip
def test_known_counts(cards, crib, total):
    assert cribstats.score(cards, crib=crib).total == total


def test_five_card_flushes():
    assert cribstats.score("2H 4H 8H QS", variant="five-card").flush == 3
    assert cribstats.score("2H 4H 8H QH", variant="five-card").flush == 4
    assert cribstats.score("2H 4H 6H 8H QS", variant="five-card", crib=True).flush == 0


@njit
def plain_table(hands, crib):
    table, cards = np.full((len(hands), 52), 255, np.uint8), np.zeros(5, np.int64)
    for row in range(len(hands)):
        cards[:4] = hands[row]
        for starter in range(52):
            cards[4] = starter
            if starter != cards[0] and starter != cards[1] and starter not in cards[2:4]:
                table[row, starter] = oracle.show(cards, crib)
    return table


@pytest.mark.parametrize(("crib", "zeros"), [(False, 1_009_008), (True, 1_022_208)])
@pytest.mark.slow
def test_the_whole_table_agrees_with_the_plain_scorer(crib, zeros):
    table = cribstats.score_table(crib=crib)
    assert (table.dtype, table.shape) == (np.uint8, (270_725, 52))
    assert np.array_equal(table, plain_table(np.array(list(combinations(range(52), 4))), crib))
    counts = np.bincount(table.ravel())[:30]
    assert (counts.sum(), counts[0], counts[29]) == (12_994_800, zeros, 4)
    assert np.flatnonzero(counts == 0).tolist() == [19, 25, 26, 27]


def test_a_sample_agrees_with_cribbage_scorer():
    random = Random(1)
    for turn in range(3000):
        pack = range(52) if turn % 3 else [*range(0, 52, 4), 41, 17]  # flushes, a third of the time
        cards, crib = random.sample(pack, 5), bool(turn % 2)
        *hand, starter = [(card // 4 + 1, "CDHS"[card % 4]) for card in cards]
        assert cribstats.score(cards, crib=crib).total == show_calc_score(starter, hand, crib)[0]


@given(
    st.lists(
        st.sampled_from([*range(0, 52, 4), *range(12, 28), 41, 42]),
        min_size=4,
        max_size=5,
        unique=True,
    ),
    st.booleans(),
)
def test_every_scorer_agrees(cards, crib):
    crib = crib and len(cards) == 5
    expected = oracle.show(np.array(cards), crib)
    count = cribstats.score(
        cards, crib=crib, variant="standard" if len(cards) == 5 else "five-card"
    )
    assert count.total == sum(item.points for item in count.combinations) == expected
    assert show_points(cards[:-1], cards[-1], crib) == expected
    assert show_scores(np.array([sorted(cards[:-1])]), np.array(cards[-1:]), crib)[0] == expected


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("5H KS KD 2C 7C", "Fifteen two, fifteen four, and a pair is six."),
        ("2C 2D 2H 8S QC", "A pair royal for six."),
        ("2C 4D 6H 8S JH", "Nineteen, as players say: nothing to count."),
    ],
)
def test_the_count_is_spoken(cards, words):
    assert spoken(cribstats.score(cards)) == words


def test_the_starter_is_checked_with_the_hand():
    assert cribstats.score("5H 5S 5C JD", starter="5D").nobs == 1
    for starter, message in (("5H", "twice"), ("5D 6D", "one card"), ("5", "Only some")):
        with pytest.raises(ValueError, match=message):
            cribstats.score("5H 5S 5C JD", starter=starter)
