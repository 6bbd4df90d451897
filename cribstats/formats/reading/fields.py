"""Reads one cell or one line of a plain list, and tells hands from the text around them."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from cribstats.errors import CardError, InputError, quoted
from cribstats.notation import (
    LABEL,
    SUIT_SYMBOLS,
    card_name,
    card_words,
    dealt_among,
    labelled_parts,
    parts_of,
    read_cards,
)

DITTO = "〃"
_DITTOS = (DITTO, '"', "''", "”", "“", "„", "″", "ditto", "do.")
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?"
_TIME = r"([ T]\d\d?:\d\d(:\d\d)?( ?[AP]M)?)?"
_DATE = re.compile(
    rf"(\d\d?[-/.]\d\d?[-/.](19|20)\d\d|\d\d?[/.]\d\d?[/.]\d\d|(19|20)\d\d[-/.]\d\d?[-/.]\d\d?){_TIME}"
    rf"|\d\d?\.?[-/ ]?{_MONTH}([-/ ]\d+)?|{_MONTH}[-/ ]\d+(, ?\d+)?|\d+:\d\d:\d\d",
    re.IGNORECASE,
)
_POINT_NOUGHT = re.compile(r"(?<=\d)\.0+(?![\d.])")

_MINE = "mine my me own self i us we yes y true x mycrib owncrib"
_THEIRS = "theirs their them opponent opponents opp other they no n false theircrib"
_THEIRS += " his hers him her he she hiscrib hercrib"
_ROLES = (
    dict.fromkeys(["dealer", "d", "dlr", "deal", "mycrib", "owncrib", "mine", "own"], "dealer")
    | dict.fromkeys(["pone", "p", "nondealer", "theircrib", "opponentscrib", "theirs"], "pone")
    | dict.fromkeys(["his", "hers", "hiscrib", "hercrib"], "pone")
    | dict.fromkeys(["partner", "dealerspartner"], "partner")
)
# Under a header such as "dealer?" or "whose crib".
_ANSWERS = dict.fromkeys([*_MINE.split(), "1"], "dealer") | dict.fromkeys(
    [*_THEIRS.split(), "0"], "pone"
)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "#n/a", "none", "null", "nan", "?")


class Said(NamedTuple):
    """What a row says of one field."""

    text: str
    source: str = ""  # the column, as a message names it


Fields: TypeAlias = dict[str, list[Said]]  # by field


class Uncomputed(str):
    """A workbook's formula, where no program has yet worked out its value."""

    __slots__ = ()


