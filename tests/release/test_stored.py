"""What users stored with any release still opens.

Each folder here is named for a released commit, and holds files which that release wrote. Never
write them again with later code.
"""

import json
import shutil
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

import cribstats
from tests.web.asking import answered

FIRST, SECOND, THIRD = (Path(__file__).with_name(n) for n in ("878b961", "71fb960", "8bb4b62"))
FIVE = "4C 5C 6C JC JD"


@pytest.mark.parametrize("release", [FIRST, SECOND, THIRD], ids=lambda folder: folder.name)
def test_a_log_opens_whole_and_can_be_added_to(cli, tmp_path, release):
    log = shutil.copy(release / "log.csv", tmp_path)
    stored, before = pd.read_csv(log), cribstats.review(log)
    for column in ("cards", "role", "discard", "source", "date"):
        assert before[column].tolist() == stored[column].tolist()

    cli("train --hands 1 --seed 1 --log log.csv", stdin=f"{before['discard'][0]}\n")
    after = pd.read_csv(log)
    assert len(after) == len(stored) + 1 and after[list(stored)][:-1].equals(stored)


def test_the_sites_practice_record_opens():
    """The file is what the page keeps under the key "cribstats practice 1"."""
    entries, dealt = json.loads((THIRD / "practice.json").read_text()).values()
    reviewed = cribstats.review(StringIO(answered("progress.log", entries)))
    assert reviewed["discard"].tolist() == [entry["row"]["discard"] for entry in entries]

    graded = answered("practice.grade", dealt, dealt["cards"][:5])
    assert graded["entry"]["row"]["cards"] == dealt["cards"]


@pytest.mark.parametrize(
    ("release", "line", "within"),
    [
        (FIRST, f"discard {FIVE} --variant five-card --score 50-52* --opponent expert", 1e-6),
        (FIRST, "peg 7 --hand 2-8-9 --dealer --variant five-card --opponent expert", 1e-6),
        (FIRST, f"discard {FIVE} --variant three-player --opponent book --pone", 1e-6),
        (SECOND, f"discard {FIVE} --variant five-card --score 50-52* --opponent expert", 1e-6),
    ],
)
def test_models_open_and_advise_as_the_shipped_ones_do(cli, monkeypatch, release, line, within):
    def figures():
        result = cli(f"{line} --format csv")
        table = pd.read_csv(StringIO(result.stdout))
        table = table.set_index("card" if "card" in table else "discard").sort_index()
        return table.filter(["total", "value", "win"]), result.stderr

    shipped, _ = figures()
    monkeypatch.setenv("CRIBSTATS_MODELS", str(release / "models"))
    released, notes = figures()
    assert not any(path.name in notes for path in (release / "models").iterdir())  # all are used
    assert released.to_numpy() == pytest.approx(shipped.to_numpy(), abs=within)


@pytest.mark.parametrize("release", [SECOND, THIRD], ids=lambda folder: folder.name)
def test_a_champion_with_other_networks_is_left_alone_and_the_shipped_one_serves(
    cli, monkeypatch, tmp_path, release
):
    line, name = f"discard {FIVE} --variant five-card --score 52*-54", "five-card-champion.model"
    shipped = cli(line).stdout
    folder = shutil.copytree(release / "models", tmp_path / "mine")
    monkeypatch.setenv("CRIBSTATS_MODELS", str(folder))
    result = cli(line)
    assert result.stdout == shipped
    assert f"has another release's {name}, so the one that came with" in " ".join(
        result.stderr.split()
    )
    assert (folder / name).read_bytes() == (release / "models" / name).read_bytes()
