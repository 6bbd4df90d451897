"""`peg`: scores a play card by card, and values my cards when it is my turn."""

from operator import gt
from typing import TYPE_CHECKING, NamedTuple

from cribstats.analysis.card_advice import Advice, rank_cards
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.api.arguments import Score, position_and_roles, stakes_for
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import CardGrade, grade_choices
from cribstats.coaching.play_explanation import PlayFacts, against_an_expert, read_their_hand
from cribstats.errors import CardError, InputError, argument
from cribstats.formats.own_cards import OwnCards
from cribstats.formats.play_notation import Move, read_moves
from cribstats.formats.records import Columns, columns_of, frame_of
from cribstats.formats.written_play import Laid, WrittenPlay, follow_play
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.game.view import View, play_so_far, score_of, turn_of
from cribstats.notation import Cards, Written, as_hand, card_name, parts_of
from cribstats.position import Position
from cribstats.render.text.peg import calls
from cribstats.rules import DEFAULT_OPPONENT, WIN_COLUMNS, Role, Rules, rules_for
from cribstats.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from cribstats.api.explanations import CardComparison, CardExplanation


class Question(NamedTuple):
    """The arguments of `peg`, once they have been read and checked."""

    moves: list[Move]
    own: OwnCards
    roles: tuple[Role, ...]
    position: Position | None
    opponent: OpponentGiven
    rules: Rules
    by: str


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
    question: Question  # what was asked, which `explain` asks again

    def explain(self, other: Cards | None = None) -> "CardExplanation | CardComparison":
        """Their replies, what they seem to hold, and why the best card is best, as a record.

        Given an `other` card, it is how the best compares with that one.
        """
        from cribstats.api.explanations import CardExplanation, card_comparison

        result, facts, *_ = _answer(self.question, explain=True)
        if other is not None:
            return card_comparison(facts.cards, other)
        return CardExplanation(
            result.advice or [], result.holds, result.graded or [], result.styles, facts
        )

    def to_frame(self) -> "pd.DataFrame":
        """As in CSV: a row for each card that I may lay, or if it is not my turn, for each laid."""
        return frame_of(
            [peg_columns(self, any(card.win is not None for card in self.advice or ()))]
        )


def advice_columns(scored: bool, replies: bool = False) -> list[str]:
    """The fields of an Advice that have values."""
    empty = (*WIN_COLUMNS * (not scored), *["replies"] * (not replies))
    return [name for name in Advice._fields if name not in empty]


def peg_columns(result: Pegging, scored: bool) -> Columns:
    if result.advice is not None:
        return columns_of([card._asdict() for card in result.advice], advice_columns(scored))
    rows = [laid._asdict() | {"combinations": calls(laid.combinations)} for laid in result.plays]
    return columns_of(rows, ["player", "card", "count", "points", "combinations"])


class PegReport(NamedTuple):
    """The result of `peg`, with the records behind it."""

    result: Pegging
    facts: PlayFacts
    assumed: list[str]  # sentences on how the question was taken
    notes: list[str]  # about input that was used, but looks wrong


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
    """`played` is every card so far, pone's lead first, with "go" where one was said.

    `hand` is the cards kept, played or not; `seen` is the starter, then the throw; `score` is
    the board as it stands now, and `by` what is played for. `explain` adds `holds`, `styles`,
    and the `replies` to each card. An impossible play raises PlayError.
    A player's `View` gives the cards, role, score and variant.
    """
    if isinstance(played, View):
        if played.starter is None:
            raise InputError("This view is of a throw, not of the play. Give it to analyse.")
        view, seen = played, [played.starter, *played.thrown]
        played, hand, role, variant = play_so_far(view), turn_of(view).keep, view.role, view.variant
        score = score or score_of(view)
    return peg_report(played, hand, role, seen, score, opponent, variant, explain, by).result


def peg_report(
    played: Cards,
    hand: Cards | None,
    role: str | None,
    seen: Cards,
    score: Score | None,
    opponent: OpponentGiven,
    variant: str,
    explain: bool = False,
    by: str | None = None,
) -> PegReport:
    rules = rules_for(variant)
    position, roles = position_and_roles(score, role, rules)
    own, by = _own_cards(hand, seen, rules), stakes_for(by, scored=position is not None)
    question = Question(read_moves(played), own, roles, position, opponent, rules, by)
    return _answer(question, explain)


