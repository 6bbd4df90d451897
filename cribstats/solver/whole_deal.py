"""Finds the equilibrium of a whole two-player deal, and measures how far the models are from it.

Each round solves the pegging for the ranges that the throws now give, then moves the throws towards
the best response to that pegging.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.analysis.their_cards import their_cards
from cribstats.errors import ModelError
from cribstats.models.library import Library
from cribstats.models.opponents import Opponent, Throws, pegging_units
from cribstats.models.play import PlayMachine, PlayPolicy
from cribstats.rules import Role, Rules
from cribstats.scoring.combinatorics import FULL_PACK, set_count
from cribstats.solver.cfr import Solved, Stop, solve
from cribstats.solver.checkpoints import Checkpoint
from cribstats.solver.lines import pair_values
from cribstats.solver.packing import pack, unpack
from cribstats.solver.pegging import DISCOUNTING, KeepRanges, PeggingSolver, pair_weights
from cribstats.solver.throws import improve, throw_gains, with_throws


class Schedule(NamedTuple):
    """How long the throws and the pegging are solved together."""

    rounds: int = 10
    iterations: int = 24  # of pegging, in a round
    warm_up: int = 4  # rounds left out of the final average, since the keeps still move

    @property
    def steps(self) -> int:
        """Returns the total for the progress bar: a step for each CFR iteration and each round."""
        return self.rounds * (self.iterations + 1)


def keep_ranges(opponent: Opponent) -> KeepRanges:
    """Returns the chance that this opponent holds each keep, as pone and as the dealer. The pegging
    is solved for these ranges."""
    pone, dealer = (their_cards(opponent, role, FULL_PACK).keeps() for role in opponent.rules.seats)
    return pone, dealer


def solve_deal(
    start: Opponent,
    throws: dict[Role, Throws],
    machine: PlayMachine,
    schedule: Schedule,
    path: Path,
    advance: Callable[[int], None],
) -> tuple[Opponent, PlayPolicy, Solved]:
    """Solves the throws and the pegging together, from the `throws` of the opponent `start`.

    It returns the expert, its pegging policy and how well that was solved. It saves each round in a
    checkpoint at `path`, and resumes from one that it finds there.
    """
    rules, solver = start.rules, PeggingSolver(machine, keep_ranges(start))
    # The last round is never recorded, so a resumed solve always has one to run.
    checkpoint, done = Checkpoint(path, schedule), 0
    if saved := checkpoint.load(regrets=solver.regrets, average=solver.average):
        done, throws = int(saved["done"]), {role: Throws(*saved[role]) for role in rules.roles}
    advance(done * (schedule.iterations + 1))
    for number in range(done, schedule.rounds):
        solver.ranges = keep_ranges(with_throws(start, throws))
        if number <= schedule.warm_up:
            solver.average[:] = 0
        regretted = 1 + number * schedule.iterations  # the even strategy that it starts from is one
        averaged = max(number - schedule.warm_up, 0) * schedule.iterations
        solved = solve(solver, DISCOUNTING, Stop(schedule.iterations), regretted, averaged, advance)
        policy = pack(solver)
        pairs = pegging_units(pair_values(policy, np.arange(set_count(rules.kept))))
        expert = Opponent("expert", rules, {}, pairs)
        for answer in (2 * number, 2 * number + 1):
            throws = improve(expert, throws, answer)
        if number + 1 < schedule.rounds:
            tables = {"regrets": solver.regrets, "average": solver.average}
            checkpoint.save(done=number + 1, **tables, dealer=throws["dealer"], pone=throws["pone"])
        advance(1)
    solved = solved._replace(iterations=schedule.rounds * schedule.iterations)
    return with_throws(expert, throws), policy, solved


# The most that a best response may gain on each model, in points a deal.
LIMITS = {("book", "throws"): 0.005, ("expert", "throws"): 0.01, ("expert", "pegging"): 0.01}


class Gain(NamedTuple):
    """What a best response gains on one saved model, beside the most that it should."""

    variant: str
    opponent: str
    decision: str
    role: str  # of the player who answers
    gain: float  # points a deal
    limit: float


def check_models(rules: Rules, library: Library) -> Iterator[Gain]:
    """Yields what a best response gains on the saved throws and pegging, with the most that it
    should. This checks from the files alone that the models are near equilibrium."""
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
    """Returns what each role's best response gains on the saved pegging, in points a deal."""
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
