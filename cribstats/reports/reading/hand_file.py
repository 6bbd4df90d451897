"""The one reader of users' files: every row becomes a checked hand, or a fault with its line."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO, NamedTuple

from cribstats.cards import Card, Hand
from cribstats.errors import CardError, InputError, quoted
from cribstats.notation import Written, as_hand, parse_choice, parse_deal, read_cards
from cribstats.position import Position, parse_position
from cribstats.reports.reading.cells import DELIMITERS, Row, is_comment, split_rows
from cribstats.reports.reading.fields import ROLE_READERS, is_blank, squeezed, undated
from cribstats.reports.reading.layout import (
    CHOICE_FIELDS,
    Layout,
    check_no_header,
    find_layout,
    holds_cards,
    unread_columns,
)
from cribstats.reports.reading.plain_lines import bracketed_fields, plain_fields
from cribstats.reports.reading.sources import (
    Source,
    is_workbook,
    opened,
    text_lines,
    workbook_sheets,
)
from cribstats.rules import Rules, rules_for

_HEAD = 300  # lines in which the header must lie
_PLAIN_LIST = Layout(0, [], {})


class Entry(NamedTuple):
    line: int
    rules: Rules
    hand: Hand
    role: str | None
    position: Position | None
    throw: tuple[Card, ...] | None = None
    starter: Written | None = None
    others: Sequence[str] = ()  # the cells that pass through


class Fault(NamedTuple):
    line: int
    cause: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


class HandFile:
    """Iterate once. With `choices`, each row must give a role and what was thrown."""

    def __init__(
        self, rows: Iterable[Row], layout: Layout, rules: Rules, role: str | None, choices: bool
    ) -> None:
        self._rows, self._layout, self._rules, self._role = rows, layout, rules, role
        self._choices = choices
        self._fields = {
            field: columns
            for field, columns in layout.fields.items()
            if choices or field not in CHOICE_FIELDS or "cards" not in layout.fields
        }
        self._used = used = {at for columns in self._fields.values() for at in columns}
        self._others = [at for at in range(len(layout.names)) if at not in used]
        self._width = max(len(layout.names), max(used, default=0) + 1)
        self._header = [squeezed(name) for name in layout.names]
        self.other_names = [layout.names[at] or f"column_{at + 1}" for at in self._others]
        self.notes = [
            f"The column {quoted(name)} is passed through, not read. To have it read, name it "
            "'role' or 'score'."
            for name in unread_columns(layout)
        ]
        self.scored = any("score" in field for field in self._fields)
        if len(layout.names) <= 1:
            first = list(islice(rows := iter(rows), _HEAD))
            self._rows, self.scored = chain(first, rows), any(map(self._has_plain_score, first))

    def __iter__(self) -> Iterator[Entry | Fault]:
        for line, cells in self._rows:
            if line <= self._layout.line:
                continue
            if cells is None:
                yield Fault(line, "A quotation mark is never closed.")
            elif not self._is_padding(cells):
                try:
                    yield self._entry(line, cells)
                except InputError as error:
                    if [squeezed(cell) for cell in cells] != self._header:  # as in joined files
                        yield Fault(line, str(error))

    def _has_plain_score(self, row: Row) -> bool:
        line, cells = row
        with suppress(InputError):
            if cells and line > self._layout.line and not self._is_padding(cells):
                return "score" in plain_fields(" ".join(cells))
        return False

    def _is_padding(self, cells: list[str]) -> bool:
        text = "".join(cells).strip(' \t,;"\xa0')
        if not is_comment(text):
            return not text.strip("-=|: ")
        # In a first column of the user's own, "#12" starts a row and "# 12" a comment.
        labelled = self._others[:1] == [0] and cells[0].strip()[1:2].strip()
        return not (labelled and any(cells[at].strip() for at in self._used if at < len(cells)))

    def _entry(self, line: int, cells: list[str]) -> Entry:
        if len(self._layout.names) <= 1:
            texts = plain_fields(" ".join(cells))
            if "score" in texts and not (self.scored or self._choices):
                raise InputError("Give scores a column of their own, under the header cards,score.")
        else:
            texts = self._named_fields(cells)
        rules = (
            rules_for(texts["variant"].lower().replace(" ", "-"))
            if "variant" in texts
            else self._rules
        )
        if "(" in texts.get("cards", "") and (
            found := bracketed_fields(texts["cards"], rules.dealt)
        ):
            texts = found | texts | {"cards": found["cards"]}
        return self._checked(line, rules, texts, [cells[at].strip() for at in self._others])

    def _named_fields(self, cells: list[str]) -> dict[str, str]:
        if any(cell.strip() for cell in cells[self._width :]):
            raise InputError(
                f"This row has {len(cells)} cells and the header has {len(self._layout.names)}. "
                "Put quotation marks round a cell that holds the separator."
            )
        cells += [""] * (self._width - len(cells))
        texts = {}
        for field, columns in self._fields.items():
            if filled := [undated(cells[at]) for at in columns if not is_blank(cells[at])]:
                texts[field] = " ".join(filled)
        return texts

    def _checked(self, line: int, rules: Rules, texts: dict[str, str], others: list[str]) -> Entry:
        if "cards" not in texts and not ("keep" in texts and "discard" in texts):
            raise CardError("This row has no cards.")
        hand = parse_deal(texts.get("cards") or f"{texts['keep']} {texts['discard']}", rules)
        roles = [read(texts[field]) for field, read in ROLE_READERS.items() if field in texts]
        role = roles[0] if roles else None
        if score := _two_scores(texts, role or self._role):
            texts["score"] = score
        position = None
        if "score" in texts:
            position, role = parse_position(texts["score"], role, rules)
        role = role or self._role
        rules.roles_for(role)
        if not self._choices:
            return Entry(line, rules, hand, role, position, None, None, others)
        throw = _throw(texts, hand, rules)
        if role is None:
            raise InputError("Whose crib was it? Add a role column, or give --dealer or --pone.")
        return Entry(line, rules, hand, role, position, throw, _starter(texts, hand), others)


@contextmanager
def open_hands(source: Source, rules: Rules, role: str | None, choices: bool) -> Iterator[HandFile]:
    """`rules` and `role` serve the rows that name none. A fault of the whole file is raised."""
    with opened(source) as (head, stream):
        notes: list[str] = []
        rows, layout = _workbook(stream, notes) if is_workbook(head) else _text(head, stream)
        hands = HandFile(rows, layout, rules, role, choices)
        hands.notes += notes
        yield hands


def _text(head: bytes, stream: IO[bytes]) -> tuple[Iterable[Row], Layout]:
    lines = text_lines(head, stream)
    first = list(islice(lines, _HEAD))
    splits = {delimiter: list(split_rows(first, delimiter)) for delimiter in DELIMITERS}
    layouts = {d: found for d, rows in splits.items() if (found := find_layout(rows))}
    best = max(
        layouts,
        key=lambda d: (layouts[d].line, len(layouts[d].fields), len(layouts[d].names)),
        default=None,
    )
    if best is None or len(layouts[best].names) == 1:
        for rows in splits.values():
            check_no_header(rows)
        return split_rows(chain(first, lines), None), layouts[best] if best else _PLAIN_LIST
    return split_rows(chain(first, lines), best), layouts[best]


def _workbook(stream: IO[bytes], notes: list[str]) -> tuple[Iterable[Row], Layout]:
    """The first sheet that has hands on it."""
    sheets = [(name, list(islice(rows, _HEAD)), rows) for name, rows in workbook_sheets(stream)]
    with_hands = [sheet for sheet in sheets if any(row and holds_cards(row) for _, row in sheet[1])]
    if not sheets:
        return [], _PLAIN_LIST
    name, first, rest = (with_hands or sheets)[0]
    for other, _, _ in with_hands[1:]:
        notes.append(f"Only the sheet {name!r} is read. The sheet {other!r} has hands too.")
    layout = find_layout(first)
    if layout is None:
        check_no_header(first)
    return chain(first, rest), layout or _PLAIN_LIST


def _two_scores(texts: dict[str, str], role: str | None) -> str | None:
    """A score that is given in two columns."""
    for columns in (["own score", "their score"], ["dealer score", "pone score"]):
        if not texts.keys() & columns:
            continue
        if missing := [column for column in columns if column not in texts]:
            raise InputError(f"Half of the score is missing: there is no {missing[0]}.")
        if columns[0] == "dealer score" and role is None:
            raise InputError("Which score is yours? Add a role column, or give --dealer or --pone.")
        if columns[0] == "dealer score" and role == "pone":
            columns.reverse()
        return "-".join(texts[column] for column in columns)
    return None


def _throw(texts: dict[str, str], hand: Hand, rules: Rules) -> tuple[Card, ...]:
    throws = []
    for field, size in (("discard", rules.thrown), ("keep", rules.kept)):
        if field in texts:
            chosen = parse_choice(texts[field], hand)
            if len(chosen) != size:
                raise CardError(f"The {field} should be {size} of the cards, not {len(chosen)}.")
            throws.append(tuple(c for c in hand.cards if (c in chosen) == (field == "discard")))
    if not throws:
        raise InputError(
            "What was thrown? Add a discard or keep column, or write the throw in brackets, "
            "as in 6-7-9-J (3-Q)."
        )
    if hand.text(throws[0]) != hand.text(throws[-1]):
        raise CardError("The discard and the keep do not make up the hand.")
    return throws[0]


def _starter(texts: dict[str, str], hand: Hand) -> Written | None:
    cut = read_cards(texts.get("starter", ""))
    if len(cut) > 1:
        raise CardError(f"The starter is one card, not {len(cut)}.")
    if not cut:
        return None
    rank, suit = cut[0] if hand.suited else (cut[0][0], None)
    held = [(card >> 2, None if suit is None else card & 3) for card in hand.cards]
    try:
        as_hand([*held, (rank, suit)])
    except CardError:
        raise CardError(f"The starter {texts['starter'].strip()} is already in the hand.") from None
    return rank, suit
