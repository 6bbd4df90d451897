"""Blocks of a document, as JSON for the page."""

from collections.abc import Iterable
from typing import Any

from cribstats.cards import RANKS
from cribstats.formats.blocks import Block, Remarks, Table

Record = dict[str, Any]


def records_of(blocks: Iterable[Block]) -> list[Record]:
    return list(map(_record, blocks))


def for_a_phone(throws: Table) -> Table:
    """Cuts the table of throws down to fit a phone: the rank, the throw, the keep, the last figure
    (the total, or with a score a chance or the stakes) and the loss."""
    header, *rows = [[*cells[:3], *cells[-2:]] for cells in (throws.header, *throws.rows)]
    return throws._replace(header=list(map(str, header)), rows=rows)


def _record(block: Block) -> Record:
    if isinstance(block, Table):
        header, *rows = [list(map(str, row)) for row in (block.header, *block.rows)]
        if len(header) > len(RANKS):  # a column for each rank is too wide for a phone
            header, *rows = map(list, zip(header, *rows, strict=True))
        return block._asdict() | {"header": header, "rows": rows}
    return block._asdict() if isinstance(block, Remarks) else {"text": block}
