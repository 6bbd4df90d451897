"""Sums up reviewed deals: games, luck and skill, rates of error, mistakes and habits.

Each decision has one measure of a mistake. With a score it is the stakes, and without one it is
points. Different measures are never added, so a log that has several gets a figure for each.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise, product
from statistics import fmean, mode, variance
from typing import Literal, NamedTuple, get_args

from cribstats.coaching.deal_review import (
    YARDSTICKS,
    Chances,
    Decision,
    ReviewedDeal,
    opponents_of,
    outcome_of,
)
from cribstats.coaching.figures import PrintedCost
from cribstats.coaching.grades import Part
from cribstats.formats.reading.entries import Entry
from cribstats.game.opponents import OpponentGiven
from cribstats.stakes import GAME_POINTS, PLAYED_FOR
from cribstats.words import loss_text, unit_of

MEASURES = (*PLAYED_FOR, "points")
_FEWEST_FOR_A_TREND = 60  # choices, which is about two games


class Step(NamedTuple):
    """One point on the graph of a game."""

    deal: int  # from 0, within the game
    stage: Literal["start", "deal", "throw", "cut", "their play", "card", "show"]
    win: float  # my chance afterwards
    mistake: Decision | None = None


class Shares(NamedTuple):
    """A game's result split into luck and skill, as changes in my chance of winning. The chance at
    the `start` and the five changes add up to the chance at the `end`."""

    start: float
    deal: float  # luck in the cards dealt
    cut: float  # luck in the starters
    rest: float  # luck in all else: their cards, their play and the crib
    throws: float  # skill: never above 0
    cards: float
    end: float

    @property
    def luck(self) -> float:
        return self.deal + self.cut + self.rest

    @property
    def skill(self) -> float:
        return self.throws + self.cards


class ReviewedGame(NamedTuple):
    name: str  # in the file, or else its number
    title: str  # which no other game of the review has
    deals: list[ReviewedDeal]
    steps: list[Step]  # empty unless every deal has its score
    shares: Shares | None
    result: str | None  # won or lost, if the record shows it

    @property
    def spread(self) -> int | None:
        """My final score less the best other one, if the record has them."""
        entry = self.deals[-1].entry
        scores = [min(score, entry.rules.target) for score in entry.final]
        return scores[0] - max(scores[1:]) if scores else None

    @property
    def by_a_skunk(self) -> bool:
        """Whether the game ended in a skunk, for me or against me."""
        entry = self.deals[-1].entry
        return any(map(entry.rules.skunks, entry.final if entry.won else entry.final[:1]))

    @property
    def game_points(self) -> int | None:
        won = self.deals[-1].entry.won
        return None if won is None else int(GAME_POINTS.of_game(won, self.by_a_skunk))


def score_card(games: Sequence[ReviewedGame]) -> dict[str, int] | None:
    """Returns the totals of a club's score card: games, wins, game points, spread and skunks. Only
    games with recorded final scores count, and it is None if there are none."""
    ended = [game for game in games if game.spread is not None]
    won = [game for game in ended if game.deals[-1].entry.won]
    lost = [game for game in ended if not game.deals[-1].entry.won]
    card = {
        "games": len(ended),
        "won": len(won),
        "game_points": sum(game.game_points or 0 for game in ended),
        "spread": sum(game.spread or 0 for game in ended),
        "skunks": sum(game.by_a_skunk for game in won),
        "skunked": sum(game.by_a_skunk for game in lost),
    }
    return card if ended else None


def games_of(deals: Sequence[ReviewedDeal]) -> list[ReviewedGame]:
    """Splits a log's consecutive deals into games, each with its result and its luck and skill. A
    run of deals with no score and no game name counts as one game."""
    runs: list[list[ReviewedDeal]] = []
    for deal in deals:
        if runs and same_game(runs[-1][-1].entry, deal.entry):
            runs[-1].append(deal)
        else:
            runs.append([deal])
    names = [run[0].entry.game or str(number) for number, run in enumerate(runs, 1)]
    titles = [_title(name, run[0].entry) for name, run in zip(names, runs, strict=True)]
    times = Counter(titles)
    for at, run in enumerate(runs):
        if times[titles[at]] > 1:
            titles[at] += f", from line {run[0].entry.line}"
    return list(map(_game, names, titles, runs))


def mean_shares(games: Sequence[ReviewedGame]) -> Shares:
    """Averages each game's split of its result into luck and skill, for a review's summary. Games
    with no such split are skipped, and at least one must have it."""
    return Shares(*map(fmean, zip(*(game.shares for game in games if game.shares), strict=True)))


def same_game(one: Entry, other: Entry) -> bool:
    """Whether the `other` deal, which comes next in a log, goes on with the game."""
    if one.file != other.file or (one.game and other.game and one.game != other.game):
        return False
    if one.position is None or other.position is None:
        return one.position == other.position and bool(one.game or not other.game)
    # Without a name, a game goes on until it is won, a score falls or the deal does not pass.
    passes = one.role != other.role and outcome_of(one) is None
    goes_on = all(was <= now for was, now in zip(one.position, other.position, strict=True))
    return goes_on and one.rules == other.rules and (bool(other.game) or passes)


def _title(name: str, first: Entry) -> str:
    what = f"Game {name}" if first.game or first.position else "Deals with no score"
    title = f"{what} of {first.file}" if first.file else what
    return f"{title}, {first.date}" if first.date else title


def _game(name: str, title: str, deals: list[ReviewedDeal]) -> ReviewedGame:
    chances = [deal.chances for deal in deals if deal.chances]
    if not chances:
        return ReviewedGame(name, title, deals, [], None, _result(deals[-1].entry.won))
    steps = [Step(0, "start", chances[0].before)]
    afters = [*(later.before for later in chances[1:]), chances[-1].outcome]
    for number, (deal, stages, after) in enumerate(zip(deals, chances, afters, strict=True)):
        steps += _steps(number, deal, stages, after)
    changes = dict.fromkeys(("deal", "cut", "their play", "show", "throw", "card"), 0.0)
    for before, step in pairwise(steps):
        changes[step.stage] += step.win - before.win
    deal_luck, cut, their_play, show, throws, cards = changes.values()
    shares = Shares(steps[0].win, deal_luck, cut, their_play + show, throws, cards, steps[-1].win)
    return ReviewedGame(name, title, deals, steps, shares, _result(afters[-1]))


def _result(won: float | None) -> str | None:
    if won is None:
        return None
    return "won" if won else "lost"


def _steps(
    number: int, deal: ReviewedDeal, chances: Chances, after: float | None
) -> Iterator[Step]:
    throw, *cards = deal.decisions
    yield Step(number, "deal", chances.dealt)
    yield Step(number, "throw", chances.thrown, throw if throw.grade.habit else None)
    if deal.entry.starter:
        yield Step(number, "cut", chances.cut)
    for card, turn in zip(cards, deal.turns, strict=True):
        yield Step(number, "their play", turn.win + card.grade.win_loss)
        yield Step(number, "card", turn.win, card if card.grade.habit else None)
    if after is not None:
        yield Step(number, "show", after)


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
        """Returns this group's mean loss on the kind of decision that `overall` covers (throws or
        cards, in one unit), so that groups can be compared. It is None if the group has none."""
        kind = overall.part, overall.measure
        alike = (rate for rate in self.rates if (rate.part, rate.measure) == kind)
        return next((rate.mean_loss for rate in alike), None)


class Luck(NamedTuple):
    """The points that the starters gave, and that the throws lost, where the cut is known."""

    decisions: int
    luck: float
    loss: float


class Review:
    """The totals of some reviewed deals. If there are both real deals and practice, the practice
    gets a review of its own in `drills`.

    `opponent` is whom all of them were graded against, unless each row had its own.
    """

    def __init__(
        self, deals: Sequence[ReviewedDeal], opponent: "OpponentGiven | None" = None
    ) -> None:
        real = [deal for deal in deals if not deal.entry.is_practice]
        practice = [deal for deal in deals if deal.entry.is_practice]
        self.opponent = opponents_of([deal.entry for deal in deals], opponent)  # as a phrase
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
        """The deals that count towards statistics on throws: all but drills of the play, in which
        the throw was made for the player."""
        return [deal for deal in self.deals if not deal.entry.is_card_drill]

    @property
    def luck(self) -> Luck | None:
        cut = [(deal.luck, deal.option.loss) for deal in self.thrown if deal.luck is not None]
        return Luck(len(cut), *map(sum, zip(*cut, strict=True))) if cut else None

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(rate.measure for rate in self.rates))

    def worst(self, top: int) -> list[Decision]:
        """The `top` costliest mistakes in each measure, such as points or winning chances."""
        alike = groupby(self.mistakes, lambda mistake: mistake.grade.measure)
        return [mistake for _, mistakes in alike for mistake in islice(mistakes, top)]

    def games_in(self, measure: str) -> int:
        """Counts the scored games that were graded in `measure`, such as "win". It is the divisor
        that turns a total cost into a cost per game."""
        return sum(game.deals[0].throw.measure == measure for game in self.scored_games)


def decisions_in(deals: Iterable[ReviewedDeal]) -> list[Decision]:
    return [decision for deal in deals for decision in deal.decisions]


def mistakes_in(deals: Iterable[ReviewedDeal]) -> list[Decision]:
    """Returns the decisions that were graded as mistakes, grouped by the unit of their loss (with
    points last), and costliest first within each unit."""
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
    """Groups deals by `name_of` and gives each group's error rates, so that a review can compare
    them. Groups are in order of first appearance, and drills are kept apart from real deals."""
    real = {name_of(deal) for deal in deals if not deal.entry.is_practice}
    groups: dict[str, list[ReviewedDeal]] = {}
    for deal in deals:
        name = name_of(deal)
        if deal.entry.is_practice and name in real:
            name += " (drills)"
        groups.setdefault(name.strip(), []).append(deal)
    return [Group(name, len(alike), rates_of(alike)) for name, alike in groups.items()]


def improvement(costs: Sequence[PrintedCost]) -> str:
    """A sentence on whether the player is improving, from the cost of each choice, oldest first.

    It compares the two halves of the record in its commonest measure. A change is clear if it is
    more than two standard errors.
    """
    measures = [cost.by if cost.by in PLAYED_FOR else "points" for cost in costs]
    measure = mode(measures or ["points"])
    losses = [cost.in_all for cost, each in zip(costs, measures, strict=True) if each == measure]
    if len(losses) < _FEWEST_FOR_A_TREND:
        return "It is too soon to say whether you are improving."
    halves = losses[: len(losses) // 2], losses[len(losses) // 2 :]
    earlier, later = map(fmean, halves)
    verdict = "You are improving" if later < earlier else "You are slipping"
    if abs(later - earlier) <= 2 * sum(variance(half) / len(half) for half in halves) ** 0.5:
        verdict = "There is no clear change yet"
    return (
        f"{verdict}: in {unit_of(measure)}, a choice cost you {loss_text(earlier, measure, 1)} on "
        f"average in the first half of your record, and {loss_text(later, measure, 1)} in the "
        "second."
    )


def _habits(mistakes: Sequence[Decision]) -> list[Habit]:
    losses: dict[tuple[str, Part, str], list[float]] = {}
    for grade in (mistake.grade for mistake in mistakes):
        losses.setdefault((grade.habit or "", grade.part, grade.measure), []).append(grade.loss)
    habits = [Habit(*key, len(lost), sum(lost)) for key, lost in losses.items()]
    return sorted(habits, key=lambda habit: (MEASURES.index(habit.measure), -habit.loss))
