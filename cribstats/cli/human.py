"""Plays a game with the person at the keyboard."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from cribstats.cli.asking import ask, ask_card, ask_throw, ask_to_take_back, session
from cribstats.cli.log_keeper import LogKeeper
from cribstats.cli.output import say
from cribstats.coaching.coached_game import YOU, CoachedGame
from cribstats.coaching.deal_review import ReviewedDeal, review_deal
from cribstats.formats.blocks import wrapped
from cribstats.formats.decision_log import entry_of
from cribstats.game.events import Event
from cribstats.game.moves import Claim, Go, Lay, Move, Throw
from cribstats.notation import as_written, parse_points
from cribstats.render import game as words
from cribstats.render.drills import card_hint, throw_hint, throw_question
from cribstats.render.review import session_lines


class Human:
    """They are warned of each mistake that loses so many per cent of games, if that is given."""

    def __init__(
        self, game: CoachedGame, log: Path | None, coach_above: float | None, hints_against: str
    ) -> None:
        self._game, self._coach_above, self._hints_against = game, coach_above, hints_against
        self._names = words.player_names(game.setup)
        self._keeper = LogKeeper(log) if log else None
        self._reviewed: list[ReviewedDeal] = []

    def play(self) -> None:
        game, state = self._game, self._game.state
        say([*wrapped(f"{words.opening(game.setup)} Type cards, hint or quit."), ""])
        with session(self._sum_up):
            while state.phase != "over":
                move = self._move() if state.player == YOU else game.their_move()
                self._tell(move, game.apply(move))
                if state.phase == "deal":
                    self._review()  # now, so that the end of the game brings no long wait
            say(words.result_lines(state.result(), game.setup))

    def _tell(self, move: Move, events: Sequence[Event]) -> None:
        """The log comes first, so that it has all that the screen has."""
        self._log()
        if isinstance(move, Claim) and move.points > events[0].points:
            say(wrapped(words.too_many(move.points, events[0]), "  "))
        state = self._game.state
        coming = [state.unclaimed] if state.phase == "claim" else []
        for event in words.worth_telling([*events, *coming]):
            if event not in coming:
                say(words.event_lines(event, self._names, self._game.setup.rules))

    def _move(self) -> Move:
        """Asks, unless there is no choice."""
        game, state = self._game, self._game.state
        if state.phase == "claim":
            question = words.claim_question(state.unclaimed, self._names)
            return Claim(ask(f"{question} Points? [0]", parse_points))
        if state.phase == "throw":
            say([throw_question(game.deal())])
        elif len(state.legal) < 2:
            return Lay(state.legal[0]) if state.legal else Go()
        while True:
            choice = self._throw() if state.phase == "throw" else self._lay()
            if self._coach_above is None or choice in game.warned_of:
                return choice
            if not (warning := game.warning(choice, self._coach_above)):
                return choice
            game.warn_of(choice)
            self._log()  # the player may quit on being warned
            say(wrapped(warning, "  ", "  "))
            if not ask_to_take_back():
                return choice

    def _throw(self) -> Throw:
        deal = self._game.deal()
        return Throw(ask_throw(deal.hand, deal.rules, lambda: throw_hint(self._game.throws())))

    def _lay(self) -> Lay:
        view = self._game.state.view(Random(0))
        held, legal = ([as_written(card) for card in cards] for cards in (view.hand, view.legal))
        card = ask_card(
            held, legal, view.count, lambda: card_hint(self._game.cards(self._hints_against))
        )
        return Lay(view.legal[legal.index(card)])

    def _log(self) -> None:
        if self._keeper:
            self._keeper.keep(self._game.rows())

    def _review(self) -> None:
        for number, row in enumerate(self._game.rows(), 1):
            if number > len(self._reviewed):
                self._reviewed.append(review_deal(entry_of(row, number)))

    def _sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        self._review()
        if self._reviewed:
            say(["", *session_lines(self._reviewed, "Deal")])
