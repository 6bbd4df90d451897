"""Decides which column holds what, from any header and from the cells beneath it.

`survey_of` goes through the file once, to find every header and sample the cells beneath it.
`layout_of` then weighs each column's name against its cells, or `unheaded_layout` the cells alone.
"""

import dataclasses
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.cells import Row, is_comment
from cribstats.formats.reading.fields import (
    ROLE_READERS,
    Uncomputed,
    cards_in,
    cell_text,
    has_a_score,
    holds_a_hand,
    is_blank,
    is_ditto,
    looks_like_cards,
    plain_cards,
    squeezed,
    whole_number,
)
from cribstats.formats.reading.headers import (
    CARD_FIELDS,
    ColumnClaim,
    claims_of,
    names_known,
    names_the_cards,
    players_named,
    under_headings,
)
from cribstats.notation import LABEL, as_hand, parse_choice, read_cards
from cribstats.position import read_scores
from cribstats.rules import STANDARD

HEAD = 300  # lines in which the first header must lie
_SAMPLE = 100  # filled cells of each column, however late they begin
_MOST_SECTIONS = 1000  # with different headers
# Most rows hold none of these words, and need no closer look.
_IN_A_HEADER = re.compile(r"card|hand|deal(?!er)|ke[ep]|h[eo]ld|disc|thr|score|role|opp|\bc1\b")
# The pairs of fields that together give a score.
HALVES = (("own score", "their score"), ("dealer score", "pone score"))
_SIZES = {"cards": (5, 6), "discard": (1, 2), "keep": (3, 4), "starter": (1,)}
_BEST_HAND = 29


@dataclasses.dataclass(eq=False)
class Section:
    """The rows under one header, wherever in the file it is repeated."""

    line: int  # of the header's first appearance, or 0 where there is none
    names: list[str]
    width: int = 0  # of the header, with any unnamed columns at its end
    samples: list[list[str]] = dataclasses.field(default_factory=list)  # filled cells, by column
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


@dataclasses.dataclass
class Survey:
    unheaded: Section  # the rows above the first header
    headers: dict[int, Section]  # by line

    @property
    def sections(self) -> list[Section]:
        """The parts of the file that have hands, each under its own header, in order."""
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
            top = above.cells if above.line == line - 1 else []
            names = under_headings(top, [cell.strip() for cell in cells])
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
    """Whether the row is a header, given the section `above`. "Hands" or "Deal,3" is not one."""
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


class FieldSource(NamedTuple):
    """The columns that give one field."""

    field: str
    columns: list[int]
    name: str  # as a message gives it
    certain: bool

    @property
    def fact(self) -> str:
        """The fact that the field gives: "whose crib" and "is pone" both give the "role"."""
        if self.field in ROLE_READERS:
            return "role"
        return "score" if "score" in self.field else self.field


class Layout(NamedTuple):
    line: int  # of the header, or 0 where there is none
    names: list[str]  # empty in a plain list
    sources: list[FieldSource]
    doubts: dict[int, str]  # by column: why it is not read, though it might have been

    def gives(self, fact: str) -> bool:
        return any(source.fact == fact for source in self.sources)

    @property
    def gives_cards(self) -> bool:
        return self.gives("cards") or (self.gives("keep") and self.gives("discard"))


PLAIN_LIST = Layout(0, [], [], {})


def layout_of(section: Section) -> Layout:
    """Which columns of a section give which fields. A certain name beats a doubtful one."""
    names = section.names + [""] * (_width(section) - len(section.names))
    if len(section.names) == 1 and (len(names) == 1 or not _one_card_each(section.sample(0))):
        return PLAIN_LIST._replace(line=section.line, names=section.names)
    sources = _paired(_claimed(section, names), section)
    settled = {source.fact for source in sources if source.certain}
    sources = [source for source in sources if source.certain or source.fact not in settled]
    layout = Layout(section.line, names, sources, {})
    if not layout.gives_cards:  # so that a column's bad cells are reported as such
        for at, name in enumerate(names):
            numbers_deals = squeezed(name) == "deal" and all(map(_is_a_figure, section.sample(at)))
            may_be_cards = ColumnClaim("cards", False) in claims_of(name) and not numbers_deals
            if may_be_cards and not layout.gives("cards"):
                sources[:] = [source for source in sources if at not in source.columns]
                sources.append(FieldSource("cards", [at], quoted(name), certain=False))
    read = {at for source in sources for at in source.columns}
    for at, name in enumerate(names):
        if at not in read and (doubt := _doubt(layout, name, section.sample(at))):
            layout.doubts[at] = doubt
    return layout


