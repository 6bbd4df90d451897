"""The log that `train` and `play` add to, and `review` reads."""

import csv
import datetime
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cribstats.errors import InputError
from cribstats.files import check_writable, replacing
from cribstats.formats.reading.cells import DELIMITERS, split_rows
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name

# Users keep these files: add columns if need be, but never rename or redefine one.
COLUMNS = ("cards", "role", "discard", "score", "starter", "variant", "source", "date")
GAME_COLUMNS = ("game", "play", "shown", "after")  # a log gains these when a game is added to it


class DecisionLog:
    """Follows the order of columns and the separator of a log that a spreadsheet has saved."""

    def __init__(self, path: Path, source: str) -> None:
        check_writable(path)
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".json"):
            raise InputError(f"A log is a CSV file: name it {path.stem}.csv.")
        self._path, self._source = path, source
        self._columns, self._delimiter = [*COLUMNS, *GAME_COLUMNS], ","
        self._cells: dict[str, str] = {}  # of the last row that was added
        self._game = 1
        if path.is_file() and path.stat().st_size:
            self._follow_header()

    def append(self, entry: Entry, in_game: bool = False) -> None:
        """The row is on disk when this returns."""
        assert entry.throw and entry.role
        self._cells = {
            "cards": str(entry.hand),
            "role": entry.role,
            "discard": entry.hand.text(entry.throw),
            "score": entry.position.text(entry.role) if entry.position else "",
            "starter": card_name(entry.starter) if entry.starter else "",
            "variant": entry.rules.name,
            "source": self._source,
            "date": datetime.date.today().isoformat(),
            "game": str(self._game) * in_game,
        }
        if in_game and (missing := [name for name in GAME_COLUMNS if name not in self._columns]):
            self._add_columns(missing)
        with self._path.open("ab+") as stream:
            start = b""
            if not stream.seekable() or not stream.tell():
                start = self._line(self._columns) + b"\n"
            else:
                stream.seek(-1, 2)
                start = b"" if stream.read(1) in b"\r\n" else b"\n"
            stream.write(start + self._row() + b"\n")

    def amend(self, play: str, shown: Sequence[str], after: Sequence[int]) -> None:
        """Adds what has happened since to the last row. The file changes whole, or not at all."""
        old = self._row()
        self._cells |= {
            "play": play,
            "shown": " / ".join(shown),
            "after": " to ".join(map(str, after)),
        }
        if self._row() == old or not self._path.is_file():
            return
        before, found, rest = self._path.read_bytes().rpartition(old)
        if found:  # or else somebody has edited the row meanwhile, and it is theirs
            with replacing(self._path) as stream:
                stream.write(before + self._row() + rest)

    def _row(self) -> bytes:
        return self._line([self._cells.get(name, "") for name in self._columns])

    def _line(self, cells: Sequence[str]) -> bytes:
        return self._delimiter.join(cells).encode("ascii")

    def _add_columns(self, names: list[str]) -> None:
        """Only the header changes. The older rows stay as they are, without the new cells."""
        header, *rest = re.split(rb"(\r\n|\r|\n)", self._path.read_bytes(), maxsplit=1)
        with replacing(self._path) as stream:
            stream.write(b"".join([header, self._line(["", *names]), *rest]))
        self._columns += names

    def _follow_header(self) -> None:
        with self._path.open(encoding="utf-8-sig", errors="replace") as stream:
            header = stream.readline(10_000).replace("\0", "?")
            for delimiter in DELIMITERS:
                cells = next(csv.reader([header], delimiter=delimiter))
                if set(COLUMNS) <= set(names := [name.strip().lower() for name in cells]):
                    self._columns, self._delimiter = names, delimiter
                    self._game = 1 + self._last_game(stream)
                    return
        raise InputError(
            f"{self._path} is not a log that can be added to: its first line must name the columns "
            f"{','.join(COLUMNS)}, in plain CSV. Choose another file."
        )

    def _last_game(self, lines: Iterable[str]) -> int:
        if "game" not in self._columns:
            return 0
        at, rows = (
            self._columns.index("game"),
            split_rows(enumerate(line.rstrip("\n") for line in lines), self._delimiter),
        )
        cells = [row[at].strip() for _, row in rows if row and at < len(row)]
        return max((int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)), default=0)
