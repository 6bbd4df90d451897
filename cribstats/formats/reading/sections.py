"""Finds every header in a table, and samples the cells under each, in one pass through the rows."""

import re
from collections.abc import Iterable, Sequence

from cribstats.errors import InputError
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.clutter import (
    has_cards,
    holds_a_hand,
    is_a_label,
    is_comment,
    looks_like_cards,
)
from cribstats.formats.reading.fields import is_blank, is_ditto, squeezed
from cribstats.formats.reading.headers import names_known, names_the_cards, under_headings
from cribstats.formats.reading.plain_lists import has_a_score

_SAMPLE = 100  # filled cells of each column, however late they begin
_MOST_SECTIONS = 1000  # with different headers
# Most rows hold none of these words, and need no closer look.
_IN_A_HEADER = re.compile(r"card|hand|deal(?!er)|ke[ep]|h[eo]ld|disc|thr|score|role|opp|\bc1\b")


class Section:
    """One header, however often the file repeats it, and a sample of the rows under it."""

    def __init__(self, line: int, header: list[str], width: int) -> None:
        self.line = line  # of the header's first appearance
        self.header = header  # the columns' names, as far as the last that has one
        self.width = width  # of the header's row, with any empty cells at its end
        self.hands: list[list[str]] = []  # the first rows that look like hands
        self.samples: list[list[str]] = []  # by column: the first filled cells of such rows
        self.scored = False  # whether any row has a score, if the rows are a plain list
        self._full = 0  # how many columns, from the first, need no more samples

    def add(self, cells: list[str]) -> None:
        if len(self.header) <= 1 and not self.scored:
            self.scored = has_a_score(" ".join(cells))
        if len(cells) <= self._full:
            return
        wanted = [
            at
            for at, cell in enumerate(cells)
            if len(self.sample(at)) < _SAMPLE and not is_blank(cell) and not is_ditto(cell)
        ]
        if wanted and has_cards(cells):
            if len(self.hands) < _SAMPLE:
                self.hands.append(cells)
            self.samples += [[] for _ in range(len(self.samples), wanted[-1] + 1)]
            for at in wanted:
                self.samples[at].append(cells[at])
            while len(self.sample(self._full)) == _SAMPLE:
                self._full += 1

    def sample(self, column: int) -> list[str]:
        return self.samples[column] if column < len(self.samples) else []


def sections_in(rows: Iterable[Row]) -> dict[int, Section]:
    """Splits a table at its header rows, and samples the cells under each to learn its columns.

    It returns each section by its header's line number. Key 0 has the rows above any header.
    """
    section = Section(0, [], 0)
    sections = {0: section}
    by_header: dict[tuple[str, ...], Section] = {}
    above = Row(0, [])
    for row in rows:
        line, cells, fault = row
        if not fault and _is_header(cells, section):
            if len(by_header) >= _MOST_SECTIONS:
                raise InputError(
                    f"There are over {_MOST_SECTIONS:,} different headers. Split the file."
                )
            top = above.cells if above.line == line - 1 else []
            header = under_headings(top, [cell.strip() for cell in cells])
            while not header[-1]:
                header.pop()
            key = tuple(map(str.casefold, header))
            sections[line] = section = by_header.setdefault(key, Section(line, header, len(cells)))
        elif cells and (not is_comment(cells[0]) or is_a_label(cells[0])):
            section.add(cells)
        above = row
    return sections


def with_hands(sections: dict[int, Section]) -> list[Section]:
    """Returns the parts of a table that are worth reading: each header that has hands under it, in
    the file's order. A header that the file repeats, as on each page, comes once."""
    return [each for each in dict.fromkeys(sections.values()) if each.header and each.hands]


def _is_header(cells: Sequence[str], above: Section) -> bool:
    """Whether the row names columns, and so starts a new section of the table.

    `above` is the section so far. A title such as "Deal,3" is not a header.
    """
    if not _IN_A_HEADER.search(" ".join(cells).lower()) or not (known := names_known(cells)):
        return False
    if holds_a_hand(cells):
        return False
    if is_comment(cells[0]) and cells[0].strip() != "#":  # only the first header may be a comment
        return not above.header and not above.hands and known > 1 and names_the_cards(cells)
    names = {squeezed(cell) for cell in cells} - {""}
    shared = len(names & set(map(squeezed, above.header)))
    numbers = any(re.fullmatch(r"[-\d.,* ]+", cell) for cell in cells)
    if not names_the_cards(cells):
        # The rows beneath it cannot be read, and must not be read in the old order.
        return shared > 1 and known > 1 and not numbers and not any(map(looks_like_cards, cells))
    if shared >= min(len(above.header), 2) > 0:  # much like the last header
        return True
    if not above.header or not above.hands:  # the last header, if any, may have been a title
        return known >= names_known(above.header) and not (numbers and known == 1)
    return known > 1 and not numbers
