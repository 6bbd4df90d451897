"""Reads one line of a list with no columns, such as "96*-104 6-7-9-J (3-Q) cut 5: 6 9 7"."""

import re
from contextlib import suppress

from cribstats.errors import CardError, InputError
from cribstats.formats.reading.fields import Fields, Said, cards_in, cell_text
from cribstats.notation import (
    LABEL,
    SUIT_OF_SYMBOL,
    card_name,
    dealt_among,
    labelled_parts,
    parts_of,
)

ROLE = r"\b(?P<role>non[- ]?dealer|dealer|pone|partner|(my|own|their|his|her) crib)\b:?"
# Without a star a score looks like two cards, so it counts only after the role, ending the line.
_ROLE_AND_SCORE = re.compile(ROLE + r"([ ,;\t]+(?P<score>\d+ ?[-–] ?\d+)$)?", re.IGNORECASE)
_STARRED = re.compile(r"(?P<score>\*\d+ ?[-–] ?\d+|\d+\* ?[-–] ?\d+|\d+ ?[-–] ?\d+\*)(?!\w):?")
_LABEL_OR_COLON = re.compile(rf"\([^()]+\)|{LABEL.pattern}|:", re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"\d\*? ?[-–] ?\d")
_BRACKETS = re.compile(r"([^()]*)\(([^()]+)\)([^()]*)")
# A bullet or an emoji is any sign beyond ASCII that is not a card, a suit or a mark for a lost one.
# It is taken off only at the ends of a line, since between cards it may stand for a suit.
_SIGN = rf"[^\x00-\x7f\w{''.join(SUIT_OF_SYMBOL)}🂠-🃟\ufffd…]"
_BULLETS = re.compile(rf"^(?:\s|{_SIGN}|[-*+>] |\[[ xX]\]|\d\ufe0f?\u20e3)+")
_EMOJI = re.compile(rf"(?:(?<=\s)|(?<=[a-z]{{2}})|(?<=\))){_SIGN}(?:\s|{_SIGN})*$")
_NUMBERING = re.compile(r"^(?:(?:hand |deal )?(?:#\d+\W?|\d+[.):])|[a-z][.)])\s|^#\d+[,;]", re.I)


def line_fields(line: str, dealt: int) -> Fields:
    """Splits a line of a plain list of hands into the text of its fields, for `checked_entry`.

    The fields are "cards" and any "role", "score" and "play". The variant deals `dealt` cards.
    """
    fields = _split_line(line)
    return fields | {"cards": [Said(_unnumbered(fields["cards"][0].text, dealt))]}


def dealt_in(line: str) -> int:
    """Counts the cards that a line of text gives as dealt, to tell whether it holds a hand.

    A starter and any pegging are not counted. It returns 0 if the line cannot be read as cards.
    """
    try:
        # The variant is not known yet, so this allows for the largest deal and then the smallest.
        cards = line_fields(line, 6)["cards"][0].text
        return cards_in(card_parts(cards, 5)["cards"])
    except InputError:
        return cards_in(line)


def has_a_score(line: str) -> bool:
    if not _TWO_NUMBERS.search(line) or not ("*" in line or re.search(ROLE, line, re.I)):
        return False
    with suppress(InputError):
        return "score" in _split_line(line)
    return False


def card_parts(cards: str, dealt: int) -> dict[str, str]:
    """The text of the cards dealt, and of any discard, keep or starter that is written with them.

    >>> card_parts("6-7-9-J (3-Q) 5", 6)
    {'cards': '6 7 9 J 3 Q', 'discard': '3-Q', 'starter': '5'}
    """
    if match := _BRACKETS.fullmatch(cards):
        before, inside, after = (piece.strip(" \t,;:") for piece in match.groups())
        if not (before or after):  # a pasted list
            return {"cards": cards}
        inside = inside if LABEL.match(inside) else f"threw {inside}"
        if after and not LABEL.match(after):
            after = f"cut {after}" if before else f"hand {after}"
        cards = f"{before} {inside} {after}"
    elif not LABEL.search(cards):
        return {"cards": cards}
    fields, parts = labelled_parts(cards), parts_of(cards)
    if len(parts.get("keep", ())) == dealt:  # "held" may be said of them all
        del fields["keep"]
    return fields | {"cards": " ".join(map(card_name, dealt_among(parts, dealt)))}


def _split_line(line: str) -> Fields:
    """Splits a line of a list of hands into the text of any "play", "score" and "role".

    It returns those fields by name, with the rest of the line as "cards".
    """
    line = _NUMBERING.sub("", _BULLETS.sub("", line.strip(' \t,;"')))
    text = line if line.startswith("#") else line.partition("#")[0]
    text = _undecorated(cell_text(text.strip(' \t,;"')))
    text, play = _split_off_play(text)
    fields = {"play": [Said(play)]} if play else {}
    for pattern in (_STARRED, _ROLE_AND_SCORE):
        if match := pattern.search(text):
            for name, found in match.groupdict().items():
                if found:
                    fields.setdefault(name, []).append(Said(found))
            text = f"{text[: match.start()]} {text[match.end() :]}".rstrip()
    text = re.sub(r"\( +\)", " ", text)  # they held the role or the score
    return fields | {"cards": [Said(_undecorated(text))]}


def _undecorated(text: str) -> str:
    return _EMOJI.sub("", _BULLETS.sub("", text)).rstrip()


def _unnumbered(cards: str, dealt: int) -> str:
    """Strips a leading line number from a hand's text, such as the 12 of "12 4-5-6-T-J-K".

    It raises CardError if the text has too many cards and no number can be told apart from them.
    """
    # Before lone ranks, a number up to 10 may be a card.
    match = re.fullmatch(r"\s*(?:\d+(?!\s+(?:10|\w)\s)|1[1-9]|[2-9]\d|\d{3,})\s+(.*)", cards)
    if match and cards_in(card_parts(match[1], dealt)["cards"]) == dealt:
        return match[1]
    if "(" not in cards and (size := cards_in(cards)) > 6:
        raise CardError(
            f"This line has {size} cards, and {dealt} are dealt. Put a full stop after a line's "
            "number, a throw in brackets, and commas or tabs between columns."
        )
    return cards


def _split_off_play(text: str) -> tuple[str, str]:
    """Splits a line such as "6-7-9-J (3-Q): 6 9 7" into the deal's text and the pegging's.

    The split is at the first colon after the throw that does not belong to a label such as "cut:".
    With no such colon, the pegging is "".
    """
    has_thrown = False
    for mark in _LABEL_OR_COLON.finditer(text):
        deal, play = text[: mark.start()], text[mark.end() :].strip()
        if mark[0] != ":":
            has_thrown |= (mark[1] or "").lower() not in ("hand", "dealt", "cards")
        elif has_thrown:
            # With no starter before it, one card after the colon is the starter.
            is_starter = deal.rstrip().endswith(")") and len(play.split()) == 1 and len(play) <= 3
            return (text, "") if is_starter or _STARRED.match(play) else (deal, play)
    return text, ""
