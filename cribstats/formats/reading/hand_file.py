"""The one reader of users' files: every row becomes a checked hand, or a fault with its line."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cribstats.cards import Hand
from cribstats.errors import InputError
from cribstats.formats.card_texts import read_card_texts
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import Said, looks_like_cards, may_hold_a_hand, names_a_role
from cribstats.formats.reading.layout import Layout, no_cards
from cribstats.formats.reading.rows import RowReader
from cribstats.formats.reading.tables import (
    PassedOver,
    Source,
    doubts_about,
    table_in,
    what_was_read,
)
from cribstats.rules import FOUR_PLAYER, Rules

_BLOCK = 2000  # rows whose cards are read at once


class Fault(NamedTuple):
    line: int
    cause: str
    file: str = ""  # where there are several

    def __str__(self) -> str:
        place = f"{self.file}, line" if self.file else "Line"
        return f"{place} {self.line}: {self.cause}"


class Listener(NamedTuple):
    """The callbacks by which the reader reports bad rows, doubts and what it read."""

    fault: Callable[[Fault], None]  # a row is left out
    doubt: Callable[[str], None]  # something is not read that may have been meant to be
    account: Callable[[str], None]  # what was read from where

    def about(self, file: str) -> "Listener":
        """A listener that adds the file's name to each report, for when there are several."""
        return Listener(
            lambda fault: self.fault(fault._replace(file=file)),
            lambda text: self.doubt(f"{file}: {text}"),
            lambda text: self.account(f"{file}: {text}"),
        )


# For a caller that takes the faults from what was read, and needs no running report.
UNHEARD = Listener(lambda _: None, lambda _: None, lambda _: None)


