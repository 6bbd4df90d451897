"""The one reader of users' files: every row becomes a checked hand, or a fault with its line."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cribstats.errors import InputError
from cribstats.formats.reading.account import MOST_LISTED, doubts_about, passed_over, what_was_read
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import Said
from cribstats.formats.reading.layout import Layout
from cribstats.formats.reading.rows import RowReader
from cribstats.formats.reading.tables import Source, table_in
from cribstats.formats.reading.unheaded import no_cards
from cribstats.rules import FOUR_PLAYER, Rules


class Fault(NamedTuple):
    line: int
    cause: str
    file: str = ""  # where there are several

    def __str__(self) -> str:
        return f"{f'{self.file}, line' if self.file else 'Line'} {self.line}: {self.cause}"


class Listener(NamedTuple):
    """Hears all that the reader has to say."""

    fault: Callable[[Fault], None]  # a row is left out
    doubt: Callable[[str], None]  # something is not read that may have been meant to be
    account: Callable[[str], None]  # what was read from where

    def about(self, file: str) -> "Listener":
        """The same, for one of several files."""
        return Listener(
            lambda fault: self.fault(fault._replace(file=file)),
            lambda text: self.doubt(f"{file}: {text}"),
            lambda text: self.account(f"{file}: {text}"),
        )


class HandFile:
    """Read it once. With `choices`, each row must give a role and what was thrown.

    `rules` and `role` serve the rows that name none. A fault of the whole file is raised.
    """

    def __init__(
        self, source: Source, rules: Rules, role: str | None, choices: bool, listener: Listener
    ) -> None:
        self._role = None if role is None else FOUR_PLAYER.checked_role(role)  # it has every role
        self._table = table = table_in(source)
        self._rules, self._choices, self.listener = rules, choices, listener
        self.other_names: list[str] = []  # of the columns that pass through
        self._readers: dict[int, RowReader] = {}  # by the line of the header
        if table.first.names[1:] and not any(layout.gives_cards for layout in table.layouts):
            raise InputError(no_cards(table.first.line, table.first.names))
        for layout in table.layouts:
            if account := what_was_read(table, layout, self._reader(layout).sources):
                listener.account(account)
        for doubt in doubts_about(table):
            listener.doubt(doubt)
        self.scored = table.scored or any(layout.gives("score") for layout in table.layouts)

    def good_entries(self, if_unscored: str = "") -> Iterator[Entry]:
        """A file with no good row is an error, so that an empty result never replaces a file.

        With `if_unscored`, a row without a score is bad, for that cause.
        """
        fault, found = None, False
        for row in self._read():
            if if_unscored and isinstance(row, Entry) and not row.position:
                row = Fault(row.line, if_unscored)
            if isinstance(row, Fault):
                fault = fault or row
                self.listener.fault(row)
            else:
                found = True
                yield row
        if not found:
            raise InputError(
                f"No row can be used. {fault}" if fault else "There are no hands in this file."
            )

    def _reader(self, layout: Layout) -> RowReader:
        if layout.line not in self._readers:
            # A header with no hands under it adds no columns to the result.
            names = self.other_names if layout in self._table.layouts else []
            self._readers[layout.line] = RowReader(
                layout, self._choices, names, self.listener.doubt
            )
        return self._readers[layout.line]

    def _read(self) -> Iterator[Entry | Fault]:
        headers, reader = self._table.headers, self._reader(self._table.first)
        clutter: list[Row] = []
        heading = None
        skipped, last_hand, first_header = 0, 0, min(headers, default=0)
        for row in self._table.rows:
            if row.line in headers:
                reader = self._reader(headers[row.line])
            elif not reader.is_padding(row.cells):
                if role := reader.role_heading(row):
                    heading = Said(role, f"the heading on line {row.line}")
                    self.listener.account(f"Read: role from {heading.source}, from there on.")
                    continue
                found = self._entry_or_fault(reader, row, heading)
                above, among = row.line < first_header, 0 < last_hand == row.line - 1
                if (above or isinstance(found, Fault)) and reader.is_clutter(row, above, among):
                    skipped += 1
                    clutter = [*clutter, row][:MOST_LISTED]
                else:
                    last_hand = row.line
                    yield found
        if skipped:
            self.listener.account(passed_over(clutter, skipped))

    def _entry_or_fault(self, reader: RowReader, row: Row, heading: Said | None) -> Entry | Fault:
        try:
            fields, others = reader.read(row)
            if heading:
                fields.setdefault("role", []).append(heading)
            entry = checked_entry(row.line, fields, self._rules, self._role, self._choices)
        except InputError as error:
            return Fault(row.line, str(error))
        return entry._replace(others=others) if others else entry
