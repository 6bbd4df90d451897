"""Trains the champion in stages, and tallies its tables.

First the last deals are solved. Then the card network learns from deals that it plays against
itself. Last, the throw network learns how deals end when both players lay so. Each batch of deals
has its own seed, so neither the cores nor interruptions change the result.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.tables import point_worth
from cribstats.analysis.champion.throws import NUMBERS, ask, wins_by_network
from cribstats.analysis.deals import even_sample, every_rank_deal, suited_at_random
from cribstats.analysis.discard import value_throws
from cribstats.analysis.forecaster import network_weights_at
from cribstats.analysis.outcome import Outcome
from cribstats.analysis.own_choice import throw_chances
from cribstats.analysis.winning.after_play import cribs_after
from cribstats.analysis.winning.board import dealer_wins_before_deal
from cribstats.analysis.winning.count import Scores, count_deal
from cribstats.cards import Hand
from cribstats.models.board import Board
from cribstats.models.champion import Averages, Champion, LastDeal, LastDeals, Needs, Ranges
from cribstats.models.network import Network
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, PONE
from cribstats.models.races import Race
from cribstats.notation import as_hand
from cribstats.rules import TWO_SEATS, Role, Rules
from cribstats.scoring.combinatorics import rank_sets, set_count, split_sets
from cribstats.scoring.tables import SCORES
from cribstats.solver.board import DEALS_AT_ONCE, sample_deals
from cribstats.solver.cfr import Solved, Stop
from cribstats.solver.champion.examples import (
    card_examples,
    card_loss_gradient,
    throw_examples,
    throw_loss_gradient,
)
from cribstats.solver.champion.learning import Learner, join_examples, untrained
from cribstats.solver.champion.self_play import CutDeals, QuickThrows, SelfPlay
from cribstats.solver.checkpoints import Checkpoint
from cribstats.solver.last_deals.scores import LastDealSolver
from cribstats.stakes import WINS
from cribstats.system.cores import side_by_side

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
    """How much training a champion gets."""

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
        """Returns the total for training's progress bar: one step for each last deal solved, each
        stage of the card network and each round of the throw network."""
        return self.pone_needs * self.dealer_needs + self.card_stages + self.throw_rounds

    def for_game(self, rules: Rules) -> "Course":
        """Returns the training settings for this variant, which are lighter for five-card cribbage.

        That game has less to learn. Its hands are worth half as much, so the dealer is sure to
        count out from only half as far. Its last deals are small enough to solve more finely.
        """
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
    """Trains a champion. `race` has what both sides score in a deal between experts, and who scores
    it first. `advance` is told of each step of progress."""

    def __init__(
        self,
        expert: Opponent,
        race: Race,
        course: Course,
        seed: int,
        advance: Callable[[int], None],
    ) -> None:
        self._expert, self._race, self._course, self._seed = expert, race, course, seed
        self._advance = advance
        self.champion = _untrained_champion(expert, course, seed)
        self._cards = Learner(self.champion.cards, card_loss_gradient)
        self._throws = Learner(self.champion.throws, throw_loss_gradient)
        self.solves: list[Solved] = []  # how well each last deal of this run was solved

    def run(self, path: Path) -> Champion:
        """Trains the champion and returns it. It saves a checkpoint at `path` after each stage, and
        resumes from one that it finds there."""
        checkpoint, stages, done = Checkpoint(path, self._course), self._stages(), 0
        learners = {"cards": self._cards.state, "throws": self._throws.state}
        if saved := checkpoint.load(**learners):
            board = replace(self.champion.board, chances=saved["chances"])
            last_deals, done = LastDeals(saved["sizes"], saved["data"]), int(saved["done"])
            self.champion = replace(self.champion, board=board, last_deals=last_deals)
            self._take_weights()
            self._advance(sum(steps for _, steps in stages[:done]))
        for number, (stage, _) in enumerate(stages[done:], done + 1):
            stage()
            chances, last_deals = self.champion.board.chances, self.champion.last_deals
            checkpoint.save(done=number, **learners, chances=chances, **last_deals._asdict())
        return self.champion

    def _stages(self) -> list[tuple[Callable[[], None], int]]:
        """Returns the stages of training in order, each as a function to call and the number of
        steps that it adds to the progress bar."""
        course = self._course
        return [
            *[(self._solve_last_deals, course.pone_needs)] * course.dealer_needs,
            # An untrained network adds nothing, so this board is that of the count and solutions.
            (partial(self._renew_board, ceil(course.sample / 2)), 0),
            *[(partial(self._learn_cards, stage), 1) for stage in range(course.card_stages)],
            (self._learn_throws, course.throw_rounds),
            (partial(self._renew_board, course.sample), 0),
        ]

    def _learn_cards(self, stage: int) -> None:
        """Runs one stage of training for the network that chooses cards. Each round plays new deals
        with the latest averaged weights, and learns from them."""
        rounds = self._course.card_rounds
        for number in range(stage * rounds, (stage + 1) * rounds):
            through = number / (self._course.card_stages * rounds)
            randoms = self._random(1, number).spawn(_CARD_BATCHES)
            memory = round(20 + _CARD_MEMORY * through**2)
            for batch in side_by_side(partial(card_examples, self.champion, self._expert), randoms):
                self._cards.learn(batch, _CARD_STEPS, _rate(through), memory)
            self._take_weights()
        self._advance(1)

    def _learn_throws(self) -> None:
        """Trains the network that values throws. The card network is fixed by now, so one set of
        self-play deals is made first and then learnt from several times."""
        rounds = []
        for number in range(self._course.throw_rounds):
            randoms = self._random(2, number).spawn(self._course.throw_batches)
            batches = side_by_side(partial(throw_examples, self.champion, self._expert), randoms)
            rounds.append(join_examples(batches).as_type(np.float16))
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

    def _solve_last_deals(self) -> None:
        """Solves the game's last deal at every score where the dealer needs one point more than in
        the solutions so far, up to the course's limit for pone. It adds them to the champion."""
        course, solved_so_far = self._course, self.champion.last_deals
        most = Needs(course.pone_needs, course.dealer_needs)
        machine = self._expert.play_policy.machine
        solver = LastDealSolver(self._expert.rules, machine, most, self._random(3))
        row: list[LastDeal] = []
        stop = Stop(course.iterations, course.exploitability)
        for solution, solved in solver.solve_row(self.champion, stop):
            row.insert(0, solution)
            self.solves.append(solved)
            self._advance(1)
        self.champion = replace(self.champion, last_deals=solved_so_far.with_row(row))

    def _renew_board(self, hands: int) -> None:
        """Recomputes the champion's chances of winning before a deal at every score, to agree with
        what it has learnt so far. They come from its forecasts for `hands` sampled hands."""
        self.champion = with_new_board(self.champion, self._expert, self._race, hands)

    def _take_weights(self) -> None:
        """Makes the champion play with the averaged weights learnt so far. They are copied in
        place, so that the tables cached on the champion are kept."""
        networks = self.champion.cards, self.champion.throws
        for network, learner in zip(networks, (self._cards, self._throws), strict=True):
            for part, learnt in zip(network, learner.average, strict=True):
                part[...] = learnt

    def _random(self, *purpose: int) -> np.random.Generator:
        """Returns a random generator that depends only on the seed and the numbers in `purpose`, so
        that a resumed run draws the same deals as an unbroken one."""
        return np.random.default_rng([self._seed, *purpose])


