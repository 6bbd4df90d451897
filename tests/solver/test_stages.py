from pathlib import Path

import pytest

from cribstats.solver import rebuild

TWO_PLAYER_STAGES = ["pegging", "expert-races", "expert-openings"]
EVERY_STAGE = [
    *(f"standard-{model}" for model in TWO_PLAYER_STAGES),
    "three-player-pegging",
    "four-player-pegging",
    *(f"five-card-{model}" for model in TWO_PLAYER_STAGES),
    "standard-champion",
    "five-card-champion",
]


class Stages:
    """Stands in for the solvers. Each stage writes one empty model, or is interrupted."""

    def __init__(self, monkeypatch):
        self.run, self.stop_at = [], None
        names = ["rebuild", "rebuild_match_ups", "rebuild_opening_book", "rebuild_champion"]
        for name, model in zip(names, [*TWO_PLAYER_STAGES, "champion"], strict=True):
            monkeypatch.setattr(rebuild, name, self.writing(model))
        monkeypatch.setattr("cribstats.solver.whole_deal.check_models", lambda rules, library: [])

    def writing(self, model):
        def stage(rules, *_):
            name = f"{rules.name}-{model}"
            if name == self.stop_at:
                self.stop_at = None
                raise KeyboardInterrupt
            self.run.append(name)
            Path("mine", f"{name}.model").touch()

        return stage


@pytest.mark.parametrize("stop_at", EVERY_STAGE)
def test_a_solve_that_is_stopped_in_any_stage_repeats_none_before_it(cli, monkeypatch, stop_at):
    stages = Stages(monkeypatch)
    stages.stop_at = stop_at
    cli("solve --models mine --format csv", status=130)
    cli("solve --models mine --format csv")
    assert stages.run == EVERY_STAGE
    assert not list(Path("mine").glob("*.checkpoint"))


def test_a_solve_that_finished_is_run_again_in_full(cli, monkeypatch):
    stages = Stages(monkeypatch)
    cli("solve --models mine --format csv")
    cli("solve --models mine --format csv")
    assert stages.run == EVERY_STAGE * 2


def test_a_finished_stage_whose_model_was_deleted_is_run_again(cli, monkeypatch):
    stages = Stages(monkeypatch)
    stages.stop_at = "standard-expert-races"
    cli("solve --models mine --format csv", status=130)
    Path("mine/standard-pegging.model").unlink()
    cli("solve --models mine --format csv")
    assert stages.run == ["standard-pegging", *EVERY_STAGE]
