"""Sums up reviewed deals: the rates of error, the worst mistakes, and the habits behind them.

Each decision has one measure of a mistake. With a score it is the stakes, and without one it is
points. Different measures are never added, so a log that has several gets a figure for each.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice, product
from statistics import fmean, mode, variance
from typing import NamedTuple, get_args

from cribstats.coaching.deal_review import YARDSTICKS, Decision, ReviewedDeal
from cribstats.coaching.games import games_of
from cribstats.coaching.grades import Part
from cribstats.stakes import PLAYED_FOR

MEASURES = (*PLAYED_FOR, "points")
_FEWEST_FOR_A_TREND = 60  # choices, which is about two games


class Rate(NamedTuple):
    part: Part
    measure: str
    decisions: int
    mistakes: int
    mean_loss: float
    built_in: dict[str, float]  # what each of those players would have lost, at the same decisions
    mean_win_loss: float  # in the chance of winning alone


class Habit(NamedTuple):
    kind: str
    part: Part
    measure: str
    times: int
    loss: float  # in all


class Group(NamedTuple):
    name: str
    deals: int
    rates: list[Rate]

    def loss_like(self, overall: Rate) -> float | None:
        """The mean loss of this group's decisions of the same part and measure, if it has any."""
        alike = (rate for rate in self.rates if rate[:2] == overall[:2])
        return next((rate.mean_loss for rate in alike), None)


class Luck(NamedTuple):
    """In points, over the throws whose starter is known."""

    decisions: int
    luck: float
    loss: float


class Trend(NamedTuple):
    """The average cost of a choice in the earlier half of a record, and in the later."""

    measure: str
    earlier: float
    later: float
    is_clear: bool  # whether chance alone would seldom make so large a change


class Review:
    """Of real deals, with any practice apart in `drills`; or of practice, if there is no other."""

    def __init__(self, deals: Sequence[ReviewedDeal], opponent: str) -> None:
        real = [deal for deal in deals if not deal.entry.is_practice]
        practice = [deal for deal in deals if deal.entry.is_practice]
        self.opponent = opponent
        self.deals = real or practice
        self.drills = Review(practice, opponent) if real and practice else None
        self.decisions = decisions_in(self.deals)
        self.mistakes = mistakes_in(self.deals)
        self.habits = _habits(self.mistakes)
        self.rates = rates_of(self.deals)
        self.games = games_of(real)
        self.scored_games = [game for game in self.games if game.shares]

    @property
    def thrown(self) -> list[ReviewedDeal]:
        """The deals in which the player chose the throw."""
        return [deal for deal in self.deals if not deal.entry.is_card_drill]

    @property
    def luck(self) -> Luck | None:
        cut = [(deal.luck, deal.option.loss) for deal in self.thrown if deal.luck is not None]
        return Luck(len(cut), *map(sum, zip(*cut, strict=True))) if cut else None

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(rate.measure for rate in self.rates))

    def worst(self, top: int) -> list[Decision]:
        """So many of the costliest mistakes in each measure."""
        alike = groupby(self.mistakes, lambda mistake: mistake.grade.measure)
        return [mistake for _, mistakes in alike for mistake in islice(mistakes, top)]

    def games_in(self, measure: str) -> int:
        """How many scored games began at those stakes."""
        return sum(game.deals[0].throw.measure == measure for game in self.scored_games)


def decisions_in(deals: Iterable[ReviewedDeal]) -> list[Decision]:
    return [decision for deal in deals for decision in deal.decisions]


def mistakes_in(deals: Iterable[ReviewedDeal]) -> list[Decision]:
    """The costliest first, and those with a score before the others."""
    mistakes = [decision for decision in decisions_in(deals) if decision.grade.habit]
    return sorted(mistakes, key=lambda one: (MEASURES.index(one.grade.measure), -one.grade.loss))


def rates_of(deals: Sequence[ReviewedDeal]) -> list[Rate]:
    decisions, rates = decisions_in(deals), []
    for measure, part in product(MEASURES, get_args(Part)):
        alike = [one for one in decisions if (one.grade.part, one.grade.measure) == (part, measure)]
        if grades := [one.grade for one in alike]:
            mistakes = sum(grade.habit is not None for grade in grades)
            others = {name: fmean(one.yardsticks[name] for one in alike) for name in YARDSTICKS}
            loss, win_loss = fmean(g.loss for g in grades), fmean(g.win_loss for g in grades)
            rates.append(Rate(part, measure, len(alike), mistakes, loss, others, win_loss))
    return rates


def groups_of(deals: Sequence[ReviewedDeal], name_of: Callable[[ReviewedDeal], str]) -> list[Group]:
    """In the order that the names first come. Drills never share a group with real deals."""
    real = {name_of(deal) for deal in deals if not deal.entry.is_practice}
    groups: dict[str, list[ReviewedDeal]] = {}
    for deal in deals:
        apart = deal.entry.is_practice and name_of(deal) in real
        groups.setdefault((name_of(deal) + " (drills)" * apart).strip(), []).append(deal)
    return [Group(name, len(alike), rates_of(alike)) for name, alike in groups.items()]


def trend_of(costs: Sequence[tuple[str, float]]) -> Trend | None:
    """From each choice's measure and cost, oldest first. It goes by the commonest measure, and is
    None if there are too few choices in that."""
    measure = mode(measure for measure, _ in costs or [("", 0)])
    losses = [loss for each, loss in costs if each == measure]
    if len(losses) < _FEWEST_FOR_A_TREND:
        return None
    halves = losses[: len(losses) // 2], losses[len(losses) // 2 :]
    earlier, later = map(fmean, halves)
    standard_error = sum(variance(half) / len(half) for half in halves) ** 0.5
    return Trend(measure, earlier, later, is_clear=abs(later - earlier) > 2 * standard_error)


def _habits(mistakes: Sequence[Decision]) -> list[Habit]:
    losses: dict[tuple[str, Part, str], list[float]] = {}
    for grade in (mistake.grade for mistake in mistakes):
        losses.setdefault((grade.habit or "", grade.part, grade.measure), []).append(grade.loss)
    habits = [Habit(*key, len(lost), sum(lost)) for key, lost in losses.items()]
    return sorted(habits, key=lambda habit: (MEASURES.index(habit.measure), -habit.loss))
