import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats import CardError, InputError, analyse, peg, score
from cribstats.cards import NAMES
from cribstats.notation import parse_cards, parse_choice, parse_deal
from cribstats.position import parse_position
from cribstats.rules import FIVE_CARD, STANDARD, THREE_PLAYER


@pytest.mark.parametrize(
    "written",
    [
        "AH 5S 6C TD JD QS",
        "ah 5s 6c 10d jd qs",
        "1H 5S 6C 0D JD QS",
        "HA S5 C6 D10 DJ SQ",
        "A♥ 5♠ 6♣ 10♦ J♦ Q♠",
        "A♥️ 5♠️ 6♣️ T♦️ J♦️ Q♠️",
        "A♡ 5♤ 6♧ T♢ J♢ Q♤",
        "🂱🂥🃖🃊🃋🂭",
        "AH,5S;6C-TD–JD—QS",
        "AH_5S_6C_TD_JD_QS",
        "['A♥', '5♠', '6♣', '10♦', 'J♦', 'Q♠']",
        "ah5s6c10djdqs",
        "1h5s6c0djdqs",
        "h1s5c6d10djsq",
        "♥A♠5♣6♦T♦J♠Q",
        "\ufeffQS\xa0JD TD 6C 5S AH\n",
        ["AH 5S", "6C", "TDJD", "QS"],
        [2, 19, 20, 37, 41, 47],
        np.array([47, 41, 37, 20, 19, 2]),
    ],
)
def test_every_notation_reads_alike(written):
    assert str(parse_deal(written, STANDARD)) == "AH 5S 6C TD JD QS"


@pytest.mark.parametrize(
    ("written", "ranks"),
    [
        ("A-2-7-9-J-Q", "A 2 7 9 J Q"),
        ("4 5 6 10 10 J", "4 5 6 T T J"),
        ("555J79", "5 5 5 7 9 J"),
        ("245810J", "2 4 5 8 T J"),
        ("1101023k", "A 2 3 T T K"),
    ],
)
def test_ranks_alone(written, ranks):
    hand = parse_deal(written, STANDARD)
    assert (str(hand), hand.suited) == (ranks, False)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("5H 5H JD 6C 7C 9D", "5H is given twice"),
        ("555556", "five cards of rank 5"),
        ("5H 5S ZD 6C 7C 9D", "Unknown card 'ZD'"),
        ("5H 5S JD 6C 7C", "variant="),
        ("5H 5S JD 6C 7C 9D 2D", "has 7"),
        ("", "has 0"),
        ("5H 5 JD 6C 7C 9D", "Only some cards have suits"),
        ("5-5-x-x-6-7", "Write T, J, Q or K"),
        ("55XX67", "Write T, J, Q or K"),
        ("11 12 5 5", "Write J, Q and K"),
        ("🂬 5S JD 6C 7C 9D", "Unknown card"),
        ("5" * 5000, "at most 1000"),
        ([1, 2, 3, 4, 5, 52], "0 to 51"),
        ([1, 2, 3, 4, 5, 6.0], "0 to 51"),
        (None, "text or a list"),
    ],
)
def test_bad_hands_are_named(written, message):
    with pytest.raises(CardError, match=message):
        parse_deal(written, STANDARD)


@given(st.lists(st.integers(0, 51), unique=True), st.sampled_from(["", " ", ", ", "-", ";"]))
def test_written_cards_read_back(cards, between):
    assert parse_cards(between.join(NAMES[card] for card in cards).lower()).cards == tuple(cards)


@given(st.text(max_size=20))
def test_any_text_is_cards_or_a_card_error(text):
    try:
        assert all(0 <= card < 52 for card in parse_cards(text).cards)
    except CardError as error:
        assert str(error).isprintable()


def test_a_choice_may_leave_out_suits_that_are_not_in_doubt():
    hand = parse_cards("5H 5S JD 6C 7C 9D")
    assert hand.text(parse_choice("j9", hand)) == "9D JD"
    assert hand.text(parse_choice("5 5", hand)) == "5H 5S"
    for written, message in (("5 J", "Which 5"), ("KD", "not in"), ("JD JD", "too often")):
        with pytest.raises(CardError, match=message):
            parse_choice(written, hand)


@pytest.mark.parametrize(
    ("written", "role", "found"),
    [
        ("96*-104", None, "dealer"),
        ("96-104*", None, "pone"),
        ("*96 – 104", "dealer", "dealer"),
        ("96-104", "pone", "pone"),
        ("(96-104*)", None, "pone"),
        ((96, 104), None, None),
    ],
)
def test_positions(written, role, found):
    assert parse_position(written, role, STANDARD) == ((96, 104), found)


@pytest.mark.parametrize(
    ("written", "role", "rules", "message"),
    [
        ("96", None, STANDARD, "Cannot read"),
        ("121-3", None, STANDARD, "game is over"),
        ("61-3", None, FIVE_CARD, "0 to 60"),
        ("9*-3*", None, STANDARD, "two stars"),
        ("9*-3", "pone", STANDARD, "makes you dealer"),
        ("9-3", None, THREE_PLAYER, "not the three"),
    ],
)
def test_bad_positions(written, role, rules, message):
    with pytest.raises(InputError, match=message):
        parse_position(written, role, rules)


@pytest.mark.parametrize("written", ["5H 5", "5 5H", "5 5"])
def test_a_bare_rank_takes_the_card_that_the_others_leave(written):
    hand = parse_deal("5H 5S 6C 7D JD KC", STANDARD)
    assert hand.text(parse_choice(written, hand)) == "5H 5S"


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: score("5H 5S 6C 7D threw 5H 5S cut 9D"), "5H is given twice"),
        (lambda: score("hand 5H 5S 6C 7D JD KC kept AC 2C 3C 4C cut 9D"), "AC is not in"),
        (lambda: score("hand 5H 5S 6C 7D kept AC 2C 3C 4C cut 9D"), "AC is not in"),
        (lambda: analyse("5H 5S 6C 7D JD KC threw 2C 3C"), "2C is not in"),
        (lambda: analyse("5 5 6 7 J K kept 5 5 6 7 threw 5 K"), "5 is named too often"),
        (lambda: analyse("556 7JK", "pone").option("kept 5 5 6 7 threw 5 5"), "named too often"),
        (lambda: peg(hand="dealt 5 5 6 7 J K kept A 2 3 4", role="pone"), "A is not in"),
    ],
)
def test_parts_that_contradict_each_other_are_refused(ask, cause):
    with pytest.raises(CardError, match=cause):
        ask()


def test_parts_that_agree_are_read():
    assert score("hand 5H 5S 6C 7D JD KC kept 5H 5S 6C 7D threw J K cut 9D").total == 10
    assert score("5H 5S 6C 7D threw 5H 5S cut 9D", crib=True).total == 10
    assert analyse("held K J 7 6 5 5, threw J K").cards == "5 5 6 7 J K"
