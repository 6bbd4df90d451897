"""A table with no header: what each column holds is told from its cells."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.cells import Row, is_comment
from cribstats.formats.reading.clutter import holds_a_hand, looks_like_cards
from cribstats.formats.reading.fields import cell_text, is_blank
from cribstats.formats.reading.layout import FieldSource, Layout, column_name, fits, mostly
from cribstats.formats.reading.survey import Section
from cribstats.notation import as_hand, parse_choice, read_cards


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
    """`rows` are the file's first. There is none, unless it is plain where the deals are."""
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
        elif mostly(partial(fits, "score"), cells) or any(map(_is_a_late_hole, cells)):
            doubts[at] = "If it is a score, add a header to have it read."
    sources = [
        FieldSource(field, places, _named(places), certain=False)
        for field, each in by_field.items()
        for places in each
    ]
    return Layout(0, [""] * len(columns), sources, doubts)


def _deal_columns(section: Section, columns: range) -> list[int]:
    """The one column of whole deals, or else the one run of five or six with a card in each."""
    if whole := [at for at in columns if mostly(partial(fits, "cards"), section.sample(at))]:
        return whole * (len(whole) == 1)
    suited = [at for at in columns if mostly(_is_a_suited_card, section.sample(at))]
    singles = suited or [
        at for at in columns if mostly(partial(fits, "starter"), section.sample(at))
    ]
    run = [at for place, at in enumerate(singles) if at == singles[0] + place]
    return run * (len(run) in (5, 6))


def _named(columns: list[int]) -> str:
    return (
        f"columns {columns[0] + 1} to {columns[-1] + 1}"
        if columns[1:]
        else column_name("", columns[0])
    )


def _is_a_late_hole(cell: str) -> bool:
    return bool(re.fullmatch(r"\s*([3-9]\d|1[01]\d|120)\s*", cell))


def _field_of(cells: list[str], beside: list[tuple[str, str]]) -> str | None:
    """`beside` has some deals, each with this column's cell in its row."""
    if mostly(lambda cell: fits("role", cell), cells):
        return "role"
    if mostly(lambda cell: fits("score", cell) and "*" in cell, cells):
        return "score"
    in_hand = [_is_among(cell, cards) for cards, cell in beside if not is_blank(cell)]
    chosen = 2 * sum(in_hand) > len(in_hand)
    for field in ("discard", "keep"):
        if chosen and mostly(partial(fits, field), cells):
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
