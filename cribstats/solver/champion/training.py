"""Trains the champion in stages, with a checkpoint after each.

First the last deals are solved. Then the card network learns from deals that it plays against
itself. Last, the throw network learns how deals end when both players lay so. Each batch of deals
has its own seed, so neither the cores nor interruptions change the result.
"""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.throws import NUMBERS, ask
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.winning.count import count_deal
from cribstats.analysis.winning.finishes import Scores
from cribstats.cards import Hand
from cribstats.cores import usable_cores
from cribstats.models.board import Board
from cribstats.models.champion import Champion
from cribstats.models.last_deals import LastDeal, LastDeals, Needs
from cribstats.models.network import Network
from cribstats.models.opponents import Opponent
from cribstats.models.races import Race
from cribstats.rules import Rules
from cribstats.solver.cfr import Solved, Stop
from cribstats.solver.champion.card_examples import card_examples, card_loss_gradient
from cribstats.solver.champion.learning import Learner, join_examples, untrained
from cribstats.solver.champion.self_play import CutDeals, SelfPlay
from cribstats.solver.champion.tallies import averages_of, with_new_board
from cribstats.solver.champion.throw_examples import throw_examples, throw_loss_gradient
from cribstats.solver.checkpoints import Checkpoint
from cribstats.solver.last_deals.scores import LastDealSolver

# Where the networks take over, in the points that both sides score in an average deal. They count
# in full when a player needs the first number or fewer, and not at all from the second on. Further
# from home an expert's throws are as good as any.
_LEADER_NEEDS, _TRAILER_NEEDS = (0.75, 1.2), (1.3, 1.8)
_CARD_WIDTHS, _THROW_WIDTHS = (192, 64), (192, 64, NUMBERS)
_CARD_BATCHES, _CARD_STEPS = 2, 20  # in a round, and of learning from each batch
_THROW_PASSES, _THROW_SHARES = 3, 20  # through all the examples, and in each pass
_THROW_ROWS = 1024  # in a step of learning
_FIRST_RATE, _LAST_RATE = 2e-3, 5e-5
# How far back the average of the weights reaches: in steps, and as a share of the steps so far.
_CARD_MEMORY, _THROW_MEMORY = 6000, 0.3


class Course(NamedTuple):
    card_stages: int = 8
    card_rounds: int = 240  # in a stage
    throw_rounds: int = 80
    throw_batches: int = 64  # in a round
    sample: int = 400  # hands for the last board. The other samples are in proportion
    pone_needs: int = 16  # the last deals are solved up to these
    dealer_needs: int = 8
    exploitability: float = 0.004  # in games, at which each of them stops
    iterations: int = 40  # or after so many

    @property
    def steps(self) -> int:
        """For showing progress: one for each last deal, stage of cards and round of throws."""
        return self.pone_needs * self.dealer_needs + self.card_stages + self.throw_rounds

    def for_game(self, rules: Rules) -> "Course":
        """A game with three cards to lay has less to learn. Its hands are worth half as much, so
        the dealer is sure to count out from only half as far. Those last deals are small enough to
        solve more finely."""
        if rules.kept == 4:
            return self
        return self._replace(
            card_rounds=ceil(self.card_rounds / 2),
            throw_rounds=ceil(self.throw_rounds / 2),
            pone_needs=ceil(self.pone_needs / 2),
            dealer_needs=ceil(self.dealer_needs / 2),
            exploitability=self.exploitability / 4,
            iterations=self.iterations * 2,
        )


