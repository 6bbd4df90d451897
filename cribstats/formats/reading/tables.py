"""Finds the table in a file: its separator or its sheet, its headers and their layouts.

It also words the notes that say what was decided, so that a wrong guess cannot go unseen.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard, cast

from cribstats.errors import InputError, quoted
from cribstats.formats.reading.cells import (
    ALIGNED,
    DELIMITERS,
    File,
    Row,
    contents_of,
    is_workbook,
    split_rows,
    text_in,
    text_lines,
)
from cribstats.formats.reading.fields import cards_in, holds_a_hand, plain_cards, text_of
from cribstats.formats.reading.headers import names_known, names_the_cards
from cribstats.formats.reading.layout import (
    HEAD,
    PLAIN_LIST,
    FieldSource,
    Layout,
    Survey,
    check_no_header,
    column_name,
    layout_of,
    no_cards,
    survey_of,
    unheaded_layout,
)
from cribstats.notation import card_name, read_cards
from cribstats.words import listed

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "File | pd.DataFrame"


class FoundTable(NamedTuple):
    rows: Iterable[Row]
    first: Layout  # of the rows above any header
    headers: dict[int, Layout]  # by line
    layouts: list[Layout]  # those that have hands
    scored: bool  # whether any line of a plain list has a score
    sheet: str = ""  # where there are several
    other_sheets: Sequence[str] = ()  # that have hands too


def is_frame(source: object) -> "TypeGuard[pd.DataFrame]":
    return hasattr(source, "itertuples")  # without loading pandas to ask it


def table_in(source: Source) -> FoundTable:
    if is_frame(source):
        return _frame(source)
    data = contents_of(cast(File, source))
    return _workbook(data) if is_workbook(data) else _text(text_in(data))


def _text(text: str) -> FoundTable:
    head = list(islice(text_lines(text), HEAD))
    splits = {delimiter: list(split_rows(head, delimiter)) for delimiter in (*DELIMITERS, ALIGNED)}
    surveys = {delimiter: survey_of(rows) for delimiter, rows in splits.items()}
    best: str | None = max(surveys, key=lambda delimiter: _fitness(surveys[delimiter]))
    if _fitness(surveys[best or ","])[1] <= 1:
        for delimiter in DELIMITERS:
            check_no_header(splits[delimiter])
        tables = [d for d, rows in splits.items() if _unheaded(surveys[d], rows)]
        best = tables[0] if tables else None
        if best is None and not surveys[","].unheaded.hands and not surveys[","].sections:
            _check_no_late_header(text)
    return _table(lambda: split_rows(text_lines(text), best))


def _fitness(survey: Survey) -> tuple[int, int]:
    """How well a separator fits: the known column names it reveals, then the header's width."""
    headers = survey.sections or survey.headers.values()
    return max(((names_known(each.names), each.width) for each in headers), default=(0, 0))


def _check_no_late_header(text: str) -> None:
    for line, written in text_lines(text):
        for cells in (written.split(delimiter) for delimiter in DELIMITERS):
            if holds_a_hand(cells):
                return
            if len(cells) > 1 and names_the_cards(cells):
                raise _too_late(line)


def _too_late(line: int) -> InputError:
    return InputError(
        f"The header is on line {line}, and must be within the first {HEAD} lines. Delete some of "
        "what is above it."
    )


def _workbook(data: bytes) -> FoundTable:
    """The table on the first sheet that has hands, preferring a sheet with a header."""
    from cribstats.formats.reading.workbooks import workbook_sheets

    sheets = [(name, rows, _signs_of_hands(rows)) for name, rows in workbook_sheets(data)]
    name, rows, _ = max(sheets, key=lambda sheet: sheet[2], default=("", [], ()))
    others = [other for other, _, signs in sheets if other != name and signs[0]]
    if not survey_of(rows[:HEAD]).sections:
        check_no_header(rows[:HEAD])
    return _table(lambda: rows)._replace(sheet=name * (len(sheets) > 1), other_sheets=others)


def _signs_of_hands(rows: list[Row]) -> tuple[bool, bool, bool]:
    """Whether a sheet surely has hands, has a header over what may be some, or may have any."""
    head = rows[: 2 * HEAD]
    survey = survey_of(head)
    sure = any(holds_a_hand(row.cells) for row in head)
    return sure, bool(survey.sections), bool(survey.unheaded.hands)


def _frame(frame: "pd.DataFrame") -> FoundTable:
    """The table in a DataFrame, numbered as if saved as CSV, so that its first row is line 2."""
    if frame.empty:
        raise InputError("There are no hands in this DataFrame.")
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = [Row(line, list(map(_frame_cell, row))) for line, row in enumerate(values, 2)]
    if not all(isinstance(name, int) for name in frame.columns):
        names = [str(name) for name in frame.columns]
        if not names_the_cards(names):
            raise InputError(no_cards(1, names))
        rows.insert(0, Row(1, names))
    elif frame.shape[1] > 1 and all(dtype.kind in "iu" for dtype in frame.dtypes):
        raise InputError("Name the DataFrame's columns. For card integers, use analyse_many.")
    return _table(lambda: rows)