def column_name(name: str, at: int) -> str:
    return quoted(name) if name else f"column {at + 1}"


def fits(field: str, cell: str) -> bool:
    """Whether the cell could be that field's."""
    try:
        text = cell_text(cell)
        if field in CARD_FIELDS:
            points = text.isdigit() and field in ("discard", "keep")
            in_parts = field == "cards" and ("(" in text or LABEL.search(text))
            return cards_in(plain_cards(text) if in_parts else text) in _SIZES[field] and not points
        if field in ROLE_READERS:
            return bool(ROLE_READERS[field](text))
        if field.endswith(" score"):
            return whole_number(text).strip("*").isdigit()
        return not field.startswith("score") or max(read_scores(text)[0]) < STANDARD.target
    except InputError:
        return False


def mostly(test: Callable[[str], bool], cells: Sequence[str]) -> bool:
    return bool(cells) and 2 * sum(map(test, cells)) >= len(cells)


def _mostly_fit(field: str, cells: Sequence[str]) -> bool:
    return mostly(lambda cell: fits(field, cell), cells)


def _width(section: Section) -> int:
    """How many columns a section has, counting unnamed ones that have cells under the header."""
    filled = [at + 1 for at, cells in enumerate(section.samples) if cells and at < section.width]
    return max([len(section.names), *filled, *_spread_past_the_header(section)])


def _spread_past_the_header(section: Section) -> list[int]:
    last = len(section.names) - 1
    if not any(claim.field in CARD_FIELDS for claim in claims_of(section.names[last])):
        return []
    while _one_card_each(section.sample(last)):
        last += 1
    return [last]


def _claimed(section: Section, names: list[str]) -> list[FieldSource]:
    """The columns, or runs of columns, whose names say what they hold and whose cells agree."""
    sources: list[FieldSource] = []
    numbered: dict[str, list[int]] = {}
    players = {cell for at in players_named(names) for cell in section.sample(at)}
    for at, name in enumerate(names):
        if any(at in source.columns for source in sources):
            continue
        claims, cells = claims_of(name) or _by_cells(name, section.sample(at)), section.sample(at)
        if ColumnClaim("whose crib", False) in claims:
            cells = ["me" if cell in players else cell for cell in cells]
        spread = _spread(at, names, section)
        if len(spread) > 1:
            cells = [" ".join(each) for each in zip(*map(section.sample, spread), strict=False)]
        if claims and claims[0].numbered:
            numbered.setdefault(claims[0].field, []).append(at)
        elif claim := next((c for c in claims if _holds(c, name, cells)), None):
            columns = spread if claim.field in CARD_FIELDS[:3] else [at]
            twins = name and names.count(name) > len(columns)
            shown = column_name(name, at) + (f" (column {at + 1})" if twins else "")
            sources.append(FieldSource(claim.field, columns, shown, claim.certain))
    for field, columns in numbered.items():
        if len(columns) > 3 or field != "cards":
            ends = dict.fromkeys(quoted(names[at]) for at in (columns[0], columns[-1]))
            sources.append(FieldSource(field, columns, " to ".join(ends), certain=True))
    return sorted(sources, key=lambda source: source.columns)


def _by_cells(name: str, cells: list[str]) -> tuple[ColumnClaim, ...]:
    """What an unnamed column's cells show it to be. A named one, such as Winner, gets nothing."""
    if name or not cells:
        return ()
    return tuple(ColumnClaim(field, False) for field in ("role", "score") if _plainly(field, cells))


def _plainly(field: str, cells: list[str]) -> bool:
    """Whether the cells show the field with no help from a name. A score then needs its star."""
    return mostly(lambda cell: fits(field, cell) and (field != "score" or "*" in cell), cells)


