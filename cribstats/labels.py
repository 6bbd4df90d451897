"""The words that say which cards are which: "kept 4-5-6-J, threw 9-K, cut 5"."""

import re

from cribstats.errors import CardError, quoted
from cribstats.spelling import ONE_CARD, without_its_article

_PARTS = {
    "cards": "hand dealt cards",
    "keep": "kept keep keeping held hold",
    "discard": "threw throw thrown throwing tossed toss discard discarded",
    "starter": "cut starter turned upcard turnup",
}
_PART_OF = {word: part for part, words in _PARTS.items() for word in words.split()}
_WORD = "|".join(_PART_OF)
# A label is one of those words with any of these round it, as in "the cut card was". Where it has
# two, as "cards kept" does, the last one says which part it is.
_BEFORE = "and|as|cards|for|hand|i|in|is|my|on|the|was|with"
_AFTER = "are|card|cards(?! +in)|is|up|was|were"
LABEL = re.compile(rf"\b(?:(?:{_BEFORE}) +)*({_WORD})\b(?: +(?:{_AFTER})\b)* *[:=]?", re.IGNORECASE)
_LAST_CARD = rf"(?:(?:^|,|\b(?:with|and) ) *(?:an? +)?|(?<!\w))({ONE_CARD})$"
_BETWEEN_PARTS = " \t\r\n,;."


def labelled_parts(text: str) -> dict[str, str]:
    """The text of the cards, keep, discard and starter, as far as it names them.

    What comes before any label is the cards. A label goes before its cards, but the starter's may
    follow it instead.

    >>> labelled_parts("2 2 3 9 Q K threw 2 3, cut: 6")
    {'cards': '2 2 3 9 Q K', 'discard': '2 3', 'starter': '6'}
    >>> labelled_parts("5 5 6 J with a 4 on the cut")
    {'cards': '5 5 6 J', 'starter': '4'}
    """
    pieces = [piece.strip(_BETWEEN_PARTS) for piece in LABEL.split(text)]
    words, texts = pieces[1::2], pieces[::2]
    for at, word in enumerate(words):
        if _PART_OF[word.lower()] == "starter":
            if not texts[at + 1] and (last := re.search(_LAST_CARD, texts[at], re.IGNORECASE)):
                texts[at : at + 2] = texts[at][: last.start()].strip(_BETWEEN_PARTS), last[1]
            texts[at + 1] = without_its_article(texts[at + 1])

    parts = {"cards": texts[0]} if texts[0] else {}
    for word, cards in zip(words, texts[1:], strict=True):
        part = _PART_OF[word.lower()]
        if not cards:
            raise CardError(f"No cards follow {quoted(word)}. Write that word before its cards.")
        if part in parts:
            raise CardError(f"{quoted(word)} names cards that are already given. Give them once.")
        if (part, cards) != ("starter", "?"):  # forgotten
            parts[part] = cards
    return parts