def _frame_cell(value: object) -> str:
    """A DataFrame's cell as text. A list in a cell is either cards or the two scores."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return text_of(value)
    items = list(value)
    if len(items) > 2 and not any(isinstance(item, str) for item in items):
        with suppress(InputError):
            return " ".join(map(card_name, read_cards(items)))
    return " ".join(map(text_of, items))


def _table(rows: Callable[[], Iterable[Row]]) -> FoundTable:
    survey = survey_of(rows())
    by_section = {section: layout_of(section) for section in dict.fromkeys(survey.headers.values())}
    headers = {line: by_section[section] for line, section in survey.headers.items()}
    layouts = [by_section[section] for section in survey.sections]
    if all(len(layout.names) <= 1 for layout in layouts):
        if unheaded := _unheaded(survey, list(islice(rows(), HEAD))):
            return FoundTable(rows(), unheaded, dict.fromkeys(headers, unheaded), [unheaded], False)
    elif layouts[0].line > HEAD and not survey.unheaded.hands:
        raise _too_late(layouts[0].line)
    # Sorting a sheet moves its header down among the hands, so it serves those above it too.
    first = (layouts or [*headers.values(), PLAIN_LIST])[0]
    scored = any(section.scored for section in (survey.unheaded, *survey.sections))
    return FoundTable(rows(), first, headers, layouts or [first], scored)


def _unheaded(survey: Survey, head: list[Row]) -> Layout | None:
    """The layout of a table with no header, or None if it is better read as a plain list."""
    section = (survey.sections or [survey.unheaded])[0]
    hands = [row.cells for row in head if holds_a_hand(row.cells)]
    plain = [cells for cells in hands if cards_in(plain_cards(" ".join(cells))) in (5, 6)]
    return None if 2 * len(plain) > len(hands) else unheaded_layout(section, head)


# The notes that tell the user what was decided.

# The log's own columns, which need no mention.
_EXPECTED = ("source", "date", "shown", "opponent", "by")
_FACTS = {"discard": "throw", "after": "score after the deal"}
_WHOSE = {
    "own score": "yours",
    "their score": "theirs",
    "dealer score": "the dealer's",
    "pone score": "pone's",
    "score, their first": "theirs first",
    "score, dealer first": "the dealer's first",
    "score, pone first": "pone's first",
    "their role": "theirs",
}
_MOST_LISTED = 5  # rows that were passed over


def what_was_read(table: FoundTable, layout: Layout, read: Sequence[FieldSource]) -> str:
    """A note of which columns gave which facts, or "" if every column has its plain name."""
    used = {at for source in read for at in source.columns}
    passed = [at for at in range(len(layout.names)) if at not in used and layout.sources]
    known = {source.columns[0]: source.field for source in layout.sources}
    plain = all(layout.names[at].lower() in (known.get(at), *_EXPECTED) for at in (*used, *passed))
    if plain and not table.sheet and len(table.layouts) == 1:
        return ""

    by_fact: dict[str, list[str]] = {}
    for source in read:
        by_fact.setdefault(_FACTS.get(source.fact, source.fact), []).append(_named(source))
    parts = [f"{fact} from {listed(names)}" for fact, names in by_fact.items()]
    place = f" the sheet {quoted(table.sheet)}" * bool(table.sheet)
    place += f" by the header on line {layout.line}" * (len(table.layouts) > 1)
    others = listed([column_name(layout.names[at], at) for at in passed])
    return (
        f"Read{place}: {', '.join(parts) or 'a hand a line'}."
        + f" Passed through: {others}." * bool(others)
    )


def doubts_about(table: FoundTable) -> list[str]:
    """Notes on the columns and sheets that are not read, but may have been meant to be."""
    notes = [
        f"The column {column_name(layout.names[at], at).removeprefix('column ')} is passed "
        f"through, not read. {mend}"
        for layout in table.layouts
        for at, mend in layout.doubts.items()
    ]
    notes += [
        f"Only the sheet {quoted(table.sheet)} is read. The sheet {quoted(other)} has hands too."
        for other in table.other_sheets
    ]
    return list(dict.fromkeys(notes))


class PassedOver:
    """Counts the rows that are passed over for one reason, and keeps the first few to show."""

    def __init__(self, reason: str) -> None:
        self._reason = reason
        self._shown: list[str] = []
        self.count = 0

    def add(self, row: Row) -> None:
        self.count += 1
        if self.count <= _MOST_LISTED:
            self._shown.append(f"{row.line} ({quoted(' '.join(filter(None, row.cells)), 20)})")

    def __str__(self) -> str:
        more = [f"{self.count - _MOST_LISTED:,} more"] * (self.count > _MOST_LISTED)
        lines = f"line{'s' * (self.count > 1)} {listed(self._shown + more)}"
        return f"Passed over as {self._reason}: {lines}."


def _named(source: FieldSource) -> str:
    """A column's name for a note, with whose score or role it holds where that is needed."""
    whose = _WHOSE.get(source.field)
    return f"{source.name} ({whose})" if whose else source.name