def _spread(first: int, names: list[str], section: Section) -> list[int]:
    """The columns from `first` that hold a card each, under one merged or repeated heading."""
    last = first + 1
    while (
        last < len(names)
        and names[last] in ("", names[first])
        and all(_one_card_each(section.sample(at)) for at in (first, last))
    ):
        last += 1
    return list(range(first, last))


def _one_card_each(cells: list[str]) -> bool:
    return _mostly_fit("starter", cells)


def _holds(claim: ColumnClaim, name: str, cells: list[str]) -> bool:
    """Whether a column's cells agree with what its name claims. A name that leaves no doubt stands
    unless they plainly do not."""
    field, typed = claim.field, [cell for cell in cells if not isinstance(cell, Uncomputed)]
    if len(typed) < len(cells):
        return not typed or _holds(claim, name, typed)  # so that the formulas' rows are reported
    counts = [int(n) for cell in cells if re.fullmatch("[0-9]{1,9}", n := whole_number(cell))]
    if field in ROLE_READERS:
        if 2 * len(counts) > len(cells):  # 1 and 0 say yes and no, but only to a plain question
            asks = claim.certain or re.search(r"dealer|pone|\?", name.lower())
            return bool(asks) and max(counts) <= 1 and (claim.certain or "role" not in field)
        # Among players' names, one "me" shows what the column is, and the rest are then reported.
        return claim.certain or any(fits(field, cell) for cell in cells)
    if field == "score" and 2 * len(counts) > len(cells):
        return claim.certain  # it may be half of a pair: see `_paired`
    if field.endswith(" score") and not claim.certain:
        return not _are_hand_points(counts) and _mostly_fit(field, cells)
    if "score" in field and claim.certain:
        return any(fits(field, cell) for cell in cells) or not mostly(_is_a_figure, cells)
    return claim.certain or _mostly_fit(field, cells)


def _are_hand_points(counts: list[int]) -> bool:
    """Whether the numbers are hand points. Board scores never fall, and soon pass 29."""
    falls = any(0 < later < earlier for earlier, later in pairwise(counts))
    return max(counts, default=0) <= _BEST_HAND and (falls or len(counts) >= 5)


