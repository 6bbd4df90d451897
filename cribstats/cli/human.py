"""The person at the keyboard, who makes the moves of player 0."""

from collections.abc import Sequence
from random import Random

from cribstats.analysis.card_advice import rank_cards
from cribstats.cards import NAMES, Card, Hand, card_text
from cribstats.cli.asking import ask
from cribstats.cli.coach import Coach
from cribstats.cli.output import say
from cribstats.coaching.grades import grade_card
from cribstats.errors import InputError, quoted
from cribstats.formats.reading.entries import Entry
from cribstats.game.events import CardLaid, Event, GoPoint
from cribstats.game.moves import Claim, Go, Lay, Move, Throw
from cribstats.game.state import GameState
from cribstats.game.view import View, turn_of
from cribstats.notation import as_written, could_mean, read_cards
from cribstats.position import Position
from cribstats.render.text.game import event_lines, shown_cards
from cribstats.render.text.peg import advice_lines

YOU = 0


class Human:
    def __init__(self, state: GameState, names: Sequence[str], coach: Coach) -> None:
        self._state, self._names, self._coach = state, names, coach
        self._claimed = 0

    def tell(self, events: Sequence[Event]) -> None:
        for event in events:
            if self._claimed > event.points and event.player == YOU:
                say([f"  You claimed {self._claimed}, which is too many."])
            self._claimed = 0
            say(event_lines(event, self._names, self._state.rules))

    def move(self) -> Move:
        """Asks, unless there is no choice."""
        state = self._state
        if state.phase == "claim":
            return self._claim(state.unclaimed)
        view = state.view(Random(0))
        if state.phase == "throw":
            return self._throw(view)
        if len(view.legal) > 1:
            return self._lay(view)
        return Lay(view.legal[0]) if view.legal else Go()

    def _throw(self, view: View) -> Throw:
        state = self._state
        assert state.starter is not None  # the log's row is written before the cut, and needs it
        entry = Entry(state.deal, state.rules, Hand(view.hand), view.role, self._position(view))
        entry = entry._replace(starter=as_written(state.starter))
        throw, _ = self._coach.take_throw(entry, hints=True)
        return Throw(throw)

    def _lay(self, view: View) -> Lay:
        opponent = self._coach.opponent_in(self._state.rules, scored=True)
        legal = [as_written(card) for card in view.legal]
        ranked = rank_cards(turn_of(view), legal, opponent, self._position(view))
        card = ask(
            f"Count {view.count}. You hold {card_text(view.hand)}. Lay:",
            lambda text: _card_to_lay(text, view),
            lambda: advice_lines(ranked),
        )
        self._coach.note_card(self._state.deal, view.pile, grade_card(ranked, NAMES[card]))
        return Lay(card)

    def _claim(self, event: Event) -> Claim:
        if isinstance(event, CardLaid):
            question = f"You lay {NAMES[event.cards[0]]} for {event.count}."
        elif isinstance(event, GoPoint):
            question = "It is your go."
        else:
            question = shown_cards(event, self._names)
        self._claimed = ask(f"{question} Points? [0]", _points)
        return Claim(self._claimed)

    def _position(self, view: View) -> Position | None:
        return Position(*view.scores) if self._state.rules.players == 2 else None


def _card_to_lay(text: str, view: View) -> Card:
    if text.lower() == "go":
        raise InputError(f"A player who can play must: you may lay {card_text(view.legal)}.")
    named = read_cards(text)
    if len(named) != 1:
        raise InputError("Name one card, or type hint or quit.")
    # Suits do not matter in the play, so a rank is always enough.
    held = [card for card in view.hand if could_mean(named[0], card)]
    if not held:
        raise InputError(f"You do not hold {text.upper()}.")
    if held[0] not in view.legal:
        raise InputError(f"{NAMES[held[0]]} would take the count of {view.count} past 31.")
    return held[0]


def _points(text: str) -> int:
    if text and not (text.isascii() and text.isdigit() and len(text) < 3):
        raise InputError(f"Type a number of points, not {quoted(text)}.")
    return int(text or 0)
