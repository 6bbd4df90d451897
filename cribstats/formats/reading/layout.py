"""Finds the header of a file, and which column holds what."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.cells import Row, is_comment
from cribstats.formats.reading.fields import ROLE_READERS, is_blank, squeezed
from cribstats.notation import read_cards
from cribstats.position import parse_position
from cribstats.rules import STANDARD

# For each field: names that always mean it, then names that do only if the cells agree.
_NAMES = {
    "cards": (
        "cards dealtcards cardsdealt dealthand handdealt mycards sixcards",
        "hand hands dealt deal myhand yourhand card",
    ),
    "discard": (
        "discard discards discarded mydiscard throw throws thrown threw mythrow toss tossed",
        "crib tocrib choice",
    ),
    "keep": ("keep keeps kept mykeep held hold cardskept keptcards", "hand"),
    "starter": ("starter startercard cutcard turnup upcard", "cut start"),
    "role": ("role myrole dealerpone dealerorpone", "seat position side as"),
    "whose crib": (
        "isdealer mycrib owncrib whosecrib cribowner",
        "dealer whodealt dealtby crib deal dealt",
    ),
    "is pone": ("ispone", "pone"),
    "score": ("score scores boardposition gamescore", "position board"),
    "own score": ("ownscore myscore yourscore", "me my mine us"),
    "their score": ("opponentscore opponentsscore oppscore theirscore", "opp opponent them theirs"),
    "dealer score": ("dealerscore dealersscore", ""),
    "pone score": ("ponescore ponesscore", ""),
    "variant": ("variant", ""),
}
_NUMBERED = {
    "cards": "(?:card|c)([1-6])",
    "discard": "(?:discard|throw|thrown|d)([12])",
    "keep": "(?:keep|kept|k)([1-4])",
}
# These are read by a review, and pass through as well.
_OF_A_GAME = {
    "play": "play theplay plays cardsplayed cardslaid playsequence",
    "game": "game gameno gamenumber gameid",
    "after": "after scoreafter",
}
CHOICE_FIELDS = ("discard", "keep", "starter")

_PLAIN_DEAL = re.compile(r"\([0-9ATJQK]\S{0,2}([ ,-]+[0-9ATJQK]\S{0,2})?\)[^:]*: *[0-9ATJQK]", re.I)


class Layout(NamedTuple):
    line: int  # of the header, or 0 in a plain list
    names: list[str]
    fields: dict[str, list[int]]  # the columns that hold each


def find_layout(rows: Sequence[Row]) -> Layout | None:
    """From the first rows. The header is the last thing like one above the first hand."""
    found = None
    for at, (line, cells) in enumerate(rows):
        if not cells:
            continue
        if holds_cards(cells):
            break
        below = [row for _, row in rows[at + 1 :] if row]
        fields = _fields(cells, below)
        if "cards" not in fields and not ("keep" in fields and "discard" in fields):
            continue
        commented = is_comment(cells[0]) and cells[0].strip() != "#"
        if not commented or (found is None and len(fields) > 1):
            names = [cell.strip() for cell in cells]
            while not names[-1] and not _sample(below, len(names) - 1):  # a trailing separator
                names.pop()
            found = Layout(line, names, fields)
    return found


def game_columns(layout: Layout) -> dict[str, int]:
    """The columns of the play, the game's name and the score after the deal, if there are any."""
    names, found = [squeezed(re.sub(r"\(.*\)", "", name)) for name in layout.names], {}
    for field, spellings in _OF_A_GAME.items():
        if columns := [names.index(name) for name in spellings.split() if name in names]:
            found[field] = columns[0]
    return found


def unread_columns(layout: Layout) -> list[str]:
    """Columns that sound like a role or a score, in a file where none is being read."""
    used = {at for columns in layout.fields.values() for at in columns}
    words = []
    if not layout.fields.keys() & ROLE_READERS:
        words += ["role", "dealer", "dealt", "pone", "whose"]
    if not any("score" in field for field in layout.fields):
        words += ["score", "board"]
    return [
        name
        for at, name in enumerate(layout.names)
        if at not in used and any(word in squeezed(name).replace("opponent", "") for word in words)
    ]


def check_no_header(rows: Sequence[Row]) -> None:
    """Refuses a table whose header is not understood: its other cells might pass for cards."""
    filled = [
        (line, cells) for line, cells in rows if cells and any(cells) and not is_comment(cells[0])
    ]
    for (line, cells), (_, below) in zip(filled, filled[1:], strict=False):  # noqa: RUF007
        if holds_cards(cells):
            return
        named = [cell for cell in cells if cell.strip()]
        if len(named) > 1 and len(cells) == len(below) and holds_cards(below):
            raise InputError(
                f"The header on line {line} has no column of cards: "
                f"{quoted(', '.join(named), 60)}. "
                "Name that column 'cards'."
            )


