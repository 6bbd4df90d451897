import io
import json
import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import cribstats
from cribstats.cli.main import SECTIONS
from cribstats.formats.blocks import decorate
from cribstats.rules import OPPONENTS, VARIANTS
from cribstats.system.files import replacing

HAND = "5H 5S JD 6C 7C 9D"
FORMATS = ["table", "csv", "json"]


def check_output(result, form):
    if form == "json":
        assert json.loads(result.stdout)
    elif form == "csv":
        assert len(pd.read_csv(io.StringIO(result.stdout)))
    else:
        assert result.stdout.isascii() and 0 < max(map(len, result.stdout.splitlines())) <= 80


def process(*words, code="from cribstats.cli.main import run; run()", **more):
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | more
    return subprocess.run([sys.executable, "-c", code, *words], check=False, **more)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.slow
def test_every_combination_works_or_says_why_not(cli, variant, opponent):
    rules = VARIANTS[variant]
    cards = HAND.split()[: rules.dealt]
    keep, throw = ",".join(cards[: rules.kept]), " ".join(cards[rules.kept :])
    Path("in.csv").write_text(f"cards,discard\n{' '.join(cards)},{throw}\n")
    lines = [
        f"discard {' '.join(cards)} --explain",
        f"discard {' '.join(cards)} --explain --score 55-58",
        f"peg 2D --hand {keep}",
        "batch in.csv",
        "review in.csv",
    ]
    for line, role, form in product(lines, ("dealer", "pone", "partner"), FORMATS):
        reason = None
        if "--score" in line and rules.players > 2:
            reason = "standard and five-card"
        elif role not in rules.roles:
            reason = "Only the four-player game"
        elif line.startswith("peg") and role == "pone" and rules.players == 2:
            reason = "2D falls on your turn"
        result = cli(
            f"{line} --{role} --variant {variant} --opponent {opponent} --format {form}",
            status=2 if reason else 0,
        )
        if reason:
            assert reason in result.stderr
        else:
            check_output(result, form)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.slow
def test_every_table_and_match_works_or_says_why_not(cli, variant):
    rules = VARIANTS[variant]
    for name, form in product(["scores", "crib", "keeps", "hands --ranks", "win"], FORMATS):
        opponent = "expert" if name in ("crib", "win") else "random"
        chart = "--chart chart.svg" * (form == "table")
        line = f"table {name} --variant {variant} --opponent {opponent} --format {form} {chart}"
        if name == "win" and rules.players > 2:
            assert "standard and five-card" in cli(line, status=2).stderr
        else:
            check_output(cli(line), form)
    for form in FORMATS:
        players = ["champion", "book", "casual", "random"][: rules.players]
        cards = " ".join(HAND.split()[: rules.kept + 1])
        for line in (f"simulate {' '.join(players)} --games 2 --seed 1", f"score {cards}"):
            check_output(cli(f"{line} --variant {variant} --format {form}"), form)


def test_the_table_of_hands():
    frame = cribstats.table("hands", variant="five-card", opponent="random")
    assert list(frame)[:6] == [
        "cards",
        "deals",
        "dealer_discard",
        "dealer_total",
        "pone_discard",
        "pone_total",
    ]
    assert (len(frame), frame["deals"].sum()) == (134_459, 2_598_960)
    for row in frame.iloc[::9000].itertuples():
        best = cribstats.analyse(row.cards, "pone", variant="five-card", opponent="random").best
        assert (row.pone_discard, row.pone_total) == (best.discard, pytest.approx(best.total))


def test_the_advice_comes_first_and_names_its_assumptions(cli):
    assert cli(f"discard {HAND} --dealer").stdout.startswith("As dealer (your crib): throw 9D JD")
    tied = cli("discard 5C 5D 5H 5S KC KD --pone --opponent book").stdout
    assert "Opponent: book" in tied and tied.count("=2 ") > 1
    assert "throw AC KD or AC KH. They tie." in cli("discard 4S 5S 6C KD KH AC --pone").stdout
    assert "Suits are unknown" in cli("discard 555J79").stdout


def test_explanations(cli):
    assert "Pegging changes the choice" in cli("discard 3-4-5-9-Q-K --explain").stdout
    text = " ".join(cli(f"discard {HAND} --pone --score 107-115 --explain").stdout.split())
    assert "A cut of any 4, any 5, any 6 or any 7 (26%) puts you out" in text
    assert "Allowing for the cards thrown, the best lead is" in text


