"""The one owner of the chance of winning, and of every blend and fade that goes into a forecast.

A forecast has up to three sources. The sum over every line of a deal between experts (`winning/`)
serves for most of a game, and for all of it against an opponent who plays for points. Against a
champion, its networks take over by degrees in the endgame, and its solved last deals at the very
end (both in `champion/`). Nothing outside this file decides how much each of them counts.

The chances of a skunk come the same way, as those of a win at other scores: `Rules.head_starts`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.estimate import Hands, chance_of, first_estimate, log_odds_of
from cribstats.analysis.champion.last_deals import nearest_solved, with_solved_wins
from cribstats.analysis.champion.ranges import keeps_to_score
from cribstats.analysis.champion.rough import attention_by_contest
from cribstats.analysis.champion.second_look import second_look
from cribstats.analysis.champion.throws import Judgement, judge_throws, one_hand
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.engine import PLAIN, Engine
from cribstats.analysis.outcome import Outcome, unproven
from cribstats.analysis.winning.endings import Endings, summed_endings
from cribstats.analysis.winning.race import race_result
from cribstats.analysis.winning.throw_races import throw_races
from cribstats.cards import JACK, Card, rank_of
from cribstats.models.board import Board
from cribstats.models.champion import Champion
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import seat_of
from cribstats.position import Position, by_seat
from cribstats.rules import HEELS, Role

Scores = np.ndarray | int  # one, or one for each deal

# Where the networks take over, in the points that both sides score in an average deal. They count
# in full when a player needs the first number or fewer, and not at all from the second on. Further
# from home an expert's throws are as good as any. `solve` trains the networks on these scores and
# stores them as holes, so a change takes effect with the next champion.
LEADER_NEEDS = 0.75, 1.2
TRAILER_NEEDS = 1.3, 1.8
# The solved last deals bear on scores fewer than this many holes short of them. With less, a
# throw's chance steps where the two meet.
SOLVED_FADE_HOLES = 5
# Nearer than this to a certainty, the network's error is too large in log odds to carry over.
SUREST_ERROR = 1e-3
# The champion cannot tell apart chances that are nearer than this to a certainty. So they tie, and
# points decide.
SUREST_THROW = 2e-4


class Source(NamedTuple):
    """Where the forecast of a throw comes from, in shares that add up to 1."""

    lines: float
    network: float
    solved: float

    @property
    def champion(self) -> float:
        """The share that rests on a model of play to the score."""
        return self.network + self.solved


def endgame_needs(board: Board) -> np.ndarray:
    """[leader, trailer; in full, not at all]: where the networks take over, in points needed."""
    whole_deal = (board.gains * np.indices(board.gains.shape).sum(axis=0)).sum()
    return np.asarray(np.rint(np.array([LEADER_NEEDS, TRAILER_NEEDS]) * whole_deal))


class Forecaster(NamedTuple):
    """Forecasts against one opponent. Each is from my side, and `position` has my score first."""

    opponent: Opponent
    engine: Engine = PLAIN
    trainee: Champion | None = None  # while it is being solved, in place of the opponent's own

    def before_deal(self, position: Position, role: Role) -> Outcome:
        results = self.opponent.board.chances[by_seat(*position, role)]
        return Outcome.of_dealer(results).seen_by(role)

    def after_throw(
        self, values: ThrowValues, position: Position, places: Sequence[int] | None = None
    ) -> Outcome:
        """[throw], for every throw or for those at `places`."""
        chosen = list(places or range(len(values.throws)))

        def view(own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
            return self._champions_view(values, own, theirs).take(chosen, axis=1)

        summed = self._summed(values, position, chosen).contests()[:, None]
        chances = self._with_endgames(summed, np.array([position]), values.role, view)
        return Outcome.of_contests(values.role, chances[:, 0])

    def after_throw_everywhere(self, values: ThrowValues) -> Iterator[Outcome]:
        """For each score of mine, in turn: [their score, throw]."""
        races, onward, rules = throw_races(values), self.opponent.board.onward, self.opponent.rules
        holes = np.arange(rules.target)

        @cache  # the three contests meet the same scores
        def row(own: int) -> np.ndarray:
            wins = np.zeros((len(holes), len(values.throws)))
            late = np.flatnonzero(self._endgame_weight(own, holes))
            wins[late] = self._champions_view(values, np.full_like(late, own), late)
            return wins

        def view(own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
            return np.array([row(mine)[other] for mine, other in zip(own, theirs, strict=True)])

        for own in range(rules.target):
            seats = [by_seat(own, theirs, values.role) for theirs in range(rules.target)]
            results = np.array([race_result(races, onward, *each, rules) for each in seats])
            summed = Outcome.of_dealer(results).seen_by(values.role).contests()
            scores = np.column_stack([np.full_like(holes, own), holes])
            chances = self._with_endgames(summed, scores, values.role, view)
            yield Outcome.of_contests(values.role, chances)

    def after_cut(
        self, values: ThrowValues, place: int, position: Position, cut: Sequence[Card]
    ) -> Outcome:
        """For one of the throws whose chances `values` has, once the starter is among the `cut`.

        Each chance goes as far toward certain victory, or defeat, as the sum over lines does. But
        that has only experts' lines, so against a champion just his heels can settle a doubt.
        """
        starters = np.zeros(52)
        starters[cut] = values.starters[cut]
        told = Outcome(values.role, *(values.figures[name][place] for name in Outcome._fields[1:]))
        before, after = (
            self._summed(each, position, [place]).contests()[:, 0]
            for each in (values, values._replace(starters=starters / starters.sum()))
        )
        certainty = (after > before).astype(float)
        moved = np.divide(after - before, certainty - before, out=0 * after, where=after != before)
        _, dealer_need = by_seat(*position.needs(self.opponent.rules), values.role)
        heels_win = dealer_need <= HEELS and all(rank_of(card) == JACK for card in cut)
        if self.opponent.plays_to_score and not heels_win:
            moved = np.minimum(moved, unproven(moved))
        chances = told.contests()
        return Outcome.of_contests(values.role, chances + moved * (certainty - chances))

    def endings(self, values: ThrowValues, place: int, position: Position, win: float) -> Endings:
        """How the game may end after one throw. The ways to win add up to its chance, `win`."""
        weight = float(self._endgame_weight(*position))
        chances = summed_endings(values, place, position) if weight < 1 else np.zeros((2, 3))
        if weight:
            # Imported here so that a discard with no explanation starts sooner.
            from cribstats.analysis.champion.endings import sampled_endings

            unseen = tuple(values.unseen.tolist())
            keeps = keeps_to_score(self.opponent, position, values.role, unseen, weight)
            sampled = sampled_endings(self.champion, values, place, position, keeps)
            chances += weight * (unproven(sampled) - chances)
        by_side = np.maximum(chances.sum(axis=1, keepdims=True), 1e-12)
        return Endings(*(chances / by_side * [[win], [1 - win]]).ravel().round(11).tolist())

    def chance_of_last_deal(self, position: Position, role: Role) -> float:
        """How often an average deal from this score ends the game."""
        pone, dealer = by_seat(*position.needs(self.opponent.rules), role)
        return float(1 - self.opponent.board.gains[:pone, :dealer].sum())

    def source(self, position: Position, role: Role) -> Source:
        """Where the forecasts for a deal that starts at this score come from."""
        weight = float(self._endgame_weight(*position))
        solved = weight and weight * self.nearest_solution(position, role)[1]
        return Source(1 - weight, weight - solved, solved)

    def nearest_solution(self, position: Position, role: Role) -> tuple[Position, float]:
        """The nearest score whose last deal is solved, and how much it counts at this one."""
        nearest, holes = nearest_solved(self.champion, seat_of(role), *np.array(position)[:, None])
        return Position(*(score.item() for score in nearest)), _solved_weight(holes).item()

    def contest(self, position: Position, role: Role) -> int:
        """Which of `Rules.head_starts` a champion fights: that in which a point is worth most."""
        if not self.opponent.plays_to_score:
            return 0
        return int(self.attention()[:, seat_of(role), *position].argmax())

    # The champion's own view of many hands at once. Each has its scores, `own` and `theirs`.

    def endgame_wins(self, hands: Hands, own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """[deal, throw]: my chance by the networks and solved deals alone. It needs an endgame."""
        return self._looked_at_again(hands, own, theirs, self.first_look(hands, own, theirs))

    def first_look(self, hands: Hands, own: np.ndarray, theirs: np.ndarray) -> Judgement:
        """The throw network's judgement, or the solved deals' where they have a say."""
        judged = judge_throws(self.champion, self.opponent.rules, hands, own, theirs)
        return judged._replace(wins=self._heeding_solutions(hands, own, theirs, judged.wins))

    def wins_to_throw_by(
        self, hands: Hands, own: np.ndarray, theirs: np.ndarray, first: Judgement | None = None
    ) -> np.ndarray:
        """[deal, throw]: my chance at any score, as the champion reckons it in choosing a throw.

        In place of the sum over lines it has the first estimate, which is far quicker and before
        the endgame is all but as good. `first` spares a `first_look`.
        """
        weight = self._endgame_weight(own, theirs)[:, None]
        if not weight.any():
            estimate = first_estimate(self.champion, self.opponent.rules, hands, own, theirs)
            return chance_of(estimate.log_odds)
        first = first or self.first_look(hands, own, theirs)
        usual = chance_of(first.estimate.log_odds)
        return np.asarray(
            usual + weight * (self._looked_at_again(hands, own, theirs, first) - usual)
        )

    # The blends.

    @property
    def champion(self) -> Champion:
        champion = self.trainee or self.opponent.champion
        assert champion, "only an opponent who plays to the score has an endgame"
        return champion

    def champion_shares(self, own: Scores, theirs: Scores, role: Role) -> np.ndarray:
        """[contest, ...]: how much the champion's models count in each, at these scores.

        They take a contest to be fought for. So in one for a skunk they count only as far as it is.
        """
        rules = self.opponent.rules
        scores = [(own + mine, theirs + other) for mine, other in rules.head_starts]
        shares = np.array(
            [self._endgame_weight(*at) * (np.maximum(*at) < rules.target) for at in scores]
        )
        if shares[1:].any():  # never for an opponent who plays for points, and has no champion
            shares[1:] *= self.attention()[1:, seat_of(role), own, theirs]
        return np.asarray(shares)

    def attention(self) -> np.ndarray:
        """[contest, seat, my score, theirs]: its share of what a point is worth to a champion."""
        return attention_by_contest(self.champion, self.opponent.rules)

    def endgame_scores(self) -> tuple[np.ndarray, ...]:
        """One player's score and the other's, wherever the champion's models bear on a win."""
        return np.nonzero(self._endgame_weight(*np.indices((self.opponent.rules.target,) * 2)))

    def _endgame_weight(self, own: Scores, theirs: Scores) -> np.ndarray:
        """How much the champion's models count: 0 before the endgame, rising evenly to 1."""
        if not (self.trainee or self.opponent.plays_to_score):
            return np.zeros(np.broadcast(own, theirs).shape)
        (leader, trailer), target = self.champion.endgame, self.opponent.rules.target
        near = np.interp(target - np.maximum(own, theirs), leader, (1, 0))
        return np.asarray(near * np.interp(target - np.minimum(own, theirs), trailer, (1, 0)))

    def blended(
        self, summed: np.ndarray, wins: np.ndarray, own: Scores, theirs: Scores
    ) -> np.ndarray:
        """A sum over lines, moved toward the champion's `wins` as far as it is in the endgame."""
        return _moved(summed, wins, self._endgame_weight(own, theirs))

    def _with_endgames(
        self,
        summed: np.ndarray,
        scores: np.ndarray,
        role: Role,
        view: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> np.ndarray:
        """[contest, place, throw]: the sums over lines at some `scores[place]`, each moved by its
        share toward the champion's `view` of that contest."""
        shares = self.champion_shares(scores[:, 0], scores[:, 1], role)
        if (late := shares > 0).any():
            own, theirs = (scores + np.array(self.opponent.rules.head_starts)[:, None])[late].T
            summed[late] = _moved(summed[late], view(own, theirs), shares[late, None])
        return summed

    def _summed(self, values: ThrowValues, position: Position, places: list[int]) -> Outcome:
        """[throw at each of the `places`]: the sum over every line."""

        def compiled() -> np.ndarray:
            from cribstats.analysis.winning.many_races import throw_results

            return throw_results(values, position, places)

        def plain() -> np.ndarray:
            races, scores = throw_races(values, places, position), by_seat(*position, values.role)
            return race_result(races, self.opponent.board.onward, *scores, self.opponent.rules)

        return Outcome.of_dealer(self.engine.either(compiled, plain)).seen_by(values.role)

    def _champions_view(
        self, values: ThrowValues, own: np.ndarray, theirs: np.ndarray
    ) -> np.ndarray:
        """[score, throw]: `endgame_wins` for one hand."""
        wins = self.endgame_wins(one_hand(values).part(np.zeros_like(own)), own, theirs)
        return unproven(np.where(abs(wins - 0.5) > 0.5 - SUREST_THROW, wins.round(), wins))

    def _looked_at_again(
        self, hands: Hands, own: np.ndarray, theirs: np.ndarray, first: Judgement
    ) -> np.ndarray:
        if not self.champion.looks_twice:
            return first.wins
        return second_look(self.champion, self.opponent.rules, hands, own, theirs, first)

    def _heeding_solutions(
        self, hands: Hands, own: np.ndarray, theirs: np.ndarray, wins: np.ndarray
    ) -> np.ndarray:
        """[deal, throw]: my chance by the solution where there is one, or else the `wins` given.

        Just short of the solved scores, the network errs on a hand much as it does at the nearest
        of them. So a share of that error is taken off.
        """
        champion, rules = self.champion, self.opponent.rules
        nearest, holes = nearest_solved(champion, hands.seat, own, theirs)
        weight = _solved_weight(holes)
        if len(beside := np.flatnonzero((weight > 0) & (weight < 1))):
            there = hands.part(beside), nearest[0][beside], nearest[1][beside]
            learnt = judge_throws(champion, rules, *there).wins
            solved = with_solved_wins(champion, rules, *there, learnt)
            learnt, solved = log_odds_of(np.clip([learnt, solved], SUREST_ERROR, 1 - SUREST_ERROR))
            error = weight[beside, None] * (learnt - solved)
            wins[beside] = chance_of(log_odds_of(wins[beside]) - error)
        return with_solved_wins(champion, rules, hands, own, theirs, wins)


def _moved(summed: np.ndarray, wins: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """A certainty stays certain."""
    return np.asarray(summed + np.where((summed == 0) | (summed == 1), 0, weight) * (wins - summed))


def _solved_weight(holes: np.ndarray) -> np.ndarray:
    """How much a solved last deal counts, so many holes away from it."""
    return np.asarray(np.maximum(1 - holes / SOLVED_FADE_HOLES, 0))