def holds_cards(cells: Sequence[str]) -> bool:
    """Whether a row looks like data."""
    if is_comment(cells[0]):
        return False
    if _PLAIN_DEAL.search(cells[0]):
        return True
    # Headers such as C1 and C2 would pass for clubs.
    if [squeezed(cell) for cell in cells if re.fullmatch("c[1-5]", squeezed(cell))] == [
        f"c{n}" for n in range(1, 6)
    ]:
        return False
    sizes = [_cards_in(cell) for cell in cells if not re.search(r"\b(19|20)\d\d\b", cell)]
    return max(sizes, default=0) >= 4 or sizes.count(1) >= 5


def _fields(header: Sequence[str], below: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    names = [squeezed(re.sub(r"\(.*\)|\[.*\]", "", cell)) for cell in header]
    fields: dict[str, list[int]] = {}
    for field, pattern in _NUMBERED.items():
        columns = [at for at, name in enumerate(names) if re.fullmatch(pattern, name)]
        if len(columns) > (3 if field == "cards" else 0):
            fields[field] = columns
    for certain in (True, False):
        for field, spellings in _NAMES.items():
            if field in fields or (field in ROLE_READERS and fields.keys() & ROLE_READERS):
                continue
            taken = {at for columns in fields.values() for at in columns}
            known = spellings[not certain].split()
            columns = [at for at, name in enumerate(names) if name in known and at not in taken]
            if not certain:
                columns = [at for at in columns if _agrees(field, names[at], _sample(below, at))]
            if columns:
                fields[field] = _spread(field, columns, names, below, certain)
    if not fields.keys() & {"cards", "keep"}:  # so that its bad cells are reported as such
        doubtful = [at for at, name in enumerate(names) if name in _NAMES["cards"][1].split()]
        if doubtful:
            fields["cards"] = _spread("cards", doubtful, names, below, certain=False)
    if fields.keys() & {"score", "own score", "their score"} == {"score", "their score"}:
        fields["own score"] = fields.pop("score")
    return fields


def _spread(
    field: str,
    columns: list[int],
    names: Sequence[str],
    below: Sequence[Sequence[str]],
    certain: bool,
) -> list[int]:
    """The field's columns: cards may lie one a column, under a merged or a repeated heading."""
    first = columns[0]
    if field in _NUMBERED and _mostly(lambda cell: _cards_in(cell) == 1, _sample(below, first)):
        width = max(map(len, below))
        last = first + 1
        while last < width and (last >= len(names) or names[last] in ("", names[first])):
            last += 1
        return list(range(first, last))
    if (
        certain
        and len(columns) > 1
        and any(_sample(below, at) != _sample(below, first) for at in columns)
    ):
        raise InputError(
            f"Two columns could be the {field}: {names[first]!r} (column {first + 1}) and "
            f"{names[columns[1]]!r} (column {columns[1] + 1}). Rename one."
        )
    return [first]


def _agrees(field: str, name: str, cells: list[str]) -> bool:
    def fits(cell: str) -> bool:
        if field in ("cards", "discard", "keep", "starter"):
            sizes = {"cards": (5, 6), "discard": (1, 2), "keep": (3, 4), "starter": (1,)}[field]
            a_number = cell.strip().isdigit() and field in ("discard", "keep")
            return _cards_in(cell) in sizes and not a_number
        if field in ("own score", "their score"):
            return cell.strip().isdigit()
        if cell.strip().isdigit() and name not in ("dealer", "pone"):
            return False
        try:
            return bool(
                parse_position(cell, None, STANDARD)
                if field == "score"
                else ROLE_READERS[field](cell)
            )
        except InputError:
            return False

    # Among players' names, one "me" shows what the column is, and the rest are then reported.
    return any(map(fits, cells)) if field in ROLE_READERS else _mostly(fits, cells)


def _sample(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    cells = [row[column] for row in rows[:50] if column < len(row) and not is_comment(row[0])]
    return [cell for cell in cells if not is_blank(cell)]


def _mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
    return bool(cells) and 2 * sum(map(test, cells)) >= len(cells)


def _cards_in(cell: str) -> int:
    try:
        return len(read_cards(cell))
    except InputError:
        return 0
