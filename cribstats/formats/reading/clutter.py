"""Tells hands, mistyped ones too, from the titles, headings, totals and comments around them."""

import re
from collections.abc import Sequence

from cribstats.formats.reading.fields import DATE, cards_in
from cribstats.formats.reading.plain_lists import ROLE, dealt_in
from cribstats.notation import card_words

_CELL_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")
_CARD = re.compile(r"(1\d?|[02-9ATJQK])([A-Z]?)|[CDHS](10|[2-9ATJQK])")
_SUITED = re.compile(r"(10|[2-9TJQK])[CDHS]")
_RUN_TOGETHER = re.compile(r"(?=.*[0-9JQK].*[0-9JQK])[0-9ATJQKCDHSX]{3,}\w?")
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_SUMS_UP = re.compile(r"\W*(grand |sub-?|game )?(totals?|sum|average|avg|mean|final)\b", re.I)
# A heading may have these words beside its role. Any other might reverse it, as "not" does.
_BESIDE_A_ROLE = re.compile(
    r"['’]s\b|\b(hands?|deals|cards|as|the|when|i|am|was|in)\b|[^\w?\ufffd🂠-🃟]", re.I
)
_HEADS = re.compile(r"\b(game|match|round|leg|week|night|set|session|home|away)s?\b", re.I)


def holds_a_hand(cells: Sequence[str]) -> bool:
    """Whether a row surely has a hand of cards in it, and so is no header, title or total.

    A cell such as "234567" is not counted as cards, since it may be a number.
    """
    sizes = [0 if _could_be_a_number(cell) else cards_in(cell) or dealt_in(cell) for cell in cells]
    if max(sizes, default=0) >= 5 or (max(sizes, default=0) >= 3 and sum(sizes) >= 5):
        return True
    # A card a column. Headers such as C1 and C2 would pass for clubs.
    singles = [cell.strip() for cell, size in zip(cells, sizes, strict=True) if size == 1]
    numbers = all(single.isdigit() for single in singles)
    return len(singles) >= 5 and not numbers and "C1" not in map(str.upper, singles)


def may_hold_a_hand(cells: Sequence[str]) -> bool:
    """Whether a row has a hand in it, or a cell with five or more cards among other words.

    This is a looser test than `holds_a_hand`, so that no hand is skipped as a title or a total.
    """
    return holds_a_hand(cells) or any(_cards_buried_in(cell) >= 5 for cell in cells)


def looks_like_cards(text: str) -> bool:
    """Whether the text looks like cards, however badly they were typed.

    This tells a mistyped hand, which is reported, from a title or a remark, which is skipped.
    """
    if DATE.fullmatch(text.strip()) or (text.strip().isdigit() and _YEAR.search(text)):
        return False
    words = card_words(text)
    if len(words) == 1 and words[0].isdigit():
        return len(words[0]) > 2
    cards = _cards_among(words)
    return (
        text.lstrip().startswith("#")  # a spreadsheet's error
        or _has_suits(words)
        or _cards_buried_in(text) >= 4
        or 2 * cards > len(words)
        or any(_is_run_together(word, alone=len(words) == 1) for word in words)
    )


def has_cards(cells: Sequence[str]) -> bool:
    """Whether a row seems to hold cards, even mistyped ones, and so is data rather than a title."""
    return any(map(looks_like_cards, [*cells, " ".join(cells)])) or holds_a_hand(cells)


def is_comment(text: str) -> bool:
    """Whether the text starts with # or //, and is not a spreadsheet's error such as #N/A."""
    text = text.lstrip(' \t"')
    return text.startswith(("#", "//")) and not _CELL_ERROR.match(text)


def is_a_label(cell: str) -> bool:
    """Whether a first cell that starts with # or // may be a row's label, and not a comment.

    It may if no space follows its first character, so "#12" may be a label but "# 12" is not.
    """
    second_character = cell.strip()[1:2]
    return bool(second_character.strip())


def sums_up(cells: Sequence[str]) -> bool:
    """Whether the row is a total, an average or the like with no cards, and so can be skipped."""
    if may_hold_a_hand(cells) or _has_suits(card_words(" ".join(cells))):
        return False
    return any(map(_SUMS_UP.match, cells))


def role_headed(cells: Sequence[str]) -> str:
    """Returns the role that a heading row such as "Dealer hands" gives to the hands below it.

    It returns "" for any other row.
    """
    text = " ".join(cells).replace("_", " ")
    match = re.search(ROLE, text, re.I)
    if not match or _BESIDE_A_ROLE.sub("", text.replace(match[0], " ", 1)):
        return ""
    return match["role"]


def names_a_role(cells: Sequence[str]) -> bool:
    return bool(re.search("dealer|pone|crib", " ".join(cells), re.I))


def stands_out(text: str) -> bool:
    """Whether a line among the hands looks like a heading, and so can be skipped with no error.

    Plain lower-case words may be a mistyped hand, so they need a word such as "game" or "total".
    """
    small_words = re.fullmatch(r"[a-z ?']+", text.strip())
    return not small_words or bool(_HEADS.search(text) or _SUMS_UP.match(text))


def _cards_buried_in(text: str) -> int:
    """Counts the words of the text that are cards, to spot a hand among other words.

    "??" counts too, since Excel may save a card's symbol so.
    """
    words = re.findall("[A-Z0-9]+", " ".join(card_words(text)))
    return _cards_among(words) + text.split().count("??")


def _cards_among(words: list[str]) -> int:
    return sum(bool(_CARD.fullmatch(word) and word != "AT") for word in words)


def _has_suits(words: list[str]) -> bool:
    return sum(bool(_SUITED.fullmatch(word)) for word in words) >= 2


def _is_run_together(word: str, alone: bool) -> bool:
    """Whether a word looks like cards typed with no spaces, such as "555J79".

    It needs five characters, or three if it is `alone` in its text. A word of only digits counts if
    it is not alone, and reads as a whole deal.
    """
    if word.isdigit():
        return len(word) >= 5 and not alone and not _YEAR.match(word) and cards_in(word) in (5, 6)
    return bool(_RUN_TOGETHER.fullmatch(word)) and (alone or len(word) >= 5)


def _could_be_a_number(cell: str) -> bool:
    return bool(
        re.fullmatch(r"\s*\d{2,}(\.\d+|\*?[-– ]\d+\*?|([ -]\d{3,})*)\s*", cell)
        or _YEAR.search(cell)
    )
