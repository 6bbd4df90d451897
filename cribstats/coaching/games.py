"""Joins reviewed deals into games, and shares each result out between luck and skill."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from cribstats.coaching.deal_review import Chances, Decision, ReviewedDeal, outcome_of
from cribstats.formats.reading.entries import Entry
from cribstats.stakes import GAME_POINTS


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
