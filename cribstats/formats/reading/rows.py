"""Takes the rows under one header apart: into fields, and the user's own cells."""

import re
from collections.abc import Callable

from cribstats.errors import InputError, quoted
from cribstats.formats.play_notation import looks_like_a_play
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.clutter import (
    holds_a_hand,
    is_a_label,
    is_comment,
    looks_like_cards,
    may_hold_a_hand,
    stands_out,
    sums_up,
)
from cribstats.formats.reading.fields import (
    CARD_FIELDS,
    GAME_FIELDS,
    ROLE_FIELDS,
    Fields,
    Said,
    Uncomputed,
    cell_text,
    is_blank,
    is_ditto,
    squeezed,
)
from cribstats.formats.reading.headers import no_cards, players_named
from cribstats.formats.reading.layout import (
    FieldSource,
    column_names,
    fits,
    gives_cards,
    sources_in,
)
from cribstats.formats.reading.plain_lists import dealt_in, line_fields
from cribstats.formats.reading.sections import Section


class RowReader:
    """Reads the rows of one section, in order: first `cells_of`, then `fields_of` and `others_of`.

    Without `choices`, the throw, the starter and the play are not read. The columns that are not
    read pass through to the output, and their names are added to the file's list, `other_names`.
    """

    def __init__(
        self,
        section: Section,
        choices: bool,
        other_names: list[str],
        on_doubt: Callable[[str], None],
    ) -> None:
        self.section, self._other_names, self._on_doubt = section, other_names, on_doubt
        self.found = sources_in(section)  # all that could be read
        self.facts = {source.fact for source in self.found}
        self.is_plain = len(section.header) <= 1 and not self.found
        self.names = [] if self.is_plain else column_names(section)
        self.gives_cards = gives_cards(self.found)

        beside_the_deal = CARD_FIELDS[1:] if "cards" in self.facts else ()
        unwanted = () if choices else (*GAME_FIELDS, *beside_the_deal)
        self.sources = [source for source in self.found if source.field not in unwanted]
        self._used = {at for s in self.sources if s.field not in GAME_FIELDS for at in s.columns}
        self._places: dict[int, int] = {}  # by column: its place in `other_names`
        for at, name in enumerate(self.names):
            if at not in self._used:
                self._places[at] = self._place(name or f"column_{at + 1}")

        self._players = players_named(self.names)
        cards = [source.columns for source in self.sources if source.field == "cards"]
        self._card_columns = cards[0] if len(cards) == 1 else []
        self._beside_cards = sorted({*self._used, *self._players} - set(self._card_columns))
        self._above: list[str] = []  # the last row's cells, for ditto marks
        self._told: set[str] = set()

    def cells_of(self, row: Row) -> list[str]:
        """Returns the row's cells, one for each column, with ditto marks filled in from above.

        This readies the row for `fields_of`. It raises InputError if the row does not fit the
        header.
        """
        above, self._above = self._above, []  # a row that cannot be split has nothing to repeat
        if row.fault:
            raise InputError(row.fault)
        if self.is_plain:
            return row.cells
        if not self.gives_cards:
            raise InputError(no_cards(self.section.line, self.names))
        cells, width = row.cells, len(self.names)
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"This row has {len(cells)} cells and the header has {width}. "
                    "Put quotation marks round a cell that holds the separator."
                )
            cells = (cells + [""] * width)[:width]
        if any(map(is_ditto, cells)):
            cells = self._repeating(cells, above or [""] * width)
        self._above = cells
        return cells

    def fields_of(self, cells: list[str], line: int, dealt: int) -> Fields:
        """Returns a row's text for each field, such as "cards" or "role", for `checked_entry`.

        The variant deals `dealt` cards, and `line` is the row's number, for warnings.
        """
        if self.is_plain:
            return line_fields(" ".join(map(cell_text, cells)), dealt)
        fields = Fields()
        for source in self.sources:
            if text := self._text(source, cells, line):
                fields.setdefault(source.field, []).append(Said(text, source.name))
        return fields

    def others_of(self, cells: list[str], line: int) -> list[str]:
        """Returns the row's extra cells, such as the user's notes, to be copied to the output.

        They are in the order of `other_names`, the names of those columns.
        """
        others = [""] * len(self._other_names)
        for at, place in self._places.items():
            if isinstance(cells[at], Uncomputed):
                self._once(line, cells[at], "has no stored value", "left empty")
            else:
                others[place] = cells[at].strip()
        return others

    def cards_of(self, row: Row) -> str:
        """Returns the text of the row's dealt cards, unchecked, so that many can be parsed at once.

        It is "" if the row has the wrong number of cells, or the cards are not given in just one
        place.
        """
        if self.is_plain:
            return " ".join(row.cells)
        if len(row.cells) != len(self.names):
            return ""
        if len(self._card_columns) == 1:
            return row.cells[self._card_columns[0]]
        return " ".join([row.cells[at] for at in self._card_columns])

    def beside_cards(self, cells: list[str]) -> tuple[str, ...]:
        """Returns the cells, other than the cards dealt, that affect how the row is read.

        They serve as a cache key, so that rows that differ only in their cards are checked once.
        """
        return tuple([cells[at] for at in self._beside_cards])

    def is_padding(self, cells: list[str], dealt: int) -> bool:
        """Whether the row is empty, a ruled line or a comment, and so is to be skipped."""
        text = "".join(cells).strip(' \t,;"\xa0')
        if not is_comment(text):
            return not text.strip("-=|: ")
        line = " ".join(cells).strip(' \t,;"')
        if self.is_plain and (numbered := re.match(r"#\d+(?:\W?\s|[,;])(.*)", line)):
            # A number starts a hand, unless it is the first card of one that has been put aside.
            put_aside = dealt_in(line) < dealt == dealt_in(line[1:])
            return put_aside or not looks_like_cards(numbered[1])
        labelled = 0 in self._places and is_a_label(cells[0])  # in a column of the user's own
        return not (labelled and any(cells[at].strip() for at in self._used if at < len(cells)))

    def is_clutter(self, cells: list[str], above_the_header: bool, among_hands: bool) -> bool:
        """Whether the row is a title, a heading or a total, rather than a hand with a mistake."""
        if self.gives_cards:
            chosen = self._texts(cells, "keep") + self._texts(cells, "discard")
            deals = self._texts(cells, "cards") or [" ".join(chosen)]
        else:
            chosen, deals = [], [" ".join(cells)]
        if above_the_header:  # where titles usually are, but where sorting may have put hands
            return not (may_hold_a_hand(deals) or any(map(is_ditto, deals)))
        formulas = {at for at, cell in enumerate(cells) if isinstance(cell, Uncomputed)}
        if holds_a_hand(cells) or formulas.intersection(self._card_columns):
            return False
        if sums_up(cells):
            return True
        if any(map(looks_like_cards, deals + chosen)):
            return False
        for field in ROLE_FIELDS:  # a role with no cards beside it is a hand that has lost them
            for text in self._texts(cells, field):
                if fits(field, text) and not text.strip().isdigit():
                    return False
        return not among_hands or stands_out(" ".join(cells))

    def _repeating(self, cells: list[str], above: list[str]) -> list[str]:
        """A copy of the cells, with each ditto mark replaced by the cell above it."""
        filled = list(cells)
        for at, cell in enumerate(cells):
            if is_ditto(cell) and not is_blank(above[at]):
                filled[at] = above[at]
            elif is_ditto(cell) and at in self._used:
                raise InputError("A ditto mark has nothing above it that can be read.")
        return filled

    def _texts(self, cells: list[str], field: str) -> list[str]:
        """Returns a row's raw text for a field, once for each column or group that gives the field.

        The row may be short, since this is used to tell titles and totals from mistyped hands.
        """
        places = [source.columns for source in self.sources if source.field == field]
        return [" ".join(cells[at] for at in columns if at < len(cells)) for columns in places]

    def _text(self, source: FieldSource, cells: list[str], line: int) -> str:
        """Returns the row's cleaned text for one field, joined from the columns of `source`.

        It is "" if those cells are blank, or if a "play" column holds only a remark.
        """
        filled = [cells[at] for at in source.columns if not is_blank(cells[at])]
        if source.field in ("game", "after", "source"):  # a game may well be named by its date
            return " ".join(filled).strip()
        text = " ".join(map(cell_text, filled))
        if source.field == "whose crib" and any(map(str.isalpha, text)):  # perhaps by name
            named = {squeezed(cells[at]): who for at, who in self._players.items()}
            return named.get(squeezed(text), text)
        if source.field == "play" and text and not looks_like_a_play(text):
            # A column of that name may be the user's own, and hold remarks.
            self._once(line, text, "is not a play", "passed through, and not graded")
            return ""
        return text

    def _once(self, line: int, cell: str, what: str, fate: str) -> None:
        """Warns the user of a cell that is not read, but only once for each kind of problem.

        `what` says what is wrong with the cell, and `fate` what is done with such cells.
        """
        if what not in self._told:
            self._told.add(what)
            self._on_doubt(f"Line {line}: {quoted(cell)} {what}. Cells like it are {fate}.")

    def _place(self, name: str) -> int:
        """Returns the index of an unread column among those copied to the output (`other_names`).

        The name is added to that list, unless an earlier header in the file had a column of that
        name.
        """
        for place, other in enumerate(self._other_names):
            if other.casefold() == name.casefold() and place not in self._places.values():
                return place
        self._other_names.append(name)
        return len(self._other_names) - 1
