from itertools import combinations_with_replacement

import numpy as np
import pytest

import cribstats
from cribstats.models.library import Library, current_library
from cribstats.rules import FIVE_CARD, FOUR_PLAYER, STANDARD, THREE_PLAYER
from cribstats.scoring.combinatorics import set_count, set_number
from cribstats.solver.cfr import Stop, solve
from cribstats.solver.keeps import peg_out
from cribstats.solver.lines import pair_values
from cribstats.solver.packing import pack, unpack
from cribstats.solver.pegging import DISCOUNTING, PeggingSolver, pair_weights
from cribstats.solver.play_states import build_machine
from cribstats.solver.rebuild import Effort, rebuild, rebuild_match_ups
from cribstats.solver.whole_deal import Schedule, check_models
from tests import oracle
from tests.solver.linear_program import linear_program_value, pairs_of, ways_to_hold

# One worker compiles the solver for all of these.
pytestmark = pytest.mark.xdist_group("solver")

QUICK = Effort(throw_rounds=2, deal=Schedule(3, 25, 1), tables=30, board_deals=20_000)


@pytest.mark.parametrize(
    ("rules", "ranks"), [(STANDARD, (3, 4, 5, 12)), (FIVE_CARD, (0, 4, 6, 7, 8, 9))]
)
def test_a_reduced_pack_matches_linear_programming(rules, ranks):
    keeps = list(combinations_with_replacement(ranks, rules.kept))
    numbers = np.array([set_number(keep) for keep in keeps])
    chances = np.bincount(numbers, [ways_to_hold(keep) for keep in keeps], set_count(rules.kept))
    ranges = (chances / chances.sum(),) * 2
    solver = PeggingSolver(build_machine(rules, ranks), ranges)
    solved = solve(solver, DISCOUNTING, Stop(300), regretted=1)
    value = linear_program_value(
        [(n, hands, oracle.play_tree(hands, rules.single_count)) for n, hands in pairs_of(keeps)]
    )

    pone, dealer = solver.best_responses(solver.average)
    assert -pone - 1e-4 <= value <= dealer + 1e-4
    assert solved.exploitability == (pone + dealer) / 2 < 0.005
    policy = pack(solver)
    solver.average = unpack(policy, solver)
    assert np.array_equal(pack(solver).thresholds, policy.thresholds)
    # So few hands cannot average out the rounding to fifteenths, as a whole pack does.
    assert solver.exploitability() < 0.03
    weights = pair_weights(ranges, rules.kept)[np.ix_(numbers, numbers)]
    assert np.average(pair_values(policy, numbers), weights=weights) == pytest.approx(
        value, abs=0.005
    )


@pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD], ids=lambda rules: rules.name)
def test_the_shipped_machine_is_the_rules_of_the_play(rules):
    np.testing.assert_equal(build_machine(rules), current_library().play_policy(rules).machine)


def test_an_interrupted_solve_resumes_to_the_same_models(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > total * 0.8:
            raise KeyboardInterrupt

    whole, broken = tmp_path / "whole", tmp_path / "broken"
    whole.mkdir()
    broken.mkdir()
    rebuild(FIVE_CARD, whole, QUICK)
    with pytest.raises(KeyboardInterrupt):
        rebuild(FIVE_CARD, broken, QUICK, interrupt)
    assert [path.name for path in broken.iterdir()] == ["five-card-opponents.checkpoint"]
    steps = []
    rebuild(FIVE_CARD, broken, QUICK, lambda done, total: steps.append(done))
    assert len(steps) < QUICK.deal.steps / 2
    assert {p.name: p.read_bytes() for p in broken.iterdir()} == {
        p.name: p.read_bytes() for p in whole.iterdir()
    }

    rebuild_match_ups(FIVE_CARD, Library(whole), QUICK._replace(match_up_hands=500))
    against_book = cribstats.odds("20*-20", variant="five-card", opponent="book").win
    late = {"variant": "five-card", "score": "50-52", "opponent": "expert"}
    shipped = cribstats.analyse("4 5 6 J K", "dealer", **late).best
    monkeypatch.setenv("CRIBSTATS_MODELS", str(whole))
    rebuilt = cribstats.analyse("4 5 6 J K", "dealer", **late).best
    wins = cribstats.table("win", variant="five-card", opponent="expert")["dealer_win"].to_numpy()
    assert np.array_equal(wins, Library(whole).board(FIVE_CARD).chances[..., 0].T.ravel())
    rebuilt_odds = cribstats.odds("20*-20", variant="five-card", opponent="book").win
    assert 0 < abs(rebuilt_odds - against_book) < 0.02
    assert rebuilt.win != shipped.win and not current_library().borrowed
    assert (rebuilt.total, rebuilt.win) == pytest.approx((shipped.total, shipped.win), abs=0.05)


def test_the_check_passes_the_shipped_models(cli):
    rows = cli("solve --check --variant five-card --format csv").stdout.splitlines()
    assert len(rows) == 7 and "five-card,expert,pegging,dealer,0.00" in rows[5]


def test_the_check_notices_a_poor_solve(tmp_path):
    rebuild(FIVE_CARD, tmp_path, QUICK._replace(throw_rounds=0, deal=Schedule(1, 2, 0)))
    assert Library(tmp_path).play_policy(FIVE_CARD).thresholds.any()
    assert all(
        g.gain > g.limit
        for g in check_models(FIVE_CARD, Library(tmp_path))
        if g.decision == "pegging"
    )


def test_a_three_player_game_is_rebuilt(tmp_path, monkeypatch):
    shipped = cribstats.analyse("4 5 6 J K", "pone", variant="three-player", opponent="book").best
    rebuild(THREE_PLAYER, tmp_path, QUICK._replace(throw_rounds=1))
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    rebuilt = cribstats.analyse("4 5 6 J K", "pone", variant="three-player", opponent="book")
    assert rebuilt.option(shipped.discard).crib == pytest.approx(shipped.crib, abs=0.1)


@pytest.mark.parametrize("rules", [THREE_PLAYER, FOUR_PLAYER])
def test_keep_values_are_sampled_with_the_play_that_the_engine_makes(rules):
    for seed in range(150):
        players = [cribstats.make_player("book")] * rules.players
        players = [Keeps(player) for player in players]
        game = cribstats.play_game(
            players,
            variant=rules.name,
            seed=seed,
            first_dealer=rules.players - 1,
            scores=[60] * rules.sides,
        )
        held, pegged = np.zeros((rules.players, 13), np.int64), [0] * rules.sides
        for event in game.events:
            if event.deal == 1 and event.kind in ("lay", "go point"):
                pegged[event.player % rules.sides] += event.points
                for card in event.cards:
                    held[event.player, card // 4] += 1
        assert peg_out(held, rules.sides).tolist() == pegged


class Keeps:
    """Pegs as the given player does, but throws anything, which needs no tables."""

    def __init__(self, player):
        self.play = player.play

    def discard(self, view):
        return view.random.sample(view.hand, 1)
