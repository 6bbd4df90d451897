"""Reads the files of a review, and finds a deal in them again."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from cribstats.api.arguments import is_a_list, list_of
from cribstats.api.batch import unclashing
from cribstats.coaching.deal_review import ReviewedDeal
from cribstats.errors import InputError
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.fields import squeezed, whole_number
from cribstats.formats.reading.hand_file import UNHEARD, Fault, HandFile, Listener
from cribstats.formats.reading.tables import Source, is_frame
from cribstats.rules import OPPONENTS, Rules
from cribstats.stakes import PLAYED_FOR
from cribstats.system.files import same_file

Files: TypeAlias = "Source | Sequence[Source]"


class Logs(NamedTuple):
    """The good rows of some files, and what was left out."""

    entries: list[Entry]
    columns: dict[str, list[str]]  # by file: the names of the user's own
    paths: dict[str, str]  # by file, for those that can be opened again
    role: str | None  # of the rows that name none
    faults: list[Fault]
    doubts: list[str]  # about what was not read, and may have been meant to be

    def line_of(self, entry: Entry) -> int:
        """An entry's line in its log. In a file that `review` wrote, that is its `line` cell."""
        cells = dict(zip(self.columns[entry.file], entry.others, strict=True))
        given = whole_number(cells.get("line", ""))
        return int(given) if given.isascii() and given.isdigit() else entry.line

    def others(self, deal: ReviewedDeal) -> dict[str, str]:
        return dict(zip(self.columns[deal.entry.file], deal.entry.others, strict=True))


def read_logs(files: Files, rules: Rules, role: str | None, listener: Listener) -> Logs:
    """Reads the files of a review. With several, each row, fault and note names its file."""
    logs = Logs([], {}, {}, role, [], [])

    def on_fault(fault: Fault) -> None:
        logs.faults.append(fault)
        listener.fault(fault)

    def on_doubt(doubt: str) -> None:
        logs.doubts.append(doubt)
        listener.doubt(doubt)

    noting = listener._replace(fault=on_fault, doubt=on_doubt)
    for name, source in _named(files).items():
        told = noting.about(name) if name else noting
        try:
            hands = HandFile(source, rules, role, True, told)
            logs.entries.extend(
                _as_logged(entry._replace(file=name), hands.other_names)
                for entry in hands.good_entries()
            )
        except InputError as error:
            raise type(error)(f"{f'{name}: ' * bool(name)}{error}") from None
        logs.columns[name] = unclashing(hands.other_names, ())
        if isinstance(source, str | os.PathLike) and Path(source).is_file():
            logs.paths[name] = os.fspath(source)
    return logs


def _as_logged(entry: Entry, names: Sequence[str]) -> Entry:
    """The entry with the `date`, `opponent` and `by` of its row filled in.

    Only built-in names count: a club's file has people in such columns, and a file must not name
    code to run.
    """
    cells = dict(zip(map(squeezed, names), entry.others, strict=True))
    opponent, date = squeezed(cells.get("opponent", "")), cells.get("date", "")
    by = {squeezed(name): name for name in PLAYED_FOR}.get(squeezed(cells.get("by", "")), "")
    return entry._replace(opponent=opponent if opponent in OPPONENTS else "", by=by, date=date)


def deal_at(file: Source, line: int, rules: Rules, role: str | None) -> Entry:
    """Reads the deal on one line of a file, ignoring faults on the other lines."""
    logs = read_logs(file, rules, role, UNHEARD)
    found = [entry for entry in logs.entries if logs.line_of(entry) == line]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{len(found)} rows have {line} in their line column. Name the log itself."
        )
    lines = [logs.line_of(entry) for entry in logs.entries]
    nothing = f"There is no deal on line {line}: they are on lines {min(lines)} to {max(lines)}."
    raise InputError(next((str(fault) for fault in logs.faults if fault.line == line), nothing))


def _named(files: Files) -> dict[str, Source]:
    """The files by the names that messages give them. A lone file has the empty name."""
    if not is_a_list(files) or is_frame(files) or hasattr(files, "read"):
        return {"": cast(Source, files)}
    sources = list_of("files", files)
    if not sources:
        raise InputError("Name at least one file to review.")
    named: dict[str, Source] = {}
    for number, source in enumerate(sources, 1):
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else f"file {number}"
        is_path = isinstance(source, str | os.PathLike)
        if is_path and any(same_file(Path(name), Path(other)) for other in named):
            raise InputError(f"{name} is named twice, so its games would count twice.")
        named[name] = source
    return named if len(named) > 1 else {"": sources[0]}
