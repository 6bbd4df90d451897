"""Plain text for an 80-column terminal. It is all ASCII until `decorate` adds suit symbols."""

import re
from collections.abc import Iterable, Sequence

WIDTH = 79
SUIT_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
CARD_PATTERN = r"(?<![\w.])([2-9TJQKA])([CDHS])\b"
_ROLE_PHRASES = {
    "dealer": "As dealer (your crib)",
    "pone": "As pone (their crib)",
    "partner": "As the dealer's partner (your side's crib)",
}


def aligned(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: Iterable[int] = ()
) -> list[str]:
    """A table. Columns are flush right, but for those listed in `left`."""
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
    """A user's text with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def role_phrase(role: str) -> str:
    return _ROLE_PHRASES[role]


def decorate(text: str) -> str:
    """Suit symbols, with the red suits in red. No line changes its width."""

    def card(match: re.Match[str]) -> str:
        shown = match[1] + SUIT_SYMBOLS[match[2]]
        return f"\x1b[31m{shown}\x1b[39m" if match[2] in "DH" else shown

    return re.sub(CARD_PATTERN, card, text)
