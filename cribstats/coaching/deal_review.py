"""Reviews one deal: the throw, each card, the chance of winning as it went, and how it ended."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from cribstats.analysis.card_advice import RankedCards, rank_cards
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.ranking import WINS_ALONE, losses, measure, ties_for_best
from cribstats.analysis.throw_advice import Option, RankedThrows, rank_throws
from cribstats.cards import JACK, rank_of
from cribstats.coaching.cards import CardGrade, grade_card
from cribstats.coaching.grades import Grade
from cribstats.coaching.throws import grade_throw
from cribstats.formats.reading.entries import Entry
from cribstats.formats.written_play import Moment, WrittenPlay
from cribstats.game.opponents import OpponentGiven, opponent_from, opponent_name
from cribstats.game.players import BookPlayer, CasualPlayer
from cribstats.models.opponents import Opponent
from cribstats.notation import (
    Written,
    as_hand,
    as_written,
    card_name,
    card_names,
    read_cards,
    starters_meant,
    unsuited_hand,
)
from cribstats.position import Position, by_seat
from cribstats.rules import DEFAULT_OPPONENT, HEELS, THROWS_FOR, throws_as
from cribstats.scoring.show import itemise
from cribstats.stakes import USUAL_BY
from cribstats.words import listed

YARDSTICKS = ("random", *THROWS_FOR)  # the built-in players that a review compares you with


class CardTurn(NamedTuple):
    """The point in a play at which a card was chosen."""

    laid: str  # the cards and gos before it
    held: str
    score: str | None  # as it stood
    figures: CardGrade
    win: float  # my chance once the card was laid, or 0 with no score

    @property
    def number(self) -> int:
        """Which card of the deal's play this is, counting both players' cards from 1."""
        return 1 + sum(card != "go" for card in self.laid.split())


class Decision(NamedTuple):
    """One throw or one card that the player chose."""

    entry: Entry
    grade: Grade
    yardsticks: dict[str, float]  # by built-in player: what it would have lost here
    turn: CardTurn | None = None  # for a card


class Chances(NamedTuple):
    """My chance of winning at each stage of a deal with a score."""

    before: float
    dealt: float  # with the best throw
    thrown: float
    cut: float  # the same as `thrown`, if the starter is not known
    outcome: float | None  # 1 or 0, if the game is known to have ended in this deal


class ReviewedDeal(NamedTuple):
    entry: Entry
    decisions: list[Decision]
    throw: Grade  # even in a drill of cards, where it was not the player's choice
    option: Option  # the throw, ranked on points whether or not there is a score
    best_for_points: str
    best_for_wins: str | None  # with a score
    luck: float | None  # with a starter: the net that it gave, less the average
    chances: Chances | None  # with a score

    @property
    def turns(self) -> list[CardTurn]:
        return [decision.turn for decision in self.decisions if decision.turn]

    @property
    def play_is_graded(self) -> bool:
        return self.entry.play is not None and self.entry.rules.players == 2


def review_deal(entry: Entry, given: "OpponentGiven | None" = None) -> ReviewedDeal:
    """Grades the player's throw and cards in one logged deal, and works out their luck and their
    chances of winning. `given` is an opponent to assume in place of the one in the entry."""
    assert entry.throw  # the reader was asked for choices
    ranked, throw = throws_of(entry, given), entry.throw
    grade = grade_throw(ranked, throw)
    decisions = [Decision(entry, grade, _throw_yardsticks(ranked))]
    if play := entry.play:
        at_lead, by = position_at_lead(entry), entry.by or USUAL_BY
        choices = list(choices_in(play, ranked.values.opponent, at_lead, by))
        if entry.is_card_drill:  # all but my last card was chosen for me
            choices = [choice for choice in choices if choice[0] is play.my_cards[-1][0]]
            grade, decisions = grade._replace(habit=None, reason=None), []
        decisions += [_card_decision(entry, *choice) for choice in choices]

    def best_by(name: str) -> str:
        ordered = ranked.ordered_by(name)
        choice = ordered.option_for(throw)
        return choice.discard if choice.rank == 1 else ordered.best.discard

    return ReviewedDeal(
        entry,
        decisions,
        grade,
        option=ranked.ordered_by("total").option_for(throw),
        best_for_points=best_by("total"),
        best_for_wins=best_by(WINS_ALONE) if entry.position else None,
        luck=_luck_of_the_cut(ranked, entry),
        chances=_chances(ranked, entry, grade),
    )


def choices_in(
    play: WrittenPlay, opponent: Opponent, at_lead: Position | None, by: str
) -> Iterator[tuple[Moment, RankedCards, str]]:
    """Yields (moment, ranked cards, card laid) for each of my turns with a real choice, so that it
    can be graded on what I knew then. It stops when the game is won.

    Among three or four there are none: cards are valued only one reply ahead there.
    """
    for moment, card in play.my_cards if opponent.rules.players == 2 else ():
        position = at_lead and at_lead.after(*moment.pegged)
        if position and max(position) >= opponent.rules.target:
            return
        if moment.is_choice:
            ranked = rank_cards(moment.turn, moment.playable, opponent, position, by)
            yield moment, ranked, card_name(card)


def throws_of(entry: Entry, given: "OpponentGiven | None" = None) -> RankedThrows:
    """Ranks every throw from a logged deal's hand, for a hint or to grade the throw that was made.
    `given` is an opponent to assume in place of the one in the entry."""
    assert entry.role  # the reader was asked for choices
    rival = opponent_from(_opponent_of(entry, given), entry.rules, entry.position is not None)
    by = (entry.by or USUAL_BY) if entry.position else None
    return rank_throws(entry.hand, entry.role, rival, entry.position, by)


def opponents_of(entries: Sequence[Entry], given: "OpponentGiven | None" = None) -> str:
    """Names the opponents that these deals are graded against, such as "expert and book", for a
    review's headline. `given` is an opponent to assume in place of each entry's own."""
    scored = any(entry.position for entry in entries)
    names = (opponent_name(_opponent_of(entry, given), scored) for entry in entries)
    if not any(entry.play for entry in entries):  # a stranger differs only in the play
        names = (throws_as(name, scored) if name == DEFAULT_OPPONENT else name for name in names)
    return listed(list(dict.fromkeys(names)))


def _opponent_of(entry: Entry, given: "OpponentGiven | None") -> OpponentGiven:
    return (entry.opponent or DEFAULT_OPPONENT) if given is None else given


def _card_decision(entry: Entry, moment: Moment, ranked: RankedCards, card: str) -> Decision:
    assert entry.play and entry.role
    grade = grade_card(ranked, card)
    turn = CardTurn(
        laid=entry.play.text(moment.moves),
        held=card_names(moment.held),
        score=ranked.position.text(entry.role) if ranked.position else None,
        figures=CardGrade.of(grade, ranked),
        win=next(advice.win or 0 for advice in ranked.advice if advice.card == card),
    )
    return Decision(entry, grade, _card_yardsticks(moment, ranked), turn)


def _throw_yardsticks(ranked: RankedThrows) -> dict[str, float]:
    figures = ranked.values.figures
    lost = losses(measure(figures, ranked.by))
    chosen = {name: lost[ties_for_best(figures[by])] for name, by in THROWS_FOR.items()}
    return {name: float(each.mean()) for name, each in ({"random": lost} | chosen).items()}


def _card_yardsticks(moment: Moment, ranked: RankedCards) -> dict[str, float]:
    turn, view, policy = moment.turn, moment.view, ranked.opponent.play_policy
    lost = dict(zip(ranked.ranks, ranked.by_losses or ranked.point_losses, strict=True))
    by_expert = policy.strategy(turn.moves(policy), turn.held)
    return {
        "random": fmean(lost[rank_of(card)] for card in view.legal),
        "casual": lost[rank_of(CasualPlayer().play(view))],
        "book": lost[rank_of(BookPlayer().play(view))],
        "expert": sum(chance * lost[rank] for rank, chance in by_expert.items()),
    }


def _luck_of_the_cut(ranked: RankedThrows, entry: Entry) -> float | None:
    """Returns a review's measure of luck: the net points of hand and crib with the actual starter,
    less their average over all starters. It is None if the starter or throw is unknown."""
    if not (entry.starter and entry.throw):
        return None
    values, place = ranked.values, ranked.values.throws.index(entry.throw)
    nets = values.hands[place] + values.crib_share * values.crib_by_starter(place)
    return values.on_a_cut(nets, starters_meant(entry.starter)) - float(
        values.figures["net"][place]
    )


def _chances(ranked: RankedThrows, entry: Entry, grade: Grade) -> Chances | None:
    if not (entry.position and entry.throw):
        return None
    values, forecaster = ranked.values, Forecaster(ranked.values.opponent)
    before = float(forecaster.before_deal(entry.position, values.role).win)
    cut = thrown = ranked.option_for(entry.throw).win or 0
    if entry.starter:
        place, starters = values.throws.index(entry.throw), starters_meant(entry.starter)
        cut = forecaster.after_throw(values, entry.position, [place], starters).win.item()
    return Chances(before, thrown + grade.win_loss, thrown, cut, outcome_of(entry))


def position_at_lead(entry: Entry) -> Position | None:
    """Returns the game's score when the play begins: that before the deal, plus the dealer's 2 if
    the starter is a jack. It is None if the entry has no score."""
    if entry.position is None or not entry.starter or entry.starter[0] != JACK:
        return entry.position
    return entry.position.after(*by_seat(0, HEELS, entry.role or "pone"))


def outcome_of(entry: Entry) -> float | None:
    """Returns 1 if I won the game in this deal and 0 if I lost it, so that a review knows where
    games end. It is None if the game went on, or the record does not show."""
    if entry.won is not None:
        return float(entry.won)
    position = position_at_lead(entry)
    if position is None:
        return None
    if max(position) >= entry.rules.target:  # by his heels
        return float(position.own > position.opponent)
    needs = dict(zip((True, False), position.needs(entry.rules), strict=True))
    for is_mine, least, most in _scoring(entry):
        if most >= needs[is_mine]:
            return float(is_mine) if least >= needs[is_mine] else None
        needs[is_mine] -= least
    return None


def _scoring(entry: Entry) -> Iterator[tuple[bool, int, int]]:
    """Yields the deal's pegging and then its hands in scoring order, to find who went out first.
    Each is (is mine, least points, most points), since the record may lack cards or suits."""
    if not entry.play or not entry.starter:  # without the starter, his heels is in doubt
        return
    for laid in entry.play.plays:
        yield laid.player == entry.role, laid.points, laid.points
    if not entry.play.state.play.over:
        return
    mine = [
        as_written(c, entry.hand.suited) for c in entry.hand.cards if c not in (entry.throw or ())
    ]
    cards = [p.card for p in entry.play.plays if p.player != entry.role and p.card != "go"]
    for is_mine, keep in by_seat((True, mine), (False, read_cards(cards)), entry.role or "pone"):
        yield is_mine, *_show(keep, entry.starter, entry.rules.kept)


def _show(keep: list[Written], starter: Written, kept: int) -> tuple[int, int]:
    """Returns the least and the most that a kept hand can score with the starter. They differ when
    the log lacks suits, or has fewer than the `kept` cards of a full hand."""
    cards = [*keep, starter]
    if len(keep) < kept:
        return 0, 29
    if all(suit is not None for _, suit in cards):
        return (itemise(as_hand(cards), crib=False).total,) * 2
    points = itemise(unsuited_hand(rank for rank, _ in cards), crib=False).total
    return points, points + any(rank == JACK for rank, _ in keep)
