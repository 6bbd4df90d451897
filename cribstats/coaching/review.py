"""Sums up reviewed deals: the rates of error, the worst mistakes, and the habits behind them.

Each decision has one measure of a mistake. With a score it is the stakes, and without one it is
points. Different measures are never added, so a log that has several gets a figure for each.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from statistics import fmean, mode, variance
from typing import Literal, NamedTuple

from cribstats.coaching.deal_review import ReviewedCard, ReviewedDeal
from cribstats.coaching.games import ReviewedGame, games_of
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.yardsticks import YARDSTICKS, Cost, Losses
from cribstats.stakes import PLAYED_FOR

Part = Literal["throw", "card"]
Measure = str
_PARTS: tuple[Part, ...] = ("throw", "card")
MEASURES: tuple[Measure, ...] = (*PLAYED_FOR, "points")
_FEWEST_FOR_A_TREND = 60  # choices, which is about two games


class Decision(NamedTuple):
    """A throw or a card, as far as a summary needs it."""

    deal: ReviewedDeal
    card: ReviewedCard | None
    choice: str
    best: str
    cost: Cost
    kind: str | None  # None unless it is a mistake

    @property
    def part(self) -> Part:
        return "card" if self.card else "throw"

    @property
    def measure(self) -> Measure:
        return self.cost.measure

    @property
    def played_for_a_skunk(self) -> bool:
        """And soundly."""
        return bool((self.card.graded if self.card else self.deal.throw).skunk_play)


class Rate(NamedTuple):
    part: Part
    measure: Measure
    decisions: int
    mistakes: int
    mean_loss: float
    built_in: Losses  # what each of those players would have lost, at the same decisions
    mean_win_loss: float  # in the chance of winning alone


class Habit(NamedTuple):
    kind: str
    part: Part
    measure: Measure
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

    measure: Measure
    earlier: float
    later: float
    is_clear: bool  # whether chance alone would seldom make so large a change


class Review(NamedTuple):
    """Of real deals, with any practice apart in `drills`; or of practice, if there is no other."""

    opponent: str
    deals: list[ReviewedDeal]
    games: list[ReviewedGame]
    rates: list[Rate]
    mistakes: list[Decision]  # the costliest first, and those with a score before the others
    habits: list[Habit]  # in the same order
    drills: "Review | None" = None

    @property
    def all_mistakes(self) -> list[Decision]:
        return _costliest_first(self.mistakes + (self.drills.mistakes if self.drills else []))

    @property
    def throws(self) -> list[GradedThrow]:
        """Those that the player chose."""
        return [one.deal.throw for one in decisions_in(self.deals) if one.part == "throw"]

    @property
    def luck(self) -> Luck | None:
        cut = [(one.luck, one.for_points.loss) for one in self.throws if one.luck is not None]
        return Luck(len(cut), *map(sum, zip(*cut, strict=True))) if cut else None

    @property
    def has_several_measures(self) -> bool:
        return len({rate.measure for rate in self.rates}) > 1

    def worst(self, top: int) -> list[Decision]:
        """So many of the costliest mistakes in each measure."""
        alike = groupby(self.mistakes, lambda mistake: mistake.measure)
        return [mistake for _, mistakes in alike for mistake in islice(mistakes, top)]

    def games_in(self, measure: Measure) -> int:
        """How many scored games began at those stakes."""
        return sum(game.deals[0].throw.measure == measure for game in self.games if game.shares)

    @property
    def scored_games(self) -> int:
        """How many have the scores by which to tell luck from skill."""
        return sum(game.shares is not None for game in self.games)


def review_of(deals: Sequence[ReviewedDeal], opponent: str) -> Review:
    real = [deal for deal in deals if not deal.entry.is_practice]
    practice = [deal for deal in deals if deal.entry.is_practice]
    drills = review_of(practice, opponent) if real and practice else None
    deals = real or practice
    mistakes = _costliest_first(decision for decision in decisions_in(deals) if decision.kind)
    games, rates = games_of(real), rates_of(deals)
    return Review(opponent, deals, games, rates, mistakes, _habits(mistakes), drills)


def decisions_in(deals: Sequence[ReviewedDeal]) -> Iterator[Decision]:
    for deal in deals:
        choice, best, _ = deal.throw.standing
        if not deal.entry.is_card_drill:
            kind = deal.throw.kind
            yield Decision(deal, None, choice.discard, best.discard, deal.throw_cost, kind)
        for card in deal.cards:
            grade = card.graded.grade
            yield Decision(deal, card, grade.card, grade.best, card.cost, card.graded.kind)


def rates_of(deals: Sequence[ReviewedDeal]) -> list[Rate]:
    decisions, rates = list(decisions_in(deals)), []
    for measure in MEASURES:
        for part in _PARTS:
            if alike := [one for one in decisions if (one.part, one.measure) == (part, measure)]:
                mistakes = sum(one.kind is not None for one in alike)
                others = {
                    name: fmean(one.cost.others[name] for one in alike) for name in YARDSTICKS
                }
                loss = fmean(one.cost.loss for one in alike)
                win_loss = fmean(one.cost.win_loss for one in alike)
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


def trend_of(costs: Sequence[tuple[Measure, float]]) -> Trend | None:
    """From each choice's measure and cost, oldest first. It goes by the commonest measure, and is
    None if there are too few choices in that."""
    measure = mode(measure for measure, _ in costs)
    losses = [loss for each, loss in costs if each == measure]
    if len(losses) < _FEWEST_FOR_A_TREND:
        return None
    halves = losses[: len(losses) // 2], losses[len(losses) // 2 :]
    earlier, later = map(fmean, halves)
    standard_error = sum(variance(half) / len(half) for half in halves) ** 0.5
    return Trend(measure, earlier, later, is_clear=abs(later - earlier) > 2 * standard_error)


def _costliest_first(mistakes: Iterable[Decision]) -> list[Decision]:
    return sorted(
        mistakes, key=lambda mistake: (MEASURES.index(mistake.measure), -mistake.cost.loss)
    )


def _habits(mistakes: Sequence[Decision]) -> list[Habit]:
    losses: dict[tuple[str, Part, Measure], list[float]] = {}
    for mistake in mistakes:
        key = mistake.kind or "", mistake.part, mistake.measure
        losses.setdefault(key, []).append(mistake.cost.loss)
    habits = [Habit(*key, len(lost), sum(lost)) for key, lost in losses.items()]
    return sorted(habits, key=lambda habit: (MEASURES.index(habit.measure), -habit.loss))
