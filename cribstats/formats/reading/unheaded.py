"""A table with no header: what each column holds is told from its cells."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.cells import Row, is_comment
from cribstats.formats.reading.clutter import holds_a_hand, looks_like_cards
from cribstats.formats.reading.fields import cell_text, is_blank
from cribstats.formats.reading.layout import Layout, Source, column_name, fits, mostly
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
    """`rows` are the file's first. There is none, unless just one column has whole deals."""
    columns = range(max((at + 1 for at, cells in enumerate(section.samples) if cells), default=0))
    dealt = [at for at in columns if mostly(partial(fits, "cards"), section.sample(at))]
    if len(dealt) != 1 or len(columns) < 2:
        return None
    hands = [
        row.cells + [""] * len(columns)
        for row in rows
        if len(row.cells) > dealt[0] and fits("cards", row.cells[dealt[0]])
    ]
    sources, doubts = [], {}
    for at in columns:
        field = "cards" if at in dealt else _field_of(section.sample(at), at, dealt[0], hands)
        if field:
            sources.append(Source(field, [at], column_name("", at), certain=False))
        elif mostly(lambda cell: fits("score", cell), section.sample(at)):
            doubts[at] = "To have it read as the score, star the dealer's or add a header."
    return Layout(0, [""] * len(columns), sources, doubts)


def _field_of(cells: list[str], at: int, dealt: int, hands: list[list[str]]) -> str | None:
    if mostly(lambda cell: fits("role", cell), cells):
        return "role"
    if mostly(lambda cell: fits("score", cell) and "*" in cell, cells):
        return "score"
    in_hand = [_is_among(row[at], row[dealt]) for row in hands if not is_blank(row[at])]
    chosen = 2 * sum(in_hand) > len(in_hand)
    for field in ("discard", "keep"):
        if chosen and mostly(partial(fits, field), cells):
            return field
    # A lone rank may be any number or initial, so a starter needs its suit.
    cut = mostly(lambda cell: fits("starter", cell) and _has_a_suit(cell), cells)
    return "starter" if cut and not chosen else None


def _has_a_suit(cell: str) -> bool:
    return read_cards(cell_text(cell))[0][1] is not None


def _is_among(some: str, cards: str) -> bool:
    try:
        return bool(parse_choice(cell_text(some), as_hand(read_cards(cell_text(cards)))))
    except InputError:
        return False
