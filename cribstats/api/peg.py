"""`peg`: scores a play card by card, and values my cards when it is my turn."""

from typing import NamedTuple

from cribstats.analysis.card_advice import Advice, RankedCards, rank_cards
from cribstats.api.arguments import Score, opponent_from, position_and_roles
from cribstats.errors import CardError, InputError
from cribstats.formats.play_notation import read_moves
from cribstats.formats.written_play import Laid, OwnCards, follow_play
from cribstats.models.opponents import Opponent
from cribstats.notation import Cards, Written, as_hand, card_name, read_cards
from cribstats.rules import DEFAULT_OPPONENT, Rules, rules_for


class Pegging(NamedTuple):
    plays: list[Laid]
    points: dict[str, int]
    count: int  # type: ignore[assignment]
    turn: str | None  # None once the play is over
    player: str | None  # whose hand was given
    advice: list[Advice] | None  # on that player's turn, best first; empty if they must say go


class PegReport(NamedTuple):
    """The result of `peg`, with what the command also tells."""

    result: Pegging
    cards: RankedCards | None  # if I have a card to lay
    starter: str | None


def peg(
    played: Cards = "",
    *,
    hand: Cards | None = None,
    role: str | None = None,
    seen: Cards = "",
    score: Score | None = None,
    opponent: str | Opponent = DEFAULT_OPPONENT,
    variant: str = "standard",
) -> Pegging:
    """`played` is every card so far, pone's lead first, with "go" where one was said.

    `hand` is the cards kept, played or not; `seen` is the starter, then the throw; `score` is
    the board as it stands now. An impossible play raises PlayError.
    """
    return peg_report(played, hand, role, seen, score, opponent, variant).result


def peg_report(
    played: Cards,
    hand: Cards | None,
    role: str | None,
    seen: Cards,
    score: Score | None,
    opponent: str | Opponent,
    variant: str,
) -> PegReport:
    rules = rules_for(variant)
    position, roles = position_and_roles(score, role, rules)
    moves, own = read_moves(played), _own_cards(hand, seen, rules)
    if position is not None and hand is None:
        raise InputError("A score is used only for advice: add the cards you kept, with --hand.")
    written = follow_play(moves, own, roles, rules)

    play, names = written.state.play, rules.seat_names
    cards = None
    advice: list[Advice] | None = [] if written.is_my_turn else None
    if written.is_my_turn and written.playable:
        rival = opponent_from(opponent, rules, scored=position is not None)
        cards = rank_cards(written.turn(), written.playable, rival, position)
        advice = cards.advice
    turn = None if play.over else names[play.turn]
    player = None if written.seat is None else names[written.seat]
    result = Pegging(written.plays, written.points, play.count, turn, player, advice)
    return PegReport(result, cards, card_name(own.starter) if own.starter else None)


def _own_cards(hand: Cards | None, seen: Cards, rules: Rules) -> OwnCards:
    shown, keep = read_cards(seen), [] if hand is None else read_cards(hand)
    if len(shown) > rules.thrown + 1:
        raise CardError(
            f"Seen cards are the starter and your throw: {rules.thrown + 1} at most, "
            f"not {len(shown)}."
        )
    _check_one_pack([*keep, *shown])
    if hand is not None and len(keep) != rules.kept:
        raise CardError(
            f"Your hand is the {rules.kept} cards that you kept, played or not, "
            f"but this has {len(keep)}. Write them in quotes, or as in --hand 2-5-8-9."
        )
    if not shown or len(shown) == rules.thrown == 2:  # two cards alone are a two-card throw
        return OwnCards(keep, shown, None)
    return OwnCards(keep, shown[1:], shown[0])


def _check_one_pack(cards: list[Written]) -> None:
    as_hand([card for card in cards if card[1] is not None])
    as_hand([(rank, None) for rank, _ in cards])
