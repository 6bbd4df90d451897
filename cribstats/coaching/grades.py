"""Grades one throw: what it cost, what was better and why."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.point_sources import crib_by_starter
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import Card
from cribstats.coaching.comparison import Comparison, compare, is_to_the_point
from cribstats.coaching.last_deal import LastThrow, last_throw
from cribstats.models.opponents import Opponent
from cribstats.notation import Written, starters_meant
from cribstats.position import Position
from cribstats.rules import Role

_SLIGHT = 0.0005  # a loss of winning chances that would print as none
_ROUGH = 0.005  # how far the endgame network may misjudge the gap between two choices
_MUCH_THE_SAME = 0.5  # points


class Standing(NamedTuple):
    """A choice beside the best, in one measure. A choice that ties for best is its own best."""

    choice: Option
    best: Option


class GradedThrow(NamedTuple):
    for_points: Standing
    for_game: Standing | None  # with a score
    kind: str | None  # the habit behind a mistake. Points given up to win more often are none
    comparison: Comparison | None  # with the best for points, if that is what explains it
    luck: float | None  # with a starter
    at_this_score: LastThrow | Comparison | None = None  # for a mistake: with the best for the game


def least_mistake(opponent: Opponent, position: Position, role: Role) -> float:
    """The least loss of winning chances that is called a mistake."""
    return _SLIGHT + _ROUGH * Forecaster(opponent).source(position, role).champion


def grade_throw(
    ranked: RankedThrows, throw: tuple[Card, ...], starter: Written | None = None
) -> GradedThrow:
    on_points = ranked.ordered_by("total")
    for_points, for_game = _standing(on_points, throw), None
    choice, best = for_points
    comparison = compare(on_points, best, choice) if choice.rank > 1 else None
    kind = comparison.habit if comparison else None
    if ranked.position:
        for_game = _standing(ranked.ordered_by("win"), throw)
        kind = _kind_at_a_score(ranked, ranked.position, for_points, for_game, kind)
    luck = _luck_of_cut(ranked.values, throw, starter) if starter else None
    explains = comparison is not None and comparison.habit == kind
    at_this_score = None
    if for_game and kind:
        choice, best = for_game
        at_this_score = last_throw(ranked, best, choice) or compare(ranked, best, choice)
    return GradedThrow(
        for_points, for_game, kind, comparison if explains else None, luck, at_this_score
    )


def _kind_at_a_score(
    ranked: RankedThrows,
    position: Position,
    for_points: Standing,
    for_game: Standing,
    habit: str | None,
) -> str | None:
    """Points explain a mistake only where the game was to be won on them."""
    opponent, (choice, best) = ranked.values.opponent, for_game
    if choice.loss < least_mistake(opponent, position, choice.role):
        return None
    if for_points.choice.rank == 1:
        return "ignoring the board"
    on_points = for_points.best.total - best.total < _MUCH_THE_SAME and best.total > choice.total
    if on_points and is_to_the_point(habit, ranked):
        return habit
    # A player who gave up most of the points that the board called for was not ignoring it.
    given_up, held_on_to = for_points.choice.loss, choice.total - best.total
    ignored = held_on_to > max(given_up, _MUCH_THE_SAME)
    return "ignoring the board" if ignored else "misjudging the board"


def _standing(ranked: RankedThrows, throw: tuple[Card, ...]) -> Standing:
    choice = ranked.option_for(throw)
    return Standing(choice, choice if choice.rank == 1 else ranked.best)


def _luck_of_cut(values: ThrowValues, throw: tuple[Card, ...], starter: Written) -> float:
    """The net that this starter gave, less its average. The crib's other cards stay unknown."""
    place, cards = values.throws.index(throw), starters_meant(starter)
    share = values.opponent.rules.crib_share(values.role)
    nets = values.hands[place] + share * crib_by_starter(values, place)
    given = np.average(nets[cards], weights=values.starters[cards])
    return float(given - values.figures["net"][place])
