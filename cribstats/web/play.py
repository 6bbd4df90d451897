"""The screen for the play: how it stands, the card to lay, and why.

The address has a score, the cards as they were when that was the score, and the cards now. All else
follows from those, so no order of taps and answers can leave the score behind.
"""

from typing import Any

from cribstats.api.peg import PegAnswer, PegQuestion
from cribstats.formats.blocks import Block, Remarks
from cribstats.formats.written_play import WrittenPlay
from cribstats.game.events import CARDS_AND_GOS, Go, Lay
from cribstats.game.state import GameState
from cribstats.position import Position, by_seat, own_first, parse_position
from cribstats.render.peg import game_over, plays_table, standing
from cribstats.rules import Role, Rules, rules_for
from cribstats.web.address import Address, question_in
from cribstats.web.records import Record, records_of

_CARDS = {"hand": None, "seen": "", "played": ""}
_THEN = "_then"  # ends the name of each of those, as it was at the score


def card(address: Address) -> Record:
    """Answers the Play screen: which card to lay in the position that the URL describes. The reply
    has a `headline`, the score, the reasons and table (`first`), and further detail (`more`)."""
    earlier = {name + _THEN: None for name in _CARDS}
    question = question_in(address, **_CARDS, **earlier, discard=None)
    then = {name: question.pop(name + _THEN) or usual for name, usual in _CARDS.items()}
    if discard := question.pop("discard"):
        question["seen"] += f" throw {discard}"
    if not (question["score"] and question["hand"]):
        return _advice(question, None)

    rules = rules_for(question["variant"])
    position, role = parse_position(question["score"], question["role"], rules)
    now = before = PegQuestion.of(**question).follow()
    role = rules.role_at(now.seat or 0)
    if any(name in earlier for name, _ in address):  # or else the score is as it stands now
        hand = then["hand"] if then["played"] else None  # it may not have been whole before that
        earlier_question: dict[str, Any] = question | then | {"hand": hand, "role": role}
        before = PegQuestion.of(**earlier_question).follow()
    pegged_then = _score_in(_replayed(before, Position(0, 0), role, rules), role)
    state = _replayed(now, position.before(*pegged_then), role, rules)
    position = _score_in(state, role)
    if state.phase != "over":
        return _advice(question | {"score": position.text(role), "role": role}, position)
    moves = sum(event.kind in CARDS_AND_GOS for event in state.events)
    blocks: list[Block] = [plays_table(now.plays[:moves])] if moves else []
    return _record(game_over(position, rules), "", role, position, blocks, [])


def _advice(question: dict[str, Any], position: Position | None) -> Record:
    answer = PegAnswer(PegQuestion.of(**question), explain=question["hand"] is not None)
    opening, *blocks = answer.blocks()
    table = blocks[:1] if answer.cards else []
    reasons = [block for block in blocks if isinstance(block, Remarks)]
    more = [block for block in blocks if block not in table + reasons]
    first = [*answer.notes, *reasons[:1], *table, *reasons[1:]]
    stands = standing(answer.play, position)
    return _record(str(opening), stands, answer.play.player, position, first, more)


def _record(
    headline: str,
    stands: str,
    role: str | None,
    position: Position | None,
    first: list[Block],
    more: list[Block],
) -> Record:
    blocks = {"first": records_of(first), "more": records_of(more)}
    return {"headline": headline, "standing": stands, "role": role, "score": position} | blocks


def _replayed(play: WrittenPlay, before_the_cut: Position, role: Role, rules: Rules) -> GameState:
    """Replays a play's cards from the score `before_the_cut`, to find the score that they lead to.
    Returns the game's state after the last move, or after the one that wins the game."""
    scores = by_seat(*before_the_cut, role)
    state = GameState.at_the_lead(rules, starter=play.state.starter, scores=scores)
    for event in play.state.events:
        if state.phase != "over" and event.kind in CARDS_AND_GOS:
            state.apply(Lay(event.cards[0]) if event.cards else Go())
    return state


def _score_in(state: GameState, role: Role) -> Position:
    pone, dealer = state.scores
    return Position(*own_first(pone, dealer, role))
