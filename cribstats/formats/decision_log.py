"""The log that `train` and `play` append to, and `review` reads."""

import csv
import datetime
from pathlib import Path

from cribstats.errors import InputError
from cribstats.files import check_writable
from cribstats.formats.reading.cells import DELIMITERS
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name

# Users keep these files: add columns if need be, but never rename or redefine one.
COLUMNS = ("cards", "role", "discard", "score", "starter", "variant", "source", "date")


class DecisionLog:
    """Follows the order of columns and the separator of a log that a spreadsheet has saved."""

    def __init__(self, path: Path, source: str) -> None:
        check_writable(path)
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".json"):
            raise InputError(f"A log is a CSV file: name it {path.stem}.csv.")
        self._path, self._source = path, source
        self._columns, self._delimiter = list(COLUMNS), ","
        if path.is_file() and path.stat().st_size:
            self._follow_header()

    def append(self, entry: Entry) -> None:
        """The row is on disk when this returns."""
        assert entry.throw and entry.role
        cells = {
            "cards": str(entry.hand),
            "role": entry.role,
            "discard": entry.hand.text(entry.throw),
            "score": entry.position.text(entry.role) if entry.position else "",
            "starter": card_name(entry.starter) if entry.starter else "",
            "variant": entry.rules.name,
            "source": self._source,
            "date": datetime.date.today().isoformat(),
        }
        row = self._delimiter.join(cells.get(name, "") for name in self._columns) + "\n"
        with self._path.open("ab+") as stream:
            if not stream.tell():
                row = self._delimiter.join(self._columns) + "\n" + row
            else:
                stream.seek(-1, 2)
                row = row if stream.read(1) in b"\r\n" else "\n" + row
            stream.write(row.encode("ascii"))

    def _follow_header(self) -> None:
        with self._path.open(encoding="utf-8-sig", errors="replace") as stream:
            header = stream.readline(10_000).replace("\0", "?")
        for delimiter in DELIMITERS:
            names = [
                name.strip().lower() for name in next(csv.reader([header], delimiter=delimiter))
            ]
            if set(COLUMNS) <= set(names):
                self._columns, self._delimiter = names, delimiter
                return
        raise InputError(
            f"{self._path} is not a log that can be added to: its first line must name the columns "
            f"{','.join(COLUMNS)}, in plain CSV. Choose another file."
        )