def _rate(through: float) -> float:
    """Returns the learning rate, which falls evenly as `through` goes from 0 to 1."""
    return _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - through)


def endgame_needs(board: Board) -> np.ndarray:
    """Returns where the endgame starts, and so where the champion's networks are used.

    It is in points needed to win, with a row for the leader and one for the trailer. The networks
    count in full at or below a row's first number, and not at all at or above its second.
    """
    whole_deal = (board.gains * np.indices(board.gains.shape).sum(axis=0)).sum()
    return np.asarray(np.rint(np.array([_LEADER_NEEDS, _TRAILER_NEEDS]) * whole_deal))


def _untrained_champion(expert: Opponent, course: Course, seed: int) -> Champion:
    """Returns the champion that training starts from. It has random networks, no solved last deals,
    and the experts' chances of winning and average points."""
    board, rules, random = expert.board, expert.rules, np.random.default_rng([seed, 0])
    endgame = endgame_needs(board)
    averages = averages_of(expert, min(125 * course.sample, DEALS_AT_ONCE), seed)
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


# The champion's tables: the averages that it starts from, and its board and ranges.

_RANGE_NEEDS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 29, 36, 46)


def averages_of(expert: Opponent, deals: int, seed: int) -> Averages:
    """Returns the chances of each number of points that experts peg, show and have in the crib,
    from at most DEALS_AT_ONCE deals. The champion judges from them what a point is worth."""
    (sample,) = sample_deals(expert, expert.play_policy, deals, seed)
    ends = sample.played.ends
    pegging = [
        np.bincount(np.minimum(points, SCORES - 1), ends.chance / ends.chance.sum(), SCORES)
        for points in (ends.pone, ends.dealer)
    ]
    hands = [np.bincount(points, minlength=SCORES) / len(points) for points in sample.hands]
    cribs = [list(_cribs_by_throw(expert, role)) for role in TWO_SEATS]
    return Averages(*(np.array(part, np.float32) for part in (pegging, hands, cribs)))


