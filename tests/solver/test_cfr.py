"""The driver on Kuhn poker, whose solution is known (H. W. Kuhn, 1950).

Each player antes 1 and is dealt one of three cards. Then each may pass (p) or bet 1 (b).
"""

import numpy as np
import pytest

from cribstats.solver.cfr import Discounting, Stop, add_regrets, regret_matching, solve

DEALS = (1 - np.eye(3)) / 6  # [first's card, second's card]
HIGHER = np.sign(np.arange(3)[:, None] - np.arange(3))
PAYOFFS = {"pp": HIGHER, "bb": 2 * HIGHER, "pbb": 2 * HIGHER, "bp": 1, "pbp": -1}  # to the first


class Kuhn:
    def __init__(self):
        self.regrets = {history: np.zeros((3, 2)) for history in ("", "p", "b", "pb")}
        self.average = {history: np.zeros((3, 2)) for history in self.regrets}

    def improve(self, seat, discounts):
        def learn(history, values):
            mean = (values * regret_matching(self.regrets[history])).sum(axis=1)
            add_regrets(self.regrets[history], values, discounts)
            return mean

        self.values(seat, self.regrets, learn, discounts.weight)

    def best_response(self, seat):
        return self.values(seat, self.average, lambda _, values: values.max(axis=1)).sum()

    def exploitability(self):
        return (self.best_response(0) + self.best_response(1)) / 2

    def values(self, seat, theirs, choose, weight=0, history="", reach=(1, 1, 1)):
        """[my card]. `reach` is, for each card of theirs, the chance that they play so."""
        if history in PAYOFFS:
            won = DEALS * PAYOFFS[history]
            return (-won.T if seat else won) @ reach

        def after(move, reach):
            return self.values(seat, theirs, choose, weight, history + move, reach)

        if len(history) % 2 == seat:
            return choose(history, np.column_stack([after(move, reach) for move in "pb"]))
        onward = regret_matching(theirs[history]).T * reach
        self.average[history] += weight * onward.T
        return sum(map(after, "pb", onward))


@pytest.mark.parametrize(
    "discounting", [Discounting(), Discounting(beta=0.5), Discounting(1, 1, 1)]
)
def test_kuhn_poker_is_solved(discounting):
    game = Kuhn()
    solved = solve(game, discounting, Stop(iterations=500))
    assert solved.iterations == 500 and 0 <= solved.exploitability < 1e-3
    assert game.best_response(0) == pytest.approx(-1 / 18, abs=2e-3)
    bets = {history: regret_matching(game.average[history])[:, 1] for history in ("p", "b")}
    assert bets["p"] == pytest.approx([1 / 3, 0, 1], abs=0.02)
    assert bets["b"] == pytest.approx([0, 1 / 3, 1], abs=0.02)


def test_a_solve_stops_at_the_stated_exploitability():
    game, steps = Kuhn(), []
    solved = solve(game, Discounting(), Stop(500, exploitability=0.01), advance=steps.append)
    assert solved.iterations < 100 and solved.exploitability == game.exploitability() <= 0.01
    assert solve(Kuhn(), Discounting(), Stop(solved.iterations - 3)).exploitability > 0.01
    assert sum(steps) == 500
