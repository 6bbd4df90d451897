"""Trains the second look, in stages with a checkpoint after each.

The rest of the champion is settled by then, so old results stay true and are gone through several
times. Each table has its own seed, so the result does not depend on the cores or on interruptions.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.second_look import NUMBERS
from cribstats.cores import usable_cores
from cribstats.models.champion import Champion
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import PONE
from cribstats.rules import Rules
from cribstats.solver.champion.learning import Examples, Learner, join_examples, untrained
from cribstats.solver.champion.second_examples import (
    keep_pegging,
    second_examples,
    second_loss_gradient,
)
from cribstats.solver.champion.self_play import RichHands, SelfPlay
from cribstats.solver.checkpoints import Checkpoint

_WIDTHS = 128, 64, NUMBERS
_SCORES, _HANDS = 4, 40  # at a table, and at each of its scores
_ROWS_A_STEP = 512
_FIRST_RATE, _LAST_RATE = 2e-3, 5e-5
_MEMORY = 0.2  # the share of the steps so far that the average of the weights reaches back
# The first look errs most on hands like these, which fair deals seldom give.
_RICH = RichHands(0.7, ("9TJQK", "5", "456", "A234", "678", "A", "A2", "23", "34", "A23456", "789"))


class SecondCourse(NamedTuple):
    stages: int = 2
    rounds: int = 120  # in a stage
    tables: int = 24  # in a round. Their examples are mixed, since each has only a few scores
    passes: int = 8  # through a stage's examples

    @property
    def steps(self) -> int:
        """For showing progress: one for each table."""
        return self.stages * self.rounds * self.tables

    def for_game(self, rules: Rules) -> "SecondCourse":
        """A game with three cards to lay has a quarter as many keeps."""
        return self if rules.kept == 4 else self._replace(stages=ceil(self.stages / 2))


def train_second_look(
    champion: Champion, expert: Opponent, course: SecondCourse, seed: int, path: Path,
    advance: Callable[[int], None],
) -> Champion:  # fmt: skip
    """From nothing, or from the last stage that the checkpoint at `path` records."""
    game, checkpoint = SelfPlay(expert), Checkpoint(path, course)
    champion = replace(champion, keep_pegging=keep_pegging(expert))
    table = partial(_table, champion, game, seed)
    start = untrained(table(0, 0).inputs, _WIDTHS, np.random.default_rng([seed, 6]))
    learner = Learner(start, second_loss_gradient)
    done = int(checkpoint.load(weights=learner.state).get("done", 0))
    checkpoint.save(done=done, weights=learner.state)  # which tells that the rest is solved
    advance(done * course.steps // course.stages)

    with ThreadPoolExecutor(usable_cores()) as pool:
        for stage in range(done, course.stages):
            rounds = []
            for number in range(stage * course.rounds, (stage + 1) * course.rounds):
                tables = pool.map(partial(table, number), range(course.tables))
                rounds.append(join_examples(list(tables)))
                advance(course.tables)
            _learn(learner, rounds * course.passes, stage, course.stages)
            checkpoint.save(done=stage + 1, weights=learner.state)
    return replace(champion, second_look=learner.average)


def _table(champion: Champion, game: SelfPlay, seed: int, number: int, table: int) -> Examples:
    """The seats take turns, table by table."""
    random = np.random.default_rng([seed, 5, number, table])
    scores = game.late_scores(champion, _SCORES, _weight, random).repeat(_HANDS, axis=1)
    cards = game.deal(scores, random, _RICH).cards[PONE]
    return second_examples(champion, game, table % 2, cards, scores, random)


def _learn(learner: Learner, rounds: list[Examples], stage: int, stages: int) -> None:
    steps = ceil(len(rounds[0].about) / _ROWS_A_STEP)
    for done, examples in enumerate(rounds, stage * len(rounds)):
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - done / (stages * len(rounds)))
        learner.learn(examples, steps, rate, round(20 + _MEMORY * steps * done))


def _weight(doubt: np.ndarray, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
    """Close games have the largest errors, and the last holes the oddest."""
    return np.asarray((doubt + 0.01) / ((pone_need + 3) * (dealer_need + 3)))
