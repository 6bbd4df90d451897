"""Words the notes that tell the user how a file was read, so that no wrong guess goes unseen."""

import re

from cribstats.errors import quoted
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.fields import squeezed
from cribstats.formats.reading.headers import claims_of
from cribstats.formats.reading.layout import column_name, fits, is_a_figure, mostly, plainly
from cribstats.formats.reading.rows import RowReader
from cribstats.words import listed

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


def what_was_read(reader: RowReader, sheet: str, several_headers: bool) -> str:
    """Returns a note that tells the user which column each fact, such as the role, was read from.

    It is "" if every column has its standard name and the file has only one sheet and one header.
    """
    fields = {source.columns[0]: source.field for source in reader.found}
    plain = all(
        name.lower() in (fields.get(at), *_EXPECTED) for at, name in enumerate(reader.names)
    )
    if plain and not sheet and not several_headers:
        return ""

    by_fact: dict[str, list[str]] = {}
    for source in reader.sources:
        whose = f" ({_WHOSE[source.field]})" if source.field in _WHOSE else ""
        by_fact.setdefault(_FACTS.get(source.fact, source.fact), []).append(source.name + whose)
    facts = ", ".join(f"{fact} from {listed(names)}" for fact, names in by_fact.items())
    place = f" the sheet {quoted(sheet)}" if sheet else ""
    if several_headers:
        place += f" by the header on line {reader.section.line}"
    note = f"Read{place}: {facts or 'a hand a line'}."

    read = {at for source in reader.sources for at in source.columns}
    passed = [column_name(name, at) for at, name in enumerate(reader.names) if at not in read]
    return f"{note} Passed through: {listed(passed)}." if passed else note


def unread_columns(reader: RowReader) -> list[str]:
    """Returns a warning for each unread column that the user may have meant to be read."""
    found = {at for source in reader.found for at in source.columns}
    return [
        f"The column {quoted(name) if name else at + 1} is passed through, not read. {advice}"
        for at, name in enumerate(reader.names)
        if at not in found and (advice := _advice(reader, name, reader.section.sample(at)))
    ]


def _advice(reader: RowReader, name: str, cells: list[str]) -> str:
    """Returns a hint on how to rename or rewrite an unread column so that it is read, or "".

    A hint is given if the column seems to hold suits, or a role or score that no other column
    gives.
    """
    if len(reader.section.header) <= 1:
        past_29 = any(re.fullmatch(r"\s*([3-9]\d|1[01]\d|120)\s*", cell) for cell in cells)
        is_like_a_score = past_29 or mostly(lambda cell: fits("score", cell), cells)
        return "If it is a score, add a header to have it read." if is_like_a_score else ""
    words, fields = squeezed(name).replace("opponent", ""), [c.field for c in claims_of(name)]
    if re.fullmatch("suit[1-6]", words):
        return "To have it read, write each suit beside its rank, as in 5H."
    if "role" not in reader.facts and (
        re.search("role|dealer|dealt|pone|whose", words) or plainly("role", cells)
    ):
        return "To have it read, name it 'role' and write dealer or pone."
    scores = not fields and mostly(
        lambda cell: fits("score", cell) and not fits("discard", cell), cells
    )
    halves = any(field.endswith(" score") for field in fields) and mostly(is_a_figure, cells)
    if "score" not in reader.facts and (re.search("score|board", words) or scores or halves):
        return "To have it read, name it 'score' and give both scores before the deal: \"96*-104\"."
    return ""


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
        more = [f"{self.count - _MOST_LISTED:,} more"] if self.count > _MOST_LISTED else []
        lines = "lines" if self.count > 1 else "line"
        return f"Passed over as {self._reason}: {lines} {listed(self._shown + more)}."
