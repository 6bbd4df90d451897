"""Asks the player until the answer makes sense."""

import sys
from collections.abc import Callable
from typing import TypeVar

import click

from cribstats.cards import Card, Hand
from cribstats.cli.output import dressed, say
from cribstats.errors import InputError
from cribstats.notation import parse_choice
from cribstats.render.text.terminal import printable, wrapped
from cribstats.rules import Rules
from cribstats.words import counted

Answer = TypeVar("Answer")


class Stopped(Exception):
    """The player typed quit, or the input ended."""


def ask(
    prompt: str, read: Callable[[str], Answer], hint: Callable[[], list[str]] | None = None
) -> Answer:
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
            how = "  Type cards as 5H JD, or points as a number. Type quit to stop."
            say(hint() if hint and answer != "help" else [how + " Or type hint." * bool(hint)])
            continue
        try:
            return read(line.strip())
        except InputError as error:
            say(wrapped(str(error), "  "))


def ask_throw(
    hand: Hand, rules: Rules, hint: Callable[[], list[str]] | None = None
) -> tuple[Card, ...]:
    def read(text: str) -> tuple[Card, ...]:
        throw = tuple(sorted(parse_choice(text, hand)))
        if len(throw) != rules.thrown:
            raise InputError(f"Name {counted(rules.thrown, 'card')} to throw, or type quit.")
        return throw

    return ask(f"Throw {counted(rules.thrown, 'card')}:", read, hint)
