"""A short document as blocks, which can be set for an 80-column terminal or as HTML.

The text is all ASCII until `decorate` adds suit symbols.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

WIDTH = 79
SUIT_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
CARD_PATTERN = r"(?<![\w.])([2-9TJQKA])([CDHS])\b"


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


class Document:
    """A result that shows itself as its `blocks`, when it is printed and in a notebook."""

    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return "\n".join(as_lines(self.blocks))

    def _repr_html_(self) -> str:
        return as_html(self.blocks)


def as_lines(blocks: Iterable[Block]) -> list[str]:
    """The blocks as lines for a terminal, with an empty line between each and the next."""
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
    footnote = _html(block.footnote) if block.footnote else ""
    return f'<table style="margin: 0.8em 0; white-space: nowrap">{table}</table>{footnote}'


def aligned(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: Iterable[int] = ()
) -> list[str]:
    """The lines of a table. Columns are flush right, except those listed in `left`."""
    lines = [list(header), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = [str.ljust if at in set(left) else str.rjust for at in range(len(widths))]
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else " "
    return [
        gap.join(
            side(cell, width) for side, cell, width in zip(sides, line, widths, strict=True)
        ).rstrip()
        for line in lines
    ]


def wrapped(text: str, indent: str = "", hang: str | None = None) -> list[str]:
    import textwrap

    later = indent if hang is None else hang
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=later,
        break_on_hyphens=False,
        break_long_words=False,
    )


def printable(text: str) -> str:
    """Returns the text with a space for each control code, so that it is safe to print."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def decorate(text: str) -> str:
    """Returns the text with each card's suit letter as a symbol, and red cards coloured.

    No line changes its width, so tables stay aligned in the terminal.
    """

    def card(match: re.Match[str]) -> str:
        shown = match[1] + SUIT_SYMBOLS[match[2]]
        return f"\x1b[31m{shown}\x1b[39m" if match[2] in "DH" else shown

    return re.sub(CARD_PATTERN, card, text)
