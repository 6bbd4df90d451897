"""The errors that cribstats raises on purpose."""

import warnings
from collections.abc import Sequence
from contextvars import ContextVar
from functools import cache

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the mend."""


class CardError(InputError):
    """An unknown or repeated card, or the wrong number of cards."""


class PlayError(InputError):
    """A move that the rules do not allow."""


class ModelError(RuntimeError):
    """A model is missing, damaged, of another game or in a later format."""


class MissingModel(ModelError):
    """`name` is the file's, so that the site can fetch it."""

    name = ""


class ModelNote(UserWarning):
    """Something stands in for a model that the user's folder lacks, or for compiled code."""


@cache
def note_once(text: str) -> None:
    warnings.warn(text, ModelNote, stacklevel=2)


def quoted(text: object, limit: int = 40) -> str:
    """A user's text for a message: short, and with no control codes for the terminal to obey."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def one_of(names: Sequence[str]) -> str:
    """The names as a phrase: "a, b or c"."""
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def argument(name: str, *values: str) -> str:
    """How to give an argument, for a message: as in Python, or on the command line as a flag.

    >>> argument("role", "dealer", "pone"), argument("hand")
    ('role="dealer" or "pone"', 'hand=')
    """
    if not ON_COMMAND_LINE.get():
        return f"{name}=" + " or ".join(f'"{value}"' for value in values)
    if name == "role":
        return " or ".join(f"--{value}" for value in values)
    # Only double quotes protect a star in every shell.
    shown = [f'"{value}"' if name == "score" else value for value in values]
    return f"--{name} {' or '.join(shown)}".rstrip()


def either_role() -> str:
    return argument("role", "dealer", "pone")
