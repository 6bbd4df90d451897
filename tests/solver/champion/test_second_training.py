import numpy as np
import pytest

from cribstats.combinatorics import rank_counts
from cribstats.models.library import current_library
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.solver.champion.learning import Examples
from cribstats.solver.champion.second_examples import keep_pegging, second_loss_gradient
from cribstats.solver.champion.second_training import SecondCourse
from cribstats.solver.champion.self_play import SelfPlay
from cribstats.solver.rebuild import rebuild_champion
from tests.solver.champion.test_training import QUICK
from tests.solver.resuming import whole_and_broken


def test_the_cards_that_they_held_teach_what_each_rank_is_worth():
    random, rows, rivals = np.random.default_rng(0), 8000, 12
    luck = random.binomial(4, 0.13, (rows, rivals, 13)) - 4 * 0.13
    results = random.random((rows, rivals)) < 0.55 - 0.1 * luck[..., 3]  # a four costs me 10%
    about = np.hstack([np.zeros((rows, 14)), results, luck.reshape(rows, -1)])
    numbers = np.zeros((rows, 14))
    rates = np.array([2] + [150] * 13)  # the ranks weigh little in the loss
    for _ in range(20):
        numbers -= rates * second_loss_gradient(Examples(None, about), numbers).sum(axis=0)
    keep, *by_rank = numbers[0]
    assert 1 / (1 + np.exp(-keep)) == pytest.approx(0.55, abs=0.005)
    assert np.multiply(by_rank, 0.55 * 0.45) == pytest.approx(-0.1 * np.eye(13)[3], abs=0.01)


@pytest.mark.parametrize("seat", [0, 1])
def test_their_cards_are_dealt_fairly_from_the_rest_of_the_pack(seat):
    game = SelfPlay(current_library().opponent("expert", STANDARD))
    held = np.tile(np.array([0, 13, 14, 15, 30, 51], np.uint8), (20_000, 1))
    deals = game.deal_beside(held, seat, np.zeros((2, len(held)), int), np.random.default_rng(0))
    assert np.array_equal(deals.cards[seat], held)
    others = np.column_stack([deals.cards[1 - seat], deals.starters])
    assert np.diff(np.sort(np.hstack([held, others])).astype(int)).min() > 0
    shares = np.delete(np.bincount(others.ravel(), minlength=52), held[0]) / len(held)
    assert shares == pytest.approx(7 / 46, abs=0.01)


def test_the_shipped_table_of_how_keeps_peg_is_the_one_that_is_made():
    table = keep_pegging(current_library().opponent("expert", FIVE_CARD))
    assert table.shape[:2] == (2, len(rank_counts(3)))
    assert table == pytest.approx(current_library().champion(FIVE_CARD).keep_pegging, abs=1e-3)


@pytest.mark.filterwarnings("ignore::cribstats.errors.ModelNote")
def test_an_interrupted_second_look_resumes_to_the_same_champion(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    effort = QUICK._replace(
        champion=QUICK.champion._replace(stages=1, rounds=1),
        second_look=SecondCourse(stages=4, rounds=1, tables=2, passes=2),
    )
    whole, broken = whole_and_broken(tmp_path, effort, interrupt)
    steps = []
    monkeypatch.delattr("mmap.mmap")  # Windows would not replace the champion that this reads
    rebuild_champion(FIVE_CARD, broken, effort, lambda done, total: steps.append(done))
    assert steps == [1, 3, 5]  # the rest of the champion, the stage that was saved, and the last
    assert {p.name: p.read_bytes() for p in broken.folder.iterdir()} == {
        p.name: p.read_bytes() for p in whole.folder.iterdir()
    }
    assert whole.champion(FIVE_CARD).looks_twice
