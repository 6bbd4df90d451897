"""Whatever stops a command, it says why and nothing of the user's is lost."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from cribstats.cli import streams
from cribstats.formats import workbook
from cribstats.system import files
from tests.cli.test_commands import HAND, process

posix = pytest.mark.skipif(os.name != "posix", reason="It needs a Unix shell and signals.")
COMMAND = f"{sys.executable} -m cribstats"
PLAYERS = """
import os, pathlib, sys, time
class Hangs:
    def discard(self, view):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(600)
    play = discard
class Dies(Hangs):
    def discard(self, view): os._exit(3)
class Exits(Hangs):
    def discard(self, view): sys.exit(0)
"""


def shell(line):
    return subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60, check=False)


def names():
    return sorted(path.name for path in Path().iterdir())


def test_no_usable_row_never_replaces_a_file(cli):
    Path("in.csv").write_text(f"cards,role,score\n{HAND},pone,\n")
    Path("out.csv").write_text("precious")
    assert "needs a score" in cli("batch in.csv --by win -o out.csv", status=2).stderr
    assert Path("out.csv").read_text() == "precious"


@posix
def test_a_named_stream_is_added_to(cli):
    Path("link").symlink_to("/dev/stdout")
    for name in ("/dev/stdout", "/dev/fd/1", "link"):
        Path("f").write_text("precious\n")
        assert shell(f"{COMMAND} score 5H 5S 5C JD 5D --format csv -o {name} >> f").returncode == 0
        assert Path("f").read_text().startswith("precious\nhand,starter")


@posix
@pytest.mark.parametrize(
    "words", ["in.csv -o same.csv", "- -o in.csv < in.csv", "in.csv >> in.csv"]
)
def test_the_input_is_known_by_any_name(cli, words):
    Path("in.csv").write_text(HAND)
    Path("same.csv").hardlink_to("in.csv")  # as another letter case is, on a Mac
    assert "overwritten" in shell(f"{COMMAND} batch {words}").stderr
    assert Path("in.csv").read_text() == HAND
    assert "named twice" in cli("review in.csv same.csv", status=2).stderr


@posix
def test_a_full_disk_leaves_no_half_row_in_the_log(cli):
    saved = "cards,role,discard,score,starter,variant,source,date\n" + "555J79,pone,7 9\n" * 28
    Path("log.csv").write_text(saved)
    result = shell(
        f"ulimit -f 1; echo 5H 5S | {COMMAND} play --pone --cards '{HAND}' --log log.csv"
    )
    assert "File too large" in result.stderr
    assert Path("log.csv").read_text() == saved


@pytest.fixture
def locks(monkeypatch):
    """Files named in this set refuse to be written or replaced, as they do under Excel."""
    locked, plain_open, plain_replace = set(), Path.open, Path.replace

    def refuse(path, other):
        if path.name in locked:
            raise PermissionError(errno.EACCES, "Permission denied", str(other))

    def opening(path, mode="r", *more, **named):
        if mode not in ("r", "rb"):
            refuse(path, path)
        return plain_open(path, mode, *more, **named)

    monkeypatch.setattr(Path, "open", opening)
    monkeypatch.setattr(Path, "replace", lambda a, b: refuse(b, a) or plain_replace(a, b))
    return locked


def test_a_locked_file_is_found_out_first_and_named(cli, locks):
    Path("mine.csv").write_text("")
    locks.add("mine.csv")
    for line in ("table hands -o", "play --log", "simulate book book --deals"):
        result = cli(f"{line} mine.csv", status=2)
        assert "Cannot write mine.csv: it is locked" in result.stderr and not result.stdout
    locks.clear()
    with (
        pytest.raises(OSError, match=r"^Cannot write mine\.csv"),
        files.replacing(Path("mine.csv")),
    ):
        locks.add("mine.csv")
    assert names() == ["mine.csv"]


@pytest.mark.parametrize("freed", [True, False])
def test_a_log_that_is_locked_meanwhile_does_not_end_the_session(cli, locks, monkeypatch, freed):
    asked = []

    def throw(hand, rules, hint):
        asked.append(str(hand))
        if len(asked) == 2:
            locks.add("log.csv")
        if len(asked) == 4 and freed:
            locks.clear()
        return hand.cards[:2]

    monkeypatch.setattr("cribstats.cli.keyboard.ask_throw", throw)
    assert cli("train --hands 4 --log log.csv").stderr.count("log.csv: it is locked") == 1
    assert names() == ["log-unsaved-1.csv"] * (not freed) + ["log.csv"]
    assert pd.concat(map(pd.read_csv, reversed(names())))["cards"].tolist() == asked


@posix
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_signal_stops_a_hung_match_and_leaves_nothing(cli, number, workers):
    Path("odd.py").write_text(PLAYERS)
    line = f"{COMMAND} simulate odd:Hangs book --workers {workers} --deals deals.csv"
    with subprocess.Popen(
        line.split(),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as match:
        while len(list(Path().glob("*.pid"))) < workers and match.poll() is None:
            time.sleep(0.05)
        match.send_signal(number)
        assert match.communicate(timeout=30)[1].strip() == b"Interrupted."
    assert match.returncode == 128 + number and not list(Path().glob("*deals*"))
    for path in Path().glob("*.pid"):
        with pytest.raises(ProcessLookupError):
            os.kill(int(path.stem), 0)


@posix
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulate odd:Dies book --games 2 --workers 2", "worker process died"),
        ("simulate odd:Exits book --workers 1", "SystemExit"),
        ("score 5H 5S 5C JD 5D >&-", "Standard output is closed"),
        ("score 5H 5S 5C JD 5D --format csv >&-", "Standard output is closed"),
        ("batch - <&-", "Standard input is closed"),
        ("train <&-", "Standard input is closed"),
        (f"simulate book book --games {10**30}", "--games"),
        (f"train --hands {10**30}", "--hands"),
    ],
)
def test_a_message_and_no_traceback(cli, words, message):
    Path("odd.py").write_text(PLAYERS)
    result = shell(f"{COMMAND} {words}")
    assert result.returncode in (1, 2) and message in result.stderr
    assert "Traceback" not in result.stderr and "Exception" not in result.stderr


@posix
def test_notes_need_no_standard_error(cli):
    assert shell(f"echo {HAND} | {COMMAND} batch - 2>&-").stdout.count("\n") == 3


def test_a_workbook_has_numbers_as_numbers_and_text_as_text(cli, monkeypatch):
    notes = ["=1+1", "5-6", "007", "Zoë ♥", "#N/A", "12", "2.5"]
    rows = "".join(f"2-3-5-9-K,{note}\n" for note in notes)
    Path("in.csv").write_text(f"cards,=note\n{rows}", "utf-8")
    line = "batch in.csv --pone --variant three-player --opponent random -o"
    cli(line, "out.xlsx")
    header, *found = openpyxl.load_workbook("out.xlsx").active.iter_rows()
    assert [row[-1].value for row in found] == [*notes[:5], 12, 2.5]
    assert [row[-1].data_type for row in (header, *found)] == ["s"] * 6 + ["n"] * 2
    cells = {name.value: cell.value for name, cell in zip(header, found[0], strict=True)}
    assert (cells["line"], cells["discard"], type(cells["total"])) == (2, "9", float)

    monkeypatch.setattr(workbook, "MOST_ROWS", 5)
    assert "more than the 5 rows" in cli(line, "more.xlsx", status=2).stderr
    assert names() == ["in.csv", "out.xlsx"]


def test_a_score_may_keep_its_quotes(cli):
    assert (
        cli("odds '96*-104'").stdout == cli("odds “96*-104”").stdout == cli("odds 96*-104").stdout
    )
    assert '"96*-104"' in cli("odds 96", status=2).stderr


def test_a_windows_console_gets_colour_only_if_it_can_show_it(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(sys, "platform", "win32")
    for able in (True, False):
        console = type("Console", (), {"enable_vt_processing": lambda number, able=able: able})
        monkeypatch.setattr(streams, "import_module", lambda name, console=console: console)
        assert streams.shows_colour() == able


def test_a_chart_ignores_the_users_backend_and_style(cli):
    cli(f"discard {HAND} --pone --chart plain.png")
    Path("rc").write_text("text.color: white\naxes.facecolor: black\nsavefig.facecolor: black\n")
    settings = os.environ | {"MPLBACKEND": "not_installed", "MATPLOTLIBRC": "rc"}
    assert not process("discard", HAND, "--pone", "--chart", "dark.png", env=settings).stderr
    assert Path("dark.png").read_bytes() == Path("plain.png").read_bytes()
