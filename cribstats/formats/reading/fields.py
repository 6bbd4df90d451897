"""The meaning of one cell: cards, a role or a variant, as people write them."""

import re
from unicodedata import normalize

from cribstats.errors import InputError, quoted

_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?"
_TIME = r"([ T]\d\d?:\d\d(:\d\d)?( ?[AP]M)?)?"
_DATE = re.compile(
    rf"(\d\d?[-/.]\d\d?[-/.](19|20)\d\d|\d\d?[/.]\d\d?[/.]\d\d|(19|20)\d\d[-/.]\d\d?[-/.]\d\d?){_TIME}"
    rf"|\d\d?\.?[-/ ]?{_MONTH}([-/ ]\d+)?|{_MONTH}[-/ ]\d+(, ?\d+)?|\d+:\d\d:\d\d",
    re.IGNORECASE,
)

_MINE = "mine my me own self i yes y true x mycrib owncrib"
_THEIRS = "theirs their them opponent opponents opp other no n false theircrib"
_ROLES = (
    dict.fromkeys(["dealer", "d", "deal", "mycrib", "owncrib", "mine", "own"], "dealer")
    | dict.fromkeys(["pone", "p", "nondealer", "theircrib", "opponentscrib", "theirs"], "pone")
    | dict.fromkeys(["partner", "dealerspartner"], "partner")
)
# Under a header such as "dealer?" or "whose crib".
_ANSWERS = dict.fromkeys([*_MINE.split(), "1"], "dealer") | dict.fromkeys(
    [*_THEIRS.split(), "0"], "pone"
)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "#n/a", "none", "null", "nan", "?")


def squeezed(text: str) -> str:
    """Lower-case letters and digits alone, which is how names are compared."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def undated(cell: str) -> str:
    """The cell, unless a spreadsheet has made a date of it. Some dates would pass for cards."""
    cell = cell.strip()
    if cell.startswith('="'):  # one way to stop a spreadsheet from doing so
        cell = cell[1:].strip('"')
    if _DATE.fullmatch(cell):
        raise InputError(
            f"{quoted(cell)} is a date: a spreadsheet has probably changed what was typed. "
            "Format the column as text and type it again."
        )
    return cell.removeprefix("'")


def read_role(cell: str) -> str:
    role = _ROLES.get(cell) or _ROLES.get(squeezed(cell))
    if role is None:
        raise InputError(f"Unknown role {quoted(cell.strip())}: write dealer or pone.")
    return role


def read_whose_crib(cell: str) -> str:
    role = _ANSWERS.get(squeezed(cell))
    if role is None:
        raise InputError(f"Cannot tell who dealt from {quoted(cell.strip())}: write yes or no.")
    return role


def read_is_pone(cell: str) -> str:
    return "pone" if read_whose_crib(cell) == "dealer" else "dealer"


ROLE_READERS = {"role": read_role, "whose crib": read_whose_crib, "is pone": read_is_pone}