def written_play(
    played: Cards, hand: Cards | None, role: str | None, seen: Cards, rules: Rules
) -> WrittenPlay:
    """The play so far, with no advice."""
    own = _own_cards(hand, seen, rules)
    return follow_play(read_moves(played), own, rules.roles_for(role), rules)


def _answer(question: Question, explain: bool) -> PegReport:
    moves, own, roles, position, opponent, rules, by = question
    if not own.keep and (position is not None or explain):
        cause = "A score is used only for advice" if position else "Only advice can be explained"
        raise InputError(f"{cause}: add the cards you kept, with {argument('hand')}.")
    written = follow_play(moves, own, roles, rules)

    cards, instead, graded, reading, notes = None, None, [], None, []
    if own.keep:
        rival, now = opponent_from(opponent, rules, scored=position is not None), written.moment()
        if now.playable and not written.cards_left_out:
            cards = rank_cards(now.turn, now.playable, rival, position, by)
            instead = against_an_expert(cards)
        if position and any(map(gt, now.pegged, position)):
            notes.append(
                f"You have pegged {now.pegged[0]} and they {now.pegged[1]}, which is more than "
                "the score. Give the score as it stands now, not as it was before the deal."
            )
        at_lead = position and position.before(*now.pegged)
        graded = [choice.graded for choice in grade_choices(written, rival, at_lead, by)]
        if explain and rules.players == 2:
            reading = read_their_hand(Beliefs(rival, now.turn, position))

    advice = cards.advice if cards else []
    if written.cards_left_out:
        notes.append(
            "The play is followed only as far as the first forgotten card, so the "
            f"{counted(written.cards_left_out, 'card')} after it can be neither scored nor graded."
        )
    result = Pegging(
        written.plays,
        written.points,
        written.state.play.count,
        turn=written.turn,
        player=written.player,
        advice=[card if explain else card._replace(replies=None) for card in advice]
        if written.is_my_turn and not written.cards_left_out
        else None,
        question=question,
        against_an_expert=instead,
        styles=reading.styles if reading else None,
        graded=[card.grade for card in graded] if own.keep else None,
        holds=dict(zip(RANKS, reading.holds.believed, strict=True)) if reading else None,
    )
    assumed = [f"You are {written.player}."] if len(roles) > 1 else []
    if position:
        assumed.append(f"The starter is {card_name(own.starter) if own.starter else 'not known'}.")
        assumed.append("The score is taken to include what has been pegged so far.")
    return PegReport(result, PlayFacts(written, cards, graded, reading, instead), assumed, notes)


def _own_cards(hand: Cards | None, seen: Cards, rules: Rules) -> OwnCards:
    """Either may have labels, which then say what each card is."""
    held, shown = {} if hand is None else parts_of(hand), parts_of(seen)
    if twice := held.keys() & shown.keys() - {"cards"}:
        raise CardError(f"The {min(twice)} is given with the hand and with the seen cards too.")
    parts, plain = held | shown, shown.get("cards", [])
    keep, throw, cut = held.get("cards", []), parts.get("discard", []), parts.get("starter", [])
    keep = parts.get("keep", keep)
    if not cut and (throw or not len(plain) == rules.thrown == 2):  # two alone are a throw
        cut, plain = plain[:1], plain[1:]
    throw = throw + plain
    if len(cut) > 1 or len(throw) > rules.thrown:
        raise CardError(
            f"Seen cards are the starter and your throw: {rules.thrown + 1} at most, "
            f"not {len(cut + throw)}."
        )
    _check_one_pack([*keep, *throw, *cut])
    if hand is not None and len(keep) != rules.kept:
        raise CardError(
            f"Your hand is the {rules.kept} cards that you kept, played or not, "
            f"but this has {len(keep)}. Write them together, as in {argument('hand', '2-5-8-9')}."
        )
    return OwnCards(keep, throw, cut[0] if cut else None)


def _check_one_pack(cards: list[Written]) -> None:
    as_hand([card for card in cards if card[1] is not None])
    as_hand([(rank, None) for rank, _ in cards])
