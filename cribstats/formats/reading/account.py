"""Says what the reader decided, so that a wrong guess cannot go unseen."""

from collections.abc import Sequence

from cribstats.errors import quoted
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.layout import FieldSource, Layout, column_name
from cribstats.formats.reading.tables import FoundTable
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


def what_was_read(table: FoundTable, layout: Layout, read: Sequence[FieldSource]) -> str:
    """One line, or none if every column is called just what it is."""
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
    """What is not read, though the user may have meant it to be."""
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
    """With whose score it is, where the name of the fact would leave that open."""
    whose = _WHOSE.get(source.field)
    return f"{source.name} ({whose})" if whose else source.name
