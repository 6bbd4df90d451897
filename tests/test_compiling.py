"""Compiled code is never stale, and its faults cost only time. Each case is a fresh process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cribstats

PACKAGE = Path(cribstats.__file__).parent
RACE = """
import numpy as np
from cribstats.analysis.winning.compiled_races import pegging_out
rows = np.zeros(0, np.uint16), np.zeros((0, 3), np.int8), np.zeros(0, np.uint32)
print(pegging_out(rows, np.ones((2, 1)), (9, 3), (0, 0))[0])  # whether his heels are 3 points
"""


@pytest.fixture
def installed(tmp_path):
    """A copy of the package's code, and a function that runs a script beside it."""
    shutil.copytree(
        PACKAGE, tmp_path / "cribstats", ignore=shutil.ignore_patterns("__pycache__", "*.model")
    )

    def run(script, **settings):
        settings |= {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        asked = {
            "cwd": tmp_path,
            "env": os.environ | settings,
            "capture_output": True,
            "text": True,
        }
        return subprocess.run([sys.executable, "-c", script], check=True, **asked)

    return run


@pytest.mark.slow
def test_a_constant_from_another_file_reaches_the_compiled_code(installed, tmp_path):
    assert installed(RACE).stdout == "0.0\n"
    stored = set(tmp_path.rglob("*.nb[ci]"))
    rules = tmp_path / "cribstats" / "rules.py"
    rules.write_text(rules.read_text().replace("HEELS = 2", "HEELS = 3"))
    assert installed(RACE).stdout == "1.0\n"
    assert stored and stored.isdisjoint(tmp_path.rglob("*.nb[ci]"))


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.slow
def test_a_damaged_store_is_rebuilt(installed, tmp_path, ending):
    before = installed(RACE)
    for path in tmp_path.rglob(f"*.{ending}"):
        path.write_bytes(path.read_bytes()[:40])
    damaged, mended = installed(RACE), installed(RACE)
    assert before.stdout == damaged.stdout == mended.stdout
    assert "compiled afresh" in damaged.stderr and not mended.stderr


@pytest.mark.slow
def test_with_nowhere_to_store_it_the_code_is_still_compiled(installed, tmp_path):
    # A file in the place of each folder stops even the superuser from writing.
    (tmp_path / "cribstats" / "analysis" / "winning" / "__pycache__").touch()
    (tmp_path / "home").touch()
    home = str(tmp_path / "home")
    assert installed(RACE, HOME=home, XDG_CACHE_HOME=home).stdout == "0.0\n"
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize(("fault", "notes"), [("ImportError", 0), ("OSError", 1)])
@pytest.mark.slow
def test_without_a_working_numba_the_answers_are_the_same(cli, tmp_path, fault, notes):
    Path("in.txt").write_text("".join(f"2-5-6-8-9 {own}*-50\n" for own in range(30, 60)))
    line = "batch in.txt --variant five-card"
    Path("numba.py").write_text(f"raise {fault}('no machine code')")
    broken = subprocess.run(
        [sys.executable, "-m", "cribstats", *line.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    assert broken.stdout == cli(line).stdout
    assert broken.stderr.count("\n") == broken.stderr.count("no machine code") == notes