def _is_a_figure(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*[-+*\d.]+( ?[-–] ?[*\d.]+)?\s*", cell))


def _paired(sources: list[FieldSource], section: Section) -> list[FieldSource]:
    """The columns to read, less any that has one player's score with none for the other. A pair is
    certain if either half is."""

    def is_half(source: FieldSource) -> bool:
        cells = section.sample(source.columns[0])
        return source.field == "score" and _mostly_fit("own score", cells)

    sources = [s._replace(field="own score") if is_half(s) else s for s in sources]
    paired = [source for source in sources if not source.field.endswith(" score")]
    for pair in HALVES:
        halves = [[source for source in sources if source.field == half] for half in pair]
        if all(halves):
            certain = any(source.certain for half in halves for source in half)
            for half in map(_surest, halves):
                paired += [source._replace(certain=certain) for source in half]
    return sorted(paired, key=lambda source: source.columns)


def _surest(half: list[FieldSource]) -> list[FieldSource]:
    """The best of the columns that may hold one player's score. A bare "Score" yields to one that
    says whose."""
    owned = [source for source in half if not re.fullmatch("scores?", squeezed(source.name))]
    half = owned or half
    return [source for source in half if source.certain] or half


def _doubt(layout: Layout, name: str, cells: list[str]) -> str:
    """Why a column that could be a role or a score is not read, in a file that gives none."""
    words, fields = squeezed(name).replace("opponent", ""), [c.field for c in claims_of(name)]
    if re.fullmatch("suit[1-6]", words):
        return "To have it read, write each suit beside its rank, as in 5H."
    if not layout.gives("role") and (
        re.search("role|dealer|dealt|pone|whose", words) or _plainly("role", cells)
    ):
        return "To have it read, name it 'role' and write dealer or pone."
    scores = not fields and mostly(
        lambda cell: fits("score", cell) and not fits("discard", cell), cells
    )
    halves = any(field.endswith(" score") for field in fields) and mostly(_is_a_figure, cells)
    if not layout.gives("score") and (re.search("score|board", words) or scores or halves):
        return "To have it read, name it 'score' and give both scores before the deal: \"96*-104\"."
    return ""


# A table with no header: what each column holds is told from its cells.


def check_no_header(rows: Sequence[Row]) -> None:
    """Refuses a table whose header is not understood: its other cells might pass for cards."""
    filled = [row for row in rows if any(row.cells) and not is_comment(row.cells[0])]
    for (line, cells, _), below in pairwise(filled):
        if holds_a_hand(cells) or any(map(looks_like_cards, cells)):
            return
        named = [cell for cell in cells if cell.strip()]
        wordy = all(any(map(str.isalpha, cell)) for cell in named)
        heads = len(cells) == len(below.cells) and holds_a_hand(below.cells)
        if len(named) > 1 and wordy and heads:
            raise InputError(no_cards(line, named))


def no_cards(line: int, names: Sequence[str]) -> str:
    shown = quoted(", ".join(filter(None, names)), 60)
    return f"The header on line {line} has no column of cards: {shown}. Name yours 'cards'."


def unheaded_layout(section: Section, rows: Sequence[Row]) -> Layout | None:
    """Which column holds what in a table with no header, told from the cells; or None if the deals
    are unclear. `rows` are the file's first rows."""
    columns = range(max((at + 1 for at, cells in enumerate(section.samples) if cells), default=0))
    dealt = _deal_columns(section, columns)
    if not dealt or len(columns) == len(dealt):
        return None
    padded = [row.cells + [""] * len(columns) for row in rows]
    hands = [(" ".join(cells[at] for at in dealt), cells) for cells in padded]
    hands = [(cards, cells) for cards, cells in hands if fits("cards", cards)]
    by_field, doubts = {"cards": [dealt]}, {}
    for at in (at for at in columns if at not in dealt):
        cells = section.sample(at)
        field = _field_of(cells, [(cards, row[at]) for cards, row in hands])
        found = by_field.setdefault(field, []) if field else []
        if len(dealt) > 1 and field == "discard" and found and found[-1][-1] == at - 1:
            found[-1].append(at)  # the throw too lies a card a column
        elif field:
            found.append([at])
        elif _mostly_fit("score", cells) or any(map(_is_from_30_to_120, cells)):
            doubts[at] = "If it is a score, add a header to have it read."
    sources = [
        FieldSource(field, places, _named(places), certain=False)
        for field, each in by_field.items()
        for places in each
    ]
    return Layout(0, [""] * len(columns), sources, doubts)


def _deal_columns(section: Section, columns: range) -> list[int]:
    """The one column of whole deals, or else the one run of five or six with a card in each."""
    if whole := [at for at in columns if _mostly_fit("cards", section.sample(at))]:
        return whole if len(whole) == 1 else []
    suited = [at for at in columns if mostly(_is_a_suited_card, section.sample(at))]
    singles = suited or [at for at in columns if _one_card_each(section.sample(at))]
    run = [at for place, at in enumerate(singles) if at == singles[0] + place]
    return run if len(run) in (5, 6) else []


def _named(columns: list[int]) -> str:
    first, last = columns[0] + 1, columns[-1] + 1
    return f"columns {first} to {last}" if len(columns) > 1 else f"column {first}"


def _is_from_30_to_120(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*([3-9]\d|1[01]\d|120)\s*", cell))


def _field_of(cells: list[str], beside: list[tuple[str, str]]) -> str | None:
    """The field that an unnamed column holds, if any. `beside` pairs deals with its cells."""
    if claims := _by_cells("", cells):
        return claims[0].field
    in_hand = [_is_among(cell, cards) for cards, cell in beside if not is_blank(cell)]
    chosen = 2 * sum(in_hand) > len(in_hand)
    for field in ("discard", "keep"):
        if chosen and _mostly_fit(field, cells):
            return field
    # A lone rank may be any number or initial, so a starter needs its suit.
    cut = mostly(_is_a_suited_card, cells)
    return "starter" if cut and not chosen else None


def _is_a_suited_card(cell: str) -> bool:
    return fits("starter", cell) and read_cards(cell_text(cell))[0][1] is not None


def _is_among(some: str, cards: str) -> bool:
    try:
        return bool(parse_choice(cell_text(some), as_hand(read_cards(cell_text(cards)))))
    except InputError:
        return False
