import pytest

from cribstats import PlayError, peg


def test_the_cases_that_programs_get_wrong():
    assert not any(laid.points for laid in peg("6 5 6 5").plays)
    assert peg("4 6 5").plays[-1].combinations == (("fifteen", 2), ("run", 3))
    assert peg("K 9 4 5 3").plays[-1].combinations == (("thirty-one", 2), ("run", 3))
    result = peg("K Q 9 7 4 T 6 8")
    assert (result.points, result.turn) == ({"pone": 2, "dealer": 1}, None)
    assert next(laid.player for laid in result.plays if laid.card == "7") == "dealer"
    assert peg("K 5 T", hand="5 7 9 9", role="dealer").advice == []


@pytest.mark.parametrize(
    "written", ["K Q 9 go 7 4 T 6 go 8", "K Q 9 go go 7 4 T 6 go go 8 go", "kq9GO74t68"]
)
def test_gos_may_be_written_or_not(written):
    assert peg(written).points == {"pone": 2, "dealer": 1}


def test_restarts_and_last_cards():
    assert peg("K K T A A").plays[-1].points == 0  # no pair across a restart
    assert peg("A A 2 2 3 3 9 T").plays[-1].combinations == (("thirty-one", 2),)
    assert peg("K 9 4 5 3 go 2").points == {"pone": 5, "dealer": 0}
    assert peg("7 7 7 7").points == {"pone": 6, "dealer": 14}
    assert [laid.player for laid in peg("K Q 5 go 2 3").plays[-2:]] == ["pone", "pone"]
    assert peg("K Q 9 go go", variant="five-card")[1:4] == ({"pone": 1, "dealer": 0}, 0, None)
    assert peg("K Q 9 go go 2 K", variant="three-player").points == {
        "pone 1": 0,
        "pone 2": 0,
        "dealer": 2,
    }


@pytest.mark.parametrize(
    ("played", "known", "message"),
    [
        ("5H 5H", {}, "5H falls to dealer, but it is already laid"),
        ("5 5 5 5 5", {}, "fifth 5"),
        ("5 go", {}, "Nobody can say go at a count of 5"),
        (
            "K Q 5 go go 3",
            {},
            "Dealer cannot hold 3: it would have fitted when dealer said go at 25",
        ),
        ("A A 2 2 3 3 4 4 9", {}, "9 comes after the play is over"),
        ("K Q 9 7", {"variant": "five-card"}, "ends at the first 31 or go"),
        (
            "K 5 T 7",
            {"hand": "5 7 9 2", "role": "dealer"},
            r"go at 25 \(7 does not fit\): your 2 fits",
        ),
        ("8", {"hand": "5 7 9 2", "role": "pone"}, "8 falls on your turn"),
        ("5H", {"hand": "5H 7C 9C 2D", "role": "dealer"}, "in your hand"),
        ("", {"hand": "5 7 9"}, "4 cards that you kept"),
        ("", {"hand": "5H 7C 9C 2D", "seen": "5H"}, "given twice"),
        ("5", {"score": "100-100"}, "hand="),
    ],
)
def test_impossible_plays_name_the_card_and_the_reason(played, known, message):
    with pytest.raises(ValueError, match=message):
        peg(played, **known)


def test_errors_are_play_errors():
    with pytest.raises(PlayError):
        peg("go")
