"""Asks the player until the answer makes sense."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import click

from cribstats.cards import Card, Hand
from cribstats.cli.output import dressed, say
from cribstats.errors import InputError
from cribstats.formats.blocks import Block, as_lines, printable, wrapped
from cribstats.notation import Written, card_name, parse_choice, parse_throw, parts_of, read_cards
from cribstats.rules import Rules
from cribstats.words import counted

Answer = TypeVar("Answer")
Hint = Callable[[], Sequence[Block]]


class Stopped(Exception):
    """The player typed quit, or the input ended."""


@contextmanager
def session(sum_up: Callable[[], None]) -> Iterator[None]:
    """However the session ends, the summary is given."""
    try:
        yield
    except Stopped:
        pass
    except KeyboardInterrupt:
        sum_up()
        raise
    sum_up()


def ask(prompt: str, read: Callable[[str], Answer], hint: Hint | None = None) -> Answer:
    """`read` raises InputError to have the question asked again."""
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
            say(
                as_lines(hint())
                if hint and answer != "help"
                else [how + " Or type hint." * bool(hint)]
            )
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
    """One of the `playable` cards."""

    def read(text: str) -> Written:
        if text.lower() == "go":
            raise InputError(f"A player who can play must: you may lay {_names(playable)}.")
        named = read_cards(text)
        if len(named) != 1:
            raise InputError("Name one card, or type hint or quit.")
        # Suits do not matter in the play, so a rank is always enough.
        rank, suit = named[0]
        meant = [
            card
            for card in held
            if card[0] == rank and (None in (suit, card[1]) or suit == card[1])
        ]
        if not meant:
            raise InputError(f"You do not hold {text.upper()}.")
        if meant[0] not in playable:
            raise InputError(f"{card_name(meant[0])} would take the count of {count} past 31.")
        return meant[0]

    return ask(f"Count {count}. You hold {_names(held)}. Lay:", read, hint)


def ask_to_take_back() -> bool:
    return ask("Take it back? [Y/n]", _yes)


def _yes(text: str) -> bool:
    if text.lower() not in ("", "y", "yes", "n", "no"):
        raise InputError("Type y to choose again, or n to let it stand.")
    return not text.lower().startswith("n")


def _names(cards: Sequence[Written]) -> str:
    return " ".join(map(card_name, cards))
