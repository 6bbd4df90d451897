"""Sums up reviewed deals: games, luck and skill, rates of error, mistakes and habits.

Each decision has one measure of a mistake. With a score it is the stakes, and without one it is
points. Different measures are never added, so a log that has several gets a figure for each.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise, product
from statistics import fmean, mode, variance
from typing import Literal, NamedTuple, get_args

from cribstats.coaching.deal_review import YARDSTICKS, Chances, Decision, ReviewedDeal, outcome_of
from cribstats.coaching.grades import Part
from cribstats.formats.reading.entries import Entry
from cribstats.stakes import GAME_POINTS, PLAYED_FOR

# Joins reviewed deals into games, and shares each result out between luck and skill.


class Step(NamedTuple):
    """One point on the graph of a game."""

    deal: int  # from 0, within the game
    stage: Literal["start", "deal", "throw", "cut", "their play", "card", "show"]
    win: float  # my chance afterwards
    mistake: Decision | None = None


class Shares(NamedTuple):
    """In the chance of winning. `start` and the five changes add up to `end`."""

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
        own, *others = [min(score, entry.rules.target) for score in entry.final] or [0]
        return own - max(others) if others else None

    @property
    def by_a_skunk(self) -> bool:
        """Whether I gave one or took one."""
        entry = self.deals[-1].entry
        return any(map(entry.rules.skunks, entry.final if entry.won else entry.final[:1]))

    @property
    def game_points(self) -> int | None:
        won = self.deals[-1].entry.won
        return None if won is None else int(GAME_POINTS.of_game(won, self.by_a_skunk))


class ScoreCard(NamedTuple):
    """As a club keeps one."""

    games: int
    won: int
    game_points: int
    spread: int
    skunks: int  # given
    skunked: int


def score_card(games: Sequence[ReviewedGame]) -> ScoreCard | None:
    """Of the games whose final scores are recorded, if there are any."""
    ended = [game for game in games if game.spread is not None]
    won, lost = ([game for game in ended if game.deals[-1].entry.won == each] for each in (1, 0))
    card = ScoreCard(
        games=len(ended),
        won=len(won),
        game_points=sum(game.game_points or 0 for game in ended),
        spread=sum(game.spread or 0 for game in ended),
        skunks=sum(game.by_a_skunk for game in won),
        skunked=sum(game.by_a_skunk for game in lost),
    )
    return card if ended else None


def games_of(deals: Sequence[ReviewedDeal]) -> list[ReviewedGame]:
    """Deals that have neither a score nor a game's name come together, as a game with no graph."""
    runs: list[list[ReviewedDeal]] = []
    for deal in deals:
        if runs and same_game(runs[-1][-1].entry, deal.entry):
            runs[-1].append(deal)
        else:
            runs.append([deal])
    names = [run[0].entry.game or str(number) for number, run in enumerate(runs, 1)]
    titles = [_title(name, run[0].entry) for name, run in zip(names, runs, strict=True)]
    for title, times in Counter(titles).items():
        places = [at for at, each in enumerate(titles) if each == title and times > 1]
        for at in places:
            titles[at] += f", from line {runs[at][0].entry.line}"
    return list(map(_game, names, titles, runs))


def mean_shares(games: Sequence[ReviewedGame]) -> Shares:
    """Of the games that have their scores. There must be one."""
    return Shares(*map(fmean, zip(*(game.shares for game in games if game.shares), strict=True)))


def same_game(one: Entry, other: Entry) -> bool:
    """Whether the `other` deal, which comes next in a log, goes on with the game."""
    if one.file != other.file or (one.game and other.game and one.game != other.game):
        return False
    if one.position is None or other.position is None:
        return one.position == other.position and bool(one.game) >= bool(other.game)
    # Without a name, a game goes on until it is won, a score falls or the deal does not pass.
    passes = one.role != other.role and outcome_of(one) is None
    goes_on = (
        one.position.own <= other.position.own and one.position.opponent <= other.position.opponent
    )
    return goes_on and one.rules == other.rules and (bool(other.game) or passes)


def _title(name: str, first: Entry) -> str:
    what = f"Game {name}" if first.game or first.position else "Deals with no score"
    return ", ".join(filter(None, [what + f" of {first.file}" * bool(first.file), first.date]))


def _game(name: str, title: str, deals: list[ReviewedDeal]) -> ReviewedGame:
    chances = [deal.chances for deal in deals if deal.chances]
    if not chances:
        won = deals[-1].entry.won
        result = None if won is None else "won" if won else "lost"
        return ReviewedGame(name, title, deals, [], None, result)
    steps = [Step(0, "start", chances[0].before)]
    afters = [*(later.before for later in chances[1:]), chances[-1].outcome]
    for number, (deal, stages, after) in enumerate(zip(deals, chances, afters, strict=True)):
        steps += _steps(number, deal, stages, after)
    changes = dict.fromkeys(("deal", "cut", "their play", "show", "throw", "card"), 0.0)
    for before, step in pairwise(steps):
        changes[step.stage] += step.win - before.win
    deal_luck, cut, their_play, show, throws, cards = changes.values()
    shares = Shares(steps[0].win, deal_luck, cut, their_play + show, throws, cards, steps[-1].win)
    result = None if afters[-1] is None else "won" if afters[-1] else "lost"
    return ReviewedGame(name, title, deals, steps, shares, result)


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


# Sums up reviewed deals: the rates of error, the worst mistakes, and the habits behind them.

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
