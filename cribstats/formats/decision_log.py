"""The log that `train` and `play` add to, and `review` reads.

While a game goes on, a spreadsheet may save the log again, and another game may add to it. So each
save reads the file afresh, finds the game's rows by their cards, and changes only their cells.
"""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from cribstats.errors import InputError
from cribstats.formats.reading.cells import DELIMITERS, split_rows
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import Said, whole_number
from cribstats.formats.records import columns_of, csv_text
from cribstats.notation import card_name
from cribstats.rules import STANDARD
from cribstats.system.files import check_writable, is_ordinary, replacing

Cells = dict[str, str]  # one row, by column

# Users keep these files: add columns if need be, but never rename or redefine one.
NEEDED = ("cards", "role", "discard", "score", "starter", "variant", "source", "date")
COLUMNS = (*NEEDED, "game", "play", "shown", "after", "opponent", "by")  # a log gains any it lacks
# A spreadsheet leaves these cells as they are, where it may rewrite a score or a date.
_KNOWN_BY = ("cards", "discard", "source", "game")
_FILLED_IN = ("starter", "play", "shown", "after")  # as the deal goes on
_LONGEST_WAIT = 5  # seconds, for another game to finish writing


def cells_of(
    entry: Entry, play: str = "", shown: Sequence[str] = (), after: Sequence[int] = ()
) -> Cells:
    """Returns the row that records a deal in the user's CSV log of decisions, as text by column.

    `play` is the pegging, `shown` the cards counted in the show, and `after` the scores after the
    deal, the user's first.
    """
    assert entry.throw and entry.role
    return {
        "cards": str(entry.hand),
        "role": entry.role,
        "discard": entry.hand.text(entry.throw),
        "score": entry.position.text(entry.role) if entry.position else "",
        "starter": card_name(entry.starter) if entry.starter else "",
        "variant": entry.rules.name,
        "source": entry.source,
        "date": datetime.date.today().isoformat(),
        "play": play,
        "shown": " / ".join(shown),
        "after": scores_text(after),
        "opponent": entry.opponent,
        "by": entry.by.replace("_", "-") if entry.position else "",
    }


def scores_text(scores: Sequence[int]) -> str:
    """The scores as "121 to 104". With a dash, a spreadsheet would take them for a date."""
    return " to ".join(map(str, scores))


def entry_of(cells: Mapping[str, str], line: int = 0) -> Entry:
    """Parses a row of the decision log into a checked `Entry`, so that the deal can be reviewed."""
    fields = {name: [Said(cell, name)] for name, cell in cells.items() if cell}
    entry = checked_entry(line, fields, STANDARD, None, choices=True)
    return entry._replace(opponent=cells["opponent"], by=cells["by"].replace("-", "_"))


def log_text(rows: Iterable[Mapping[str, str]]) -> str:
    """The CSV text of a whole log: the header, then these rows."""
    return "".join(csv_text([columns_of(list(rows), COLUMNS)]))


@dataclass
class _Deal:
    """One row that this game or drill has added."""

    cells: dict[str, str]
    written: list[dict[str, str]] = field(default_factory=list)  # its cells at each save so far

    @property
    def is_saved(self) -> bool:
        return self.written[-1:] == [self.cells]


class DecisionLog:
    """Logs one game or drill. Rows wait in memory until a call of `save` succeeds."""

    def __init__(self, path: Path) -> None:
        check_writable(path)
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".json"):
            raise InputError(f"A log is a CSV file: name it {path.stem}.csv.")
        self.path = path
        self._deals: list[_Deal] = []
        self._game = _LogFile(path).next_game() if is_ordinary(path) else "1"

    def put(self, number: int, cells: Cells) -> None:
        """Adds a row for deal `number` (from 0), or updates its row as the deal goes on.

        The change stays in memory until `save` is called.
        """
        if number == len(self._deals):
            game = self._game if cells["source"] == "play" else ""
            self._deals.append(_Deal(cells | {"game": game}))
        self._deals[number].cells.update({name: cells[name] for name in _FILLED_IN})

    def save(self) -> None:
        """Writes the new and changed rows to the log's file.

        If that fails, it raises OSError or InputError and leaves the file as it was.
        """
        if all(deal.is_saved for deal in self._deals):
            return
        if is_ordinary(self.path):
            self._save_to_file()
        else:
            self._send_to_stream()
        for deal in self._deals:
            if not deal.is_saved:
                deal.written.append(dict(deal.cells))

    def unsaved(self) -> str:
        """Returns the unsaved rows as CSV with a header, to be kept elsewhere if saving fails."""
        return log_text(deal.cells for deal in self._deals if not deal.is_saved)

    def _save_to_file(self) -> None:
        from filelock import SoftFileLock

        target = self.path.resolve()
        with SoftFileLock(target.with_name(f".{target.name}.lock"), timeout=_LONGEST_WAIT):
            file = _LogFile(self.path)
            if not self._deals[0].written:  # another game may have taken the number meanwhile
                self._number_the_game(file.next_game())
            above = None
            for deal in self._deals:
                # A spreadsheet that was opened earlier saves an earlier row, or none at all.
                row = file.find(deal.written[::-1]) or file.add(deal.cells, above)
                file.change(row, {name: deal.cells.get(name, "") for name in _FILLED_IN})
                above = row
            file.save()

    def _number_the_game(self, number: str) -> None:
        self._game = number
        for deal in self._deals:
            if deal.cells["game"]:
                deal.cells["game"] = number

    def _send_to_stream(self) -> None:
        """Writes the rows not yet sent. A stream cannot be rewritten, so each goes once."""
        header, *rows = log_text(deal.cells for deal in self._deals).splitlines(keepends=True)
        sent = sum(bool(deal.written) for deal in self._deals)
        with replacing(self.path) as stream:
            stream.write("".join(rows[sent:] if sent else [header, *rows]).encode())


