"""The words that say which cards are which: "kept 4-5-6-J, threw 9-K, cut 5"."""

import re

from cribstats.errors import CardError, quoted

_PARTS = {
    "cards": "hand dealt cards",
    "keep": "kept keep keeping held hold",
    "discard": "threw throw thrown throwing tossed toss discard discarded",
    "starter": "cut starter",
}
_PART_OF = {word: part for part, words in _PARTS.items() for word in words.split()}
_WORD = "|".join(_PART_OF)
LABEL = re.compile(rf"(?:\b(?:and|i|the|with) +)*\b({_WORD})\b(?: +was\b)? *[:=]?", re.IGNORECASE)


def labelled_parts(text: str) -> dict[str, str]:
    """The text of the cards, keep, discard and starter, as far as it names them.

    What comes before any label is the cards.

    >>> labelled_parts("2 2 3 9 Q K threw 2 3, cut: 6")
    {'cards': '2 2 3 9 Q K', 'discard': '2 3', 'starter': '6'}
    """
    first, *rest = (piece.strip(" \t,;.") for piece in LABEL.split(text))
    parts = {"cards": first} if first else {}
    for word, cards in zip(rest[::2], rest[1::2], strict=True):
        part = _PART_OF[word.lower()]
        if not cards:
            raise CardError(f"No cards follow {quoted(word)}. Write that word before its cards.")
        if part in parts:
            raise CardError(f"{quoted(word)} names cards that are already given. Give them once.")
        if (part, cards) != ("starter", "?"):  # forgotten
            parts[part] = cards
    return parts
