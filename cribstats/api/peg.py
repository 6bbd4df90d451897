"""`peg`: scores a play card by card, and values my cards when it is my turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import gt
from typing import TYPE_CHECKING, Any, NamedTuple

from cribstats.analysis.card_advice import Advice, RankedCards, rank_cards
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.api.arguments import Score, position_and_roles, stakes_for
from cribstats.cards import RANKS
from cribstats.coaching.card_explanation import (
    CardComparison,
    card_explanation_blocks,
    compare_cards,
    reading_blocks,
)
from cribstats.coaching.cards import CardGrade, against_an_expert, grade_card
from cribstats.coaching.deal_review import choices_in
from cribstats.coaching.grades import Grade
from cribstats.errors import CardError, InputError, argument
from cribstats.formats.blocks import Block, Document
from cribstats.formats.play_notation import Move, read_moves
from cribstats.formats.records import Columns, columns_of, frame_of, rows_of
from cribstats.formats.written_play import Laid, OwnCards, WrittenPlay, follow_play
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.game.view import View, play_so_far, score_of, turn_of
from cribstats.notation import (
    Cards,
    as_hand,
    card_name,
    check_parts_agree,
    dealt_among,
    parts_of,
    unsuited_hand,
)
from cribstats.position import Position
from cribstats.render import peg as words
from cribstats.rules import DEFAULT_OPPONENT, WIN_COLUMNS, Role, Rules, rules_for
from cribstats.words import counted

if TYPE_CHECKING:
    import pandas as pd


class PegQuestion(NamedTuple):
    """The arguments of `peg`, once they have been read and checked."""

    moves: list[Move]
    own: OwnCards
    roles: tuple[Role, ...]
    position: Position | None
    opponent: OpponentGiven
    rules: Rules
    by: str

    @classmethod
    def of(
        cls,
        played: Cards,
        hand: Cards | None,
        role: str | None,
        seen: Cards,
        score: Score | None,
        opponent: OpponentGiven,
        variant: str,
        by: str | None,
    ) -> "PegQuestion":
        rules = rules_for(variant)
        position, roles = position_and_roles(score, role, rules)
        own, by = _own_cards(hand, seen, rules), stakes_for(by, scored=position is not None)
        return cls(read_moves(played), own, roles, position, opponent, rules, by)

    def follow(self) -> WrittenPlay:
        return follow_play(self.moves, self.own, self.roles, self.rules)


@dataclass(frozen=True, repr=False)
class CardExplanation(Document):
    advice: list[Advice]  # best first, with their replies. Empty unless I have a card to lay
    holds: dict[str, float] | None  # the chance that they hold each rank, with two players
    graded: list[CardGrade]
    styles: dict[str, float] | None  # and that they are playing in each style
    blocks: Sequence[Block] = field(compare=False)


class Pegging(NamedTuple):
    """The result of `peg`."""

    plays: list[Laid]
    points: dict[str, int]
    count: int  # type: ignore[assignment]
    turn: str | None  # None once the play is over
    player: str | None  # whose hand was given
    advice: list[Advice] | None  # on that player's turn, best first; empty if they must say go
    graded: list[CardGrade] | None  # with a hand: each choice that has been made
    holds: dict[str, float] | None  # with `explain`: the chance that they hold each rank
    against_an_expert: str | None  # the card to lay instead, where that makes a difference
    styles: dict[str, float] | None  # with `explain`: the chance that they play in each style
    question: PegQuestion  # what was asked, which `explain` asks again

    def explain(self, other: Cards | None = None) -> CardExplanation | CardComparison:
        """Returns an explanation of the advice: why the best card is best, how the opponent may
        reply, and what the opponent seems to hold. It prints as text, and has the figures as
        fields.

        Given an `other` card, it returns a comparison of the best card with that one.
        """
        answer = PegAnswer(self.question, explain=True)
        if other is not None:
            return answer.compared_with(other)
        told = answer.result()
        advice, graded = told.advice or [], told.graded or []
        return CardExplanation(advice, told.holds, graded, told.styles, answer.blocks())

    def to_frame(self) -> "pd.DataFrame":
        """Returns the table that `peg --format csv` writes, as a DataFrame.

        On my turn there is a row for each card that I may lay: `card`, `value`, `probability`,
        `own` and `theirs`, and with a score the chances. Otherwise there is one for each card laid:
        `player`, `card`, `count`, `points` and `combinations`.
        """
        return frame_of([peg_columns(self)])


def peg(
    played: Cards | View = "",
    *,
    hand: Cards | None = None,
    role: str | None = None,
    seen: Cards = "",
    score: Score | None = None,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    explain: bool = False,
    by: str | None = None,
) -> Pegging:
    """Scores a play, and with a `hand` says what to lay. An impossible play raises PlayError.

    `played` is every card so far, pone's lead first, with "go" where one was said. `hand` is the
    cards kept, played or not; `seen` is the starter, then the throw; `score` is the board as it
    stands now, and `by` what is played for. `explain` adds `holds`, `styles`, and the `replies`
    to each card. A player's `View` gives the cards, role, score and variant.
    """
    if isinstance(played, View):
        if played.starter is None:
            raise InputError("This view is of a throw, not of the play. Give it to analyse.")
        view, seen = played, [played.starter, *played.thrown]
        played, hand, role, variant = play_so_far(view), turn_of(view).keep, view.role, view.variant
        score = score or score_of(view)
    question = PegQuestion.of(played, hand, role, seen, score, opponent, variant, by)
    return PegAnswer(question, explain).result()


class PegAnswer:
    """All that `peg` finds out. The result in Python, the terminal and the site come from this."""

    def __init__(self, question: PegQuestion, explain: bool) -> None:
        _, own, _, position, opponent, rules, by = self.question = question
        if not own.keep and (position is not None or explain):
            cause = (
                "A score is used only for advice" if position else "Only advice can be explained"
            )
            raise InputError(f"{cause}: add the cards you kept, with {argument('hand')}.")
        self.play, self._explain = question.follow(), explain
        self.notes: list[str] = []  # about input that was used, but looks wrong
        self.cards: RankedCards | None = None  # if I have one to lay
        self._instead: str | None = None  # against an expert
        self._grades: list[tuple[Grade, RankedCards]] = []
        self._beliefs: Beliefs | None = None
        if self.play.cards_left_out:
            self.notes.append(
                "The play is followed only as far as the first forgotten card, so the "
                f"{counted(self.play.cards_left_out, 'card')} after it can be neither scored nor "
                "graded."
            )
        if not own.keep:
            return
        rival, now = opponent_from(opponent, rules, scored=position is not None), self.play.moment()
        if now.playable and not self.play.cards_left_out:
            self.cards = rank_cards(now.turn, now.playable, rival, position, by)
            self._instead = against_an_expert(self.cards)
        if position and any(map(gt, now.pegged, position)):
            self.notes.append(
                f"You have pegged {now.pegged[0]} and they {now.pegged[1]}, which is more than "
                "the score. Give the score as it stands now, not as it was before the deal."
            )
        choices = choices_in(self.play, rival, position and position.before(*now.pegged), by)
        self._grades = [(grade_card(ranked, card), ranked) for _, ranked, card in choices]
        if explain and rules.players == 2:
            self._beliefs = Beliefs(rival, now.turn, position)

    def result(self) -> Pegging:
        play, beliefs = self.play, self._beliefs
        advice = self.cards.advice if self.cards else []
        advice = [card if self._explain else card._replace(replies=None) for card in advice]
        return Pegging(
            play.plays,
            play.points,
            play.state.play.count,
            play.turn,
            play.player,
            advice=advice if play.is_my_turn and not play.cards_left_out else None,
            graded=[CardGrade.of(*each) for each in self._grades] if play.own.keep else None,
            holds=dict(zip(RANKS, beliefs.holds().believed, strict=True)) if beliefs else None,
            against_an_expert=self._instead,
            styles=beliefs.styles() if beliefs else None,
            question=self.question,
        )

    def blocks(self) -> list[Block]:
        """Returns the paragraphs and tables that the `peg` command prints. The first is the advice,
        or says whose turn it is."""
        blocks: list[Block] = [words.whose_turn(self.play)]
        if cards := self.cards:
            key = " ".join([*words.key_to_cards(cards), *self._assumptions()])
            blocks = [words.what_to_lay(cards, self._instead), words.card_table(cards), key]
            blocks += card_explanation_blocks(cards) if self._beliefs else []
        blocks += reading_blocks(self._beliefs) if self._beliefs else []
        return blocks + words.play_blocks(self.play, [grade for grade, _ in self._grades])

    def compared_with(self, card: Cards) -> CardComparison:
        if self.cards is None or self.question.rules.players > 2:
            cause = "Cards are compared only with two players, when you have one to lay"
            raise InputError(f"{cause} from your {argument('hand')}.")
        return compare_cards(self.cards, card)

    def _assumptions(self) -> list[str]:
        starter = self.question.own.starter
        told = [f"You are {self.play.player}."] if len(self.question.roles) > 1 else []
        if self.question.position:
            told.append(f"The starter is {card_name(starter) if starter else 'not known'}.")
            told.append("The score is taken to include what has been pegged so far.")
        return told


def peg_columns(result: Pegging, with_replies: bool = False) -> Columns:
    """Returns the result of `peg` as columns by name, for CSV or a DataFrame. On my turn there is a
    row for each card that I may lay, and otherwise one for each card laid."""
    if result.advice is None:
        calls = [words.calls(laid.combinations) for laid in result.plays]
        return columns_of(result.plays, Laid._fields) | {"combinations": calls}
    names = [name for name in Advice._fields if result.question.position or name not in WIN_COLUMNS]
    return columns_of(result.advice, [name for name in names if with_replies or name != "replies"])


def peg_record(result: Pegging, explain: bool) -> dict[str, Any]:
    """The result as the object that `peg --format json` writes, without what is not known."""
    record: dict[str, Any] = {"points": result.points, "count": result.count, "turn": result.turn}
    record["plays"] = [
        laid._asdict() | {"combinations": [{"kind": k, "points": n} for k, n in laid.combinations]}
        for laid in result.plays
    ]
    if result.advice is not None:
        record["advice"] = rows_of(peg_columns(result, with_replies=explain))
    if result.against_an_expert:
        record["against_an_expert"] = result.against_an_expert
    if result.graded is not None:
        at_the_stakes = ["win_loss", "by_loss"] if result.question.position else []
        record["graded"] = rows_of(
            columns_of(result.graded, ["card", "best", "loss", *at_the_stakes])
        )
    if result.holds is not None:
        record |= {"holds": result.holds, "styles": result.styles}
    return record


def _own_cards(hand: Cards | None, seen: Cards, rules: Rules) -> OwnCards:
    """Reads the arguments `hand` and `seen` of `peg`, and returns what I knew before the play: my
    keep, my throw and the starter.

    `hand` is the keep, and `seen` the starter and then the throw, unless words such as "threw" and
    "cut" say otherwise. Two cards alone in `seen` are the throw.
    """
    held, shown = {} if hand is None else parts_of(hand), parts_of(seen)
    if twice := held.keys() & shown.keys() - {"cards"}:
        raise CardError(f"The {min(twice)} is given with the hand and with the seen cards too.")
    parts, plain = held | shown, shown.get("cards", [])
    keep, throw, cut = held.get("cards", []), parts.get("discard", []), parts.get("starter", [])
    keep = parts.get("keep", keep)
    is_just_the_throw = not throw and len(plain) == 2 and rules.thrown == 2
    if not cut and not is_just_the_throw:
        cut, plain = plain[:1], plain[1:]
    throw = throw + plain
    if len(cut) > 1 or len(throw) > rules.thrown:
        raise CardError(
            f"Seen cards are the starter and your throw: {rules.thrown + 1} at most, "
            f"not {len(cut + throw)}."
        )
    cards = [*keep, *throw, *cut]  # they must fit one pack, though only some may have suits
    as_hand([card for card in cards if card[1] is not None])
    unsuited_hand(rank for rank, _ in cards)
    if hand is not None and len(keep) != rules.kept:
        raise CardError(
            f"Your hand is the {rules.kept} cards that you kept, played or not, "
            f"but this has {len(keep)}. Write them together, as in {argument('hand', '2-5-8-9')}."
        )
    check_parts_agree(held, dealt_among(held, rules.dealt))
    return OwnCards(keep, throw, cut[0] if cut else None)
