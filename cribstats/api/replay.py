"""The command that plays a reviewed deal again, spelt so that it can be pasted into any shell."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath

from cribstats.api.logs import Logs
from cribstats.coaching.deal_review import ReviewedDeal
from cribstats.formats.reading.entries import Entry
from cribstats.game.opponents import OpponentGiven, opponent_name
from cribstats.rules import DEFAULT_OPPONENT, STANDARD

# Double quotes are the only ones that sh, cmd.exe and PowerShell all have. Even between them, one
# shell or another acts on $ ` \ % ! and curly quotes, so only these characters are let through.
_SAFE_IN_QUOTES = re.compile(r"[\w .,:/+=@#~'()*-]+")
_SAFE_AS_IT_IS = re.compile(r"(--)?[a-z][a-z-]*|[A-Za-z][\w./-]*|[1-9][0-9]*", re.ASCII)
# On Windows the program itself expands a star and a leading ~. A lone dash is standard input.
_NO_PLAIN_NAME = re.compile(r"\*|^~|^-$")


def replay_commands(
    logs: Logs, opponent: "OpponentGiven | None"
) -> Callable[[ReviewedDeal], str | None]:
    """What gives each deal's command. There is none if the opponent is a Python object."""
    rows_on_line = Counter((entry.file, logs.line_of(entry)) for entry in logs.entries)

    def command(deal: ReviewedDeal) -> str | None:
        entry, line = deal.entry, logs.line_of(deal.entry)
        rival = (entry.opponent or DEFAULT_OPPONENT) if opponent is None else opponent
        if not isinstance(rival, str):
            return None
        settings = _settings(entry, opponent_name(rival, scored=entry.position is not None))
        path = PurePath(logs.paths.get(entry.file, "-")).as_posix()
        finds_the_row = line > 0 and rows_on_line[entry.file, line] == 1
        if finds_the_row and _SAFE_IN_QUOTES.fullmatch(path) and not _NO_PLAIN_NAME.search(path):
            start = ["--from", path, "--line", str(line), *[f"--{logs.role}"] * bool(logs.role)]
        else:
            start = _by_its_cards(entry)
        return command_line(["cribstats", "play", *start, *settings])

    return command


def command_line(words: list[str]) -> str | None:
    """The words as sh, cmd.exe and PowerShell all read them, or None if there is no such way.

    >>> command_line(["cribstats", "odds", "96*-104"]), command_line(["cribstats", "$HOME"])
    ('cribstats odds "96*-104"', None)
    """
    if not all(map(_SAFE_IN_QUOTES.fullmatch, words)):
        return None
    return " ".join(word if _SAFE_AS_IT_IS.fullmatch(word) else f'"{word}"' for word in words)


def _by_its_cards(entry: Entry) -> list[str]:
    """This needs no file, but the starter is cut afresh."""
    assert entry.role  # the reader was asked for choices
    seat = ["--score", entry.position.text(entry.role)] if entry.position else [f"--{entry.role}"]
    return [*seat, "--cards", str(entry.hand)]


def _settings(entry: Entry, opponent: str) -> list[str]:
    """They are spelt out, since `play` would otherwise take them from the row or its defaults."""
    words = ["--opponent", opponent]
    if entry.by and entry.rules.players == 2:
        words += ["--by", entry.by.replace("_", "-")]
    return words + ["--variant", entry.rules.name] * (entry.rules != STANDARD)
