"""The one reader of users' files: every row becomes a checked hand, or a fault with its line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO, NamedTuple

from cribstats.errors import InputError, quoted
from cribstats.formats.play_notation import looks_like_a_play
from cribstats.formats.reading.cells import DELIMITERS, Row, is_comment, split_rows
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import is_blank, squeezed, undated
from cribstats.formats.reading.layout import (
    CHOICE_FIELDS,
    Layout,
    check_no_header,
    find_layout,
    game_columns,
    holds_cards,
    unread_columns,
)
from cribstats.formats.reading.plain_lines import plain_fields
from cribstats.formats.reading.sources import (
    Source,
    is_workbook,
    opened,
    text_lines,
    workbook_sheets,
)
from cribstats.rules import Rules

_HEAD = 300  # lines in which the header must lie
_PLAIN_LIST = Layout(0, [], {})


class Fault(NamedTuple):
    line: int
    cause: str
    file: str = ""  # where there are several

    def __str__(self) -> str:
        return f"{f'{self.file}, line' if self.file else 'Line'} {self.line}: {self.cause}"


class HandFile:
    """Read it once. With `choices`, each row must give a role and what was thrown."""

    def __init__(
        self, rows: Iterable[Row], layout: Layout, rules: Rules, role: str | None, choices: bool
    ) -> None:
        self._rows, self._layout, self._rules, self._role = rows, layout, rules, role
        self._choices, self._has_remarks = choices, False
        self._fields = {
            field: columns
            for field, columns in layout.fields.items()
            if choices or field not in CHOICE_FIELDS or "cards" not in layout.fields
        }
        self._used = {at for columns in self._fields.values() for at in columns}
        self._others = [at for at in range(len(layout.names)) if at not in self._used]
        self._of_a_game = game_columns(layout) if choices else {}
        self._width = max(len(layout.names), max(self._used, default=0) + 1)
        self._header = [squeezed(name) for name in layout.names]
        self.other_names = [layout.names[at] or f"column_{at + 1}" for at in self._others]
        self.notes = [
            f"The column {quoted(name)} is passed through, not read. To have it read, name it "
            "'role' or 'score'."
            for name in unread_columns(layout)
        ]
        self.scored = any("score" in field for field in self._fields)
        if len(layout.names) <= 1:
            rest = iter(rows)
            first = list(islice(rest, _HEAD))
            self._rows, self.scored = chain(first, rest), any(map(self._has_plain_score, first))

    def good_entries(self, on_fault: Callable[[Fault], None], file: str = "") -> Iterator[Entry]:
        """A file with no good row is an error, so that an empty result never replaces a file.

        Where there are several files, each row and fault is marked with this one's name.
        """
        fault, found = None, False
        for row in self._read():
            if isinstance(row, Fault):
                fault = fault or row
                on_fault(row._replace(file=file))
            else:
                found = True
                yield row._replace(file=file) if file else row
        if not found:
            raise InputError(
                f"No row can be used. {fault}" if fault else "There are no hands in this file."
            )

    def _read(self) -> Iterator[Entry | Fault]:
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
            texts = self._named_fields(cells) | self._game_fields(line, cells)
        entry = checked_entry(line, texts, self._rules, self._role, self._choices)
        return (
            entry._replace(others=[cells[at].strip() for at in self._others])
            if self._others
            else entry
        )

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

    def _game_fields(self, line: int, cells: list[str]) -> dict[str, str]:
        texts = {field: cells[at].strip() for field, at in self._of_a_game.items()}
        texts = {field: text for field, text in texts.items() if not is_blank(text)}
        if "play" in texts and not looks_like_a_play(undated(texts["play"])):
            # A column of that name may be the user's own, and hold remarks.
            if not self._has_remarks:
                self._has_remarks = True
                self.notes.append(
                    f"Line {line}: {quoted(texts['play'])} is not a play. Cells like it are "
                    "passed through, and not graded."
                )
            del texts["play"]
        return texts | ({"play": undated(texts["play"])} if "play" in texts else {})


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
