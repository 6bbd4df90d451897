"""Hands as people jot them down: "96*-104 6-7-9-J (3-Q) cut 5: 6 9 (15-2) 7"."""

import re

from cribstats.formats.reading.fields import undated
from cribstats.notation import read_cards

_ROLE = r"\b(?P<role>non[- ]?dealer|dealer|pone|partner)\b:?"
# Without a star a score looks like two cards, so it counts only after the role, ending the line.
_ROLE_AND_SCORE = re.compile(_ROLE + r"([ ,;\t]+(?P<score>\d+ ?[-–] ?\d+)$)?", re.IGNORECASE)
_STARRED = re.compile(r"(?P<score>\*\d+ ?[-–] ?\d+|\d+\* ?[-–] ?\d+|\d+ ?[-–] ?\d+\*)(?!\w):?")
_PLAY = re.compile(r"(?P<deal>[^()]*\([^()]+\)[^()]*?)(?<!cut)(?<!starter):\s*(?P<play>.*)", re.I)
_BRACKETS = re.compile(r"([^()]*)\(([^()]+)\)([^()]*)")


def plain_fields(line: str) -> dict[str, str]:
    """A line with no header: cards, and perhaps a role, a score, a play and a remark."""
    text = line if line.startswith("#") else line.partition("#")[0]
    text = re.sub(r"^\d+[.)] ", "", undated(text.strip(' \t,;"')))
    text, play = _split_off_play(text)
    fields = {"play": play} if play else {}
    for pattern in (_STARRED, _ROLE_AND_SCORE):
        if match := pattern.search(text):
            fields |= {name: found for name, found in match.groupdict().items() if found}
            text = f"{text[: match.start()]} {text[match.end() :]}".rstrip()
    return fields | {"cards": text}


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
