"""Hands as people jot them down: "96*-104 6-7-9-J (3-Q) cut 5: 6 9 (15-2) 7"."""

import re
from contextlib import suppress

from cribstats.errors import CardError, InputError
from cribstats.formats.reading.fields import Fields, Said, cards_in, cell_text
from cribstats.notation import read_cards

_ROLE = r"\b(?P<role>non[- ]?dealer|dealer|pone|partner|(my|own|their) crib)\b:?"
# Without a star a score looks like two cards, so it counts only after the role, ending the line.
_ROLE_AND_SCORE = re.compile(_ROLE + r"([ ,;\t]+(?P<score>\d+ ?[-–] ?\d+)$)?", re.IGNORECASE)
_STARRED = re.compile(r"(?P<score>\*\d+ ?[-–] ?\d+|\d+\* ?[-–] ?\d+|\d+ ?[-–] ?\d+\*)(?!\w):?")
_PLAY = re.compile(r"(?P<deal>[^()]*\([^()]+\)[^()]*?)(?<!cut)(?<!starter):\s*(?P<play>.*)", re.I)
_TWO_NUMBERS = re.compile(r"\d\*? ?[-–] ?\d")
_BRACKETS = re.compile(r"([^()]*)\(([^()]+)\)([^()]*)")


def plain_fields(line: str) -> Fields:
    """A line with no header: cards, and perhaps a role, a score, a play and a remark."""
    line = re.sub(r"^#\d+\W? (?=.*[-(]|.*\d[CDHScdhs])", "", line)  # not a hand that is put aside
    text = line if line.startswith("#") else line.partition("#")[0]
    text = re.sub(r"(?i)^(\d+[.):]|(hand|deal) #?\d+[.):]) ", "", cell_text(text.strip(' \t,;"')))
    text, play = _split_off_play(text)
    fields = {"play": [Said(play)]} if play else {}
    for pattern in (_STARRED, _ROLE_AND_SCORE):
        if match := pattern.search(text):
            for name, found in match.groupdict().items():
                if found:
                    fields.setdefault(name, []).append(Said(found))
            text = f"{text[: match.start()]} {text[match.end() :]}".rstrip()
    return fields | {"cards": [Said(text)]}


def plain_cards(line: str) -> str:
    """The part of a line that was dealt, whether or not it is right."""
    try:
        cards = unnumbered(plain_fields(line)["cards"][0].text, 6)
        held = len(read_cards(cards.partition("(")[0]))
        return bracketed_fields(cards, max(held, 5)).get("cards", cards)
    except InputError:
        return line


def unnumbered(cards: str, dealt: int) -> str:
    """The cards of a line, without a bare number before them that cannot be one of them."""
    # Before lone ranks, a number up to 10 may be a card.
    match = re.fullmatch(r"\s*(?:\d+(?!\s+(?:10|\w)\s)|1[1-9]|[2-9]\d|\d{3,})\s+(.*)", cards)
    if match and cards_in(bracketed_fields(match[1], dealt).get("cards", match[1])) == dealt:
        return match[1]
    if "(" not in cards and (size := cards_in(cards)) > 6:
        raise CardError(
            f"This line has {size} cards, and {dealt} are dealt. Put a full stop after a line's "
            "number, a throw in brackets, and commas or tabs between columns."
        )
    return cards


def has_a_score(line: str) -> bool:
    if not _TWO_NUMBERS.search(line) or not ("*" in line or re.search(_ROLE, line, re.I)):
        return False
    with suppress(InputError):
        return "score" in plain_fields(line)
    return False


def _split_off_play(text: str) -> tuple[str, str]:
    """The play follows the first colon after the throw, other than one in "cut: 5"."""
    match = _PLAY.fullmatch(text)
    if not match or _STARRED.match(match["play"]):
        return text, ""
    # With no starter before it, one card after the colon is the starter.
    if (
        re.search(r"\)\s*$", match["deal"])
        and len(match["play"].split()) == 1
        and len(match["play"]) <= 3
    ):
        return text, ""
    return match["deal"], match["play"]


def bracketed_fields(cards: str, dealt: int) -> dict[str, str]:
    """The deal, the throw and any starter, where a throw stands in brackets. Else nothing."""
    match = _BRACKETS.fullmatch(cards)
    if not match:
        return {}
    before, throw, after = match.groups()
    after = re.sub("cut|starter|:", " ", after, flags=re.IGNORECASE)
    outside, cut = (before, after) if read_cards(before) else (after, "")
    if not (held := len(read_cards(outside))):
        return {}
    return {
        "cards": outside if held == dealt else f"{outside} {throw}",
        "discard": throw,
        "starter": cut,
    }
