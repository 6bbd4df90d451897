import io
import json
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import cribstats
from cribstats.cards import hand_text


def review_of(text, **setting):
    return cribstats.review(io.BytesIO(text.encode()), **setting)


@pytest.mark.slow
def test_an_experts_log_costs_nothing_and_planted_mistakes_stand_out(cli):
    random, expert, rows = Random(2), cribstats.make_player("expert"), []
    for turn in range(300):
        hand, role = tuple(sorted(random.sample(range(52), 6))), ("pone", "dealer")[turn % 2]
        throw = expert.discard(cribstats.View("standard", role, turn % 2, (0, 0), hand, random))
        rows.append(f"{hand_text(hand)},{role},{hand_text(throw)}")
    planted = {
        12: ("5H 5S JD 6C 7C 9D", "pone", "5H 5S"),
        40: ("6C 7D 7H 8S QC KD", "dealer", "6C 8S"),
    }
    for line, row in planted.items():
        rows[line - 2] = ",".join(row)
    Path("log.csv").write_text("\n".join(["cards,role,discard", *rows]))
    result = json.loads(cli("review log.csv --format json --chart review.png").stdout)
    losses = {
        line: cribstats.analyse(c, role).option(throw).loss
        for line, (c, role, throw) in planted.items()
    }
    assert {
        row["line"]: row["loss"] for row in result["decisions"] if row["loss"]
    } == pytest.approx(losses)
    summary = result["summary"]
    assert summary["costliest_lines"] == sorted(losses, key=losses.get, reverse=True)
    assert {habit["kind"] for habit in summary["kinds"]} == {"giving away fives", "breaking runs"}
    assert summary["overall"]["best_share"] == pytest.approx(298 / 300)
    assert summary["roles"]["pone"]["mean_loss"] == pytest.approx(losses[12] / 149)


def test_the_summary_has_the_mistakes_and_habits_of_the_review(cli):
    # The first costs more points, and the second more games.
    notes = "10-40* kept 2C 8D TS QH threw 5H 5S\n60*-60 kept 6C 7D 7H KD threw 8S QC\n"
    report = json.loads(cli("review - --format json", stdin=notes).stdout)
    summary, (rate,) = report["summary"], report["rates"]
    assert report["decisions"][0]["loss"] > report["decisions"][1]["loss"]
    assert summary["costliest_lines"] == [one["line"] for one in report["mistakes"]] == [2, 1]
    assert [(one["kind"], one["times"]) for one in summary["kinds"]] == [
        (one["kind"], one["times"]) for one in report["habits"]
    ]
    assert summary["overall"]["mean_win_loss"] == rate["mean_win_loss"]


def test_related_columns_are_together_and_the_users_own_come_last():
    frame = review_of("note,cards,discard,score,starter,play\nx,555J79,7 9,0-0*,K,5 ...\n")
    assert " ".join(frame.columns).endswith(
        "best loss score win game_points skunk skunked net_games win_best win_loss measure by_best "
        "by_loss kind reason starter luck play_loss play_win_loss play_by_loss note play"
    )


def test_the_ways_to_write_a_choice():
    expected = review_of("cards,role,discard\n3 6 7 9 J Q,pone,3 Q\n").drop(columns="line")
    for text in (
        "6-7-9-J (3-Q) pone",
        "1. 3-6-7-9-J-Q (3-Q) Pone",
        "pone: (3-Q) 6-7-9-J  # a remark",
        "cards,discard,pone\n3 6 7 9 J Q,3 Q,yes",
        "cards,discard,Who dealt\n3 6 7 9 J Q,3 Q,opponent",
        "hand,role\n6-7-9-J (3-Q),pone",
        "cards,keep,role\n3 6 7 9 J Q,6 7 9 J,pone",
        "keep,discard,role\n6 7 9 J,3 Q,pone",
        "hand,crib,dealer\n6 7 9 J,3 Q,no",
    ):
        pd.testing.assert_frame_equal(review_of(text).drop(columns="line"), expected)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("555J79,pone,5 K,", "K is not in the hand"), ("555J79,pone,5,", "should be 2"),
        ("555J79,,7 9,", "Whose crib"), ("555J79,pone,,", "What was thrown"),
        ("5H 5S JD 6C 7C 9D,pone,9D JD,5H", "already in the hand"),
    ],
)  # fmt: skip
def test_bad_choices(cli, row, cause):
    result = cli("review -", stdin=f"cards,role,discard,starter\n{row}\n", status=2)
    assert result.stderr.startswith("Line 2: ") and cause in result.stderr


def test_a_score_changes_what_counts_as_a_mistake():
    frame = review_of("119*-113 2-5-6-8 (9-Q)\n119*-113 2-5-8-Q (6-9)", opponent="expert")
    assert frame["loss"][0] > 2 and frame["win_loss"][0] == 0 and pd.isna(frame["kind"][0])
    assert frame["loss"][1] == 0 and frame["win_loss"][1] > 0.01
    assert (frame["kind"][1], frame["win_best"][1]) == (
        "keeping points when you must peg out",
        "9 Q",
    )


def test_luck_averages_nothing_over_every_cut():
    cards = [17, 18, 20, 24, 33, 41]
    rows = [
        f"{hand_text(cards)},pone,9D JD,{hand_text([cut])}" for cut in range(52) if cut not in cards
    ]
    frame = review_of("\n".join(["cards,role,discard,cut", *rows]))
    assert frame["luck"].mean() == pytest.approx(0, abs=1e-9) and frame["luck"].std() > 1


def test_a_log_of_format_1_opens_whole():
    frame = review_of(
        "cards,role,discard,score,starter,variant,source,date\n"
        "5H 5S 6C 7C 9D JD,dealer,9D JD,96*-104,KD,standard,play,2026-12-25\n"
        "5H 5S 6C 7C JD,partner,JD,,,four-player,train,2026-12-25\n"
    )
    assert frame["keep"].tolist() == ["5H 5S 6C 7C"] * 2 and frame["source"].tolist() == [
        "play",
        "train",
    ]
    assert (frame["score"][0], frame["starter"][0], frame["date"][1]) == (
        "96*-104",
        "KD",
        "2026-12-25",
    )
