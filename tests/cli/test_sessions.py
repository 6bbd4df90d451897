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
    rules = VARIANTS[variant]
    screen = session(
        f"play --seed 1 --variant {variant} --opponent casual --log log.csv", first_cards
    )
    assert re.search(rf"wins?, {VARIANTS[variant].target} to", screen)
    summary = screen[re.search(r"\n\n.*\|\n(.*[|^]\n)+\n.* wins?, ", screen).start() :]
    assert len(summary.splitlines()) <= 24 and max(map(len, screen.splitlines())) <= 80
    assert "Throwing" in summary and ("not graded" in summary) == (rules.players > 2)
    assert ("points." in summary.partition("\n- ")[0]) == (rules.players > 2)
    assert not re.search(r"  (\w+) says? go\.\n  \1 pegs? 1", screen)
    frame = cribstats.review("log.csv", opponent="casual")
    assert len(frame) == screen.count("\nThrow ") and f"{len(frame)} throws" in screen
    assert frame["starter"].tolist()[:2] == re.findall(r"The starter is (\w\w)", screen)[:2]
    assert set(frame["game"]) == {"1"}
    assert replayed(pd.read_csv("log.csv", keep_default_na=False), rules, screen)


def replayed(log, rules, screen):
    """Counts each deal of a log afresh, from its cards alone, and checks the score after it."""
    dealer = ["You", "Left", "Partner", "Right"] if rules.players == 4 else ["You", "Left", "Right"]
    first = re.search(r"Deal 1\. (\w+) deal", screen)[1]
    dealer = dealer.index(first) if first in dealer else 1
    scores = [0] * rules.sides
    scores[(dealer + 1) % rules.sides] = rules.head_start
    for row in log.itertuples():
        sides = [(dealer + 1 + seat) % rules.sides for seat in range(rules.players)]
        scored = [(sides[-1], 2 * row.starter.startswith("J"))]
        for laid in cribstats.peg(row.play, variant=rules.name).plays:
            scored.append((sides[rules.seat_names.index(laid.player)], laid.points))
        for at, cards in enumerate(filter(None, row.shown.split(" / "))):
            count = cribstats.score(
                cards, row.starter, crib=at == rules.players, variant=rules.name
            )
            scored.append((sides[min(at, rules.players - 1)], count.total))
        for side, points in scored:
            scores[side] = min(scores[side] + points, rules.target)
        assert " to ".join(map(str, scores)) == row.after
        dealer += 1
    return rules.target in scores


def test_ctrl_c_in_the_play_loses_nothing(session):
    def answer(screen):
        if screen.count("Lay:") == 2:
            raise KeyboardInterrupt
        return first_cards(screen)

    screen = session("play --seed 1 --log log.csv", answer, status=130)
    (row,) = pd.read_csv("log.csv").itertuples()
    assert row.play.replace(" go", "").split() == re.findall(r"lays? (\w\w):", screen)
    assert "1 throw and 1 card" in screen


def test_a_game_is_added_to_a_released_log_with_the_users_own_columns(session):
    saved = (
        "note;date;cards;role;discard;score;starter;variant;source\r\n"
        '"caf\xe9;\r\nclub";2026-01-02;555J79;pone;7 9;;;standard;train\r\n'
    ).encode("cp1252")
    Path("log.csv").write_bytes(saved)
    for _ in range(2):
        session("play --seed 1 --variant five-card --log log.csv", first_cards)
    header, _, rest = saved.partition(b"\r\n")
    assert (
        Path("log.csv")
        .read_bytes()
        .startswith(header + b";game;play;shown;after;opponent;by\r\n" + rest)
    )
    frame = cribstats.review("log.csv")
    assert frame["note"][0] == "caf\xe9;\nclub" and list(dict.fromkeys(frame["game"])) == [
        "",
        "1",
        "2",
    ]
    assert frame["play_loss"][1:].notna().all()


def test_pegging_drills(session, cli):
    screen = session("train --pegging --hands 4 --seed 1", first_cards)
    assert screen == session("train --pegging --hands 4 --seed 1", first_cards)
    assert screen.count("Lay:") == 4 and "4 cards, with" in screen
    late = session("train --pegging --endgames --hands 2 --seed 1 --variant five-card", first_cards)
    assert "in winning chances." in late and max(map(len, (screen + late).splitlines())) <= 80

    Path("log.txt").write_text("114-118* 5S 6H 7C 7S (2C KD) 8D: 6H 4C 5S (15-5) 3D (18-4)")
    again = session("train --pegging --from log.txt --hands 1", lambda _: "7")
    assert "Count 10. You hold 5S 7C 7S." in again and "Best!" in again
    assert "two players" in cli("train --pegging --variant three-player", status=2).stderr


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
        "total    win",
        "rather than",
        "who can play must",
        "1 throw and 1 card, against",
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


def test_a_best_throw_is_not_put_down_to_a_crib_that_will_never_be_counted(session):
    screen = session("train --score 118-118* --seed 1 --hands 1", lambda _: "TC KC")
    assert "as they need only 3" in screen and "crib" not in screen.partition("Best!")[2]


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

    assert "2 throws" in session("train --seed 1 --log log.csv", answer, status=130)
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


def test_a_drill_from_a_file_has_the_table_that_peg_gives(cli):
    Path("in.txt").write_text("119*-115 9H TC JC QC (AD 2D) 9C: 9S TC")
    drill = cli("train --pegging --from in.txt", stdin="9\n").stdout
    peg = cli("peg 9S --hand 9H,TC,JC,QC --seen 9C,AD,2D --score 119*-115").stdout
    table = peg.split("\n\n")[1]
    assert "100.0%" in table and table in drill
