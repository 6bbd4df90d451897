"""The `cribstats` command: finds each subcommand when it is wanted, and turns errors into words."""

import errno
import gc
import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from cribstats import __version__
from cribstats.cli.output import note
from cribstats.errors import InputError, ModelError, ModelNote

SECTIONS = {
    "Ask about a hand or a score": ("discard", "score", "peg", "odds", "map"),
    "Improve your game": ("review", "train", "play"),
    "Study in bulk": ("batch", "table", "simulate", "solve"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"cribstats.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                for name in names:
                    command = self.get_command(ctx, name)
                    assert command and command.epilog
                    example = command.epilog.splitlines()[2].strip()
                    formatter.write(f"  {name:<10}{command.get_short_help_str(66)}\n")
                    formatter.write(f"{'':14}{example}\n")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _model_notes_shown():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)
        except (InputError, ModelError, OSError) as error:
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                raise  # click ends quietly when the reader has gone
            message = str(error)
            if isinstance(error, OSError):
                message = f"{error.strerror or error}" + f": {error.filename}" * bool(
                    error.filename
                )
            note(f"Error: {message}")
            ctx.exit(2 if isinstance(error, InputError) else 1)


@contextmanager
def _model_notes_shown() -> Iterator[None]:
    """A library's note is a plain line on standard error, not a warning with its source code."""
    show_others = warnings.showwarning

    def show(message: Warning | str, *more: Any, **named: Any) -> None:
        if isinstance(message, ModelNote):
            note(str(message))
        else:
            show_others(message, *more, **named)

    with warnings.catch_warnings(action="always", category=ModelNote):
        warnings.showwarning = show
        yield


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
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        # On Windows click would expand the star in a score as a file pattern.
        main(prog_name="cribstats", windows_expand_args=False)
    finally:
        gc.freeze()  # the process is ending, so spare it a last search for garbage