def with_new_board(champion: Champion, expert: Opponent, race: Race, hands: int) -> Champion:
    """Returns the champion with its board (the chances before a deal at every score) recomputed. In
    the endgame, each is the mean of pone's and the dealer's forecasts over `hands` sampled hands.

    Both seats get the same hands, so that the luck of the sample cancels. So does every score, so
    that neighbours differ by the score alone. `race` has what a deal between experts scores.
    """
    rules = expert.rules
    weights = champion.weight_at(*np.indices((rules.target,) * 2))
    late = np.flatnonzero(weights.any(axis=0))

    def forecast(cards: np.ndarray) -> np.ndarray:
        seats = [own_throws(champion, expert, cards, at, Scores(late, late)) for at in (0, 1)]
        return np.asarray(sum((wins * chances).sum(axis=2) for wins, chances in seats) / 2)

    judged = np.zeros_like(weights)
    forecasts = side_by_side(forecast, list(even_sample(rules, hands)))
    judged[np.ix_(late, late)] = np.mean(forecasts, axis=0)
    (wins,) = dealer_wins_before_deal([race], rules.target, (weights, judged))
    board = Board.of_wins(_never_worse_for_a_point(wins), race.ends, expert.board.cribs, rules)

    # A skunk is as likely as on that board as far as it is fought for, and else as between experts.
    pone, dealer = np.indices(wins.shape)
    shares = network_weights_at(replace(champion, board=board), rules, dealer, pone, "dealer")
    shares[0] = 1
    fought, usual = (Outcome.of_dealer(each.chances).contests() for each in (board, expert.board))
    outcome = Outcome.of_contests("dealer", usual + shares * (fought - usual))
    return replace(champion, board=replace(board, chances=np.stack(outcome[1:], axis=-1)))


def own_throws(
    champion: Champion, expert: Opponent, cards: np.ndarray, seat: int, scores: Scores
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the dealer's chance of winning after each throw from one hand in this seat, and how
    often the champion makes that throw. The champion's board is averaged from these.

    Both come from the throw network, and are [pone's score, dealer's score, throw].
    """
    values = value_throws(Hand(tuple(cards.tolist())), TWO_SEATS[seat], expert)
    wins = wins_by_network(champion, count_deal(values), scores, np.float32)
    grid = np.ix_(*scores)
    point = point_worth(champion, expert.rules, WINS)[seat, grid[seat], grid[1 - seat]]
    return wins, throw_chances(wins if seat == DEALER else 1 - wins, values.figures["total"], point)


def ranges_of(champion: Champion, expert: Opponent, seed: int) -> Ranges:
    """Returns how often the champion holds each keep, in each seat and at a grid of endgame scores.
    Advice on a card starts from these ranges when it guesses a champion's hand."""
    rules, random = expert.rules, np.random.default_rng(seed)
    needs = np.array(_RANGE_NEEDS[: np.searchsorted(_RANGE_NEEDS, champion.endgame.max()) + 1])
    deals, counts = every_rank_deal(rules)
    cards, shares = suited_at_random(deals.cards, random), counts[:, None] / counts.sum()
    kept = split_sets(rules.dealt, rules.thrown)[1].take(deals.ranks, axis=0).ravel()
    keeps = np.zeros((2, len(needs), len(needs), set_count(rules.kept)), np.float16)
    for seat in (PONE, DEALER):
        throws = QuickThrows(champion, expert, cards, seat)
        for at in np.ndindex(len(needs), len(needs)):
            made = shares * throws.chances(rules.target - needs.take(at))
            keeps[seat, *at] = np.bincount(kept, made.ravel(), keeps.shape[-1])
    return Ranges(needs, keeps)


def _cribs_by_throw(expert: Opponent, role: Role) -> Iterable[np.ndarray]:
    """Yields the crib's chances of [starter's rank, points] for each set of ranks that I may throw
    in this role against an expert. The cards that I keep are ignored, so one table serves all."""
    for ranks in rank_sets(expert.rules.thrown).tolist():
        throw = as_hand([(rank, None) for rank in ranks])
        by_starter = cribs_after(expert, role, throw, throw.cards)
        yield np.maximum(by_starter[::4], 0)  # with no suits known, a rank's four starters agree


def _never_worse_for_a_point(dealer_wins: np.ndarray) -> np.ndarray:
    """Returns the dealer's chances at [pone's score, dealer's score] with sampling noise smoothed
    out, so that a point never harms its scorer. It averages the nearest such tables above and
    below."""
    above = np.maximum.accumulate(np.maximum.accumulate(dealer_wins[::-1], 0), 1)
    below = np.minimum.accumulate(np.minimum.accumulate(dealer_wins[:, ::-1], 0), 1)
    return np.asarray((above[::-1] + below[:, ::-1]) / 2)
