"""Decides which column holds what, from the names in a header and the cells beneath it."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.fields import (
    ROLE_READERS,
    Uncomputed,
    cards_in,
    cell_text,
    squeezed,
    whole_number,
)
from cribstats.formats.reading.headers import CARD_FIELDS, Claim, claims_of, players_named
from cribstats.formats.reading.plain_lines import plain_cards
from cribstats.formats.reading.survey import Section
from cribstats.labels import LABEL
from cribstats.position import read_scores
from cribstats.rules import STANDARD

HALVES = (("own score", "their score"), ("dealer score", "pone score"))
_SIZES = {"cards": (5, 6), "discard": (1, 2), "keep": (3, 4), "starter": (1,)}
_BEST_HAND = 29


class FieldSource(NamedTuple):
    """The columns that give one field."""

    field: str
    columns: list[int]
    name: str  # as a message gives it
    certain: bool

    @property
    def fact(self) -> str:
        """What several fields may each be a way to say."""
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
    """A certain name beats a doubtful one. Where two are as good, each row must agree in both."""
    names = section.names + [""] * (_width(section) - len(section.names))
    if len(section.names) == 1 and (len(names) == 1 or not _one_card_each(section.sample(0))):
        return PLAIN_LIST._replace(line=section.line, names=section.names)
    sources = _paired(_claimed(section, names), section)
    settled = {source.fact for source in sources if source.certain}
    sources = [source for source in sources if source.certain or source.fact not in settled]
    layout = Layout(section.line, names, sources, {})
    if not layout.gives_cards:  # so that a column's bad cells are reported as such
        for at, name in enumerate(names):
            counts = squeezed(name) == "deal" and all(map(_is_a_figure, section.sample(at)))
            if Claim("cards", False) in claims_of(name) and not (counts or layout.gives("cards")):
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


def _width(section: Section) -> int:
    """With the columns that have cells but no name, unless they lie beyond the header."""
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
    sources: list[FieldSource] = []
    numbered: dict[str, list[int]] = {}
    players = {cell for at in players_named(names) for cell in section.sample(at)}
    for at, name in enumerate(names):
        if any(at in source.columns for source in sources):
            continue
        claims, cells = claims_of(name) or _by_cells(name, section.sample(at)), section.sample(at)
        if Claim("whose crib", False) in claims:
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


def _by_cells(name: str, cells: list[str]) -> tuple[Claim, ...]:
    """Only a column with no name is taken by its cells: one called Winner may hold "pone" too."""
    if name or not cells:
        return ()
    return tuple(Claim(field, False) for field in ("role", "score") if _plainly(field, cells))


def _plainly(field: str, cells: list[str]) -> bool:
    return mostly(lambda cell: fits(field, cell) and (field != "score" or "*" in cell), cells)


def _spread(first: int, names: list[str], section: Section) -> list[int]:
    """Cards may lie one a column, under a merged or a repeated heading."""
    last = first + 1
    while (
        last < len(names)
        and names[last] in ("", names[first])
        and all(_one_card_each(section.sample(at)) for at in (first, last))
    ):
        last += 1
    return list(range(first, last))


def _one_card_each(cells: list[str]) -> bool:
    return mostly(lambda cell: fits("starter", cell), cells)


def _holds(claim: Claim, name: str, cells: list[str]) -> bool:
    """A certain name stands unless its cells are plainly something else, such as points."""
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
        return not _are_hand_points(counts) and mostly(lambda cell: fits(field, cell), cells)
    if "score" in field and claim.certain:
        return any(fits(field, cell) for cell in cells) or not mostly(_is_a_figure, cells)
    return claim.certain or mostly(lambda cell: fits(field, cell), cells)


def _are_hand_points(counts: list[int]) -> bool:
    """A place on the board never falls within a game, and soon passes the best hand."""
    falls = any(0 < later < earlier for earlier, later in pairwise(counts))
    return max(counts, default=0) <= _BEST_HAND and (falls or len(counts) >= 5)


def _is_a_figure(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*[-+*\d.]+( ?[-–] ?[*\d.]+)?\s*", cell))


def _paired(sources: list[FieldSource], section: Section) -> list[FieldSource]:
    """Half of a score counts only beside the other half, and is then as certain as that is."""

    def is_half(source: FieldSource) -> bool:
        cells = section.sample(source.columns[0])
        return source.field == "score" and mostly(lambda cell: fits("own score", cell), cells)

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
    """A bare "Score" gives way to a column that says whose it is."""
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
