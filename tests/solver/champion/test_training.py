from pathlib import Path

import numpy as np
import pytest

import cribstats
from cribstats.models.network import Inputs, Network
from cribstats.rules import FIVE_CARD
from cribstats.solver.champion.learning import Examples, Learner, gradient, untrained
from cribstats.solver.champion.training import Course
from cribstats.solver.rebuild import Effort, Part, parts_left, rebuild_champion
from tests.solver.resuming import BRIEF_SECOND_LOOK, whole_and_broken

QUICK = Effort(
    board_deals=20_000,
    champion=Course(stages=2, rounds=8, sample=20, dealer_needs=0),
    second_look=BRIEF_SECOND_LOOK,
)


def some_inputs(random, decisions):
    situations = np.hstack([random.random((decisions, 3)), np.ones((decisions, 1))])
    return Inputs(situations, random.random((2 * decisions, 5)), np.arange(decisions).repeat(2))


@pytest.mark.parametrize("widths", [(7, 4), (7, 4, 3)])
def test_the_gradient_agrees_with_nudging_each_weight(widths):
    random = np.random.default_rng(0)
    inputs = some_inputs(random, 6)
    network = Network(
        *(random.normal(size=part.shape) for part in untrained(inputs, widths, random))
    )
    for part, by_weight in zip(network, gradient(network, inputs, lambda out: out), strict=True):
        for at in np.ndindex(part.shape):
            before = (network(inputs) ** 2).sum() / 2
            part[at] += 1e-7
            nudged = ((network(inputs) ** 2).sum() / 2 - before) / 1e-7
            assert nudged == pytest.approx(by_weight[at], abs=1e-2, rel=1e-3)


def test_a_learner_finds_a_known_rule():
    def rule(inputs):
        return abs(inputs.options[:, 0] - inputs.situations[inputs.decision, 0])

    random = np.random.default_rng(0)
    inputs, fresh = some_inputs(random, 4000), some_inputs(random, 200)
    start = untrained(inputs, (24, 12), random)
    learner = Learner(start, lambda examples, numbers: (numbers - examples.about) / len(numbers))
    for _ in range(20):
        learner.learn(Examples(inputs, rule(inputs)), steps=50, rate=0.005, memory=50)
    assert learner.average(fresh) == pytest.approx(rule(fresh), abs=0.03)


@pytest.mark.filterwarnings("ignore::cribstats.errors.ModelNote")
def test_an_interrupted_training_resumes_to_the_same_champion(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > 5:
            raise KeyboardInterrupt

    whole, broken = whole_and_broken(tmp_path, QUICK, interrupt)
    assert parts_left([FIVE_CARD], broken.folder, False)[0] == Part(FIVE_CARD, champion=False)
    (
        broken.folder / "five-card-expert-openings.model"
    ).touch()  # as if the rest had been solved there
    assert parts_left([FIVE_CARD], broken.folder, False) == [Part(FIVE_CARD, champion=True)]
    (broken.folder / "five-card-expert-openings.model").unlink()
    steps = []
    rebuild_champion(FIVE_CARD, broken, QUICK, lambda done, total: steps.append(done))
    assert steps[0] == 4
    assert {p.name: p.read_bytes() for p in broken.folder.iterdir()} == {
        p.name: p.read_bytes() for p in whole.folder.iterdir()
    }

    shipped = cribstats.odds("55*-54", variant="five-card").win
    monkeypatch.setenv("CRIBSTATS_MODELS", str(whole.folder))
    assert 0 < abs(cribstats.odds("55*-54", variant="five-card").win - shipped) < 0.08


def test_only_two_players_have_a_champion(cli):
    line = "solve --champion --variant four-player --models mine"
    assert "Only the two-player games" in cli(line, status=2).stderr


def test_the_command_trains_a_champion_from_the_shipped_expert(cli, monkeypatch):
    brief = QUICK._replace(champion=Course(stages=1, rounds=1, sample=10, dealer_needs=0))
    monkeypatch.setattr("cribstats.solver.rebuild.Effort", lambda: brief)
    monkeypatch.setattr("cribstats.solver.check.check_models", lambda rules, library: [])
    cli("solve --champion --variant five-card --models mine --format csv")
    assert [path.name for path in Path("mine").iterdir()] == ["five-card-champion.model"]
