"""The errors that cribstats raises on purpose."""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Literal

# Where the user is, which decides how a message names an argument.
ASKED_FROM = ContextVar[Literal["python", "command line", "site"]]("asked_from", default="python")
_ON_THE_SITE = {"hand": "My hand", "dealer": "My crib", "pone": "Their crib"}


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the mend."""


class CardError(InputError):
    """An unknown or repeated card, or the wrong number of cards."""


class PlayError(InputError):
    """A move that the rules do not allow."""


class ModelError(RuntimeError):
    """A model is missing, damaged, of another game or in a later format."""


class MissingModel(ModelError):
    """A model's file is absent. `name` is the file's name, so that the site can fetch it."""

    name = ""


class ModelNote(UserWarning):
    """A shipped model stands in for one that the user's folder lacks, or that is of no use."""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text for a message: short, and with no control codes for the terminal to obey."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def one_of(names: Sequence[str]) -> str:
    """The names as a phrase: "a, b or c"."""
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def argument(name: str, *values: str) -> str:
    """Returns the words with which an error message tells the user to give an argument.

    They suit where the user is: a keyword in Python, a flag on the command line, or a label on the
    site. `values` are the choices to suggest.

    >>> argument("role", "dealer", "pone"), argument("hand")
    ('role="dealer" or "pone"', 'hand=')
    """
    if ASKED_FROM.get() == "python":
        return f"{name}=" + " or ".join(f'"{value}"' for value in values)
    if ASKED_FROM.get() == "site":
        if name == "variant":  # which has no control
            return f"a link with variant={' or '.join(values)}"
        return " or ".join(f'"{_ON_THE_SITE.get(word, word)}"' for word in values or [name])
    if name == "role":
        return " or ".join(f"--{value}" for value in values)
    # Only double quotes protect a star in every shell.
    shown = [f'"{value}"' if name == "score" else value for value in values]
    return f"--{name} {' or '.join(shown)}".rstrip()


def either_role() -> str:
    return argument("role", "dealer", "pone")
