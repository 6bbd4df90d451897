"""The quick way through a long file, where most rows differ only in their cards."""

from collections.abc import Sequence

from cribstats.cards import Hand
from cribstats.formats.card_texts import read_card_texts
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.fields import Said
from cribstats.formats.reading.rows import RowReader
from cribstats.rules import Rules


class QuickRows:
    """Reads the cards of a block of rows at once.

    The first row of each kind, such as the first of the dealer's, is checked in the plain way.
    Its rules, role and score then serve each later row that has the same cells beside its cards.
    """

    def __init__(self, reader: RowReader, rows: Sequence[Row], rules: Rules) -> None:
        cards, suited, read = read_card_texts(list(map(reader.cards_of, rows)), rules.dealt)
        hands = zip(rows, cards.tolist(), suited.tolist(), read.tolist(), strict=True)
        self._hands = {  # by line
            row.line: Hand(tuple(dealt), has_suits)
            for row, dealt, has_suits, is_read in hands
            if is_read
        }
        self._reader = reader
        self._checked: dict[tuple[tuple[str, ...] | None, Said | None], Entry] = {}

    def entry(self, row: Row, heading: Said | None) -> Entry | None:
        """None if the row must be read in the plain way."""
        hand = self._hands.get(row.line)
        like = hand and self._checked.get((self._reader.kind_of(row), heading))
        if not hand or not like:
            return None
        others = self._reader.others_of(row) or ()
        return Entry(row.line, like.rules, hand, like.role, like.position, others=others)

    def learn(self, row: Row, heading: Said | None, entry: Entry) -> None:
        """`entry` is what the plain way made of the row."""
        if row.line in self._hands and (kind := self._reader.kind_of(row)) is not None:
            self._checked[kind, heading] = entry
