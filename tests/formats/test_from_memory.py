"""Cards as they are noted after a night's games."""

import pytest

import cribstats
from cribstats import CardError


@pytest.mark.parametrize(
    "cards",
    [
        "4♥4♣5♦6♠, cut K♠",
        "hand: 4-4-5-6 starter: K",
        "cut K, kept 4 4 5 6",
        "Held 4-4-5-6; Starter K",
        "4-4-5-6, cut a K",
        "4 4 5 6 and a king",
        "a 4, a 4, a 5, a 6, a K",
        "4 4 5 6 with K on the cut",
        "4-4-5-6 with a king as the starter",
        "K cut, my hand was 4 4 5 6",
        "Starter card: KS Cards in hand: 4H, 4C, 5D, 6S",
        "Hand: 4 4 5 6\nThe cut was a K",
        "4hearts,4clubs,fivediamonds,6ofspades,Kspades",
    ],
)
def test_a_hand_may_name_its_parts(cards):
    assert cribstats.score(cards).total == 14


def test_the_card_named_as_the_cut_is_the_starter_wherever_it_stands():
    assert cribstats.score("cut 2H, kept JH 4C 6S 8D").total == 1
    assert cribstats.score("cut JH, kept 2H 4C 6S 8D").total == 0


def test_an_a_is_an_ace_unless_it_is_the_article_of_the_starter():
    assert cribstats.score("2 3 4 a 9 cut")[:2] == ("A 2 3 4", "9")
    assert cribstats.score("2 3 4 9 cut a")[:2] == ("2 3 4 9", "A")
    assert cribstats.score("2 3 4 9", starter="a 6").starter == "6"


@pytest.mark.parametrize(
    "cards",
    [
        "3? 5? 7? 9? 10? K?",
        "3?5?7?9?10?K?",
        "3?? 5?? 7?? 9?? T?? K??",
        "?3 ?5 ?7 ?9 ?T ?K",
        "3? 5? 7? 9? T? K",
        "3_ 5_ 7_ 9_ T_ K_",
        "3\ufffd 5\ufffd 7\ufffd 9\ufffd T\ufffd K\ufffd",
        "?? ?? ?? ?? ?? ??",
        "kept 3? 5? 7? 9? threw T? K?",
    ],
)
def test_suits_that_were_lost_in_saving_are_not_read_as_ranks(cards):
    with pytest.raises(CardError, match="CSV UTF-8"):
        cribstats.analyse(cards)


@pytest.mark.parametrize("cards", ["3 5 7 9 T? K?", "3_5_7_9_T_K", "kept 3 5 7 9! threw T-K?"])
def test_marks_on_a_few_cards_are_not_lost_suits(cards):
    assert cribstats.analyse(cards, "pone").cards == "3 5 7 9 T K"


def test_four_cards_are_counted_before_the_cut(cli):
    assert cribstats.score("7-8-9-9").total == 10
    assert "before the cut" in cli("score 7-8-9-9").stdout


@pytest.mark.parametrize(
    "cards", ["kept 4-5-6-J tossed 9-K", "4 5 6 9 J K threw 9 K", "held 4 5 6 J, threw K 9"]
)
def test_a_deal_may_be_given_as_its_keep_and_throw(cards):
    assert cribstats.analyse(cards, "pone").options == cribstats.analyse("4569JK", "pone").options


@pytest.mark.parametrize(
    ("marked", "plain"), [("9 Q? 8 (27-1)", "9 Q 8 (27-1)"), ("4 6! 5 (15-5)", "4 6 5")]
)
def test_a_columnists_marks_are_passed_over(marked, plain):
    assert cribstats.peg(marked).plays == cribstats.peg(plain).plays


@pytest.mark.parametrize("play", ["9 Q ? 8", "9 Q ...", "9 Q…"])
def test_a_play_is_followed_as_far_as_it_is_remembered(play):
    assert cribstats.peg(play).plays == cribstats.peg("9 Q").plays


@pytest.mark.parametrize(
    ("cards", "cause"), [("4 5 6 9 J ?", "forgotten card"), ("4 5 6 9 J K cut 2", "before the cut")]
)
def test_what_cannot_be_meant_names_its_cause(cards, cause):
    with pytest.raises(CardError, match=cause):
        cribstats.analyse(cards)


NOTES = """Friday
0-0* A-2-6-7-T-K (6-7) cut 4
31*-28 3 3 4 8 J K tossed J K, starter 9
52-57* kept 5-6-7-Q threw 2-9
99-101* 3-5-J-J-Q-K (3-K) 2: Q 5 J 4 ? ? 5
112*-110 held 3-5-8-9 (Q-Q) A: 3 3 3 9 ...
"""


def test_notes_are_graded_as_far_as_they_go_and_the_rest_is_said_not_to_be(cli, tmp_path):
    (tmp_path / "notes.txt").write_text(NOTES)
    deals = cribstats.review(tmp_path / "notes.txt")
    assert list(deals["discard"]) == ["6 7", "J K", "2 9", "3 K", "Q Q"]
    assert list(deals["starter"].fillna("")) == ["4", "9", "", "2", "A"]
    cards = cribstats.review(tmp_path / "notes.txt", plays=True)
    assert list(zip(cards["line"], cards["card"], strict=True)) == [
        (5, "Q"), (5, "J"), (6, "3"), (6, "9"),
    ]  # fmt: skip
    assert "breaks off in lines 5 and 6" in " ".join(cli("review notes.txt").stdout.split())
