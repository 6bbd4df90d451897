"""The log that `train` and `play` add to, and `review` reads."""

import csv
import datetime
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cribstats.errors import InputError
from cribstats.files import append_whole, check_writable, is_ordinary, replacing
from cribstats.formats.reading.cells import DELIMITERS, split_rows
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.fields import whole_number
from cribstats.formats.records import as_text_cell
from cribstats.notation import card_name

# Users keep these files: add columns if need be, but never rename or redefine one.
COLUMNS = ("cards", "role", "discard", "score", "starter", "variant", "source", "date")
LATER_COLUMNS = ("game", "play", "shown", "after", "opponent", "by")  # an older log gains these


def cells_of(entry: Entry) -> dict[str, str]:
    """What the log says of a throw."""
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
        "opponent": as_text_cell(entry.opponent),
        "by": entry.by.replace("_", "-") if entry.position else "",
    }


def log_text(rows: Iterable[Mapping[str, str]]) -> str:
    """A whole log, with these rows."""
    names = [*COLUMNS, *LATER_COLUMNS]
    lines = [names, *([row.get(name, "") for name in names] for row in rows)]
    return "".join(",".join(cells) + "\n" for cells in lines)


@dataclass
class _Row:
    cells: dict[str, str]
    on_disk: bytes = b""  # as it was last written
    saved: bool = False  # whether that is up to date


class DecisionLog:
    """Follows the order of columns and the separator of a log that a spreadsheet has saved.

    Rows wait until `save`, and go on waiting if that fails.
    """

    def __init__(self, path: Path) -> None:
        check_writable(path)
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".json"):
            raise InputError(f"A log is a CSV file: name it {path.stem}.csv.")
        self.path = path
        self._columns, self._delimiter = [*COLUMNS, *LATER_COLUMNS], ","
        self._rows: list[_Row] = []
        self._game = 1
        if self._has_rows():
            self._follow_header()
            self._game += self._last_game()

    def append(self, entry: Entry, play: str | None = None) -> None:
        """`play` is as far as it has gone, or None if there will be none."""
        cells = cells_of(entry) | {"game": str(self._game) * (not entry.is_practice)}
        self._rows.append(_Row(cells | ({} if play is None else {"play": play})))

    def amend(self, play: str, shown: Sequence[str], after: Sequence[int]) -> None:
        """Adds what has happened since to the last row."""
        row = self._rows[-1]
        news = {"play": play, "shown": " / ".join(shown), "after": " to ".join(map(str, after))}
        if any(row.cells.get(name, "") != text for name, text in news.items()):
            row.cells, row.saved = row.cells | news, False

    def save(self) -> None:
        """Each row reaches the disk whole or not at all. Raises OSError or InputError."""
        for row in self._rows:
            if not row.saved:
                if self._has_rows():
                    self._follow_header()  # a spreadsheet may have saved it meanwhile
                (self._rewrite if row.on_disk else self._add)(row)
                row.saved = True

    def unsaved(self) -> str:
        """The rows that are still waiting, as a log of their own."""
        return log_text(row.cells for row in self._rows if not row.saved)

    def _has_rows(self) -> bool:
        return is_ordinary(self.path) and self.path.exists() and self.path.stat().st_size > 0

    def _add(self, row: _Row) -> None:
        start = b""
        if self._has_rows():
            if missing := [name for name in LATER_COLUMNS if name not in self._columns]:
                self._add_columns(missing)
            with self.path.open("rb") as stream:
                stream.seek(-1, os.SEEK_END)
                start = b"" if stream.read(1) in b"\r\n" else b"\n"
        elif is_ordinary(self.path) or row is self._rows[0]:
            start = self._line(self._columns) + b"\n"
        append_whole(self.path, start + self._text(row) + b"\n")
        row.on_disk = self._text(row)

    def _rewrite(self, row: _Row) -> None:
        if self._has_rows():
            before, found, rest = self.path.read_bytes().rpartition(row.on_disk)
            if found:  # or else somebody has edited the row meanwhile, and it is theirs
                with replacing(self.path) as stream:
                    stream.write(before + self._text(row) + rest)
                row.on_disk = self._text(row)

    def _text(self, row: _Row) -> bytes:
        return self._line([row.cells.get(name, "") for name in self._columns])

    def _line(self, cells: Sequence[str]) -> bytes:
        return self._delimiter.join(cells).encode()

    def _add_columns(self, names: list[str]) -> None:
        """Only the header changes. The older rows stay as they are, without the new cells."""
        header, *rest = re.split(rb"(\r\n|\r|\n)", self.path.read_bytes(), maxsplit=1)
        with replacing(self.path) as stream:
            stream.write(b"".join([header, self._line(["", *names]), *rest]))
        self._columns += names

    def _follow_header(self) -> None:
        with self.path.open(encoding="utf-8-sig", errors="replace") as stream:
            header = stream.readline(10_000).replace("\0", "?")
            for delimiter in DELIMITERS:
                cells = next(csv.reader([header], delimiter=delimiter))
                if set(COLUMNS) <= set(names := [name.strip().lower() for name in cells]):
                    self._columns, self._delimiter = names, delimiter
                    return
        raise InputError(
            f"{self.path} is not a log that can be added to: its first line must name the columns "
            f"{','.join(COLUMNS)}, in plain CSV. Choose another file."
        )

    def _last_game(self) -> int:
        if "game" not in self._columns:
            return 0
        at = self._columns.index("game")
        with self.path.open(encoding="utf-8-sig", errors="replace") as stream:
            rows = split_rows(enumerate(line.rstrip("\n") for line in stream), self._delimiter)
            cells = [whole_number(row.cells[at]) for row in rows if at < len(row.cells)]
        return max((int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)), default=0)
