"""A drill or a game with the person at the keyboard."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from random import Random
from typing import TypeVar

import click

from cribstats.cards import Card, Hand
from cribstats.cli.output import dressed, say
from cribstats.cli.streams import note
from cribstats.coaching.cards import grade_card
from cribstats.coaching.coached_game import YOU, CoachedGame
from cribstats.coaching.counting import count_blocks, hand_to_count, judge_count, slips_after
from cribstats.coaching.deal_review import ReviewedDeal, review_deal, throws_of
from cribstats.coaching.drills import CardDrill
from cribstats.coaching.grades import Grade
from cribstats.errors import InputError
from cribstats.formats.blocks import Block, Table, as_lines, printable, wrapped
from cribstats.formats.decision_log import Cells, DecisionLog, cells_of, entry_of
from cribstats.formats.reading.entries import Entry
from cribstats.game.events import Claim, Event, Go, Lay, Move, Throw
from cribstats.notation import (
    Written,
    as_written,
    card_name,
    card_names,
    could_be_the_same,
    parse_choice,
    parse_points,
    parse_throw,
    parts_of,
    read_cards,
)
from cribstats.render import drills
from cribstats.render import game as words
from cribstats.render.drills import card_hint, throw_hint, throw_question
from cribstats.render.review import session_lines
from cribstats.rules import Rules
from cribstats.system.files import cannot_write, replacing
from cribstats.words import counted

Answer = TypeVar("Answer")
Hint = Callable[[], Sequence[Block]]


class Stopped(Exception):
    """The player typed quit, or the input ended."""


@contextmanager
def session(sum_up: Callable[[], None]) -> Iterator[None]:
    """Wraps an interactive game or drill, so that `sum_up` prints its summary whether the user
    finishes, types quit or presses Ctrl-C."""
    try:
        yield
    except Stopped:
        pass
    except KeyboardInterrupt:
        sum_up()
        raise
    sum_up()


def ask(prompt: str, read: Callable[[str], Answer], hint: Hint | None = None) -> Answer:
    """Prompts until `read` accepts the answer, and returns what it made of it.

    `read` raises InputError to refuse an answer. Typing quit raises Stopped.
    """
    while True:
        click.echo(dressed(f"{prompt} "), nl=False)
        line = sys.stdin.readline(10_000)
        if not line or not sys.stdin.isatty():  # nothing has echoed the answer
            click.echo(printable(line.strip())[:40])
        answer = line.strip().lower()
        # Not "q", which is a queen.
        if not line or answer in ("quit", "exit", "stop"):
            raise Stopped
        if answer in ("?", "hint", "help"):
            how = "  Type a card as 5H, two as 5H JD, points as a number, or quit."
            if hint and answer != "help":
                say(as_lines(hint()))
            else:
                say([f"{how} Or type hint." if hint else how])
            continue
        try:
            return read(line.strip())
        except InputError as error:
            say(wrapped(str(error), "  "))


def ask_throw(hand: Hand, rules: Rules, hint: Hint) -> tuple[Card, ...]:
    def read(text: str) -> tuple[Card, ...]:
        parts = parts_of(text)
        if "cards" in parts and len(parse_choice(text, hand)) != rules.thrown:
            raise InputError(f"Name {counted(rules.thrown, 'card')} to throw, or type quit.")
        return parse_throw(text, hand, rules)

    return ask(f"Throw {counted(rules.thrown, 'card')}:", read, hint)


def ask_card(
    held: Sequence[Written],
    playable: Sequence[Written],
    count: int,
    hint: Hint,
) -> Written:
    """Prompts until the player names one of the `playable` cards, and returns it."""

    def read(text: str) -> Written:
        if text.lower() == "go":
            raise InputError(f"A player who can play must: you may lay {card_names(playable)}.")
        named = read_cards(text)
        if len(named) != 1:
            raise InputError("Name one card, or type hint or quit.")
        # Suits do not matter in the play, so a rank is always enough.
        meant = [card for card in held if could_be_the_same(card, named[0])]
        if not meant:
            raise InputError(f"You do not hold {text.upper()}.")
        if meant[0] not in playable:
            raise InputError(f"{card_name(meant[0])} would take the count of {count} past 31.")
        return meant[0]

    return ask(f"Count {count}. You hold {card_names(held)}. Lay:", read, hint)


def _yes(text: str) -> bool:
    if text.lower() not in ("", "y", "yes", "n", "no"):
        raise InputError("Type y to choose again, or n to let it stand.")
    return not text.lower().startswith("n")


class LogKeeper:
    """Keeps the log up to date, without ever letting a locked file or a full disk end a game."""

    def __init__(self, path: Path) -> None:
        self.log, self._behind = DecisionLog(path), False

    def keep(self, rows: Iterable[Cells]) -> None:
        """Writes the rows of the current game or drill to the user's log file, replacing any
        earlier versions of them. It is called after each move, so that quitting loses nothing."""
        for number, cells in enumerate(rows):
            self.log.put(number, cells)
        self.save()

    def save(self) -> None:
        """Writes the log file. If that fails, it warns the user once and lets the game go on, and
        each later call tries again."""
        try:
            self.log.save()
        except (OSError, InputError) as error:
            if not self._behind:
                cause = cannot_write(self.log.path, error) if isinstance(error, OSError) else error
                note(f"{cause} Play on: your choices are kept until it can be written.")
            self._behind = True
        else:
            if self._behind:
                note(f"{self.log.path} is up to date again.")
            self._behind = False

    def finish(self) -> None:
        """Saves for the last time. Rows that still fail go to a spare file, or to the screen."""
        self.save()
        if not self._behind:
            return
        path = self.log.path
        names = (path.with_name(f"{path.stem}-unsaved-{number}.csv") for number in count(1))
        spare = next(name for name in names if not name.exists())
        try:
            with replacing(spare) as stream:
                stream.write(self.log.unsaved().encode())
            note(f"The rows that {path} lacks, or has only in part, are in {spare}.")
        except (OSError, InputError):
            note(f"These rows could not be written to {path}:")
            click.echo(self.log.unsaved(), err=True, nl=False)


class Coach:
    """Sets drills at the keyboard, grades and logs each answer, and sums up at the end."""

    def __init__(self, log: Path | None) -> None:
        self._keeper = LogKeeper(log) if log else None
        self._rows: list[Cells] = []
        self._throws: list[ReviewedDeal] = []
        self._cards: list[Grade] = []
        self._counts: list[bool] = []  # whether each was right
        self._slips: dict[str, int] = {}

    def drill_throw(self, entry: Entry) -> None:
        say([drills.throw_question(entry)])
        throw = ask_throw(entry.hand, entry.rules, lambda: drills.throw_hint(throws_of(entry)))
        thrown = entry._replace(line=len(self._throws) + 1, throw=throw)
        self._log(cells_of(thrown))
        self._throws.append(review_deal(thrown))
        _tell(*drills.throw_verdict(throws_of(entry), self._throws[-1].throw))

    def drill_card(self, drill: CardDrill) -> None:
        say(as_lines(drills.card_question(drill)))
        held, playable, ranked = drill.moment.held, drill.moment.playable, drill.ranked
        card = ask_card(held, playable, ranked.turn.count, lambda: drills.card_hint(ranked))
        self._log(drill.row_with(card_name(card)))
        self._cards.append(grade_card(ranked, card_name(card)))
        _tell(*drills.card_verdict(ranked, self._cards[-1]))

    def drill_count(self, random: Random, rules: Rules) -> None:
        score = hand_to_count(random, rules, self._slips)
        say([drills.count_question(score)])
        verdict = judge_count(
            score, ask("Points:", parse_points, lambda: [drills.count_hint(score)])
        )
        self._counts.append(verdict.is_right)
        self._slips = slips_after(self._slips, score, verdict)
        say(as_lines([verdict.sentence, *count_blocks(score, verdict)]))

    def sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        if self._throws:
            say(["", *session_lines(self._throws, "Hand")])
        if self._cards:
            say(["", *wrapped(drills.cards_summary(self._cards))])
        if self._counts:
            say(["", *wrapped(drills.counts_summary(self._counts, self._slips))])

    def _log(self, row: Cells) -> None:
        self._rows.append(row)
        if self._keeper:
            self._keeper.keep(self._rows)


def _tell(verdict: str, why: str, table: Table) -> None:
    say([*wrapped(f"{verdict} {why}"), *table.lines()])


class Human:
    """Plays a game with the person at the keyboard.

    If `coach_above` is given, it warns of each mistake that loses that many per cent of games.
    """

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
        """Prints what a move did. It logs first, so that the log has all that the screen has."""
        self._log()
        if isinstance(move, Claim) and move.points > events[0].points:
            say(wrapped(words.too_many(move.points, events[0]), "  "))
        state = self._game.state
        coming = [state.unclaimed] if state.phase == "claim" else []
        for event in words.worth_telling([*events, *coming]):
            if event not in coming:
                say(words.event_lines(event, self._names, self._game.setup.rules))

    def _move(self) -> Move:
        """Returns the move of the person at the keyboard: a throw, a card, a go or a claim of
        points. It prompts only if there is a choice, and with coaching on it offers to take back a
        mistake."""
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
            if not ask("Take it back? [Y/n]", _yes):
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
