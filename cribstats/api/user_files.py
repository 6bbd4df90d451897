"""What `batch` and `review` need of users' files, beyond the rows that `formats/reading/` gives.

That is what the reader said of them, the columns that pass through, and several logs read as one.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from cribstats.api.arguments import is_a_list, list_of
from cribstats.errors import InputError
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.fields import squeezed, text_of, whole_number
from cribstats.formats.reading.hand_file import UNHEARD, Fault, HandFile, Listener
from cribstats.formats.reading.tables import Source, is_frame
from cribstats.rules import OPPONENTS, Rules
from cribstats.stakes import PLAYED_FOR
from cribstats.system.files import same_file

if TYPE_CHECKING:
    import pandas as pd

Files: TypeAlias = "Source | Sequence[Source]"


class Heard:
    """Keeps what the reader says to its `listener`, and passes each remark on to `also`."""

    def __init__(self, also: Listener = UNHEARD) -> None:
        self.faults: list[Fault] = []
        self.doubts: list[str] = []  # about what was not read, and may have been meant to be
        self._accounts: list[str] = []
        self.listener = Listener(
            _keeping(self.faults, also.fault),
            _keeping(self.doubts, also.doubt),
            _keeping(self._accounts, also.account),
        )

    def warn(self, stacklevel: int) -> None:
        faults = self.faults
        left_out = [f"{len(faults)} bad row(s) left out. {faults[0]}"] if faults else []
        for note in [*left_out, *self.doubts]:
            warnings.warn(note, stacklevel=stacklevel)

    def added_to(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """Records the file reader's remarks in the DataFrame's `attrs`, and returns it. "faults"
        lists the bad rows as (line, cause), and "read" says what was read from where."""
        frame.attrs["faults"] = [(fault.line, fault.cause) for fault in self.faults]
        frame.attrs["read"] = self._accounts
        return frame


def _keeping(remarks: list[Any], also: Callable[[Any], None]) -> Callable[[Any], None]:
    def hear(remark: Any) -> None:
        remarks.append(remark)
        also(remark)

    return hear


def with_own_types(result: "pd.DataFrame", source: object) -> "pd.DataFrame":
    """Returns the result with the user's own columns as they were in the DataFrame `source`. The
    reader makes every cell a text, which would lose dates and numbers."""
    if not is_frame(source) or "line" not in result:
        return result
    for name, cells in source.reset_index(
        drop=not any(source.index.names), allow_duplicates=True
    ).items():
        own = cells.iloc[result["line"].to_numpy() - 2].reset_index(drop=True)
        texts = own.astype(object).where(own.notna(), None).map(text_of).tolist()
        for passed in (f"input_{name}", str(name)):
            if own.dtype != object and passed in result and result[passed].tolist() == texts:
                result[passed] = own
                break
    return result


def unclashing(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Returns the user's column names, with `input_` before any that is `taken`, so that none
    overwrites a column of the results."""
    used, result = {name.casefold() for name in taken}, []
    for name in names:
        while name.casefold() in used:
            name = f"input_{name}"
        used.add(name.casefold())
        result.append(name)
    return result


class Logs:
    """The good rows of the files of a review. With several, each row and remark names its file.

    `rules` and `role` serve the rows that name none.
    """

    def __init__(
        self, files: Files, rules: Rules, role: str | None, listener: Listener = UNHEARD
    ) -> None:
        self.role, self.heard = role, Heard(listener)
        self.entries: list[Entry] = []
        self.columns: dict[str, list[str]] = {}  # by file: the names of the user's own
        self.paths: dict[str, str] = {}  # by file, for those that can be opened again
        for name, source in _named(files).items():
            told = self.heard.listener.about(name) if name else self.heard.listener
            try:
                hands = HandFile(source, rules, role, True, told)
                for entry in hands.good_entries():
                    self.entries.append(_as_logged(entry._replace(file=name), hands.other_names))
            except InputError as error:
                raise type(error)(f"{name}: {error}" if name else error) from None
            self.columns[name] = unclashing(hands.other_names, ())
            if isinstance(source, str | os.PathLike) and Path(source).is_file():
                self.paths[name] = os.fspath(source)

    def own_cells(self, entry: Entry) -> dict[str, str]:
        """Returns the cells of a deal's row that are in the user's extra columns, such as a date or
        a name, by column. A review copies them to its output, and can group by them."""
        return dict(zip(self.columns[entry.file], entry.others, strict=True))

    def line_of(self, entry: Entry) -> int:
        """Returns the line number by which `--line` names this deal. That is its line in the file,
        unless the row has a `line` cell, as in the output of `review`, which refers to the original
        log."""
        given = whole_number(self.own_cells(entry).get("line", ""))
        return int(given) if given.isascii() and given.isdigit() else entry.line

    def deal_at(self, line: int) -> Entry:
        """Returns the deal on this line of the log, for `--line`. It raises InputError, with the
        cause, if there is no such deal or more than one."""
        found = [entry for entry in self.entries if self.line_of(entry) == line]
        if len(found) == 1:
            return found[0]
        if found:
            cause = f"{len(found)} rows have {line} in their line column."
            raise InputError(f"{cause} Name the log itself.")
        lines = [self.line_of(entry) for entry in self.entries]
        none = f"There is no deal on line {line}: they are on lines {min(lines)} to {max(lines)}."
        raise InputError(next((str(one) for one in self.heard.faults if one.line == line), none))


def _as_logged(entry: Entry, names: Sequence[str]) -> Entry:
    """Returns the deal with the `date`, `opponent` and `by` (what was played for) that its row in
    the log gives, so that it is graded as it was played. `names` are the row's extra columns.

    Only built-in opponents' names count: a club's file has people in that column, and a file must
    not name code to run.
    """
    cells = dict(zip(map(squeezed, names), entry.others, strict=True))
    opponent, date = squeezed(cells.get("opponent", "")), cells.get("date", "")
    by = {squeezed(name): name for name in PLAYED_FOR}.get(squeezed(cells.get("by", "")), "")
    return entry._replace(opponent=opponent if opponent in OPPONENTS else "", by=by, date=date)


def _named(files: Files) -> dict[str, Source]:
    """Returns the files to review, keyed by the name that messages use for each. A lone file's name
    is empty, since messages need not name it. A file that is given twice raises InputError."""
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
