"""How much a perfect opponent could gain against the models, from their files alone."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import set_count
from cribstats.errors import ModelError
from cribstats.models.opponents import load_opponent, pegging_units
from cribstats.models.play_policy import load_play_policy
from cribstats.rules import Rules
from cribstats.solver.packing import pair_values, unpack
from cribstats.solver.pegging import PeggingSolver, pair_weights
from cribstats.solver.throws import throw_gains
from cribstats.solver.whole_deal import keep_ranges

LIMITS = {("book", "throws"): 0.005, ("expert", "throws"): 0.01, ("expert", "pegging"): 0.01}


class Gain(NamedTuple):
    variant: str
    opponent: str
    decision: str
    role: str  # of the player who answers
    gain: float  # points a deal
    limit: float


def check_models(rules: Rules, folder: Path) -> Iterator[Gain]:
    for name, decision in LIMITS:
        if decision == "throws":
            gains = throw_gains(load_opponent(name, rules, folder))
        else:
            gains = _pegging_gains(rules, folder) if rules.players == 2 else {}
        for role, gain in gains.items():
            yield Gain(rules.name, name, decision, role, gain, LIMITS[name, decision])


def _pegging_gains(rules: Rules, folder: Path) -> dict[str, float]:
    expert, policy = load_opponent("expert", rules, folder), load_play_policy(rules, folder)
    pairs = pair_values(policy, np.arange(set_count(rules.kept)))
    if np.abs(pegging_units(pairs) - expert.pegging).max() > 1:
        raise ModelError(
            f"The {rules.name} pegging values do not belong to the play policy beside them."
        )
    solver, ranges = PeggingSolver(policy.machine), keep_ranges(expert)
    weights = pair_weights(ranges, rules.kept)
    dealer_nets = float((weights * pairs).sum() / weights.sum())
    pone, dealer = solver.best_responses(unpack(policy, solver), ranges)
    return {"dealer": dealer - dealer_nets, "pone": pone + dealer_nets}
