from pathlib import Path

import numpy as np
import pytest

import cribstats
from cribstats.analysis.champion.throws import NUMBERS, ODDS, RANKS, WAYS
from cribstats.models.network import Inputs, Network, logistic, softmax
from cribstats.rules import FIVE_CARD
from cribstats.solver.champion.examples import throw_examples, throw_loss_gradient
from cribstats.solver.champion.learning import Examples, Learner, gradient, join_examples, untrained
from cribstats.solver.champion.self_play import CutDeals, QuickThrows, draw_hands
from cribstats.solver.champion.training import Course, own_throws
from cribstats.solver.rebuild import Effort, rebuild_champion
from tests.played_out import at_score, models, some_hands
from tests.solver.resuming import whole_and_broken

BRIEF = Course(2, card_rounds=2, throw_rounds=4, throw_batches=2, sample=20, dealer_needs=0)
QUICK = Effort(board_deals=20_000, champion=BRIEF)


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


def test_the_cards_that_they_held_teach_what_each_rank_is_worth():
    random, rows = np.random.default_rng(0), 80_000
    luck = random.binomial(4, 0.13, (rows, 13)) - 4 * 0.13
    wins = random.random(rows) < 0.55 - 0.1 * luck[:, 3]  # each four of theirs costs 10%
    endings = np.outer(wins, [0, 0, 0, 0.8, 0.2, 0]) + np.outer(~wins, [1, 0, 0, 0, 0, 0])
    about = np.hstack([np.zeros((rows, 1)), np.ones((rows, 6)), 0 * luck, endings, luck])
    numbers = np.zeros((rows, NUMBERS))
    rates = np.array([2] + [40] * 13 + [40] * 6)  # all but the first weigh little in the loss
    for _ in range(40):
        numbers -= rates * throw_loss_gradient(Examples(None, about), numbers).sum(axis=0)
    assert logistic(numbers[0, ODDS]) == pytest.approx(0.55, abs=0.005)
    assert numbers[0, RANKS] * 0.55 * 0.45 == pytest.approx(-0.1 * np.eye(13)[3], abs=0.01)
    assert softmax(numbers[0, WAYS][3:]) == pytest.approx([0.8, 0.2, 0], abs=0.02)


def test_their_cards_are_dealt_fairly_from_the_rest_of_the_pack():
    held = np.tile(np.array([0, 13, 14, 15, 51], np.uint8), (20_000, 1))
    random = np.random.default_rng(0)
    theirs = draw_hands(FIVE_CARD, np.zeros(len(held), bool), random, beside=held)
    starters = CutDeals.cut(np.array([held, theirs]), np.zeros((2, len(held))), random).starters
    others = np.column_stack([theirs, starters])
    assert np.diff(np.sort(np.hstack([held, others])).astype(int)).min() > 0
    shares = np.delete(np.bincount(others.ravel(), minlength=52), held[0]) / len(held)
    assert shares == pytest.approx(6 / 47, abs=0.01)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("scores", [(58, 58), (57, 50), (48, 52)])
def test_the_quick_throws_lose_little_to_the_champions_own(seat, scores):
    hands = some_hands(FIVE_CARD, 60)
    quick = QuickThrows(*models(FIVE_CARD), hands, seat).wins(np.array(scores))
    wins = np.array([own_throws(*models(FIVE_CARD), h, seat, at_score(*scores))[0] for h in hands])
    wins = wins[:, 0, 0] if seat else 1 - wins[:, 0, 0]
    assert np.mean(wins.max(axis=1) - wins[range(60), quick.argmax(axis=1)]) < 0.01
    assert np.mean(abs(quick - wins)) < 0.04


def test_an_example_is_the_row_of_the_cut_that_came():
    randoms = np.random.default_rng(1).spawn(4)
    about = join_examples([throw_examples(*models(FIVE_CARD), each) for each in randoms]).about
    counted, ended = about[:, 1:7], about[:, 20:26]
    assert ended[counted == 0].mean() < 0.002 and ended[counted > 0.95].mean() > 0.95


@pytest.mark.filterwarnings("ignore::cribstats.errors.ModelNote")
def test_an_interrupted_training_resumes_to_the_same_champion(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > 1:
            raise KeyboardInterrupt

    whole, broken = whole_and_broken(tmp_path, QUICK, interrupt)
    steps = []
    rebuild_champion(FIVE_CARD, broken, QUICK, lambda done, total: steps.append(done))
    assert steps == [1, 2, 3, 4]  # the stage that was saved, the next, and two rounds of throws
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
    brief = QUICK._replace(champion=BRIEF._replace(card_stages=1, sample=10))
    monkeypatch.setattr("cribstats.solver.rebuild.Effort", lambda: brief)
    monkeypatch.setattr("cribstats.solver.whole_deal.check_models", lambda rules, library: [])
    cli("solve --champion --variant five-card --models mine --format csv")
    made = {path.stem for path in Path("mine").iterdir()}
    assert made == {"five-card-champion", "five-card-champion-ranges"}