def squeezed(text: str) -> str:
    """The text's letters and digits alone, in lower case, which is how names are compared."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def is_ditto(cell: str) -> bool:
    return cell.strip().lower() in _DITTOS


def text_of(cell: object) -> str:
    """A value from a workbook or a DataFrame, as it would have been typed."""
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def cell_text(cell: str) -> str:
    """The cell as it was typed. A date, which could pass for cards, or a formula is refused."""
    if isinstance(cell, Uncomputed):
        raise InputError(
            f"The formula {quoted(cell)} has no stored value. Open the workbook in a spreadsheet "
            "program, and save it."
        )
    cell = cell.strip()
    if cell.startswith('="'):  # one way to stop a spreadsheet from doing so
        cell = cell[1:].strip('"')
    if _DATE.fullmatch(cell):
        raise InputError(
            f"{quoted(cell)} is a date: a spreadsheet has probably changed what was typed. "
            "Format the column as text and type it again."
        )
    return (_POINT_NOUGHT.sub("", cell) if "." in cell else cell).removeprefix("'")


def whole_number(cell: str) -> str:
    """The cell without the ".0" or ",0" that some programs add to a whole number."""
    return re.sub(r"(?<=\d)[.,]0+(?=\*?$)", "", cell.strip())


@lru_cache(4096)
def cards_in(cell: str) -> int:
    """How many cards the cell holds, or 0 if it cannot be read as cards."""
    try:
        return len(read_cards(cell_text(cell)))
    except InputError:
        return 0


def read_role(cell: str) -> str:
    role = _ROLES.get(cell) or _ROLES.get(squeezed(cell))
    if role is None:
        raise InputError(f"Unknown role {quoted(cell.strip())}: write dealer or pone.")
    return role


def read_whose_crib(cell: str) -> str:
    role = _ANSWERS.get(squeezed(cell))
    if role is None:
        raise InputError(f"Cannot tell who dealt from {quoted(cell.strip())}: write me or them.")
    return role


def read_is_pone(cell: str) -> str:
    return "pone" if read_whose_crib(cell) == "dealer" else "dealer"


def read_their_role(cell: str) -> str:
    return "dealer" if read_role(cell) == "pone" else "pone"


ROLE_READERS = {
    "role": read_role,
    "their role": read_their_role,
    "whose crib": read_whose_crib,
    "is pone": read_is_pone,
}


# A line of a plain list: "96*-104 6-7-9-J (3-Q) cut 5: 6 9 (15-2) 7".

ROLE = r"\b(?P<role>non[- ]?dealer|dealer|pone|partner|(my|own|their|his|her) crib)\b:?"
# Without a star a score looks like two cards, so it counts only after the role, ending the line.
_ROLE_AND_SCORE = re.compile(ROLE + r"([ ,;\t]+(?P<score>\d+ ?[-–] ?\d+)$)?", re.IGNORECASE)
_STARRED = re.compile(r"(?P<score>\*\d+ ?[-–] ?\d+|\d+\* ?[-–] ?\d+|\d+ ?[-–] ?\d+\*)(?!\w):?")
_LABEL_OR_COLON = re.compile(rf"\([^()]+\)|{LABEL.pattern}|:", re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"\d\*? ?[-–] ?\d")
_BRACKETS = re.compile(r"([^()]*)\(([^()]+)\)([^()]*)")
# A bullet or an emoji is any sign beyond ASCII that is not a card, a suit or a mark for a lost one.
# It is taken off only at the ends of a line, since between cards it may stand for a suit.
_SIGN = rf"[^\x00-\x7f\w{''.join(SUIT_SYMBOLS)}🂠-🃟\ufffd…]"
_BULLETS = re.compile(rf"^(?:\s|{_SIGN}|[-*+>] |\[[ xX]\]|\d\ufe0f?\u20e3)+")
_EMOJI = re.compile(rf"(?:(?<=\s)|(?<=[a-z]{{2}})|(?<=\))){_SIGN}(?:\s|{_SIGN})*$")
_NUMBERING = re.compile(r"^(?:(?:hand |deal )?(?:#\d+\W?|\d+[.):])|[a-z][.)])\s|^#\d+[,;]", re.I)


def plain_fields(line: str) -> Fields:
    """The fields of a line in a plain list: cards, and perhaps a role, a score and a play."""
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


def plain_cards(line: str) -> str:
    """The text of the cards dealt in a plain list's line, whether or not they are valid."""
    try:
        cards = unnumbered(plain_fields(line)["cards"][0].text, 6)
        return fields_beside(cards, 5).get("cards", cards)
    except InputError:
        return line


def unnumbered(cards: str, dealt: int) -> str:
    """The cards of a line, without a bare number before them that cannot be one of them."""
    # Before lone ranks, a number up to 10 may be a card.
    match = re.fullmatch(r"\s*(?:\d+(?!\s+(?:10|\w)\s)|1[1-9]|[2-9]\d|\d{3,})\s+(.*)", cards)
    if match and cards_in(fields_beside(match[1], dealt).get("cards", match[1])) == dealt:
        return match[1]
    if "(" not in cards and (size := cards_in(cards)) > 6:
        raise CardError(
            f"This line has {size} cards, and {dealt} are dealt. Put a full stop after a line's "
            "number, a throw in brackets, and commas or tabs between columns."
        )
    return cards


def has_a_score(line: str) -> bool:
    if not _TWO_NUMBERS.search(line) or not ("*" in line or re.search(ROLE, line, re.I)):
        return False
    with suppress(InputError):
        return "score" in plain_fields(line)
    return False


def _split_off_play(text: str) -> tuple[str, str]:
    """The deal and the play, split at the first colon after the throw that is not a label's."""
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


