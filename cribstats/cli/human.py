"""The person at the keyboard, who makes the moves of player 0."""

from collections.abc import Sequence
from random import Random

from cribstats.analysis.card_advice import RankedCards, rank_cards
from cribstats.api.opponents import opponent_from
from cribstats.cards import NAMES, Hand, card_text
from cribstats.cli.asking import ask, ask_card, on_second_thoughts
from cribstats.cli.coach import Coach
from cribstats.cli.output import say
from cribstats.coaching.card_grades import grade_card
from cribstats.coaching.play_explanation import against_an_expert
from cribstats.errors import InputError, quoted
from cribstats.formats.play_notation import play_text
from cribstats.formats.reading.entries import Entry
from cribstats.game.events import CardLaid, CribShown, Event, GoPoint, HandShown, SaidGo
from cribstats.game.moves import Claim, Go, Lay, Move, Throw
from cribstats.game.state import GameState
from cribstats.game.view import View, turn_of
from cribstats.notation import Written, as_written, card_name
from cribstats.position import Position
from cribstats.render.blocks import as_lines
from cribstats.render.text.drills import card_warning_lines
from cribstats.render.text.game import event_lines, shown_cards
from cribstats.render.text.peg import advice_blocks

YOU = 0


class Human:
    def __init__(
        self, state: GameState, names: Sequence[str], coach: Coach, hints_against: str
    ) -> None:
        self._hints_against = hints_against
        self._state, self._names, self._coach = state, names, coach
        self._claimed = 0
        self._last_to_lay: int | None = None

    def tell(self, events: Sequence[Event]) -> None:
        """Tells the coach first, so that the log has all that the screen has."""
        self._tell_coach()
        for event in events:
            if self._claimed > event.points and event.player == YOU:
                say([f"  You claimed {self._claimed}, which is too many."])
            self._claimed = 0
            if isinstance(event, CardLaid):
                self._last_to_lay = event.player
            # Whoever laid the last card just takes the point, and does not say go as well.
            if not (isinstance(event, SaidGo) and event.player == self._last_to_lay):
                say(event_lines(event, self._names, self._state.rules))
        if self._state.phase == "deal":
            self._coach.review_deal()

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
        return Throw(self._coach.take_throw(entry))

    def _lay(self, view: View) -> Lay:
        held, legal = ([as_written(card) for card in cards] for cards in (view.hand, view.legal))

        coach, rules = self._coach, self._state.rules

        def ranked(against: str | None) -> RankedCards:
            assert against and coach.by  # a game has them
            opponent = opponent_from(against, rules, scored=True)
            return rank_cards(turn_of(view), legal, opponent, self._position(view), coach.by)

        def hint() -> list[str]:
            cards = ranked(self._hints_against)
            return as_lines(advice_blocks(cards, against_an_expert(cards)))

        def warning(card: Written) -> list[str]:
            return card_warning_lines(grade_card(ranked(coach.opponent), card_name(card)))

        def ask_for_one() -> Written:
            return ask_card(held, legal, view.count, hint)

        first = card = ask_for_one()
        if coach.warns and rules.players == 2:
            as_chosen = f"{play_text(self._this_deal())} {card_name(first)} ...".strip()
            coach.note_play(as_chosen, (), ())  # the player may quit on being warned
            card = on_second_thoughts(first, warning, ask_for_one)
            if card != first:
                coach.note_card_taken_back(as_chosen)
        return Lay(view.legal[legal.index(card)])

    def _tell_coach(self) -> None:
        state, events = self._state, self._this_deal()
        shows = [event for event in events if isinstance(event, HandShown | CribShown)]
        shown = [card_text(event.cards[:-1]) for event in shows]
        after = state.scores if state.phase in ("deal", "over") else ()
        self._coach.note_play(play_text(events), shown, after)

    def _this_deal(self) -> list[Event]:
        return [event for event in self._state.events if event.deal == self._state.deal]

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


def _points(text: str) -> int:
    if text and not (text.isascii() and text.isdigit() and len(text) < 3):
        raise InputError(f"Type a number of points, not {quoted(text)}.")
    return int(text or 0)
