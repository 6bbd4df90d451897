"""Takes the rows under one header apart: into fields, and the cells that pass through."""

import re
from collections.abc import Callable

from cribstats.errors import InputError, quoted
from cribstats.formats.play_notation import looks_like_a_play
from cribstats.formats.reading.cells import Row, is_comment
from cribstats.formats.reading.fields import (
    Fields,
    Said,
    Uncomputed,
    cards_in,
    cell_text,
    holds_a_hand,
    is_blank,
    is_ditto,
    looks_like_cards,
    plain_cards,
    plain_fields,
    role_headed,
    squeezed,
    stands_out,
    sums_up,
)
from cribstats.formats.reading.headers import CARD_FIELDS, OF_A_GAME, players_named
from cribstats.formats.reading.layout import FieldSource, Layout, fits, no_cards


class RowReader:
    """Reads the rows under one header, and adds its pass-through columns to `other_names`."""

    def __init__(
        self,
        layout: Layout,
        choices: bool,
        other_names: list[str],
        on_doubt: Callable[[str], None],
    ) -> None:
        self._layout, self._other_names, self._on_doubt = layout, other_names, on_doubt
        beside_the_deal = CARD_FIELDS[1:] if layout.gives("cards") else ()
        unwanted = () if choices else (*OF_A_GAME, *beside_the_deal)
        self.sources = [source for source in layout.sources if source.field not in unwanted]
        self._used = {at for s in self.sources if s.field not in OF_A_GAME for at in s.columns}
        self._is_plain, self._gives_role = len(layout.names) <= 1, layout.gives("role")
        self._places: dict[int, int] = {}  # by column: its place in `other_names`
        for at, name in enumerate([] if self._is_plain else layout.names):
            if at not in self._used:
                self._places[at] = self._place(name or f"column_{at + 1}")
        self._players = players_named(layout.names)
        cards = [source.columns for source in self.sources if source.field == "cards"]
        self._card_columns = cards[0] if len(cards) == 1 else []
        self._beside_cards = sorted({*self._used, *self._players} - set(self._card_columns))
        self._above: list[str] = []  # the last row's cells, for ditto marks
        self._told: set[str] = set()

    def read(self, row: Row) -> tuple[Fields, list[str]]:
        above, self._above = self._above, []  # a row that cannot be split has nothing to repeat
        if row.fault:
            raise InputError(row.fault)
        if self._is_plain:
            cells = [cell_text(cell) for cell in row.cells if isinstance(cell, Uncomputed)]
            return plain_fields(" ".join(cells or row.cells)), [""] * len(self._other_names)
        if not self._layout.gives_cards:
            raise InputError(no_cards(self._layout.line, self._layout.names))
        cells, fields = self._whole(row.cells, above), Fields()
        for source in self.sources:
            if text := self._text(source, cells, row.line):
                fields.setdefault(source.field, []).append(Said(text, source.name))
        others = [""] * len(self._other_names)
        for at, place in self._places.items():
            if isinstance(cells[at], Uncomputed):
                self._once(row.line, cells[at], "has no stored value", "left empty")
            else:
                others[place] = cells[at].strip()
        return fields, others

    def cards_of(self, row: Row) -> str:
        """The text where the deal should be, if there is one such place."""
        if self._is_plain:
            return " ".join(row.cells)
        if len(row.cells) != len(self._layout.names):
            return ""
        return " ".join([row.cells[at] for at in self._card_columns])

    def kind_of(self, row: Row) -> tuple[str, ...] | None:
        """A key that is equal for rows which differ only in their cards, so that they can be read
        quickly. It is None for an unusual row, such as one with a ditto."""
        cells = row.cells
        if row.fault or is_comment(cells[0]):
            return None
        for cell in cells:
            if isinstance(cell, Uncomputed) or is_ditto(cell):
                return None
        return tuple([cells[at] for at in self._beside_cards])

    def others_of(self, row: Row) -> list[str]:
        """The user's own cells, which pass through to the output, for a row that has nothing
        unusual."""
        self._above = row.cells  # for any ditto mark in the next row
        others = [""] * len(self._other_names)
        for at, place in self._places.items():
            others[place] = row.cells[at].strip()
        return others

    def is_padding(self, cells: list[str], dealt: int) -> bool:
        """Whether the row is empty, a ruled line or a comment."""
        text = "".join(cells).strip(' \t,;"\xa0')
        if not is_comment(text):
            return not text.strip("-=|: ")
        line = " ".join(cells).strip(' \t,;"')
        if self._is_plain and (numbered := re.match(r"#\d+(?:\W?\s|[,;])(.*)", line)):
            # A number starts a hand, unless it is the first card of one that has been put aside.
            put_aside = cards_in(plain_cards(line)) < dealt == cards_in(plain_cards(line[1:]))
            return put_aside or not looks_like_cards(numbered[1])
        # In a first column of the user's own, "#12" starts a row and "# 12" a comment.
        labelled = 0 in self._places and cells[0].strip()[1:2].strip()
        return not (labelled and any(cells[at].strip() for at in self._used if at < len(cells)))

    def role_heading(self, row: Row) -> str:
        """The role that a heading gives the hands below, or "" if a column gives their role."""
        return "" if self._gives_role else role_headed(row.cells)

    def is_clutter(self, row: Row, above_the_header: bool, among_hands: bool) -> bool:
        """Whether the row is a title, a heading or a total. A doubtful one is a bad row."""
        cells, own = row.cells, self._cells_by_field(row.cells)
        if above_the_header:
            return not holds_a_hand(own["cards"])
        if holds_a_hand(cells) or any(isinstance(cell, Uncomputed) for cell in own["cards"]):
            return False
        if sums_up(cells):
            return True
        if any(looks_like_cards(text) for field in CARD_FIELDS[:3] for text in own[field]):
            return False
        # A role or a throw with no cards beside it is a hand that has lost them.
        marks = [(s.field, cell) for s in self.sources for cell in own[s.field] if s.fact == "role"]
        if any(fits(field, cell) and not cell.strip().isdigit() for field, cell in marks):
            return False
        return not among_hands or stands_out(" ".join(cells))

    def _cells_by_field(self, cells: list[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {field: [] for field in CARD_FIELDS}
        if not self._layout.gives_cards:
            return found | {"cards": [" ".join(cells)]} | {s.field: [] for s in self.sources}
        for source in self.sources:
            own = [cells[at] for at in source.columns if at < len(cells)]
            found.setdefault(source.field, []).append(own[0] if len(own) == 1 else " ".join(own))
        if not found["cards"]:
            found["cards"] = [" ".join(found["keep"] + found["discard"])]
        return found

    def _whole(self, cells: list[str], above: list[str]) -> list[str]:
        """The cells, padded to the header's width, with each ditto mark filled in from above."""
        width = len(self._layout.names)
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"This row has {len(cells)} cells and the header has {width}. "
                "Put quotation marks round a cell that holds the separator."
            )
        cells = cells[:width] + [""] * (width - len(cells))
        for at, repeated in enumerate(above or [""] * width):
            if is_ditto(cells[at]) and not is_blank(repeated):
                cells[at] = repeated
            elif at in self._used and is_ditto(cells[at]):
                raise InputError("A ditto mark has nothing above it that can be read.")
        self._above = cells
        return cells

    def _text(self, source: FieldSource, cells: list[str], line: int) -> str:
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
        if what not in self._told:
            self._told.add(what)
            self._on_doubt(f"Line {line}: {quoted(cell)} {what}. Cells like it are {fate}.")

    def _place(self, name: str) -> int:
        """A column's index in `other_names`, added if new. Headers share one of the same name."""
        for place, other in enumerate(self._other_names):
            if other.casefold() == name.casefold() and place not in self._places.values():
                return place
        self._other_names.append(name)
        return len(self._other_names) - 1
