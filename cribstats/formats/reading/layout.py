"""Decides which column holds what, by weighing each column's name against a sample of its cells."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.clutter import holds_a_hand
from cribstats.formats.reading.fields import (
    CARD_FIELDS,
    HALVES,
    ROLE_FIELDS,
    Uncomputed,
    cards_in,
    cell_text,
    is_blank,
    role_in,
    squeezed,
    whole_number,
)
from cribstats.formats.reading.headers import ColumnClaim, claims_of, players_named
from cribstats.formats.reading.plain_lists import dealt_in
from cribstats.formats.reading.sections import Section
from cribstats.notation import LABEL, as_hand, parse_choice, read_cards
from cribstats.position import read_scores
from cribstats.rules import STANDARD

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
        """What these columns tell of a deal, so that those that tell the same thing are grouped.

        The fields "whose crib" and "is pone" both tell the "role", and "own score" tells the
        "score".
        """
        if self.field in ROLE_FIELDS:
            return "role"
        return "score" if "score" in self.field else self.field


def sources_in(section: Section) -> list[FieldSource]:
    """Decides which columns of a table hold which fields, such as the cards or the role.

    It returns [] for a plain list, which has a hand on each line and no columns.
    """
    if len(section.header) <= 1:  # one name, such as "Hands", says nothing of the columns
        return _told_by_cells(section)
    names = column_names(section)
    sources = _paired(_claimed(section, names), section)
    settled = {source.fact for source in sources if source.certain}  # these beat doubtful names
    sources = [source for source in sources if source.certain or source.fact not in settled]
    if not gives_cards(sources):
        # Read a column such as "Hand" despite its cells, so that they are reported as bad cards.
        for at, name in enumerate(names):
            numbers_deals = squeezed(name) == "deal" and all(map(is_a_figure, section.sample(at)))
            if ColumnClaim("cards", False) in claims_of(name) and not numbers_deals:
                others = [source for source in sources if at not in source.columns]
                return [*others, FieldSource("cards", [at], quoted(name), certain=False)]
    return sources


def gives_cards(sources: Sequence[FieldSource]) -> bool:
    """Whether the columns say what was dealt, either outright or as a keep and a throw."""
    fields = {source.field for source in sources}
    return "cards" in fields or fields >= {"keep", "discard"}


def column_names(section: Section) -> list[str]:
    """Returns the header's own text for every column of a table, or "" where it has none. The
    reader judges from those names what each column holds."""
    header = section.header
    if len(header) <= 1:
        return [""] * len(section.samples)
    filled = [at + 1 for at in range(section.width) if section.sample(at)]
    end = len(header) - 1
    if any(claim.field in CARD_FIELDS for claim in claims_of(header[-1])):
        while _one_card_each(section, end):  # the last name may head a card in each column
            end += 1
    return header + [""] * (max([end, *filled]) - len(header))


def column_name(name: str, at: int) -> str:
    """How a message refers to a column: by its name, or else by its number."""
    return quoted(name) if name else f"column {at + 1}"


def fits(field: str, cell: str) -> bool:
    """Whether the cell's text is valid for a field, which helps to guess what a column holds.

    For example, "5H 5S" fits the field "discard", but not "cards".
    """
    try:
        text = cell_text(cell)
        if field in CARD_FIELDS:
            points = text.isdigit() and field in ("discard", "keep")
            in_parts = field == "cards" and ("(" in text or LABEL.search(text))
            return (dealt_in(text) if in_parts else cards_in(text)) in _SIZES[field] and not points
        if field in ROLE_FIELDS:
            return bool(role_in(field, text))
        if field.endswith(" score"):
            return whole_number(text).strip("*").isdigit()
        return not field.startswith("score") or max(read_scores(text)[0]) < STANDARD.target
    except InputError:
        return False


def mostly(test: Callable[[str], bool], cells: Sequence[str]) -> bool:
    return bool(cells) and 2 * sum(map(test, cells)) >= len(cells)


def _mostly_fit(field: str, cells: Sequence[str]) -> bool:
    return mostly(lambda cell: fits(field, cell), cells)


def plainly(field: str, cells: list[str]) -> bool:
    """Whether a column's cells are clearly roles or scores (`field`), whatever its name.

    At least half must be. A score counts only with the dealer's star, as in "96*-104".
    """
    return mostly(lambda cell: fits(field, cell) and (field != "score" or "*" in cell), cells)


def is_a_figure(cell: str) -> bool:
    """Whether the cell is a number, or two joined by a dash, so that its column may be a score."""
    return bool(re.fullmatch(r"\s*[-+*\d.]+( ?[-–] ?[*\d.]+)?\s*", cell))


def _one_card_each(section: Section, column: int) -> bool:
    return _mostly_fit("starter", section.sample(column))


# A table with a header.


def _claimed(section: Section, names: list[str]) -> list[FieldSource]:
    """Returns the columns to read in a table with a header, each with the field that it holds.

    A column is taken if its name suggests a field and its cells agree, or if it has no name and
    clearly holds roles or scores. Cards written one to a column are grouped as one source.
    """
    sources: list[FieldSource] = []
    numbered: dict[str, list[int]] = {}
    players = {cell for at in players_named(names) for cell in section.sample(at)}
    for at, name in enumerate(names):
        if any(at in source.columns for source in sources):
            continue
        claims, cells = claims_of(name), section.sample(at)
        if not name:  # only then do the cells speak for themselves: a "Winner" may be "pone" too
            claims = tuple(ColumnClaim(f, False) for f in ("role", "score") if plainly(f, cells))
        if ColumnClaim("whose crib", False) in claims:  # a player's name is as good as "me"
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


def _spread(first: int, names: list[str], section: Section) -> list[int]:
    """Returns the columns over which the cards that start in column `first` are spread.

    These hold one card each, under a merged or repeated heading. Otherwise it is just `[first]`.
    """
    last = first + 1
    while (
        last < len(names)
        and names[last] in ("", names[first])
        and all(_one_card_each(section, at) for at in (first, last))
    ):
        last += 1
    return list(range(first, last))


def _holds(claim: ColumnClaim, name: str, cells: list[str]) -> bool:
    """Whether a column should be read as the field that its name suggests, given its cells.

    An ambiguous name, such as "Hand", needs cells that fit the field. An unambiguous one is trusted
    unless the cells clearly contradict it.
    """
    field, typed = claim.field, [cell for cell in cells if not isinstance(cell, Uncomputed)]
    if len(typed) < len(cells):
        return not typed or _holds(claim, name, typed)  # so that the formulas' rows are reported
    counts = [int(n) for cell in cells if re.fullmatch("[0-9]{1,9}", n := whole_number(cell))]
    if field in ROLE_FIELDS:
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
        return any(fits(field, cell) for cell in cells) or not mostly(is_a_figure, cells)
    return claim.certain or _mostly_fit(field, cells)


def _are_hand_points(counts: list[int]) -> bool:
    """Whether a column's numbers look like the points of hands, and so are not board scores.

    Board scores never fall, and soon pass 29.
    """
    falls = any(0 < later < earlier for earlier, later in pairwise(counts))
    return max(counts, default=0) <= _BEST_HAND and (falls or len(counts) >= 5)


def _paired(sources: list[FieldSource], section: Section) -> list[FieldSource]:
    """Returns the columns to read, dropping one player's score unless the other's is there too.

    A "Score" column of single numbers is taken for the user's own. A pair of such columns is marked
    as certain if either of them is.
    """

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
    """Narrows the columns that may hold one player's score to those with the clearest names.

    So "My score" is read in preference to "Score".
    """
    owned = [source for source in half if not re.fullmatch("scores?", squeezed(source.name))]
    half = owned or half
    return [source for source in half if source.certain] or half


# A table with no header.


def _told_by_cells(section: Section) -> list[FieldSource]:
    """Works out from the cells alone which columns hold which fields, in a table with no header.

    It returns [] if the rows are better read as a plain list, with a hand on each line.
    """
    sure = [cells for cells in section.hands if holds_a_hand(cells)]
    if 2 * sum(dealt_in(" ".join(cells)) in _SIZES["cards"] for cells in sure) > len(sure):
        return []
    dealt = _deal_columns(section)
    others = [at for at in range(len(section.samples)) if at not in dealt]
    if not dealt or not others:
        return []
    found = [("cards", dealt)]
    for at in others:
        field, (last_field, last_columns) = _field_of(section, at, dealt), found[-1]
        if len(dealt) > 1 and field == last_field == "discard" and last_columns[-1] == at - 1:
            last_columns.append(at)  # the throw too lies a card a column
        elif field:
            found.append((field, [at]))
    return [FieldSource(field, columns, _numbered(columns), False) for field, columns in found]


def _deal_columns(section: Section) -> list[int]:
    """Returns the columns that hold the cards dealt in a table with no header, or [] if unclear.

    They are either one column of whole hands, or five or six adjacent ones with a card in each.
    """
    columns = range(len(section.samples))
    whole = [at for at in columns if _mostly_fit("cards", section.sample(at))]
    if whole := [at for at in whole if not _mostly_fit("score", section.sample(at))]:  # "114-97"
        return whole if len(whole) == 1 else []
    suited = [at for at in columns if mostly(_is_a_suited_card, section.sample(at))]
    singles = suited or [at for at in columns if _one_card_each(section, at)]
    run = [at for place, at in enumerate(singles) if at == singles[0] + place]
    return run if len(run) in (5, 6) else []


def _field_of(section: Section, at: int, dealt: list[int]) -> str | None:
    """Guesses from its cells what column `at` of a table with no header holds.

    It returns "role", "score", "discard", "keep", "starter" or None. `dealt` lists the columns that
    hold the cards dealt.
    """
    cells = section.sample(at)
    for field in ("role", "score"):
        if plainly(field, cells):
            return field
    from_the_deal = []  # for each row: whether the column's cards are among those dealt
    for row in section.hands:
        deal = " ".join(row[dealt[0] : dealt[-1] + 1])
        if at < len(row) and not is_blank(row[at]) and fits("cards", deal):
            from_the_deal.append(_is_among(row[at], deal))
    if 2 * sum(from_the_deal) > len(from_the_deal):
        return next((field for field in ("discard", "keep") if _mostly_fit(field, cells)), None)
    # A lone rank may be any number or initial, so a starter needs its suit.
    return "starter" if mostly(_is_a_suited_card, cells) else None


def _numbered(columns: list[int]) -> str:
    first, last = columns[0] + 1, columns[-1] + 1
    return f"columns {first} to {last}" if len(columns) > 1 else f"column {first}"


def _is_a_suited_card(cell: str) -> bool:
    return fits("starter", cell) and read_cards(cell_text(cell))[0][1] is not None


def _is_among(some: str, cards: str) -> bool:
    try:
        return bool(parse_choice(cell_text(some), as_hand(read_cards(cell_text(cards)))))
    except InputError:
        return False
