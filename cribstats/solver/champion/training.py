"""Trains the champion in stages, with a checkpoint after each.

In a round, both networks learn from fresh deals that they have just played against themselves.
Each round has its own seed, so the result does not depend on the cores or on interruptions.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.deals import leads_at
from cribstats.analysis.champion.estimate import first_estimate
from cribstats.analysis.champion.throws import SHORTFALLS, throw_inputs
from cribstats.analysis.forecaster import endgame_needs
from cribstats.analysis.winning.race import Race
from cribstats.cards import RANKS
from cribstats.cores import usable_cores
from cribstats.models.champion import Champion, Ranges
from cribstats.models.last_deals import LastDeal, LastDeals, Needs
from cribstats.models.network import Network
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import PONE
from cribstats.rules import Rules
from cribstats.solver.cfr import Solved, Stop
from cribstats.solver.champion.card_examples import card_examples, card_loss_gradient
from cribstats.solver.champion.learning import Examples, Learner, untrained
from cribstats.solver.champion.self_play import RichHands, SelfPlay
from cribstats.solver.champion.tallies import (
    averages_of,
    chances_before_deal,
    ranges_of,
    with_chances,
)
from cribstats.solver.champion.throw_examples import throw_examples, throw_loss_gradient
from cribstats.solver.checkpoints import Checkpoint
from cribstats.solver.last_deals.scores import LastDealSolver

_CARD_WIDTHS, _THROW_WIDTHS = (192, 64), (256, 64, SHORTFALLS)
_TABLES = 2  # in a round, played side by side
_DEALS = 800  # at each table
_STEPS = 10  # of learning from each table's deals
_FIRST_RATE, _LAST_RATE = 2e-3, 5e-5
_LONGEST_MEMORY = 6000  # steps, for the average of the weights
_STEPS_A_SCORE = 20  # of progress, for each last deal
_RANGE_NEEDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 29, 36, 46)


class Course(NamedTuple):
    stages: int = 12
    rounds: int = 320  # in a stage
    sample: int = 1500  # hands for the last board. The other samples are in proportion
    pone_needs: int = 16  # the last deals are solved up to these
    dealer_needs: int = 8
    exploitability: float = 0.004  # in games, at which each of them stops
    iterations: int = 40  # or after so many
    rich: RichHands = RichHands(0.12, ("9TJQK", "5", "456", "A234", "678"))

    @property
    def all_rounds(self) -> int:
        return self.stages * self.rounds

    @property
    def steps(self) -> int:
        """For showing progress. A step takes about as long as a round."""
        return self.all_rounds + _STEPS_A_SCORE * self.pone_needs * self.dealer_needs

    def for_game(self, rules: Rules) -> "Course":
        """A game with three cards to lay has less to learn, but three of a kind is a whole keep
        and pegs like no other. Its hands are worth half as much, so the dealer is sure to count out
        from only half as far. Those last deals are small enough to solve more finely."""
        if rules.kept == 4:
            return self
        return self._replace(
            rounds=ceil(self.rounds / 2),
            pone_needs=ceil(self.pone_needs / 2),
            dealer_needs=ceil(self.dealer_needs / 2),
            exploitability=self.exploitability / 4,
            iterations=self.iterations * 2,
            rich=RichHands(0.3, (*self.rich.kinds, *RANKS, "A", "2", "A2", "23")),
        )


def train_champion(
    expert: Opponent,
    race: Race,
    course: Course,
    seed: int,
    path: Path,
    advance: Callable[[int], None],
) -> tuple[Champion, list[Solved]]:
    """From nothing, or from the last stage that the checkpoint at `path` records. It also tells how
    well each last deal of this run was solved."""
    game, checkpoint = SelfPlay(expert), Checkpoint(path, course)
    champion = _novice(expert, game, course, np.random.default_rng([seed, 0]))
    cards, throws = (
        Learner(champion.cards, card_loss_gradient),
        Learner(champion.throws, throw_loss_gradient),
    )
    done, solves = 0, []
    if saved := checkpoint.load(cards=cards.state, throws=throws.state):
        done, champion = int(saved["done"]), with_chances(champion, saved["chances"])
        champion = replace(champion, last_deals=LastDeals(saved["sizes"], saved["data"]))
    advance(done * course.rounds + _STEPS_A_SCORE * champion.last_deals.sizes.size)

    def save(champion: Champion, done: int) -> None:
        learnt = {"cards": cards.state, "throws": throws.state, "chances": champion.board.chances}
        checkpoint.save(done=done, **learnt, **champion.last_deals._asdict())

    with ThreadPoolExecutor(usable_cores()) as pool:
        for stage in range(done, course.stages):
            for this in range(stage * course.rounds, (stage + 1) * course.rounds):
                _take_weights(champion, cards, throws)
                _round(champion, game, (cards, throws), course, this, seed, pool)
                advance(1)
            _take_weights(champion, cards, throws)
            sample = course.sample if stage + 1 == course.stages else 1 + course.sample // 10
            random = np.random.default_rng([seed, 2, stage])
            chances = chances_before_deal(champion, game, race, sample, random, pool)
            champion = with_chances(champion, chances)
            save(champion, stage + 1)

        _take_weights(champion, cards, throws)
        if course.dealer_needs:
            most, random = (
                Needs(course.pone_needs, course.dealer_needs),
                np.random.default_rng([seed, 4]),
            )
            solver = LastDealSolver(game.rules, game.policy.machine, most, random, pool)
            while len(champion.last_deals.sizes) < most.dealer:
                row: list[LastDeal] = []
                for solution, solved in solver.solve_row(
                    champion, Stop(course.iterations, course.exploitability)
                ):
                    row.insert(0, solution)
                    solves.append(solved)
                    advance(_STEPS_A_SCORE)
                champion = replace(champion, last_deals=champion.last_deals.with_row(row))
                save(champion, course.stages)
            chances = chances_before_deal(champion, game, race, course.sample, random, pool)
            champion = with_chances(champion, chances)

        random = np.random.default_rng([seed, 3])
        ranges = ranges_of(champion, game, max(Course().sample // course.sample, 1), random, pool)
    return replace(champion, ranges=ranges), solves


def _round(
    champion: Champion,
    game: SelfPlay,
    learners: tuple[Learner, Learner],
    course: Course,
    number: int,
    seed: int,
    pool: Executor,
) -> None:
    through = number / course.all_rounds

    def play(table: int) -> tuple[Examples, Examples]:
        random = np.random.default_rng([seed, 1, number, table])
        deals = game.deal(game.late_scores(champion, _DEALS, _weight, random), random, course.rich)
        about_throws, throws = throw_examples(champion, game, deals, random)
        return card_examples(champion, game, deals, throws, random), about_throws

    def learn(learner: Learner, tables: Sequence[Examples]) -> None:
        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - through)
        for examples in tables:
            learner.learn(examples, _STEPS, rate, round(20 + _LONGEST_MEMORY * through**2))

    by_network = zip(*pool.map(play, range(_TABLES)), strict=True)
    list(pool.map(learn, learners, by_network))


def _weight(doubt: np.ndarray, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
    """Close games get more deals, and so do scores near the last hole, where each is a game of its
    own."""
    return np.asarray((np.sqrt(doubt) + 0.08) / ((pone_need + 4) * (dealer_need + 1)))


def _take_weights(champion: Champion, cards: Learner, throws: Learner) -> None:
    """In place, so that the tables which are kept with the champion need not be made again."""
    for network, learner in ((champion.cards, cards), (champion.throws, throws)):
        for part, learnt in zip(network, learner.average, strict=True):
            part[...] = learnt


def _novice(
    expert: Opponent, game: SelfPlay, course: Course, random: np.random.Generator
) -> Champion:
    """It has the experts' board and averages, and networks that know nothing."""
    board, rules = expert.board, expert.rules
    endgame = endgame_needs(board)
    needs = np.array(_RANGE_NEEDS[: np.searchsorted(_RANGE_NEEDS, endgame.max()) + 1])
    averages = averages_of(expert, game, 40 * course.sample, random)
    ranges = Ranges(needs, np.zeros(0))
    blank = Network(*[np.zeros(0)] * len(Network._fields))
    champion = Champion(
        blank, blank, board, averages, ranges, LastDeals.none(), endgame, blank, np.zeros(0)
    )

    # One deal shows how many features each network has.
    deal = game.deal(np.zeros((2, 1), np.intp), random)
    hands, (own, theirs) = game.hands(deal.cards[PONE], PONE), deal.own_first(PONE)
    estimate = first_estimate(champion, rules, hands, own, theirs)
    throws = throw_inputs(champion, rules, hands, own, theirs, estimate)
    known = game.throw(champion, deal, np.zeros((2, 1), np.intp)).known
    choices = ChampionPlay(champion, game.policy, known).choices(leads_at(game.policy, known))
    return replace(
        champion,
        cards=untrained(choices.inputs, _CARD_WIDTHS, random),
        throws=untrained(throws, _THROW_WIDTHS, random),
    )
