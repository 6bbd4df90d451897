"""The record on the device: practice, today's hand, and logs that go out and come in."""

import base64
import json
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from tests.web.asking import answered, asked

RELEASED = Path(__file__).parents[1] / "release"
LOG = (RELEASED / "8bb4b62/log.csv").read_text()
HEADER, *ROWS = LOG.splitlines(keepends=True)


def loaded(entries, log, name="x"):
    data = log if isinstance(log, bytes) else log.encode()
    return answered("progress.load", entries, base64.b64encode(data).decode(), name)["entries"]


def table_of(log):
    return pd.read_csv(StringIO(log), dtype=str, keep_default_na=False)


def test_a_drill_is_logged_with_the_grade_that_review_gives():
    dealt = [answered("practice.deal", late) for late in (False, True)]
    entries = [answered("practice.grade", each, each["cards"][:5])["entry"] for each in dealt]
    frame = cribstats.review(StringIO(answered("progress.log", entries)))
    grades = [entry["grades"][0] for entry in entries]
    costs = [grade["loss"] + grade["for_skunks"] for grade in grades]
    assert frame["by_loss"].tolist() == pytest.approx(costs, abs=0.011)  # as printed
    assert frame["kind"].fillna("").tolist() == [grade["kind"] or "" for grade in grades]


def test_todays_hand_is_close_and_its_result_names_no_card():
    hands = [answered("practice.todays_hand", f"2027-01-0{day}") for day in (1, 1, 2, 3)]
    assert hands[0] == hands[1] and len({hand["cards"] for hand in hands}) == 3
    for hand in hands[1:]:
        options = cribstats.analyse(hand["cards"], hand["role"]).options
        assert min(option.loss for option in options if option.loss) <= 0.25
        for option in options[0], options[-1]:
            told = answered("practice.grade", hand, option.discard)["to_share"]
            assert not any(card in told for card in hand["cards"].split())
            assert ("found the best" in told) == (option.rank == 1)
    assert "Cannot read the date" in asked("practice.todays_hand", "soon")["error"]


def test_a_link_to_a_drill_is_not_trusted():
    named = {"cards": "5H 5S 6C 7C 9D JD", "role": "pone"}
    assert "Unknown opponent" in asked("practice.drill", named | {"opponent": "os:abort"})["error"]
    not_my_turn = named | {"discard": "9D JD", "played": "5H"}
    assert "no card to choose" in asked("practice.drill", not_my_turn)["error"]


def test_a_log_comes_out_as_it_went_in():
    assert answered("progress.log", loaded([], LOG)) == LOG


@given(st.lists(st.integers(1, len(ROWS)), min_size=1, max_size=3))
def test_no_row_is_doubled_by_loading_a_log_at_any_stage(lengths):
    entries = []
    for number, length in enumerate(lengths):
        entries = loaded(entries, HEADER + "".join(ROWS[:length]), str(number))
    assert answered("progress.log", entries) == HEADER + "".join(ROWS[: max(lengths)])


def test_nor_by_one_that_a_spreadsheet_has_saved():
    table = table_of(LOG).assign(date="29/12/2026", note="Zoë").iloc[:, ::-1]
    saved = table.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252")
    assert answered("progress.log", loaded(loaded([], LOG), saved)) == LOG


def test_a_deal_that_was_downloaded_part_way_gives_way_to_the_whole():
    table = table_of(LOG).iloc[:4]
    table.loc[3, ["play", "shown", "after"]] = table.loc[3, "play"][:5], "", ""
    part = table.to_csv(index=False)
    for first, second in (part, LOG), (LOG, part):
        assert answered("progress.log", loaded(loaded([], first), second, "y")) == LOG


def test_what_only_looks_alike_is_kept_apart():
    twice, another_day = HEADER + ROWS[0] * 2, LOG.replace("2026-12-29", "2026-12-30")
    assert len(loaded(loaded([], twice), twice)) == 2
    games = table_of(answered("progress.log", loaded(loaded([], LOG), another_day, "y")))["game"]
    assert len(games) == 2 * len(ROWS) and set(games) == {"", "1", "2", "3", "4"}


def test_a_bad_row_is_named_and_a_formula_stays_text():
    log = HEADER + ROWS[0].replace("2026-12-29", '"=1+1,2"') + ROWS[1].replace("4D 7C,", "4D 2C,")
    reply = answered("progress.load", [], base64.b64encode(log.encode()).decode(), "x")
    assert reply["told"][1].startswith("Line 3")
    assert table_of(answered("progress.log", reply["entries"]))["date"].tolist() == ["'=1+1,2"]
    assert "as CSV" in asked("progress.load", [], base64.b64encode(b"PK\3\4").decode(), "")["error"]


def test_the_released_record_is_graded_afresh():
    entries = json.loads((RELEASED / "8bb4b62/practice.json").read_text())["entries"]
    for entry in entries:
        entry["grades"] = answered("review.grades", entry["row"])
        assert entry["grades"][0]["loss"] == pytest.approx(entry["loss"], abs=0.011)
    assert "3 throws, with 2 mistakes" in answered("progress.progress", entries)["summary"]


@pytest.mark.parametrize(
    ("later", "verdict"), [(0.2, "improving"), (3, "slipping"), (1.1, "no clear change")]
)
def test_progress_says_whether_the_cost_is_falling(later, verdict):
    def entry(date, loss):
        grade = {"part": "throw", "measure": "points", "loss": loss, "for_skunks": 0}
        return {"row": {"date": date}, "grades": [grade | {"kind": loss and "breaking runs"}]}

    entries = [entry("2027-02-01", later * (n % 2)) for n in range(40)]
    entries += [entry("2027-01-01", n % 2) for n in range(40)]
    progress = answered("progress.progress", entries)
    assert verdict in progress["trend"]
    assert [bar["text"] for bar in progress["over_time"][0]["bars"]] == ["0.50", f"{later / 2:.2f}"]
    assert [(bar["label"], bar["text"]) for bar in progress["habits"]] == [
        ("breaking runs", "40 times")
    ]
