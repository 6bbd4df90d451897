"""Reads one cell: as the text that was typed, as a number of cards, or as a role."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from cribstats.errors import InputError, quoted
from cribstats.notation import read_cards

# A field is what a column holds. These are the groups of fields that are treated alike.
CARD_FIELDS = ("cards", "discard", "keep", "starter")
ROLE_FIELDS = ("role", "their role", "whose crib", "is pone")
HALVES = (("own score", "their score"), ("dealer score", "pone score"))  # each pair is one score
GAME_FIELDS = ("play", "game", "after", "source")  # a review reads these, and passes them on too

DITTO = "〃"
_DITTOS = {DITTO, '"', "''", "”", "“", "„", "″", "ditto", "do."}
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?"
_TIME = r"([ T]\d\d?:\d\d(:\d\d)?( ?[AP]M)?)?"
DATE = re.compile(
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
_NOTHING = {"", "-", "–", "—", "n/a", "na", "#n/a", "none", "null", "nan", "?"}


class Said(NamedTuple):
    """The text that a row gives for one field, and the column that the text came from."""

    text: str
    source: str = ""  # the column, as a message names it


Fields: TypeAlias = dict[str, list[Said]]  # by field. Several columns may give the same one


class Uncomputed(str):
    """A workbook's formula, where no program has yet worked out its value."""

    __slots__ = ()


def squeezed(text: str) -> str:
    """Returns only the text's letters and digits, in lower case, so that "My score" matches
    "my_score" when names are compared."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def is_ditto(cell: str) -> bool:
    return cell.strip().lower() in _DITTOS


def text_of(cell: object) -> str:
    """Returns a workbook's or DataFrame's value as the text that a CSV file would have for it.

    So 96.0 is "96" and None is "", and one reader can parse every kind of file.
    """
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def cell_text(cell: str) -> str:
    """Returns a cell's text, ready to parse, without what spreadsheets add, as in "96.0".

    It raises InputError for a date, which could pass for cards, or a formula with no stored value.
    """
    if isinstance(cell, Uncomputed):
        raise InputError(
            f"The formula {quoted(cell)} has no stored value. Open the workbook in a spreadsheet "
            "program, and save it."
        )
    cell = cell.strip()
    if cell.startswith('="'):  # this form stops a spreadsheet from making a date of the text
        cell = cell[1:].strip('"')
    if DATE.fullmatch(cell):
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
    """Counts the cards written in a cell, to help guess what its row or column holds.

    It returns 0 if the cell cannot be read as cards.
    """
    try:
        return len(read_cards(cell_text(cell)))
    except InputError:
        return 0


def role_in(field: str, cell: str) -> str:
    """Returns the user's role, such as "dealer", from a cell of a column that tells who dealt.

    `field` is the kind of column, so "yes" under "is pone" gives "pone". A cell that cannot be
    understood raises InputError.
    """
    if field in ("role", "their role"):
        role = _ROLES.get(cell) or _ROLES.get(squeezed(cell))
        if role is None:
            raise InputError(f"Unknown role {quoted(cell.strip())}: write dealer or pone.")
    elif (role := _ANSWERS.get(squeezed(cell))) is None:
        raise InputError(f"Cannot tell who dealt from {quoted(cell.strip())}: write me or them.")
    if field in ("their role", "is pone"):
        return "dealer" if role == "pone" else "pone"
    return role
