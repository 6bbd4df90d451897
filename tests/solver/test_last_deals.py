from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import pytest

from cribstats.models.champion import KINDS, SHORT_BY, Needs
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.scoring.combinatorics import set_count, set_number
from cribstats.solver.cfr import Discounting
from cribstats.solver.champion.training import Course
from cribstats.solver.last_deals.play import LastPlay, Range
from cribstats.solver.pegging import pair_weights
from cribstats.solver.play_states import build_machine
from cribstats.solver.rebuild import Effort, rebuild_champion
from tests import oracle
from tests.solver.linear_program import linear_program_value, pairs_of, ways_to_hold
from tests.solver.resuming import whole_and_broken

# One worker compiles the solver for all of these.
pytestmark = pytest.mark.xdist_group("last deals")

RANKS = (4, 5, 11)  # with fifteens, 31, pairs and gos


def dealer_wins(needs, short, pegs):
    pone = dealer = 0
    for points in pegs:
        pone, dealer = pone + max(-points, 0), dealer + max(points, 0)
        if pone >= needs.pone or dealer >= needs.dealer:
            return int(dealer >= needs.dealer)
    return int(pone < short)


@pytest.mark.parametrize(
    ("needs", "shorts"), [(Needs(3, 3), (0, 2)), (Needs(9, 6), (1, 8))], ids=["3-3", "9-6"]
)
def test_a_reduced_pack_matches_linear_programming(needs, shorts):
    keeps = list(combinations_with_replacement(RANKS, 4))
    deals = [
        (ways, ((a, short), b), oracle.play_tree((a, b), payoff=partial(dealer_wins, needs, short)))
        for ways, (a, b) in pairs_of(keeps)
        for short in shorts
    ]
    held = np.bincount(list(map(set_number, keeps)), list(map(ways_to_hold, keeps)), set_count(4))
    held /= held.sum()
    kinds = np.array([short in shorts for short in SHORT_BY]) / len(shorts)
    pone, dealer = Range(held, np.outer(kinds, held)), Range(held, held[None])

    play, passes = LastPlay(build_machine(STANDARD, RANKS), needs.dealer), []
    for done in range(40):
        discounts = Discounting().after(done, done)
        by_kind = play.improve(0, needs, dealer, discounts)
        passes.append([kinds @ by_kind, play.improve(1, needs, pone, discounts)[0]])
    at_most = kinds @ play.pone_wins(0, needs, dealer, best_response=True)
    at_least = play.pone_wins(1, needs, pone, best_response=True)[0]
    dealt = pair_weights((held, held), 4).sum(axis=0)
    pone_wins = np.mean(passes[20:], axis=0) @ dealt / dealt.sum()
    assert len(by_kind) == KINDS and pone_wins.min() > 0.05 and pone_wins.max() < 0.95
    exactly = 1 - linear_program_value(deals)
    assert pone_wins == pytest.approx(exactly, abs=0.002)
    low, high = np.array([at_least, at_most]) @ dealt / dealt.sum()
    assert exactly - 0.02 < low < exactly + 1e-5 and exactly - 1e-5 < high < exactly + 0.02


@pytest.mark.filterwarnings("ignore::cribstats.errors.ModelNote")
def test_an_interrupted_solve_of_last_deals_resumes_to_the_same_champion(tmp_path):
    def interrupt(done, total):
        if done == 3:  # the third score is solved, and not yet saved
            raise KeyboardInterrupt

    course = Course(0, 0, 1, 1, sample=10, pone_needs=1, dealer_needs=6, iterations=1)
    effort = Effort(board_deals=5000, champion=course)
    whole, broken = whole_and_broken(tmp_path, effort, interrupt)
    steps = []
    (solved,) = rebuild_champion(FIVE_CARD, broken, effort, lambda done, total: steps.append(done))
    assert solved.iterations == 2 and 0 < solved.exploitability < 0.2
    assert steps[0] == 2
    assert {p.name: p.read_bytes() for p in broken.folder.iterdir()} == {
        p.name: p.read_bytes() for p in whole.folder.iterdir()
    }
    assert whole.champion(FIVE_CARD).last_deals.sizes.shape == (3, 1)
