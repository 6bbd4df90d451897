import csv
import json
from pathlib import Path

import pytest

from cribstats import simulate


@pytest.mark.slow
def test_a_seed_gives_one_result_however_many_workers_run():
    def run(workers):
        rows = []
        return simulate(
            ["expert", "random"],
            games=301,
            seed=7,
            variant="five-card",
            workers=workers,
            on_deal=rows.append,
        ), rows

    result, rows = run(1)
    assert (result, rows) == run(2)
    assert result.games == rows[-1]["game"] == 301
    expert = result.players[0]
    assert 0.75 < expert.win_rate_interval[0] < expert.win_rate < expert.win_rate_interval[1] < 1


def test_duplicate_deals_cancel_the_cards():
    result = simulate(["tests.game.test_games:Plain"] * 2, games=20, seed=1)
    assert [player.win_rate for player in result.players] == [0.5, 0.5]


@pytest.mark.slow
def test_self_play_agrees_with_published_experience():
    result = simulate(["expert", "expert"], games=2000, seed=1)
    means = result.per_deal
    assert means["pone_hand"] + means["pone_pegging"] == pytest.approx(10.2, abs=0.3)
    dealer = sum(means[part] for part in ("dealer_hand", "dealer_pegging", "crib", "heels"))
    assert dealer == pytest.approx(16.2, abs=0.3)
    low, high = result.first_dealer_win_rate_interval
    assert low < 0.56 < high


def test_the_command_takes_a_class_and_writes_deals(cli):
    Path("mine.py").write_text(
        "from tests.game.test_games import Plain\n"
        "class Broken(Plain):\n  def play(self, view): 1/0\n"
    )
    result = json.loads(
        cli("simulate mine:Plain random --games 6 --seed 1 --deals deals.csv --format json").stdout
    )
    assert [player["name"] for player in result["players"]] == ["mine:Plain", "random"]
    rows = list(csv.DictReader(Path("deals.csv").read_text().splitlines()))
    whole = [int(row["crib"]) for row in rows if row["completed"] == "1"]
    assert result["per_deal"]["crib"] == pytest.approx(sum(whole) / len(whole))
    assert (
        "line 3: ZeroDivisionError" in cli("simulate mine:Broken random --games 2", status=2).stderr
    )
    assert "Cannot make the player" in cli("simulate mine:Missing random", status=2).stderr
    assert "needs 2 players" in cli("simulate book book book", status=2).stderr