class HandFile:
    """A user's file of hands, to be read once with `good_entries`.

    With `choices`, each row must give a role and what was thrown. `rules` and `role` serve the rows
    that name none. A fault of the whole file is raised.
    """

    def __init__(
        self, source: Source, rules: Rules, role: str | None, choices: bool, listener: Listener
    ) -> None:
        self._role = None if role is None else FOUR_PLAYER.checked_role(role)  # it has every role
        self._table = table = table_in(source)
        self._rules, self._choices, self.listener = rules, choices, listener
        self.other_names: list[str] = []  # of the columns that pass through
        self._readers: dict[int, RowReader] = {}  # by the line of the header
        self._heading: Said | None = None  # the role that a heading gives the rows below it
        self._clutter, self._put_aside = PassedOver("no hand"), PassedOver("a comment")
        self._heading_line = self._last_hand = 0  # the lines of the latest of each
        if table.first.names[1:] and not any(layout.gives_cards for layout in table.layouts):
            raise InputError(no_cards(table.first.line, table.first.names))
        for layout in table.layouts:
            if account := what_was_read(table, layout, self._reader(layout).sources):
                listener.account(account)
        for doubt in doubts_about(table):
            listener.doubt(doubt)
        self.scored = table.scored or any(layout.gives("score") for layout in table.layouts)

    def good_entries(self, if_unscored: str = "") -> Iterator[Entry]:
        """Yields each good row, and tells the listener of each bad one.

        With `if_unscored`, a row without a score is bad, for that cause. A file with no good row is
        an error, so that an empty result never replaces a file.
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
        first_header = min(self._table.headers, default=0)
        for reader, rows in self._blocks():
            above = rows[0].line < first_header
            # A throw or a play must be checked against each hand, so then no row is like another.
            quick = None if self._choices or above else QuickRows(reader, rows, self._rules)
            for row in rows:
                found: Entry | Fault | None = quick.entry(row, self._heading) if quick else None
                if not found:
                    found = self._read_row(reader, row, above)
                    if quick and isinstance(found, Entry):
                        quick.learn(row, self._heading, found)
                if found:
                    self._last_hand = row.line
                    yield found
        for passed in (self._clutter, self._put_aside):
            if passed.count:
                self.listener.account(str(passed))

    def _blocks(self) -> Iterator[tuple[RowReader, list[Row]]]:
        """Yields the rows a block at a time, without headers, each block with its reader."""
        headers, reader = self._table.headers, self._reader(self._table.first)
        rows: list[Row] = []
        for row in self._table.rows:
            if rows and (row.line in headers or len(rows) == _BLOCK):
                yield reader, rows
                rows = []
            if row.line not in headers:
                rows.append(row)
                continue
            reader = self._reader(headers[row.line])
            # A header of one name, such as "My hands", is also a heading if it follows hands.
            if len(headers[row.line].names) == 1 and self._last_hand > self._heading_line:
                self._end_the_heading(row)
        if rows:
            yield reader, rows

    def _read_row(self, reader: RowReader, row: Row, above: bool) -> Entry | Fault | None:
        """The row's entry or fault, or None if it is no hand. `above` means above any header."""
        if reader.is_padding(row.cells, self._rules.dealt):
            if may_hold_a_hand([cell.lstrip('#/ "') for cell in row.cells]):
                self._put_aside.add(row)
            elif names_a_role(row.cells):
                self._end_the_heading(row)
            return None
        if role := reader.role_heading(row):
            self._heading = Said(role, f"the heading on line {row.line}")
            self._heading_line = row.line
            self.listener.account(f"Read: role from {self._heading.source}, from there on.")
            return None

        found = self._entry_or_fault(reader, row)
        is_bad, among = isinstance(found, Fault), 0 < self._last_hand == row.line - 1
        if (above or is_bad) and reader.is_clutter(row, above, among):
            self._clutter.add(row)
            self._end_the_heading(row)
            return None
        if is_bad and (names_a_role(row.cells) or not looks_like_cards(" ".join(row.cells))):
            self._end_the_heading(row)
        return found

    def _end_the_heading(self, row: Row) -> None:
        """Stops using a heading's role, as this row may be a new heading, not understood."""
        if self._heading:
            self.listener.doubt(
                f"The role from {self._heading.source} ends at line {row.line}, which may be "
                "another heading. To give the hands below it a role, write 'Dealer hands' or "
                "'Pone hands' over them."
            )
        self._heading = None

    def _entry_or_fault(self, reader: RowReader, row: Row) -> Entry | Fault:
        try:
            fields, others = reader.read(row)
            if self._heading:
                fields.setdefault("role", []).append(self._heading)
            entry = checked_entry(row.line, fields, self._rules, self._role, self._choices)
        except InputError as error:
            return Fault(row.line, str(error))
        return entry._replace(others=others) if others else entry


class QuickRows:
    """Speeds up a long file by reading the cards of a whole block of rows at once.

    The first row of each kind, such as the first of the dealer's, is checked in the plain way.
    Its rules, role and score then serve each later row that has the same cells beside its cards.
    """

    def __init__(self, reader: RowReader, rows: Sequence[Row], rules: Rules) -> None:
        cards, suited, read = read_card_texts(list(map(reader.cards_of, rows)), rules.dealt)
        hands = zip(rows, cards.tolist(), suited.tolist(), read.tolist(), strict=True)
        self._hands = {  # by line
            row.line: Hand(tuple(dealt), has_suits)
            for row, dealt, has_suits, is_read in hands
            if is_read
        }
        self._reader = reader
        self._checked: dict[tuple[tuple[str, ...] | None, Said | None], Entry] = {}

    def entry(self, row: Row, heading: Said | None) -> Entry | None:
        """Reads a row quickly, by copying all but the cards from an earlier row like it. Returns
        None if the row needs the full reader."""
        hand = self._hands.get(row.line)
        like = hand and self._checked.get((self._reader.kind_of(row), heading))
        if not hand or not like:
            return None
        others = self._reader.others_of(row) or ()
        return Entry(row.line, like.rules, hand, like.role, like.position, others=others)

    def learn(self, row: Row, heading: Said | None, entry: Entry) -> None:
        """Remembers what the full reader made of this row, so that rows like it can be read
        quickly."""
        if row.line in self._hands and (kind := self._reader.kind_of(row)) is not None:
            self._checked[kind, heading] = entry
