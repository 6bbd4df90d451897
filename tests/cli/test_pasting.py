"""Commands that are printed for pasting mean the same in every shell, and play the same deal."""

import html
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cribstats
from cribstats.cli.main import main
from cribstats.game.opponents import opponent_from
from cribstats.rules import VARIANTS

HAND = "2S 3D 4D 5C 7S 8D"
LOG = f"cards,role,discard,score,opponent,by\n{HAND},dealer,2S 8D,6*-14,book,net-games\n"
NAMED = ["a.csv", "my  games.csv", "-x.csv", "Zoë's (2), #1.csv", "1e3", "@a.csv", "a~1.csv"]
UNNAMED = ["$HOME.csv", "%OS%.csv", "wow!.csv", "`id`.csv", "“a”.csv", "a&b.csv", "~a.csv"]
UNNAMED += ["a\\\\b.csv", 'a"b.csv', "a*.csv", "a\nb.csv"] * (sys.platform != "win32")
# Between double quotes no shell acts on these, and outside them none acts on the others.
PASTES_ANYWHERE = re.compile(r"""( ?("[^"$`\\%!“”„\n]+"|[\w./:-]+))+""")


def commands_on(page):
    return {html.unescape(found) for found in re.findall("<code>(.*?)</code>", page, re.DOTALL)}


def opening_of(cli, command):
    return " ".join(cli("", *shlex.split(command)[1:]).stdout.split())


def command_for(name, text=LOG, **settings):
    Path(name).write_text(text, encoding="utf-8")
    (command,) = commands_on(cribstats.review_page(name, **settings))
    return command


@pytest.mark.parametrize("name", NAMED + UNNAMED)
def test_a_file_is_named_only_if_every_shell_reads_its_name_alike(cli, name):
    command = command_for(name, f"cards,role,discard\n{HAND},dealer,2S 8D\n")
    assert PASTES_ANYWHERE.fullmatch(command)
    assert ("--from" in command) == (name in NAMED)
    assert f"As dealer (your crib) at 0*-0 you hold {HAND}" in opening_of(cli, command)


@pytest.mark.parametrize("shell", ["sh", "pwsh", "powershell", "cmd"])
def test_a_real_shell_passes_the_words_on_unchanged(cli, shell):
    if not shutil.which(shell) or " " in sys.executable:
        pytest.skip(f"{shell} is not on the PATH, or cannot start Python by its bare name")
    text = f"cards,role,discard\n{HAND},dealer,2S 8D\n"
    commands = [command_for(name, text) for name in NAMED] + [command_for(UNNAMED[0])]
    Path("words.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    lines = [f"{Path(sys.executable).as_posix()} words.py {command}" for command in commands]
    script, start, encoding = {
        "sh": ("paste.sh", [], "utf-8"),
        "cmd": ("paste.bat", ["/q", "/c"], "oem"),
    }.get(shell, ("paste.ps1", ["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"], "utf-8-sig"))
    Path(script).write_text("\n".join(lines), encoding=encoding)
    passed = subprocess.run([shell, *start, script], capture_output=True, text=True, check=True)
    assert list(map(json.loads, passed.stdout.splitlines())) == list(map(shlex.split, commands))


@pytest.mark.parametrize("name", ["a.csv", "$a.csv"])
@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        ({}, "against book, for net games."),
        ({"opponent": "casual", "by": "game-points"}, "against casual, for game points."),
        ({"opponent": "expert", "by": "win"}, "against expert. "),
    ],
)
def test_a_replay_has_the_opponent_and_stakes_of_the_review(cli, name, settings, opening):
    assert opening in opening_of(cli, command_for(name, **settings))


def test_an_opponent_with_no_name_on_the_command_line_gets_no_command(cli):
    Path("a.csv").write_text(f"cards,role,discard\n{HAND},dealer,2S 8D\n")
    expert = opponent_from("expert", VARIANTS["standard"])
    assert not commands_on(cribstats.review_page("a.csv", opponent=expert))


@pytest.mark.parametrize("lines", [("1", "1"), ("0", "7"), ("3", ""), ("9", "4"), ("a", "b")])
def test_a_file_with_its_own_line_column_replays(cli, lines):
    hands = [HAND, "2S 5C 5S 6C 7C 8D"]
    rows = [f"{line},{hand},dealer,2S 5C" for line, hand in zip(lines, hands, strict=True)]
    Path("own.csv").write_text("\n".join(["line,cards,role,discard", *rows]))
    commands = commands_on(cribstats.review_page("own.csv"))
    assert {re.search(r"hold (.*?)\.", opening_of(cli, each))[1] for each in commands} == set(hands)


def test_every_example_in_the_help_pastes_anywhere(cli):
    for name in main.list_commands(None):
        examples = re.findall(r"(?m)^ +(cribstats .*)$", cli(f"{name} --help").stdout)
        assert examples
        assert all(map(PASTES_ANYWHERE.fullmatch, examples)), examples
