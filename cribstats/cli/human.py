"""The person at the keyboard, as player 0 of a game."""

from collections.abc import Sequence

from cribstats.api.peg import Advice, advise
from cribstats.cards import NAMES, Card, Hand, card_text
from cribstats.cli.asking import ask
from cribstats.cli.coach import Coach
from cribstats.cli.output import say
from cribstats.errors import InputError, quoted
from cribstats.formats.reading.entries import Entry
from cribstats.game.engine import Event
from cribstats.game.players import turn_of
from cribstats.game.view import View
from cribstats.models.opponents import opponent_for
from cribstats.notation import read_cards
from cribstats.position import Position
from cribstats.render.text.game import event_lines, shown_cards
from cribstats.render.text.peg import advice_lines
from cribstats.render.text.terminal import wrapped
from cribstats.rules import Rules

_WORTH_A_REMARK = 0.25  # points lost by one card


class Human:
    def __init__(self, rules: Rules, names: Sequence[str], coach: Coach) -> None:
        self._rules, self._names, self._coach = rules, names, coach
        self._deal = self._starter = self._claimed = 0

    def watch(self, event: Event) -> None:
        if event.kind == "deal":  # the log's row is written before the cut, so it is told early
            self._deal, self._starter = event.deal, event.cards[-1]
        if self._claimed > event.points and event.player == 0:
            say([f"  You claimed {self._claimed}, which is too many."])
        self._claimed = 0
        say(event_lines(event, self._names, self._rules))

    def discard(self, view: View) -> Sequence[Card]:
        entry = Entry(
            self._deal, self._rules, Hand(view.hand), view.role, self._position(view),
            starter=divmod(self._starter, 4),
        )  # fmt: skip
        throw, _ = self._coach.take_throw(entry, hints=True)
        return throw

    def play(self, view: View) -> Card:
        if len(view.legal) == 1:
            return view.legal[0]
        model = opponent_for(self._coach.opponent, self._rules)
        legal = [divmod(card, 4) for card in view.legal]
        advice = advise(turn_of(view), legal, model, self._position(view))
        card = ask(
            f"Count {view.count}. You hold {card_text(view.hand)}. Lay:",
            lambda text: _card_to_lay(text, view),
            lambda: advice_lines(advice, self._rules.players, self._coach.opponent),
        )
        self._remark_on(card, advice, view)
        return card

    def claim(self, event: Event) -> int:
        if event.kind == "lay":
            question = f"You lay {NAMES[event.cards[0]]} for {event.count}."
        else:
            question = (
                "It is your go." if event.kind == "go point" else shown_cards(event, self._names)
            )
        self._claimed = ask(f"{question} Points? [0]", _points)
        return self._claimed

    def _position(self, view: View) -> Position | None:
        return Position(*view.scores) if self._rules.players == 2 else None

    def _remark_on(self, card: Card, advice: list[Advice], view: View) -> None:
        best, own = advice[0], next(other for other in advice if other.card == NAMES[card])
        if best.value - own.value < _WORTH_A_REMARK:
            return
        if not self._coach.remarks:
            self._coach.remarks += ["", "In the play"]
        moment = f"after {' '.join(NAMES[c] for c in view.pile)}" if view.pile else "on the lead"
        self._coach.remarks += wrapped(
            f"Deal {self._deal}, {moment}: you laid {own.card}, and {best.card} was "
            f"{best.value - own.value:.2f} points better.",
            "- ", "  ",
        )  # fmt: skip


def _card_to_lay(text: str, view: View) -> Card:
    if text.lower() == "go":
        raise InputError(f"A player who can play must: you may lay {card_text(view.legal)}.")
    named = read_cards(text)
    if len(named) != 1:
        raise InputError("Name one card, or type hint or quit.")
    rank, suit = named[0]
    # Suits do not matter in the play, so a rank is always enough.
    held = [card for card in view.hand if card >> 2 == rank and suit in (None, card & 3)]
    if not held:
        raise InputError(f"You do not hold {text.upper()}.")
    if held[0] not in view.legal:
        raise InputError(f"{NAMES[held[0]]} would take the count of {view.count} past 31.")
    return held[0]


def _points(text: str) -> int:
    if text and not (text.isascii() and text.isdigit() and len(text) < 3):
        raise InputError(f"Type a number of points, not {quoted(text)}.")
    return int(text or 0)