class Training:
    """`race` is that of a deal between experts, and `advance` is told of each step that is done."""

    def __init__(
        self, expert: Opponent, race: Race, course: Course, seed: int,
        advance: Callable[[int], None],
    ) -> None:  # fmt: skip
        self._expert, self._race, self._course, self._seed = expert, race, course, seed
        self._advance = advance
        self.champion = _novice(expert, course, seed)
        self._cards = Learner(self.champion.cards, card_loss_gradient)
        self._throws = Learner(self.champion.throws, throw_loss_gradient)
        self.solves: list[Solved] = []  # how well each last deal of this run was solved

    def run(self, path: Path) -> Champion:
        """From nothing, or from the last stage that the checkpoint at `path` records."""
        course, checkpoint = self._course, Checkpoint(path, self._course)
        stages: list[Callable[[Executor], None]] = [
            *[self._solve_last_deals] * course.dealer_needs,
            # An untrained network adds nothing, so this board is that of the count and solutions.
            partial(self._renew_board, ceil(course.sample / 2)),
            *(partial(self._learn_cards, stage) for stage in range(course.card_stages)),
            self._learn_throws,
            partial(self._renew_board, course.sample),
        ]
        done = 0
        if saved := checkpoint.load(cards=self._cards.state, throws=self._throws.state):
            board = replace(self.champion.board, chances=saved["chances"])
            last_deals, done = LastDeals(saved["sizes"], saved["data"]), int(saved["done"])
            self.champion = replace(self.champion, board=board, last_deals=last_deals)
            card_stages = min(max(done - course.dealer_needs - 1, 0), course.card_stages)
            throw_rounds = course.throw_rounds * (self._learn_throws in stages[:done])
            self._advance(last_deals.sizes.size + card_stages + throw_rounds)
            self._take_weights()
        with ThreadPoolExecutor(usable_cores()) as pool:
            for number in range(done, len(stages)):
                stages[number](pool)
                checkpoint.save(
                    done=number + 1, cards=self._cards.state, throws=self._throws.state,
                    chances=self.champion.board.chances, **self.champion.last_deals._asdict(),
                )  # fmt: skip
        return self.champion

    def _learn_cards(self, stage: int, pool: Executor) -> None:
        rounds = self._course.card_rounds
        for number in range(stage * rounds, (stage + 1) * rounds):
            through = number / (self._course.card_stages * rounds)
            randoms = self._random(1, number).spawn(_CARD_BATCHES)
            batches = pool.map(partial(card_examples, self.champion, self._expert), randoms)
            for batch in list(batches):  # all are played before the weights change
                memory = round(20 + _CARD_MEMORY * through**2)
                self._cards.learn(batch, _CARD_STEPS, _rate(through), memory)
            self._take_weights()
        self._advance(1)

    def _learn_throws(self, pool: Executor) -> None:
        """The cards are settled, so old results stay true and are gone through several times."""
        rounds = []
        for number in range(self._course.throw_rounds):
            randoms = self._random(2, number).spawn(self._course.throw_batches)
            batches = pool.map(partial(throw_examples, self.champion, self._expert), randoms)
            rounds.append(join_examples(list(batches)).as_type(np.float16))
            self._advance(1)
        # One round has too few scores to learn from, so each lesson has a share of every round.
        lessons = _THROW_PASSES * _THROW_SHARES
        for done in range(lessons):
            shares = [each.share(done % _THROW_SHARES, _THROW_SHARES) for each in rounds]
            examples = join_examples(shares).as_type(np.float32)
            steps = ceil(len(examples.about) / _THROW_ROWS)
            memory = round(20 + _THROW_MEMORY * done * steps)
            self._throws.learn(examples, steps, _rate(done / lessons), memory)
        self._take_weights()

    def _solve_last_deals(self, pool: Executor) -> None:
        """For the dealer's next need."""
        course, solved_so_far = self._course, self.champion.last_deals
        most = Needs(course.pone_needs, course.dealer_needs)
        machine = self._expert.play_policy.machine
        solver = LastDealSolver(self._expert.rules, machine, most, self._random(3), pool)
        row: list[LastDeal] = []
        stop = Stop(course.iterations, course.exploitability)
        for solution, solved in solver.solve_row(self.champion, stop):
            row.insert(0, solution)
            self.solves.append(solved)
            self._advance(1)
        self.champion = replace(self.champion, last_deals=solved_so_far.with_row(row))

    def _renew_board(self, hands: int, pool: Executor) -> None:
        self.champion = with_new_board(self.champion, self._expert, self._race, hands, pool)

    def _take_weights(self) -> None:
        """In place, so that the tables which are kept with the champion need not be made again."""
        networks = self.champion.cards, self.champion.throws
        for network, learner in zip(networks, (self._cards, self._throws), strict=True):
            for part, learnt in zip(network, learner.average, strict=True):
                part[...] = learnt

    def _random(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, *purpose])


def _rate(through: float) -> float:
    """The rate of learning, when that share of it is done."""
    return _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - through)


def endgame_needs(board: Board) -> np.ndarray:
    """[leader, trailer; in full, not at all]: where the networks take over, in points needed."""
    whole_deal = (board.gains * np.indices(board.gains.shape).sum(axis=0)).sum()
    return np.asarray(np.rint(np.array([_LEADER_NEEDS, _TRAILER_NEEDS]) * whole_deal))


def _novice(expert: Opponent, course: Course, seed: int) -> Champion:
    """It has the experts' board and averages, and networks that know nothing."""
    board, rules, random = expert.board, expert.rules, np.random.default_rng([seed, 0])
    endgame = endgame_needs(board)
    averages = averages_of(expert, 125 * course.sample, seed)
    blank = Network(*[np.zeros(0)] * len(Network._fields))
    champion = Champion(blank, blank, board, averages, LastDeals.none(), endgame)

    # One deal shows how many features each network has.
    cards = 4 * np.arange(2 * rules.dealt, dtype=np.uint8).reshape(2, 1, -1)
    zeros = np.zeros((2, 1), int)
    values = value_throws(Hand(tuple(range(rules.dealt))), "pone", expert)
    question = ask(champion, count_deal(values), Scores(*zeros))
    game = SelfPlay(champion, expert, CutDeals.cut(cards, zeros, random), zeros)
    return replace(
        champion,
        cards=untrained(game.strategy.choices(game.leads()).inputs, _CARD_WIDTHS, random),
        throws=untrained(question.inputs, _THROW_WIDTHS, random),
    )
