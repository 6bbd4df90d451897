"""The command that brings a reviewed choice back, spelt so that any shell will take it."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath

from cribstats.api.user_files import Logs
from cribstats.coaching.deal_review import CardTurn, Decision
from cribstats.formats.reading.entries import Entry
from cribstats.game.opponents import OpponentGiven, opponent_name
from cribstats.notation import card_names
from cribstats.rules import DEFAULT_OPPONENT, STANDARD

# Double quotes are the only ones that sh, cmd.exe and PowerShell all have. Even between them, one
# shell or another acts on $ ` \ % ! and curly quotes, so only these characters are let through.
_SAFE_IN_QUOTES = re.compile(r"[\w .,:/+=@#~'()*-]+")
_SAFE_AS_IT_IS = re.compile(r"(--)?[a-z][a-z-]*|[A-Za-z][\w./-]*|[1-9][0-9]*", re.ASCII)
# On Windows the program itself expands a star and a leading ~. A lone dash is standard input.
_NO_PLAIN_NAME = re.compile(r"\*|^~|^-$")


def replay_commands(
    logs: Logs, opponent: "OpponentGiven | None"
) -> Callable[[Decision], tuple[str, str] | None]:
    """Returns a function that takes a reviewed throw or card, and gives a label and a shell command
    with which the user can try that decision again. The review's web page shows these.

    That function gives None if no command can, as when the opponent is a Python object.
    """
    rows_on_line = Counter((entry.file, logs.line_of(entry)) for entry in logs.entries)

    def command(decision: Decision) -> tuple[str, str] | None:
        entry, turn, line = decision.entry, decision.turn, logs.line_of(decision.entry)
        rival = (entry.opponent or DEFAULT_OPPONENT) if opponent is None else opponent
        if not isinstance(rival, str):
            return None
        path, label = PurePath(logs.paths.get(entry.file, "-")).as_posix(), "Play it again"
        finds_the_row = line > 0 and rows_on_line[entry.file, line] == 1
        if finds_the_row and _SAFE_IN_QUOTES.fullmatch(path) and not _NO_PLAIN_NAME.search(path):
            row = ["--from", path, "--line", str(line)]
            row += [f"--{logs.role}"] if logs.role else []
            words = ["play", *row]
            if turn:
                words = ["train", "--pegging", *row, "--card", str(turn.number)]
        elif turn:
            label, words = "See that turn", _turn_by_its_cards(decision, turn)
        else:
            words = _deal_by_its_cards(entry)
        settings = _settings(entry, opponent_name(rival, scored=entry.position is not None))
        text = command_line(["cribstats", *words, *settings])
        return (label, text) if text else None

    return command


def command_line(words: list[str]) -> str | None:
    """Joins the words into one command line, quoted so that sh, cmd.exe and PowerShell all read it
    alike. It returns None if some word cannot be quoted safely for all three.

    >>> command_line(["cribstats", "odds", "96*-104"]), command_line(["cribstats", "$HOME"])
    ('cribstats odds "96*-104"', None)
    """
    if not all(map(_SAFE_IN_QUOTES.fullmatch, words)):
        return None
    return " ".join(word if _SAFE_AS_IT_IS.fullmatch(word) else f'"{word}"' for word in words)


def _turn_by_its_cards(decision: Decision, turn: CardTurn) -> list[str]:
    """Returns the arguments of a `peg` command that shows a reviewed turn in the play again. It
    spells out the cards, for when the log's row cannot be named, and so gives the advice and not a
    drill."""
    entry = decision.entry
    assert entry.play
    keep, throw, starter = entry.play.own
    hand, seen = card_names(keep), card_names([starter, *throw] if starter else throw)
    seat = ["--score", turn.score] if turn.score else [f"--{entry.role}"]
    cards = [*filter(None, [turn.laid]), "--hand", hand, "--seen", seen]
    return ["peg", *cards, *seat, "--compare", decision.grade.choice]


def _deal_by_its_cards(entry: Entry) -> list[str]:
    """Returns the arguments of a `play` command that deals a reviewed hand again. It spells out the
    cards, for when the log's row cannot be named, and so the starter is cut afresh."""
    assert entry.role  # the reader was asked for choices
    seat = ["--score", entry.position.text(entry.role)] if entry.position else [f"--{entry.role}"]
    return ["play", *seat, "--cards", str(entry.hand)]


def _settings(entry: Entry, opponent: str) -> list[str]:
    """Returns the command-line options that make a replayed deal match the logged one: its
    opponent, what was played for, and the variant."""
    words = ["--opponent", opponent]
    if entry.by and entry.position:
        words += ["--by", entry.by.replace("_", "-")]
    return words if entry.rules == STANDARD else [*words, "--variant", entry.rules.name]
