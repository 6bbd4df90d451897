import io
import re
from pathlib import Path

import pandas as pd
import pytest

import cribstats
from cribstats.rules import VARIANTS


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
