"""What Python gives the site's page. web/tests has the page itself, in a browser."""

import subprocess
import sys

import numpy as np
import pytest

from tests.web.asking import asked

HAND = [["cards", "5H5SJD6C7C9D"]]


@pytest.mark.parametrize(
    ("more", "drawn"),
    [
        ([], "hand"),
        ([["score", "96*-104"]], "chance of winning"),
        ([["score", "80-115*"]], "chance of being skunked"),
        ([["score", "96*-104"], ["by", "game-points"]], "game points"),
    ],
)
def test_every_throw_has_a_bar_within_its_row(more, drawn):
    for ranked in asked("throws.throws", HAND + more)["answer"]["roles"]:
        picture, column = ranked["picture"], list(zip(*ranked["table"]["rows"], strict=True))
        bars = np.array(picture["bars"])
        assert picture["parts"][0] == drawn and tuple(picture["figures"]) in column
        assert bars.min() == 0 and bars.sum(axis=-1).max() == pytest.approx(100, abs=0.02)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ([["opponent", "os:abort"]], "Unknown opponent 'os:abort'"),
        ([["cards", "A23456"]], "'cards' twice"),
        ([["score", "9" * 2000]], "over 1,000 characters"),
    ],
)
def test_an_address_is_not_trusted(more, cause):
    assert cause in asked("throws.throws", HAND + more)["error"]


@pytest.mark.parametrize(
    ("more", "figure"),
    [
        ({}, "total"),
        ({"score": "70-100"}, "win"),  # where a skunk has a column too
        ({"score": "100-70"}, "win"),
        ({"score": "100-70", "by": "game-points"}, "game pts"),
        ({"score": "119-70"}, "skunk"),  # the game is all but won
    ],
)
def test_a_phones_table_shows_the_figure_that_ranks_the_throws(more, figure):
    drill = {"cards": "5H 5S 6C 7C 9D JD", "role": "dealer"} | more
    table = asked("practice.grade", drill, "9D JD")["answer"]["table"]
    assert table["header"][1:] == ["throw", "keep", figure, "loss"]


def test_a_name_that_a_link_has_picked_up_is_ignored():
    assert asked("throws.throws", [*HAND, ["utm_source", "x"]]) == asked("throws.throws", HAND)


def at_the_table(**address):
    """With 5H 5S 6C 7C as pone, and a score that was entered before any card."""
    address = {"hand": "5H 5S 6C 7C", "role": "pone", "played_then": ""} | address
    reply = asked("play.card", list(address.items()))
    return reply.get("answer", reply)


@pytest.mark.parametrize(
    ("address", "score", "headline"),
    [
        ({"score": "112-114", "played": "5H KH"}, [112, 116], "Lay"),
        ({"score": "112-114", "played": "7C 8H 6C 9S go go"}, [115, 121], "They have won, 121 to"),
        ({"score": "119-80", "played": "7C 8H 6C 9S"}, [121, 82], "You have won, 121 to 82, with"),
        ({"score": "112-119", "seen": "JH"}, [112, 121], "They have won, 121 to 112."),
        ({"score": "112-119", "seen": "JH", "seen_then": "JH"}, [112, 119], "Lay"),
        ({"score": "112-110", "seen": "JH", "discard": "9D JD"}, [112, 112], "Lay"),
        ({"score": "112-110", "discard": "JD 9D"}, [112, 110], "Lay"),
        ({"score": "62-72", "played": "5H", "played_then": "5H KH 5S"}, [62, 70], "The count is 5"),
    ],
)  # fmt: skip
def test_the_score_follows_from_the_cards(address, score, headline):
    told = at_the_table(**address)
    assert told["score"] == score and told["headline"].startswith(headline)


def test_a_score_by_itself_is_as_it_stands():
    address = [["hand", "5H 5S 6C 7C"], ["score", "112-116*"], ["played", "5H KH"], ["seen", "JD"]]
    told = asked("play.card", address)["answer"]
    assert told["score"] == [112, 116]
    assert (
        told["standing"] == "You laid 5H. They laid KH: fifteen for 2. Count 15. You 112, they 116."
    )


def test_the_throw_that_comes_with_a_hand_counts_as_seen():
    assert at_the_table(discard="9D JD", seen="2C") == at_the_table(seen="2C 9D JD")


def test_a_message_names_what_is_on_the_screen():
    assert at_the_table(hand="", score="1-2")["error"].endswith('with "My hand".')
    assert "--" not in asked("throws.throws", [["cards", "A2345"]])["error"]


def test_a_model_that_has_not_come_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr("cribstats.models.library.SHIPPED", tmp_path / "nowhere")
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    with pytest.warns(UserWarning):
        assert asked("throws.throws", [["cards", "A23456"]]) == {"missing": "standard-expert.model"}


def test_it_needs_no_library_but_numpy():
    script = """
import sys
from cribstats.web import game, play, practice, progress, review, throws
dealt = practice.deal(True)
entries = [practice.grade(dealt, dealt["cards"][:5])["entry"]]
progress.progress(entries), progress.log(entries)
play.card([["hand", "2345"], ["score", "115-115*"]])
throws.why([["cards", "A23456"], ["score", "115-115*"]], "pone")
print(*{name.split(".")[0] for name in sys.modules} - sys.stdlib_module_names)
"""
    run = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True)
    assert {name for name in run.stdout.split() if "_" not in name} == {"cribstats", "numpy"}