@dataclass(eq=False)
class _LogRow:
    text: str  # as it stands in the file, with its line end
    cells: list[str]


class _LogFile:
    """A log as it is on the disk now. Rows that are not changed are saved byte for byte."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Whatever the encoding of the user's own notes, this gives back the same bytes.
        text = path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""
        lines = io.StringIO(text or log_text([]), newline="").readlines()
        header = lines[0].rstrip("\r\n")
        self._line_end = lines[0][len(header) :] or "\n"
        if not lines[-1].endswith(("\r", "\n")):
            lines[-1] += self._line_end

        self._delimiter, names = self._columns_in(header)
        missing = [name for name in COLUMNS if name not in names]
        self._header = self._delimiter.join([header, *missing]) + self._line_end
        self._names = names + missing

        numbered = [(at, line.rstrip("\r\n")) for at, line in enumerate(lines)]
        rows = list(split_rows(numbered[1:], self._delimiter))
        spans = pairwise([*(row.line for row in rows), len(lines)])
        self._rows = [
            _LogRow("".join(lines[start:end]), row.cells)
            for row, (start, end) in zip(rows, spans, strict=True)
        ]

    def next_game(self) -> str:
        games = (self._cell(row, "game") for row in self._rows)
        numbers = [int(game) for game in games if re.fullmatch("[0-9]{1,9}", game)]
        return str(max(numbers, default=0) + 1)

    def find(self, versions: Sequence[Mapping[str, str]]) -> _LogRow | None:
        """Returns the row in which a deal was saved before, so that it can be updated, or None.

        `versions` are the deal's cells at each earlier save, and are tried in order. The play must
        match too, since the same position may have been played before.
        """
        if not versions:
            return None
        rows = [row for row in reversed(self._rows) if versions[0]["cards"] in row.text]
        for cells in versions:
            for row in rows:
                if all(self._cell(row, name) == cells[name] for name in (*_KNOWN_BY, "play")):
                    return row
        return None

    def add(self, cells: Mapping[str, str], above: _LogRow | None) -> _LogRow:
        """Inserts a row of these cells, and returns it.

        It goes just after the row `above`, which keeps a game together, or else at the end.
        """
        row = _LogRow("", [])
        self._rows.insert(self._rows.index(above) + 1 if above else len(self._rows), row)
        self.change(row, cells)
        return row

    def change(self, row: _LogRow, cells: Mapping[str, str]) -> None:
        """Updates the row in memory with `cells`, which gives the new text by column name."""
        if all(self._cell(row, name) == text for name, text in cells.items()):
            return
        row.cells += [""] * (len(self._names) - len(row.cells))
        for name, text in cells.items():
            row.cells[self._names.index(name)] = text
        line = io.StringIO(newline="")
        csv.writer(line, delimiter=self._delimiter).writerow(row.cells)
        row.text = line.getvalue().removesuffix("\r\n") + self._line_end

    def save(self) -> None:
        text = self._header + "".join(row.text for row in self._rows)
        with replacing(self._path) as stream:
            stream.write(text.encode(errors="surrogateescape"))

    def _cell(self, row: _LogRow, name: str) -> str:
        at = self._names.index(name)
        return whole_number(row.cells[at]) if at < len(row.cells) else ""

    def _columns_in(self, header: str) -> tuple[str, list[str]]:
        """Returns the delimiter of a log's header line, and its column names in lower case.

        It raises InputError if a column that every log has is missing, since the file is then no
        log.
        """
        for delimiter in DELIMITERS:
            (row,) = split_rows([(1, header.removeprefix("\ufeff"))], delimiter)
            names = [name.strip().lower() for name in row.cells]
            if set(NEEDED) <= set(names):
                return delimiter, names
        raise InputError(
            f"{self._path} is not a log that can be added to: its first line must name the columns "
            f"{','.join(NEEDED)}, in plain CSV. Choose another file."
        )
