"""What a column may hold, to judge by its name alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

# For each field: names that always mean it, then names that do only if the cells agree.
_NAMES = {
    "cards": (
        "cards dealtcards cardsdealt dealthand handdealt sixcards",
        "hand hands dealt deal card",
    ),
    "discard": (
        "discard discards discarded throw throws thrown threw toss tossed cardsthrown throwncards "
        "cardsdiscarded discardedcards",
        "crib tocrib choice cribcards",
    ),
    "keep": ("keep keeps kept held hold cardskept keptcards handkept kepthand", "hand"),
    "starter": ("starter startercard cutcard turnup upcard", "cut start"),
    "role": (
        "role dealerpone dealerorpone ponedealer poneordealer dealernondealer",
        "seat position pos side as playingas playedas dp pd dorp dealer deal",
    ),
    "whose crib": (
        "isdealer mycrib owncrib whosecrib cribowner",
        "dealer whodealt whodeals dealtby crib deal dealt dealing dlr whosedeal box mybox",
    ),
    "is pone": ("ispone", "pone nondealer"),
    "score": ("score scores boardposition gamescore boardscore", "position pos board pegs holes"),
    "variant": ("variant", ""),
    "play": ("play theplay plays cardsplayed cardslaid playsequence", ""),
    "game": ("game gameno gamenumber gameid", ""),
    "after": ("after scoreafter scoresafter", ""),
}
_NUMBERED = {
    "cards": "(card|c)[1-6]",
    "discard": "(discard|throw|thrown|d)[12]",
    "keep": "(keep|kept|k)[1-4]",
}
CARD_FIELDS = ("cards", "discard", "keep", "starter")

_OWNERS = {
    word: owner
    for owner, words in {
        "own": "my me mine own i us our ours we self you your yours",
        "their": "opp opps oppo opponent opponents their theirs them they other rival his her him",
        "dealer": "dealer dealers",
        "pone": "pone pones",
    }.items()
    for word in words.split()
}
_WORD = re.compile(r"[^\W\d_]+|\d+")
_BRACKETS = re.compile(r"\(.*\)|\[.*\]")
_NO_MEANING = {"s", "the", "before", "first", "v", "vs", "versus", "then", "y", "n", "yes", "no"}
# In brackets, these show that a column is not what was dealt, thrown or stood on the board.
_SOMETHING_ELSE = re.compile(
    r"\b(after|final|end|result|best|ideal|correct|advi[cs]ed?|suggested|recommended|expert|"
    r"computer|points|pts|total|count|value|pegging|pegged|show|partner)\b"
)


class Claim(NamedTuple):
    """Besides those of `_NAMES`, a field may be "their role", half of a score such as
    "own score", or a whole one in another order, such as "score, dealer first"."""

    field: str
    certain: bool
    numbered: bool = False  # it is one card of several, as "card 2" is


@lru_cache(4096)
def claims_of(name: str) -> tuple[Claim, ...]:
    """The likeliest first. Words in brackets count: "Cards (opp)" are not the player's."""
    if len(name) > 100:
        return ()
    text = normalize("NFKC", re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).casefold()
    aside = " ".join(_BRACKETS.findall(text))
    outside, inside = _WORD.findall(_BRACKETS.sub(" ", text)), _WORD.findall(aside)
    if inside and (whole := _named("".join(outside + inside))):
        return whole
    if _SOMETHING_ELSE.search(aside) and outside != ["game"]:
        return ()

    claims, owners = _named("".join(outside)), _owners(inside)
    if not claims:
        rest = [word for word in outside if word not in _OWNERS and word not in _NO_MEANING]
        claims, owners = _about_a_player("".join(rest), _owners(outside)), _owners(outside + inside)
    if claims and claims[0].field == "cards":  # "Cards (kept)", or "Hand (to crib)"
        narrower = [claim for claim in _named("".join(inside)) if claim.field in CARD_FIELDS]
        claims = tuple(narrower[:1]) or claims
    return tuple(found for claim in claims for found in _owned(claim, owners, aside))


def names_known(cells: Sequence[str]) -> int:
    return sum(bool(claims_of(cell.strip())) for cell in cells)


def names_the_cards(cells: Sequence[str]) -> bool:
    """Whether a header with these names could say what was dealt."""
    claims = [claim for cell in cells for claim in claims_of(cell.strip())]
    fields = {claim.field for claim in claims if not (claim.numbered and claim.field == "cards")}
    numbered = sum(claim == ("cards", True, True) for claim in claims)
    return "cards" in fields or numbered > 3 or fields >= {"keep", "discard"}


def _named(name: str) -> tuple[Claim, ...]:
    numbered = [Claim(f, True, True) for f, form in _NUMBERED.items() if re.fullmatch(form, name)]
    return tuple(numbered) or tuple(
        Claim(field, certain)
        for certain in (True, False)
        for field, spellings in _NAMES.items()
        if name in spellings[not certain].split()
    )


def _owners(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_OWNERS[word] for word in words if word in _OWNERS))


def _about_a_player(rest: str, owners: list[str]) -> tuple[Claim, ...]:
    """The claims of a name, given what is left of it once "my", "opp" and so on are out."""
    if rest:
        return _named(rest)
    if owners[1:] == ["dealer"] and owners[0] in ("own", "their"):  # "Opp dealer?"
        return (Claim("whose crib", False),)
    return (Claim("score", False),) if owners else ()  # "Me", or "Us-them"


def _owned(claim: Claim, owners: list[str], aside: str) -> list[Claim]:
    """What the claim becomes once it is known whose the column is."""
    if claim.field == "score":
        return _whose_score(claim, owners, aside)
    if claim.field in CARD_FIELDS and claim.field != "starter":
        return [claim] if owners in ([], ["own"]) else []
    if claim.field == "after":
        return [claim] if owners[:1] in ([], ["own"]) else []
    if re.search(r"\b[01] *[=:]|= *[01]\b", aside) and not re.search(
        r"\b1 *[=:] *(me|yes|i|mine|dealer)\b|\b(me|yes|mine|dealer) *= *1", aside
    ):
        return []  # a key to its cells, which may be the reverse of ours
    theirs = {"role": "their role", "whose crib": "is pone", "is pone": "whose crib"}
    if "their" in owners and "own" not in owners:
        return [claim._replace(field=theirs.get(claim.field, claim.field))]
    return [claim]


def _whose_score(claim: Claim, owners: list[str], aside: str) -> list[Claim]:
    if not owners:
        # "(home-away)" gives an order that cannot be followed, and "(hand)" is not the board.
        unknown = re.search(r"[a-z]{2,} *([-–/:]|\bvs?\b) *[a-z]{2,}|\b(hand|crib)\b", aside)
        return [] if unknown and not re.search(r"\b(before|start)\b", aside) else [claim]
    first = owners[0]
    whole = claim._replace(field="score" if first == "own" else f"score, {first} first")
    if len(owners) > 1 or "first" in aside:
        return [whole]
    return [claim._replace(field=f"{first} score"), *[whole] * (first == "own")]
