"""Reviews one deal: the throw, each card, and the chance of winning as it went."""

from collections.abc import Sequence
from typing import NamedTuple

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.throw_advice import RankedThrows, rank_throws
from cribstats.coaching.card_grades import Choice, GradedCard, grade_choices
from cribstats.coaching.grades import GradedThrow, grade_throw
from cribstats.coaching.outcome import outcome_of, position_at_lead
from cribstats.coaching.yardsticks import Cost, card_yardsticks, throw_yardsticks
from cribstats.formats.reading.entries import Entry
from cribstats.game.opponents import OpponentGiven, opponent_from, opponent_name
from cribstats.notation import card_name, starters_meant
from cribstats.rules import DEFAULT_OPPONENT, throws_as
from cribstats.stakes import USUAL_BY
from cribstats.words import listed


class ReviewedCard(NamedTuple):
    choice: Choice
    laid: str  # the cards and gos before it
    held: str
    score: str | None  # as it stood
    cost: Cost

    @property
    def graded(self) -> GradedCard:
        return self.choice.graded


class Chances(NamedTuple):
    """My chance of winning at each stage of a deal with a score."""

    before: float
    dealt: float  # with the best throw
    thrown: float
    cut: float  # the same as `thrown`, if the starter is not known
    outcome: float | None  # 1 or 0, if the game is known to have ended in this deal


class ReviewedDeal(NamedTuple):
    entry: Entry
    throw: GradedThrow
    throw_cost: Cost
    cards: list[ReviewedCard]
    chances: Chances | None

    @property
    def play_is_graded(self) -> bool:
        return self.entry.play is not None and self.entry.rules.players == 2


def throws_of(entry: Entry, given: "OpponentGiven | None" = None) -> RankedThrows:
    """The advice on a deal's throw, against the opponent `given`, or else the entry's own."""
    assert entry.role  # the reader was asked for choices
    rival = opponent_from(_opponent_of(entry, given), entry.rules, entry.position is not None)
    by = (entry.by or USUAL_BY) if entry.position else None
    return rank_throws(entry.hand, entry.role, rival, entry.position, by)


def opponents_of(entries: Sequence[Entry], given: "OpponentGiven | None" = None) -> str:
    """Whom they are graded against, in words."""
    scored = any(entry.position for entry in entries)
    names = (opponent_name(_opponent_of(entry, given), scored) for entry in entries)
    if not any(entry.play for entry in entries):  # a stranger differs only in the play
        names = (throws_as(name, scored) if name == DEFAULT_OPPONENT else name for name in names)
    return listed(list(dict.fromkeys(names)))


def _opponent_of(entry: Entry, given: "OpponentGiven | None") -> OpponentGiven:
    return (entry.opponent or DEFAULT_OPPONENT) if given is None else given


def review_deal(entry: Entry, given: "OpponentGiven | None" = None) -> ReviewedDeal:
    """Grades every choice in a deal, against the opponent `given`, or else the entry's own."""
    assert entry.throw  # the reader was asked for choices
    ranked = throws_of(entry, given)
    graded = grade_throw(ranked, entry.throw, entry.starter)
    win_loss = graded.for_wins.loss if graded.for_wins else 0
    cost = Cost(graded.measure, graded.standing.loss, throw_yardsticks(ranked), win_loss)
    opponent, at_lead = ranked.values.opponent, position_at_lead(entry)
    choices = (
        grade_choices(entry.play, opponent, at_lead, entry.by or USUAL_BY) if entry.play else []
    )
    if entry.play and entry.is_card_drill:  # all else was chosen for me
        asked = entry.play.my_cards[-1:]
        choices = [choice for choice in choices if any(choice.moment is at for at, _ in asked)]
        graded = graded._replace(kind=None, skunk_play=None)
    cards = [_reviewed_card(entry, choice) for choice in choices]
    return ReviewedDeal(
        entry, graded, cost, cards, _chances(Forecaster(opponent), entry, ranked, graded)
    )


def _reviewed_card(entry: Entry, choice: Choice) -> ReviewedCard:
    assert entry.play and entry.role
    moves, position, grade = choice.moment.moves, choice.ranked.position, choice.graded.grade
    return ReviewedCard(
        choice,
        laid=" ".join(laid.card for laid in entry.play.plays[:moves]),
        held=" ".join(map(card_name, choice.moment.held)),
        score=position.text(entry.role) if position else None,
        cost=Cost(
            choice.graded.measure, grade.by_loss, card_yardsticks(choice), grade.win_loss or 0
        ),
    )


def _chances(
    forecaster: Forecaster, entry: Entry, ranked: RankedThrows, graded: GradedThrow
) -> Chances | None:
    if not (entry.position and graded.for_wins and entry.throw):
        return None
    values, (choice, _, loss) = ranked.values, graded.for_wins
    before = float(forecaster.before_deal(entry.position, values.role).win)
    cut = thrown = choice.win or 0
    if entry.starter:
        place, starters = values.throws.index(entry.throw), starters_meant(entry.starter)
        cut = forecaster.after_throw(values, entry.position, [place], starters).win.item()
    return Chances(before, thrown + loss, thrown, cut, outcome_of(entry))
