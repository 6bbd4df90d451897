"""The one reader of users' files: every row becomes a checked hand, or a fault with its line."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cribstats.cards import Hand
from cribstats.errors import InputError, quoted
from cribstats.formats.card_texts import read_card_texts
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.clutter import (
    looks_like_cards,
    may_hold_a_hand,
    names_a_role,
    role_headed,
)
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import Said
from cribstats.formats.reading.headers import names_known, no_cards
from cribstats.formats.reading.layout import sources_in
from cribstats.formats.reading.reports import PassedOver, unread_columns, what_was_read
from cribstats.formats.reading.rows import RowReader
from cribstats.formats.reading.sections import Section, sections_in, with_hands
from cribstats.formats.reading.tables import Source, table_in
from cribstats.rules import FOUR_PLAYER, Rules

_BLOCK = 2000  # rows whose cards are read at once


class Fault(NamedTuple):
    """A row that cannot be used, and why."""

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
        """Returns a listener that adds `file` to each report, for when several files are read."""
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
        self._rules, self._choices, self.listener = rules, choices, listener
        self.other_names: list[str] = []  # of the columns that pass through
        self._heading: Said | None = None  # the role that a heading gives the rows below it
        self._heading_line = self._last_hand = 0  # the lines of the latest of each
        self._clutter, self._put_aside = PassedOver("no hand"), PassedOver("a comment")
        self._checked: dict[object, Entry] = {}  # by all that a row says beside its cards

        self._table = table_in(source)
        self._sections = sections_in(self._table.rows())
        wanted = with_hands(self._sections) or [_lone_section(self._sections)]
        readers = [RowReader(each, choices, self.other_names, listener.doubt) for each in wanted]
        self._readers = dict(zip(wanted, readers, strict=True))
        self._first = first = readers[0]
        if not first.is_plain and not any(reader.gives_cards for reader in readers):
            raise InputError(no_cards(first.section.line, first.names))
        self._report(readers)
        self.scored = (first.is_plain and self._sections[0].scored) or any(
            reader.section.scored if reader.is_plain else "score" in reader.facts
            for reader in readers
        )

    def good_entries(self, if_unscored: str = "") -> Iterator[Entry]:
        """Yields the checked entry of each usable row, and reports each bad row to the listener.

        If `if_unscored` is given, a row with no score is bad, and that text is the reason. A file
        with no usable row raises InputError, so that an empty result never replaces a file.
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

    def _report(self, readers: list[RowReader]) -> None:
        """Tells the user which of the file's columns and sheets are read, and which are not."""
        sheet = self._table.sheet
        for reader in readers:
            if account := what_was_read(reader, sheet, several_headers=len(readers) > 1):
                self.listener.account(account)
        for doubt in dict.fromkeys(note for reader in readers for note in unread_columns(reader)):
            self.listener.doubt(doubt)
        for other in self._table.other_sheets:
            self.listener.doubt(
                f"Only the sheet {quoted(sheet)} is read. The sheet {quoted(other)} has hands too."
            )

    def _read(self) -> Iterator[Entry | Fault]:
        first_header = min((line for line in self._sections if line), default=0)
        for reader, rows in self._blocks():
            self._checked.clear()
            above = rows[0].line < first_header
            for row, hand in zip(rows, self._hands_in(reader, rows), strict=True):
                if found := self._read_row(reader, row, hand, above):
                    self._last_hand = row.line
                    yield found
        for passed in (self._clutter, self._put_aside):
            if passed.count:
                self.listener.account(str(passed))

    def _blocks(self) -> Iterator[tuple[RowReader, list[Row]]]:
        """Yields the file's rows in batches, each with the reader for the header that it is under.

        Header rows are left out. Batches let the cards of many rows be parsed at once.
        """
        # Sorting a sheet moves its header down among the hands, so it serves those above it too.
        reader = self._first
        rows: list[Row] = []
        for row in self._table.rows():
            section = self._sections.get(row.line)
            if rows and (section or len(rows) == _BLOCK):
                yield reader, rows
                rows = []
            if not section:
                rows.append(row)
                continue
            if section not in self._readers:  # it has no hands, so it adds no columns to the result
                self._readers[section] = RowReader(section, self._choices, [], self.listener.doubt)
            reader = self._readers[section]
            # A header of one name, such as "My hands", is also a heading if it follows hands.
            if len(section.header) == 1 and self._last_hand > self._heading_line:
                self._end_the_heading(row)
        if rows:
            yield reader, rows

    def _hands_in(self, reader: RowReader, rows: list[Row]) -> list[Hand | None]:
        """Parses the hands of many rows at once, for speed, and returns one for each row.

        A row that this fast path cannot read gets None, and is later parsed by itself.
        """
        if self._choices:  # a throw and a play must be checked against each hand
            return [None] * len(rows)
        cards, suited, read = read_card_texts(list(map(reader.cards_of, rows)), self._rules.dealt)
        hands = zip(cards.tolist(), suited.tolist(), read.tolist(), strict=True)
        return [Hand(tuple(dealt), suits) if is_read else None for dealt, suits, is_read in hands]

    def _read_row(
        self, reader: RowReader, row: Row, hand: Hand | None, above: bool
    ) -> Entry | Fault | None:
        """Returns the row's checked entry, a Fault if it is bad, or None for a title or the like.

        `hand` is the row's cards, if they are already parsed. `above` says that the row comes
        before the file's first header.
        """
        if reader.is_padding(row.cells, self._rules.dealt):
            if may_hold_a_hand([cell.lstrip('#/ "') for cell in row.cells]):
                self._put_aside.add(row)
            elif names_a_role(row.cells):
                self._end_the_heading(row)
            return None
        if not hand and "role" not in reader.facts and (role := role_headed(row.cells)):
            self._heading = Said(role, f"the heading on line {row.line}")
            self._heading_line = row.line
            self.listener.account(f"Read: role from {self._heading.source}, from there on.")
            return None

        try:
            found: Entry | Fault = self._entry(reader, row, hand)
        except InputError as error:
            found = Fault(row.line, str(error))
        is_bad = isinstance(found, Fault)
        if not (is_bad or above):
            return found
        if reader.is_clutter(row.cells, above, among_hands=0 < self._last_hand == row.line - 1):
            self._clutter.add(row)
            self._end_the_heading(row)
            return None
        if is_bad and (names_a_role(row.cells) or not looks_like_cards(" ".join(row.cells))):
            self._end_the_heading(row)
        return found

    def _entry(self, reader: RowReader, row: Row, hand: Hand | None) -> Entry:
        """Parses and checks a row, and returns its `Entry`. A bad row raises InputError.

        `hand` is its cards, if they are already parsed. In a long file most rows differ only in
        their cards, so the other cells are checked once for each batch of rows.
        """
        cells = reader.cells_of(row)
        rest = reader.beside_cards(cells), self._heading
        if hand and (like := self._checked.get(rest)):
            others = reader.others_of(cells, row.line) or ()
            return Entry(row.line, like.rules, hand, like.role, like.position, others=others)

        fields = reader.fields_of(cells, row.line, self._rules.dealt)
        others = reader.others_of(cells, row.line) or ()
        if self._heading:
            fields.setdefault("role", []).append(self._heading)
        entry = checked_entry(row.line, fields, self._rules, self._role, self._choices)
        if hand:
            self._checked[rest] = entry
        return entry._replace(others=others) if others else entry

    def _end_the_heading(self, row: Row) -> None:
        """Stops giving rows the role from a heading such as "Dealer hands", and warns the user.

        It is called when `row` may be a new heading that was not understood.
        """
        if self._heading:
            self.listener.doubt(
                f"The role from {self._heading.source} ends at line {row.line}, which may be "
                "another heading. To give the hands below it a role, write 'Dealer hands' or "
                "'Pone hands' over them."
            )
        self._heading = None


def _lone_section(sections: dict[int, Section]) -> Section:
    """Chooses the section whose columns are read, in a file where no header has hands under it.

    A section is a header and the rows under it. Sorting a sheet can move its header to the very
    end, so that header is applied to the rows above it. But if it is too narrow for them and their
    cells show what they hold, it is ignored.
    """
    above, *headed = sections.values()
    if not headed:
        return above
    first = headed[0]
    if names_known(first.header) > 1 and len(first.header) >= len(above.samples):
        first.samples = above.samples
        return first
    return above if sources_in(above) else first