def test_with_a_score_an_explanation_speaks_of_what_decides_the_game(cli):
    text = cli("discard 2-5-5-7-J-K --score 111-119* --explain").stdout.partition(": why ")[2]
    assert "You win by counting out first" in text and "they peg out" in text
    assert "crib" not in text and "ask peg once you know the cut" in " ".join(text.split())


def test_the_cuts_that_need_nobs_are_named_together(cli):
    text = " ".join(cli("discard 5-5-5-J-T-K --score 106-117* --explain").stdout.split())
    assert "any K or the A, 2, 3, 4, 6, 7, 8 or 9 of your jack's suit (48%)" in text


@pytest.mark.parametrize("score", ["111-119*", "119*-113", "100*-100", "60-60*", "0*-120"])
@pytest.mark.slow
def test_an_explanation_never_speaks_of_nothing_as_a_gain(cli, score):
    for cards in ("2-5-5-7-J-K", "3-4-5-9-Q-K", "2C 3D 7H 9S QC KD"):
        text = " ".join(cli(f"discard {cards} --score {score} --explain --top 1").stdout.split())
        assert not re.search(r"(worth|by|pegs|keeps|puts|loses) 0\.00?[ %,]", text)


def test_csv_columns_and_the_joint_distribution(cli):
    cli(f"discard {HAND} --top 2 -o out.csv")
    assert Path("out.csv").read_text().splitlines()[0] == (
        "role,rank,discard,keep,hand,hand_min,hand_max,hand_sd,crib,crib_min,crib_max,crib_sd,"
        "net,net_sd,pegging,total,loss"
    )
    cli(f"discard {HAND} --top 1 --dealer --joint --opponent random -o joint.csv")
    joint = pd.read_csv("joint.csv")
    assert joint["chance"] @ joint["crib"] == pytest.approx(4.297914, abs=1e-5)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o nowhere/out.csv", "does not exist"),
        ("--chart a.bmp", "png"),
        ("-o a.doc", "--format"),
        ("--dealer --pone", "not both"),
        ("--by win", "needs a score"),
        ("--top 0", "--top"),
        ("KD", "has 7"),
        ("--joint", "--format csv"),
        ("-o a.png --format csv --chart a.png", "twice"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(cli, words, message):
    result = cli(f"discard {HAND} {words}", status=2)
    assert message in result.stderr and not result.stdout and not list(Path().iterdir())


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    for form in ("table", "csv"):
        assert process("discard", HAND, "--format", form, stdout=writer).stderr == b""
    os.close(writer)


def test_a_terminal_without_unicode():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"throw 9D JD" in process("discard", "5♥ 5♠ J♦ 6♣ 7♣ 9♦", env=ascii_only).stdout
    failed = process("discard", "5♥ 5♠ é", env=ascii_only)
    assert failed.returncode == 2 and failed.stderr.startswith(b"Error: Unknown card")
    assert decorate("As dealer throw 9D TS.") == "As dealer throw \x1b[31m9♦\x1b[39m T♠."


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("--help", "numpy"),
        ("score 5H 5S 5C JD 5D", "numpy"),
        (f"discard {HAND} --score 100-100 --explain", "numba pandas matplotlib tqdm"),
        (f"discard {HAND}", "cribstats.analysis.forecaster cribstats.analysis.card_advice"),
        ("odds 96*-104", "numba pandas matplotlib tqdm"),
        ("peg 4 --hand 5,6,7,8 --score 115*-115", "numba pandas matplotlib tqdm"),
        ("peg 4 --hand 5,6,7,8 --dealer", "numba pandas matplotlib tqdm"),
    ],
)
def test_commands_load_only_what_they_need(words, unwanted):
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "from cribstats.cli.main import run; run()"
    )
    result = process(*words.split(), code=code, text=True)
    assert result.returncode == 0 and "click" in result.stderr.split()
    assert not set(unwanted.split()) & set(result.stderr.split())


def test_help_and_version(cli):
    assert cli("--version").stdout == f"cribstats {cribstats.__version__}\n"
    for name in (name for _, names in SECTIONS.values() for name in names):
        assert f"cribstats {name}" in cli("--help").stdout
        assert max(map(len, cli(f"{name} --help").stdout.splitlines())) <= 80


def test_every_public_name_loads():
    assert all(getattr(cribstats, name).__doc__ for name in cribstats.__all__)
