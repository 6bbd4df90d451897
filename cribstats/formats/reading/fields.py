"""The meaning of one cell: cards, a role or a variant, as people write them."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from cribstats.errors import InputError, quoted
from cribstats.notation import read_cards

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
    """Lower-case letters and digits alone, which is how names are compared."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def is_ditto(cell: str) -> bool:
    return cell.strip().lower() in _DITTOS


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell.strip()))


def text_of(cell: object) -> str:
    """A value from a workbook or a DataFrame, as it would have been typed."""
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def cell_text(cell: str) -> str:
    """What was typed, unless a spreadsheet has made a date of it. Some would pass for cards."""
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
    """Without the ".0" or ",0" that some programs give one."""
    return re.sub(r"(?<=\d)[.,]0+(?=\*?$)", "", cell.strip())


@lru_cache(4096)
def cards_in(cell: str) -> int:
    """How many, or 0 if it cannot be read as cards."""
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
