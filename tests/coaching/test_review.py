import io
import json
import re
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import cribstats
from cribstats.cards import card_text
from cribstats.rules import VARIANTS


def review_of(text, **setting):
    return cribstats.review(io.BytesIO(text.encode()), **setting)


def test_an_experts_log_costs_nothing_and_planted_mistakes_stand_out(cli):
    random, expert, rows = Random(2), cribstats.make_player("expert"), []
    for turn in range(300):
        hand, role = tuple(sorted(random.sample(range(52), 6))), ("pone", "dealer")[turn % 2]
        throw = expert.discard(cribstats.View("standard", role, turn % 2, (0, 0), hand, random))
        rows.append(f"{card_text(hand)},{role},{card_text(throw)}")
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
    frame = review_of("119*-113 2-5-6-8 (9-Q)\n119*-113 2-5-8-Q (6-9)")
    assert frame["loss"][0] > 2 and frame["win_loss"][0] == 0 and pd.isna(frame["kind"][0])
    assert frame["loss"][1] == 0 and frame["win_loss"][1] > 0.02
    assert (frame["kind"][1], frame["win_best"][1]) == ("ignoring the board", "9 Q")


def test_luck_averages_nothing_over_every_cut():
    cards = [17, 18, 20, 24, 33, 41]
    rows = [
        f"{card_text(cards)},pone,9D JD,{card_text([cut])}" for cut in range(52) if cut not in cards
    ]
    frame = review_of("\n".join(["cards,role,discard,cut", *rows]))
    assert frame["luck"].mean() == pytest.approx(0, abs=1e-9) and frame["luck"].std() > 1


class Typist(io.RawIOBase):
    """Standard input that answers whatever the program has just asked."""

    def __init__(self, answer):
        self.answer, self.screen = answer, ""

    def readable(self):
        return True

    def readinto(self, buffer):
        data = self.answer(self.screen)
        data = b"" if data is None else data.encode() + b"\n"
        buffer[: len(data)] = data
        return len(data)


@pytest.fixture
def session(cli, monkeypatch):
    import click

    def run(line, answer, status=0):
        typist, echo = Typist(answer), click.echo

        def overheard(message="", nl=True, **more):
            typist.screen += f"{message}\n" if nl else message
            echo(message, nl=nl, **more)

        monkeypatch.setattr(click, "echo", overheard)
        return cli(line, stdin=io.BufferedReader(typist), status=status).stdout

    return run


def first_cards(screen):
    """Throws the lowest cards, lays the lowest, and claims nothing."""
    prompt = screen.splitlines()[-1]
    held = re.findall(r"ou hold ([^.]*)\.", screen)
    if prompt.startswith("Throw"):
        return " ".join(held[-1].split()[: int(prompt.split()[1])])
    return held[-1].split()[0] if "Lay:" in prompt else ""


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_whole_game(session, variant):
    screen = session(
        f"play --seed 1 --variant {variant} --opponent casual --log log.csv", first_cards
    )
    assert re.search(rf"wins?, {VARIANTS[variant].target} to", screen)
    assert "Costliest in points" in screen and max(map(len, screen.splitlines())) <= 80
    frame = cribstats.review("log.csv", opponent="casual")
    assert len(frame) == screen.count("\nThrow ") and f"{len(frame)} discards" in screen
    assert frame["starter"].tolist()[:2] == re.findall(r"The starter is (\w\w)", screen)[:2]


def test_muggins_takes_what_is_missed(session):
    line = "play --seed 2 --muggins --variant five-card --opponent champion"
    sleepy = session(line, first_cards)
    sharp = session(line, lambda screen: first_cards(screen) or "29")
    assert "Muggins! Champion takes" in sleepy and "Champion wins" in sleepy
    assert "Muggins" not in sharp and "You claimed 29, which is too many." in sharp
    assert re.findall(r"\[\d+-\d+\]", sharp) == re.findall(
        r"\[\d+-\d+\]", session(line.replace("--muggins", ""), first_cards)
    )


def test_hints_mistypes_and_the_end_of_input(session):
    script = ["zz", "AS", "hint", first_cards, "?", "go", "K K", first_cards]

    def answer(screen):
        step = script.pop(0) if script else None
        return step(screen) if callable(step) else step

    screen = session("play --seed 1 --log log.csv", answer)
    for words in (
        "Unknown card 'ZZ'",
        "skunked",
        "an expert lays it",
        "who can play must",
        "1 discard, against",
    ):
        assert words in screen
    assert len(Path("log.csv").read_text().splitlines()) == 2


def test_a_drill_its_log_and_a_drill_of_its_mistakes(session):
    screen = session("train --hands 6 --seed 3 --log log.csv", first_cards)
    assert screen == session("train --hands 6 --seed 3", first_cards)
    frame = cribstats.review("log.csv")
    mistakes = frame[frame["loss"] > 0].sort_values("loss", ascending=False)
    assert re.findall(r"Rank (\d+) of 15", screen) == [str(r) for r in frame["rank"] if r > 1]

    best = mistakes["best"].tolist()
    again = session("train --from log.csv --log log.csv", lambda _: best.pop(0))
    assert re.findall(r"you hold ([^.]*)\.", again) == mistakes["cards"].tolist()
    assert again.count("Best!") == len(mistakes) == len(cribstats.review("log.csv")) - 6


def test_drills_can_be_chosen(session):
    session("train --hands 4 --seed 1 --close --pone --log close.csv", first_cards)
    for cards in pd.read_csv("close.csv")["cards"]:
        assert min(o.loss for o in cribstats.analyse(cards, "pone").options if o.loss) <= 0.25
    session("train --hands 4 --seed 1 --instructive --dealer --log hard.csv", first_cards)
    for cards in pd.read_csv("hard.csv")["cards"]:
        assert (
            cribstats.analyse(cards, "dealer", by="hand").best.total
            < cribstats.analyse(cards, "dealer").best.total
        )
    assert "in winning chances" in session("train --hands 2 --seed 1 --endgames", first_cards)


def test_ctrl_c_loses_nothing(session):
    def answer(screen):
        if "Hand 3" in screen:
            raise KeyboardInterrupt
        return first_cards(screen)

    assert "2 discards" in session("train --seed 1 --log log.csv", answer, status=130)
    assert len(cribstats.review("log.csv")) == 2


def test_a_log_that_a_spreadsheet_saved_is_added_to_and_other_files_are_not(session, cli):
    saved = (
        "\ufeffnote;date;cards;role;discard;score;starter;variant;source\r\nhi;;555J79;pone;7 9;;;;"
    )
    Path("log.csv").write_text(saved, encoding="utf-8")
    session("train --hands 1 --seed 1 --log log.csv", first_cards)
    assert cribstats.review("log.csv")["note"].tolist() == ["hi", ""]
    Path("other.csv").write_text("a,b\n")
    assert "not a log" in cli("train --log other.csv", status=2).stderr
    assert Path("other.csv").read_text() == "a,b\n"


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
