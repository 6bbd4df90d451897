"""Grades one throw: what it cost, what was better and why."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.point_sources import crib_by_starter
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.ranking import WINS_ALONE
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import Card
from cribstats.coaching.comparison import Comparison, compare, is_to_the_point
from cribstats.coaching.last_deal import ThrowReason, throw_reason
from cribstats.coaching.skunks import SkunkPlay, Valued, skunk_play
from cribstats.models.opponents import Opponent
from cribstats.notation import Written, starters_meant
from cribstats.position import Position
from cribstats.rules import Role
from cribstats.stakes import PLAYED_FOR

_SLIGHT = 0.0005  # a loss of winning chances that would print as none
_ROUGH = 0.005  # how far the endgame network may misjudge the gap between two choices
_OPEN = 0.02  # nearer than this to a certainty, the error shrinks with the chance
_MUCH_THE_SAME = 0.5  # points


class Standing(NamedTuple):
    """A choice beside the best, in one measure. A choice that ties for best is its own best."""

    choice: Option
    best: Option
    loss: float


class GradedThrow(NamedTuple):
    for_points: Standing
    for_game: Standing | None  # with a score: at the stakes
    kind: str | None  # the habit behind a mistake. Points given up to win more often are none
    comparison: Comparison | None  # for a mistake with no score: with the best for points
    luck: float | None  # with a starter
    measure: str = "points"  # or the stakes
    for_wins: Standing | None = None  # with a score: by `win` alone
    at_this_score: ThrowReason | None = None  # for a mistake: with the best for the game
    skunk_play: SkunkPlay | None = None  # for a sound throw that gives up points for one

    @property
    def standing(self) -> Standing:
        """In the measure that decides what is a mistake."""
        return self.for_game or self.for_points


def least_mistake(
    opponent: Opponent, position: Position, role: Role, by: str, choices: Sequence[Valued],
    slack: float = 0,
) -> float:  # fmt: skip
    """The least difference between two `choices`, at these stakes, that is called a mistake.

    Each contest that is still open allows for the network's error in it, and for `slack`.
    """
    prizes = np.array(PLAYED_FOR[by].prizes)
    errors = slack + _ROUGH * Forecaster(opponent).champion_shares(*position, role)
    chances = np.array([(one.win, one.skunk, one.skunked) for one in choices], float)
    how_open = np.minimum(np.minimum(chances, 1 - chances).max(axis=0) / _OPEN, 1)
    return float(_SLIGHT * prizes[0] + prizes @ (errors * how_open))


def grade_throw(
    ranked: RankedThrows, throw: tuple[Card, ...], starter: Written | None = None
) -> GradedThrow:
    """With a score, `ranked` is in order of the stakes that it is graded by."""
    on_points = ranked.ordered_by("total")
    choice, best, _ = for_points = _standing(on_points, throw)
    comparison = compare(on_points, best, choice) if choice.rank > 1 else None
    luck = _luck_of_cut(ranked.values, throw, starter) if starter else None
    graded = GradedThrow(for_points, None, comparison and comparison.habit, comparison, luck)
    return _at_a_score(graded, ranked, ranked.position, throw) if ranked.position else graded


def _at_a_score(
    on_points: GradedThrow, ranked: RankedThrows, position: Position, throw: tuple[Card, ...]
) -> GradedThrow:
    opponent, for_points = ranked.values.opponent, on_points.for_points
    choice, best, loss = for_game = _standing(ranked, throw)
    for_wins = _standing(ranked.ordered_by(WINS_ALONE), throw)
    graded = on_points._replace(for_game=for_game, measure=ranked.by, for_wins=for_wins)
    if loss < least_mistake(opponent, position, choice.role, ranked.by, (best, choice)):
        play = skunk_play(choice, for_points.best, position, opponent.rules)
        return graded._replace(kind=None, comparison=None, skunk_play=play)
    reason = throw_reason(ranked, best, choice)
    kind = reason.weighing.habit or _kind_at_a_score(ranked, for_points, reason.on_points)
    return graded._replace(kind=kind, comparison=None, at_this_score=reason)


def _kind_at_a_score(ranked: RankedThrows, for_points: Standing, with_best: Comparison) -> str:
    """Points explain a mistake only where the game was to be won on them.

    The habit comes from the throw that is best for the game, since the reason names that one.
    """
    best, choice = with_best.better, with_best.worse
    if for_points.choice.rank == 1:
        return "ignoring the board"
    on_points = for_points.best.total - best.total < _MUCH_THE_SAME and best.total > choice.total
    if on_points and is_to_the_point(with_best, ranked):
        return with_best.habit
    # A player who gave up most of the points that the board called for was not ignoring it.
    given_up, held_on_to = for_points.choice.loss, choice.total - best.total
    ignored = held_on_to > max(given_up, _MUCH_THE_SAME)
    return "ignoring the board" if ignored else "misjudging the board"


def _standing(ranked: RankedThrows, throw: tuple[Card, ...]) -> Standing:
    choice = ranked.option_for(throw)
    return Standing(choice, choice if choice.rank == 1 else ranked.best, ranked.cost_of(choice))


def _luck_of_cut(values: ThrowValues, throw: tuple[Card, ...], starter: Written) -> float:
    """The net that this starter gave, less its average. The crib's other cards stay unknown."""
    place, cards = values.throws.index(throw), starters_meant(starter)
    share = values.opponent.rules.crib_share(values.role)
    nets = values.hands[place] + share * crib_by_starter(values, place)
    given = np.average(nets[cards], weights=values.starters[cards])
    return float(given - values.figures["net"][place])
