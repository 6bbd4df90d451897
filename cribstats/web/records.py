"""Blocks of a document, as JSON for the page."""

from collections.abc import Iterable
from typing import Any

from cribstats.cards import RANKS
from cribstats.formats.blocks import Block, Remarks, Table

Record = dict[str, Any]

# The table of throws leaves out the stakes that are not played for, and a chance that is settled.
_MOST_TELLING_FIRST = ("game pts", "games", "win", "skunk", "skunked", "total")


def records_of(blocks: Iterable[Block]) -> list[Record]:
    return list(map(_record, blocks))


def for_a_phone(throws: Table) -> Table:
    """Cuts the table of throws down to fit a phone: the rank, the throw, the keep, the figure that
    they are ranked by, and the loss."""
    figure = next(name for name in _MOST_TELLING_FIRST if name in throws.header)
    shown = [0, *map(throws.header.index, ("throw", "keep", figure, "loss"))]
    header, *rows = [[cells[at] for at in shown] for cells in (throws.header, *throws.rows)]
    return throws._replace(header=list(map(str, header)), rows=rows)


def _record(block: Block) -> Record:
    if isinstance(block, Table):
        header, *rows = [list(map(str, row)) for row in (block.header, *block.rows)]
        if len(header) > len(RANKS):  # a column for each rank is too wide for a phone
            header, *rows = map(list, zip(header, *rows, strict=True))
        return block._asdict() | {"header": header, "rows": rows}
    return block._asdict() if isinstance(block, Remarks) else {"text": block}
