"""How much a perfect opponent could gain against the models, from their files alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import set_count
from cribstats.errors import ModelError
from cribstats.models.library import Library
from cribstats.models.opponents import pegging_units
from cribstats.rules import Role, Rules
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


def check_models(rules: Rules, library: Library) -> Iterator[Gain]:
    for name, decision in LIMITS:
        if decision == "throws":
            # Only an expert's throws depend on what each keep pegs.
            opponent = library.opponent if name == "expert" else library.unmatched
            gains = throw_gains(opponent(name, rules))
        else:
            gains = _pegging_gains(rules, library) if rules.players == 2 else {}
        for role, gain in gains.items():
            yield Gain(rules.name, name, decision, role, gain, LIMITS[name, decision])


def _pegging_gains(rules: Rules, library: Library) -> dict[Role, float]:
    expert, policy = library.opponent("expert", rules), library.play_policy(rules)
    pairs = pair_values(policy, np.arange(set_count(rules.kept)))
    if np.abs(pegging_units(pairs) - expert.pegging).max() > 1:
        raise ModelError(
            f"The {rules.name} pegging values do not belong to the play policy beside them."
        )
    solver = PeggingSolver(policy.machine, keep_ranges(expert))
    weights = pair_weights(solver.ranges, rules.kept)
    dealer_nets = float((weights * pairs).sum() / weights.sum())
    pone, dealer = solver.best_responses(unpack(policy, solver))
    return {"dealer": dealer - dealer_nets, "pone": pone + dealer_nets}
