"""Goes through a whole file once, to find every header and to sample the cells beneath it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cribstats.errors import InputError
from cribstats.formats.reading.cells import Row, is_comment
from cribstats.formats.reading.clutter import holds_a_hand, looks_like_cards
from cribstats.formats.reading.fields import is_blank, is_ditto, squeezed
from cribstats.formats.reading.headers import names_known, names_the_cards, under_headings
from cribstats.formats.reading.plain_lines import has_a_score

HEAD = 300  # lines in which the first header must lie
_SAMPLE = 100  # filled cells of each column, however late they begin
_MOST_SECTIONS = 1000  # with different headers
# Most rows hold none of these words, and need no closer look.
_IN_A_HEADER = re.compile(r"card|hand|deal(?!er)|ke[ep]|h[eo]ld|disc|thr|score|role|opp|\bc1\b")


@dataclass(eq=False)
class Section:
    """The rows under one header, wherever in the file it is repeated."""

    line: int  # of the header's first appearance, or 0 where there is none
    names: list[str]
    width: int = 0  # of the header, with any unnamed columns at its end
    samples: list[list[str]] = field(default_factory=list)  # [column]: some filled cells
    hands: int = 0  # rows that look like one. The count stops once the samples are full
    scored: bool = False  # in a plain list: whether any line has a score
    _full: int = 0  # how many columns, from the first, need no more samples

    def note(self, cells: Sequence[str]) -> None:
        if len(self.names) <= 1 and not self.scored:
            self.scored = has_a_score(" ".join(cells))
        if len(cells) <= self._full:
            return
        self.samples += [[] for _ in cells[len(self.samples) :]]
        wanted = [
            (sample, cell)
            for sample, cell in zip(self.samples, cells, strict=False)
            if len(sample) < _SAMPLE and not is_blank(cell) and not is_ditto(cell)
        ]
        if wanted and (any(map(looks_like_cards, [*cells, " ".join(cells)]))):
            self.hands += 1
            for sample, cell in wanted:
                sample.append(cell)
            while len(self.sample(self._full)) == _SAMPLE:
                self._full += 1

    def sample(self, column: int) -> list[str]:
        return self.samples[column] if column < len(self.samples) else []


@dataclass
class Survey:
    unheaded: Section  # the rows above the first header
    headers: dict[int, Section]  # by line

    @property
    def sections(self) -> list[Section]:
        """Those that have hands, in the order of the file."""
        return [section for section in dict.fromkeys(self.headers.values()) if section.hands]


def survey_of(rows: Iterable[Row]) -> Survey:
    survey = Survey(Section(0, []), {})
    section, known = survey.unheaded, dict[tuple[str, ...], Section]()
    above = Row(0, [])
    for row in rows:
        line, cells, fault = row
        if not fault and _is_header(cells, section):
            if len(known) >= _MOST_SECTIONS:
                raise InputError(
                    f"There are over {_MOST_SECTIONS:,} different headers. Split the file."
                )
            names = under_headings(
                above.cells * (above.line == line - 1), [c.strip() for c in cells]
            )
            while not names[-1]:
                names.pop()
            fresh = Section(line, names, len(cells))
            section = known.setdefault(tuple(map(str.casefold, names)), fresh)
            survey.headers[line] = section
        elif cells and not (is_comment(cells[0]) and not cells[0].strip()[1:2].strip()):
            section.note(cells)
        above = row
    return survey


def _is_header(cells: Sequence[str], above: Section) -> bool:
    """`above` is the section so far. A heading such as "Hands" or "Deal,3" is no header."""
    if not _IN_A_HEADER.search(" ".join(cells).lower()) or not (known := names_known(cells)):
        return False
    if holds_a_hand(cells):
        return False
    if is_comment(cells[0]) and cells[0].strip() != "#":
        return not above.names and not above.hands and known > 1 and names_the_cards(cells)
    names = {squeezed(cell) for cell in cells} - {""}
    shared = len(names & set(map(squeezed, above.names)))
    numbers = any(re.fullmatch(r"[-\d.,* ]+", cell) for cell in cells)
    if not names_the_cards(cells):
        # The rows beneath it cannot be read, and must not be read in the old order.
        return shared > 1 and known > 1 and not numbers and not any(map(looks_like_cards, cells))
    if shared >= min(len(above.names), 2) > 0:
        return True
    if not above.names or not above.hands:
        return known >= names_known(above.names) and not (numbers and known == 1)
    return known > 1 and not numbers