def fields_beside(cards: str, dealt: int) -> dict[str, str]:
    """The texts of the deal and any throw, keep or starter in brackets or labelled, or {}."""
    if match := _BRACKETS.fullmatch(cards):
        before, inside, after = (piece.strip(" \t,;:") for piece in match.groups())
        if not (before or after):  # a pasted list
            return {}
        inside = inside if LABEL.match(inside) else f"threw {inside}"
        if after and not LABEL.match(after):
            after = f"cut {after}" if before else f"hand {after}"
        cards = f"{before} {inside} {after}"
    elif not LABEL.search(cards):
        return {}
    fields, parts = labelled_parts(cards), parts_of(cards)
    if len(parts.get("keep", ())) == dealt:  # "held" may be said of them all
        del fields["keep"]
    return fields | {"cards": " ".join(map(card_name, dealt_among(parts, dealt)))}


# Telling hands, mistyped ones too, from the titles, headings and totals that lie among them.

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
    """Whether a row surely holds a hand. Digits run together may be a number, so do not count."""
    sizes = [0 if _could_be_a_number(cell) else _dealt_in(cell) for cell in cells]
    if max(sizes, default=0) >= 5 or (max(sizes, default=0) >= 3 and sum(sizes) >= 5):
        return True
    # A card a column. Headers such as C1 and C2 would pass for clubs.
    singles = [cell.strip() for cell, size in zip(cells, sizes, strict=True) if size == 1]
    numbers = all(single.isdigit() for single in singles)
    return len(singles) >= 5 and not numbers and "C1" not in map(str.upper, singles)


def may_hold_a_hand(cells: Sequence[str]) -> bool:
    """Whether a row holds a hand, or has a deal's worth of cards among other words in a cell."""
    return holds_a_hand(cells) or any(_cards_buried_in(cell) >= 5 for cell in cells)


def looks_like_cards(text: str) -> bool:
    """Whether the text was meant as cards, however badly it was typed."""
    if _DATE.fullmatch(text.strip()) or (text.strip().isdigit() and _YEAR.search(text)):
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


def sums_up(cells: Sequence[str]) -> bool:
    """Whether the row is a total, an average or the like, with no cards in it."""
    has_cards = may_hold_a_hand(cells) or _has_suits(card_words(" ".join(cells)))
    return any(map(_SUMS_UP.match, cells)) and not has_cards


def role_headed(cells: Sequence[str]) -> str:
    """The role of a heading such as "Dealer hands", or else nothing."""
    text = " ".join(cells).replace("_", " ")
    match = re.search(ROLE, text, re.I)
    if not match or _BESIDE_A_ROLE.sub("", text.replace(match[0], " ", 1)):
        return ""
    return match["role"]


def names_a_role(cells: Sequence[str]) -> bool:
    return bool(re.search("dealer|pone|crib", " ".join(cells), re.I))


def stands_out(text: str) -> bool:
    """Whether the text looks like a heading. Plain lower-case words may be a mistyped hand."""
    small_words = re.fullmatch(r"[a-z ?']+", text.strip())
    return not small_words or bool(_HEADS.search(text) or _SUMS_UP.match(text))


def _cards_buried_in(text: str) -> int:
    """How many cards are among the words, whatever signs cling to them. "??" is a lost card."""
    words = re.findall("[A-Z0-9]+", " ".join(card_words(text)))
    return _cards_among(words) + text.split().count("??")


def _cards_among(words: list[str]) -> int:
    return sum(bool(_CARD.fullmatch(word) and word != "AT") for word in words)


def _has_suits(words: list[str]) -> bool:
    return sum(bool(_SUITED.fullmatch(word)) for word in words) >= 2


def _dealt_in(cell: str) -> int:
    return cards_in(cell) or cards_in(plain_cards(cell))


def _is_run_together(word: str, alone: bool) -> bool:
    if word.isdigit():
        return len(word) >= 5 and not alone and not _YEAR.match(word) and cards_in(word) in (5, 6)
    return bool(_RUN_TOGETHER.fullmatch(word)) and (alone or len(word) >= 5)


def _could_be_a_number(cell: str) -> bool:
    return bool(
        re.fullmatch(r"\s*\d{2,}(\.\d+|\*?[-– ]\d+\*?|([ -]\d{3,})*)\s*", cell)
        or _YEAR.search(cell)
    )
