"""What Python gives the site's page. web/tests has the page itself, in a browser."""

import json
import subprocess
import sys
from io import StringIO

import numpy as np
import pytest

import cribstats
from cribstats.web.answers import answer

HAND = [["cards", "5H5SJD6C7C9D"]]


def asked(name, *arguments):
    return json.loads(answer(name, json.dumps(arguments)))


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
    for ranked in asked("throws", HAND + more)["answer"]["roles"]:
        picture, column = ranked["picture"], list(zip(*ranked["table"]["rows"], strict=True))
        bars = np.array(picture["bars"])
        assert picture["parts"][0] == drawn and tuple(picture["figures"]) in column
        assert bars.min() == 0 and bars.sum(axis=-1).max() == pytest.approx(100, abs=0.02)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ([["opponent", "os:abort"]], "Unknown opponent 'os:abort'"),
        ([["scroe", "96*-104"]], "The address has 'scroe'"),
        ([["cards", "A23456"]], "'cards' twice"),
        ([["score", "9" * 2000]], "over 1,000 characters"),
    ],
)
def test_an_address_is_not_trusted(more, cause):
    assert cause in asked("throws", HAND + more)["error"]


def test_a_model_that_has_not_come_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr("cribstats.models.library.SHIPPED", tmp_path / "nowhere")
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    with pytest.warns(UserWarning):
        assert asked("throws", [["cards", "A23456"]]) == {"missing": "standard-expert.model"}


def test_the_record_is_a_log_that_review_grades_alike():
    dealt = [asked("deal", late)["answer"] for late in (False, True)]
    entries = [asked("grade", each, each["cards"][:5])["answer"]["entry"] for each in dealt]
    record = asked("record", entries)["answer"]
    frame = cribstats.review(StringIO(record["log"]))
    assert frame["by_loss"].tolist() == pytest.approx(
        [entry["loss"] for entry in entries], abs=0.01
    )
    assert record["summary"].startswith(f"2 throws, with {frame['kind'].notna().sum()} mistake")


def test_it_needs_no_library_but_numpy():
    script = """
import sys
from cribstats.web import play, practice, throws
dealt = practice.deal(True)
practice.record([practice.grade(dealt, dealt["cards"][:5])["entry"]])
play.card([["hand", "2345"], ["score", "115-115*"]])
throws.why([["cards", "A23456"], ["score", "115-115*"]], "pone")
print(*{name.split(".")[0] for name in sys.modules} - sys.stdlib_module_names)
"""
    run = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True)
    assert {name for name in run.stdout.split() if "_" not in name} == {"cribstats", "numpy"}
