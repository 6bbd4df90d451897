"""A short document as blocks, which can be set for a terminal or as HTML."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from cribstats.render.terminal import aligned, wrapped


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    left: Sequence[int] = (0,)  # the columns that are flush left
    footnote: str = ""

    def lines(self) -> list[str]:
        return aligned(self.header, self.rows, self.left) + wrapped(self.footnote)


class Remarks(NamedTuple):
    heading: str
    remarks: Sequence[str]


Block: TypeAlias = str | Table | Remarks  # a text is a paragraph


def as_lines(blocks: Iterable[Block]) -> list[str]:
    """With an empty line between blocks."""
    return [line for block in blocks for line in ("", *_lines(block))][1:]


def as_html(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_html, blocks))


def _lines(block: Block) -> list[str]:
    if isinstance(block, Remarks):
        return [block.heading, *(line for r in block.remarks for line in wrapped(r, "- ", "  "))]
    return block.lines() if isinstance(block, Table) else wrapped(block)


def _html(block: Block) -> str:
    from html import escape

    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, Remarks):
        items = "".join(f"<li>{escape(remark)}</li>" for remark in block.remarks)
        return f"<p><b>{escape(block.heading)}</b></p><ul>{items}</ul>"

    def row(tag: str, cells: Sequence[object]) -> str:
        sides = ["left" if at in block.left else "right" for at in range(len(cells))]
        return "".join(
            f'<{tag} style="text-align: {side}; padding: 0 0.6em">{escape(str(cell))}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )

    body = "".join(f"<tr>{row('td', cells)}</tr>" for cells in block.rows)
    table = f"<thead><tr>{row('th', block.header)}</tr></thead><tbody>{body}</tbody>"
    return f'<table style="margin: 0.8em 0; white-space: nowrap">{table}</table>' + _html(
        block.footnote
    ) * bool(block.footnote)
