"""The `cribstats` command: finds each subcommand when it is wanted, and turns errors into words."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, cast

import click

from cribstats import __version__
from cribstats.cli.streams import (
    Terminated,
    drop_unwritten_output,
    note,
    prepare_streams,
    stop_tidily_on_signals,
)
from cribstats.errors import ASKED_FROM, InputError, ModelError, ModelNote

# Each heading of the help, with the module that has its commands, and their names.
SECTIONS = {
    "Ask about a hand or a score": ("advice", ["discard", "score", "peg", "odds", "map"]),
    "Improve your game": ("improving", ["review", "train", "play", "sheet"]),
    "Study in bulk": ("studying", ["batch", "table", "simulate", "solve"]),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for _, names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in SECTIONS.values():
            if cmd_name in names:
                commands = import_module(f"cribstats.cli.{module}")
                return cast(click.Command, getattr(commands, f"{cmd_name}_command"))
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, (_, names) in SECTIONS.items():
            with formatter.section(title):
                for name in names:
                    command = self.get_command(ctx, name)
                    assert command and command.epilog
                    example = command.epilog.splitlines()[2].strip()
                    formatter.write(f"  {name:<10}{command.get_short_help_str(66)}\n")
                    formatter.write(f"{'':14}{example}\n")

    def main(self, *words: Any, **settings: Any) -> Any:
        try:
            with _for_the_command_line():
                return super().main(*words, **settings)
        except (InputError, ModelError, OSError, MemoryError) as error:
            note(f"Error: {_message(error)}")
            sys.exit(2 if isinstance(error, InputError) else 1)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as stop:
            with suppress(OSError):  # the terminal may have gone
                click.echo("\nInterrupted.", err=True)
            ctx.exit(128 + stop.args[0] if isinstance(stop, Terminated) else 130)


def _message(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
    return "There is not enough memory for this." if isinstance(error, MemoryError) else str(error)


@contextmanager
def _for_the_command_line() -> Iterator[None]:
    """Sets up messages for the command line while the block runs: errors name options as flags
    (--score) and not as Python arguments, and warnings about the models print as plain lines."""
    show_others = warnings.showwarning

    def show(message: Warning | str, *more: Any, **named: Any) -> None:
        if isinstance(message, ModelNote):
            note(str(message))
        else:
            show_others(message, *more, **named)

    before = ASKED_FROM.set("command line")
    try:
        with warnings.catch_warnings(action="always", category=ModelNote):
            warnings.showwarning = show
            yield
    finally:
        ASKED_FROM.reset(before)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cribstats", message="%(prog)s %(version)s")
def main() -> None:
    """Which cards to throw in cribbage, and why.

    Write cards as 5H TD JC, or ranks alone as 5-T-J. Each command has its own --help.
    """


def run() -> None:
    # The matrices here are small: a pool of BLAS threads costs more to start than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing numpy makes many objects and no garbage, so collect less eagerly.
    gc.set_threshold(100_000)
    prepare_streams()
    stop_tidily_on_signals()
    try:
        # On Windows click would expand the star in a score as a file pattern.
        main(prog_name="cribstats", windows_expand_args=False)
    finally:
        drop_unwritten_output()
        gc.freeze()  # the process is ending, so spare it a last search for garbage
