"""Several throws on the same cards."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import cribstats
from cribstats.game.match_results import paired_difference

LATE = {"score": "119*-113", "cards": "2H 5S 6D 8C 9C QC"}
THROWS = ["8C QC", "9C QC"]
COMMAND = "simulate book book --score 119*-113 --cards 2-5-6-8-9-Q --seed 1 --workers 1"


def rolled(throws, games, seed=1, **start):
    return cribstats.simulate(["book"] * 2, games=games, seed=seed, discard=throws, **start or LATE)


def test_each_throw_does_as_it_does_alone():
    result = rolled(THROWS, 150)
    alone = [rolled(throw.split(), 150).players[0].win_rate for throw in THROWS]
    assert [throw.win_rate for throw in result.throws] == alone
    assert result.throws[1].difference == pytest.approx(alone[1] - alone[0])


def test_throws_that_are_alike_come_out_level():
    start = {"score": "112*-110", "cards": "2H 5S 6D 8C KC KS"}
    _, other = rolled(["2H KC", "2H KS"], 200, **start).throws
    low, high = other.difference_interval
    assert abs(other.difference) <= 0.01 and low < 0 < high and not other.settled


@pytest.mark.parametrize(("gained", "lost"), [(0.1, 0.06), (0.02, 0.01), (0.25, 0.25), (0.01, 0)])
def test_the_interval_covers_a_known_difference(gained, lost):
    draws = np.random.default_rng(1).multinomial(400, [gained, lost, 1 - gained - lost], 4000)
    ends = np.array([paired_difference(won, failed, 400) for won, failed, _ in draws])
    assert 0.935 < np.mean((ends[:, 0] < gained - lost) & (gained - lost < ends[:, 1])) < 0.995


def test_a_difference_of_rates_is_never_beyond_one():
    assert paired_difference(5, 0, 5)[1] == 1 and paired_difference(0, 5, 5)[0] == -1


@pytest.mark.slow
def test_it_covers_the_truth_in_real_rollouts():
    """The truth is the mean of all the runs, which has a fifteenth of the error of each."""
    runs = [rolled(THROWS, 100, seed).throws[1] for seed in range(200)]
    truth = np.mean([run.difference for run in runs])
    covered = [low < truth < high for low, high in (run.difference_interval for run in runs)]
    assert 0.91 <= np.mean(covered) <= 0.99


def test_the_command_gives_the_throws_and_the_cards(cli):
    line = f"{COMMAND} --discard 8-Q --discard 9-Q --games 20"
    first, second = json.loads(cli(f"{line} --format json --deals deals.csv").stdout)["throws"]
    assert (first["discard"], second["discard"], first["difference"]) == ("8 Q", "9 Q", 0)
    deals = pd.read_csv("deals.csv").query("deal == 1")
    assert (deals.groupby("game")[["pone_cards", "starter"]].nunique() == 1).all().all()
    assert (deals["dealer_discard"].str.replace("[CDHS]", "", regex=True) == deals["rollout"]).all()
    assert deals.groupby("rollout")["dealer_won"].mean()["9 Q"] == second["win_rate"]
    for row in deals.query("completed == 1").itertuples():
        keep = set(row.pone_cards.split()) - set(row.pone_discard.split())
        assert cribstats.score(sorted(keep), row.starter).total == row.pone_hand
    assert "ettled" in cli(f"{line} --chart a.png").stdout
    assert "named twice" in cli(f"{COMMAND} --discard 8-Q --discard Q-8", status=2).stderr


def test_ctrl_c_reports_the_games_so_far(cli, monkeypatch):
    def two_jobs_and_stop(match, games, with_rows, jobs=iter(range(2))):  # noqa: B008
        if next(jobs, None) is None:
            raise KeyboardInterrupt
        return play(match, games, with_rows)

    play = cribstats.game.match._play  # noqa: SLF001
    monkeypatch.setattr("cribstats.game.match._play", two_jobs_and_stop)
    line = f"{COMMAND} --discard 8-Q --discard 9-Q"
    stopped = cli(f"{line} --games 1000", status=130).stdout
    monkeypatch.setattr("cribstats.game.match._play", play)
    assert stopped == cli(f"{line} --games 200").stdout


def test_a_chart_of_one_panel_is_drawn_in_the_users_own():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert cribstats.chart(rolled(THROWS, 10), ax=right) is figure
    assert [label.get_text() for label in right.get_yticklabels()] == [f"throw {t}" for t in THROWS]
    assert not left.lines
    with pytest.raises(cribstats.InputError, match="several panels"):
        cribstats.chart(cribstats.analyse(LATE["cards"]), ax=left)
