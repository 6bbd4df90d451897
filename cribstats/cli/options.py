"""Options that several commands share, so that each means the same everywhere."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.rules import DEFAULT_OPPONENT, MEASURES, MOST_GAMES, OPPONENTS, STAKES, VARIANTS

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, dir_okay=False, readable=False)
COUNT = click.IntRange(1, MOST_GAMES)
_ROLES = {
    "dealer": "You deal: it is your crib.",
    "pone": "You do not deal: it is their crib.",
    "partner": "Your partner deals (four-player game).",
}


def command(*examples: str) -> Callable[[Callable[..., None]], click.Command]:
    """Returns a decorator that makes a function a `cribstats` subcommand, named by the first word
    of the first example. Its help ends with the examples, and the main help shows the first."""
    lines = ["\b", "Examples:", *(f"  cribstats {example}" for example in examples)]
    return click.command(examples[0].split()[0], epilog="\n".join(lines))


def flag(name: str, meaning: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, help=meaning)


def choice(*names: str) -> "click.Choice[str]":
    return click.Choice(names, case_sensitive=False)


def role(to: Command) -> Command:
    """Adds --dealer, --pone and --partner to a command, which gets one `role` or None."""

    def set_role(ctx: click.Context, flag: click.Parameter, given: bool) -> None:
        earlier = ctx.params.setdefault("role", None)
        if given and earlier:
            raise click.UsageError(f"Give --{earlier} or --{flag.name}, not both.")
        if given:
            ctx.params["role"] = flag.name

    for name, meaning in reversed(_ROLES.items()):
        click.option(
            f"--{name}", is_flag=True, expose_value=False, callback=set_role, help=meaning
        )(to)
    return to


def get_ready_for_the_play(variant: str) -> None:
    """Starts to decompress this variant's pegging model in the background while numpy is imported,
    so that `peg` answers sooner. It does nothing if numpy is already loaded."""
    if "numpy" not in sys.modules:
        from cribstats.models.inflating import start_on_the_play

        start_on_the_play(variant)


def look_for_modules_here() -> None:
    """Lets Python import from the current folder, where a user's own player may be."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))


class _Opponent(click.Choice[str]):
    """The value of --opponent: a built-in name, or `module:Class`."""

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if ":" not in value:
            return super().convert(value, param, ctx)
        if not (ctx and ctx.resilient_parsing):  # shell completion runs nobody's code
            from cribstats.game.own_opponent import SAMPLING
            from cribstats.game.players import class_named

            look_for_modules_here()
            class_named(value)
            note(f"Opponent: {value}. {SAMPLING}")
        return value


def opponent_option(default: str | None, meaning: str) -> Callable[[Command], Command]:
    return click.option(
        "--opponent",
        type=_Opponent(list(OPPONENTS), case_sensitive=False),
        metavar=f"[{'|'.join(OPPONENTS)}|MODULE:CLASS]",
        default=default,
        help=meaning,
    )


def source(meaning: str) -> Callable[[Command], Command]:
    """Returns the option --from, which names a log to take deals from. It refuses standard input,
    which is needed for the player's answers."""

    def checked(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path == Path("-"):
            raise InputError("Standard input is needed for your answers: name a file for --from.")
        return path

    return click.option("--from", "source", type=FILE, callback=checked, help=meaning)


cards = click.argument("cards", nargs=-1, required=True)
variant = click.option(
    "--variant", type=choice(*VARIANTS), default="standard", help="The game. [default: standard]"
)
opponent = opponent_option(
    DEFAULT_OPPONENT, "How the others play. [default: stranger, who throws as a champion]"
)
opponent_of_rows = opponent_option(
    None, "How the others play. [default: as a log's row says, or else stranger]"
)
score = click.option(
    "--score",
    metavar="OWN-THEIRS",
    help='The board as it stands, own score first: "96*-104" with a star on the dealer, or '
    '"96-104" with --dealer or --pone.',
)
by = click.option(
    "--by",
    type=choice(*MEASURES),
    help="What orders the throws. [default: total, or win with a score]",
)
stakes = click.option(
    "--by",
    type=choice(*STAKES),
    help="What is played for. [default: win, with a skunk as a hundredth of one]",
)
top = click.option("--top", type=click.IntRange(1), metavar="N", help="List only the first N.")
seed = click.option("--seed", type=int, metavar="N", help="The same seed deals the same cards.")
log = click.option("--log", type=FILE, help="Add your choices to this CSV, for review.")
