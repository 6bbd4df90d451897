"""Says what a column may hold, to judge by its name alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from cribstats.errors import quoted
from cribstats.formats.reading.fields import CARD_FIELDS, squeezed

# For each field: names that always mean it, then names that do only if the cells agree.
_NAMES = {
    "cards": (
        "cards dealtcards cardsdealt dealthand handdealt sixcards",
        "hand hands dealt deal card",
    ),
    "discard": (
        "discard discards discarded throw throws thrown threw toss tossed cardsthrown throwncards "
        "cardsdiscarded discardedcards throwntocrib discardtocrib discardedtocrib",
        "crib tocrib choice cribcards",
    ),
    "keep": ("keep keeps kept held hold cardskept keptcards handkept kepthand", "hand"),
    "starter": ("starter startercard cutcard turnup upcard", "cut start"),
    "role": (
        "role dealerpone dealerorpone ponedealer poneordealer",
        "seat position pos side as playingas playedas dp pd dorp dealer deal",
    ),
    "whose crib": (
        "isdealer mycrib owncrib whosecrib cribowner",
        "dealer whodealt whodeals dealtby crib deal dealt dealing dlr whosedeal box mybox",
    ),
    "is pone": ("ispone", "pone"),
    "score": ("score scores boardposition gamescore boardscore", "position pos board pegs holes"),
    "variant": ("variant", ""),
    "play": ("play theplay plays cardsplayed cardslaid playsequence", ""),
    "game": ("game gameno gamenumber gameid", ""),
    "source": ("source", ""),
    "after": ("after scoreafter scoresafter", ""),
}
_NUMBERED = {
    "cards": "(card|c)[1-6]",
    "discard": "(discard|throw|thrown|d)[12]",
    "keep": "(keep|kept|k)[1-4]",
}

# The words that say whose a column is, as in "Opp score".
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
_PLAYERS = dict.fromkeys(("player", "playername", "name", "myname", "me"), "me")
_PLAYERS |= dict.fromkeys(("opponent", "opponentname", "opp", "vs", "versus", "against"), "them")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_BRACKETS = re.compile(r"\(.*\)|\[.*\]")
_NO_MEANING = {"s", "the", "before", "first", "v", "vs", "versus", "then", "y", "n", "yes", "no"}
# Besides an owner, only these may stand in the brackets of a role, a throw or a score. Any other
# word may reverse it or make it something else, as in "Score (to go)" and "Throw (best)".
_HARMLESS = re.compile(
    r"\d+|[a-z]|[ajqkt][cdhs]|the|an|as|at|of|or|and|if|is|was|eg|ex|example|like|format|optional|"
    r"known|yes|no|true|false|vs|versus|then|first|before|start|this|deal|dealt|board|stars?|starred|"
    r"two|four|six|cards?|ranks?|suits?|space|comma|separated|to|crib|actual|made|chosen|thrown|kept"
)
# Even of cards, these show that they are not the ones dealt.
_SOMETHING_ELSE = re.compile(
    r"\b(after|final|end|result|best|points|pts|total|count|show|partner)\b"
)


class ColumnClaim(NamedTuple):
    """A field that a column may hold, and whether its name makes that certain.

    Besides those of `_NAMES`, a field may be "their role", half of a score such as "own score", or
    a whole one in another order, such as "score, dealer first".
    """

    field: str
    certain: bool
    numbered: bool = False  # it is one card of several, as "card 2" is


@lru_cache(4096)
def claims_of(name: str) -> tuple[ColumnClaim, ...]:
    """Returns the fields, such as "cards" or "role", that a column of this name may hold.

    The likeliest is first. Words in brackets count, so "Cards (opp)" is not the user's cards.
    """
    if len(name) > 100:
        return ()
    text = normalize("NFKC", re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).casefold()
    text = re.sub(r"non[- ]?dealer", "pone", text)
    aside = " ".join(_BRACKETS.findall(text))
    outside, inside = _WORD.findall(_BRACKETS.sub(" ", text)), _WORD.findall(aside)
    if inside and (whole := _named("".join(outside + inside))):
        return whole

    claims, owners = _named("".join(outside)), _owners(inside)
    if not claims:
        rest = [word for word in outside if word not in _OWNERS and word not in _NO_MEANING]
        claims, owners = _about_a_player("".join(rest), _owners(outside)), _owners(outside + inside)
    if claims and claims[0].field == "cards":  # "Cards (kept)", or "Hand (to crib)"
        narrower = [claim for claim in _named("".join(inside)) if claim.field in CARD_FIELDS]
        claims = tuple(narrower[:1]) or claims
    if not all(word in _OWNERS or _HARMLESS.fullmatch(word) for word in inside):
        spared = () if _SOMETHING_ELSE.search(aside) else ("cards", "starter", "play", "variant")
        claims = tuple(
            claim._replace(certain=claim.certain and (claim.field != "cards" or claim.numbered))
            for claim in claims
            if claim.field in (*spared, "game")
        )
    return tuple(found for claim in claims for found in _owned(claim, owners, aside))


def under_headings(top: Sequence[str], names: Sequence[str]) -> list[str]:
    """Merges a header of two rows into one name for each column.

    Where `top`, the row above `names`, has a heading such as "Opponent" or "Final score", it is
    added in brackets, as in "Cards (Opponent)". If `top` is only a title, the names are unchanged.
    """
    headings = [cell.strip() for cell in top[1:]]
    telling = [
        bool(re.search("final score|scores? after|^after", heading.lower()))
        or [_OWNERS.get(word) for word in _WORD.findall(heading.lower())[:1]] == ["their"]
        for heading in headings
    ]
    known = zip(headings, telling, strict=True)
    if not all(tells or not text or claims_of(text) for text, tells in known):
        return list(names)
    over, found = "", list(names[:1])
    for at, name in enumerate(names[1:]):
        if at < len(headings) and headings[at]:
            over = headings[at] if telling[at] else ""
        found.append(f"{name} ({over})" if name and over and over != name else name)
    return found


def players_named(names: Sequence[str]) -> dict[int, str]:
    """Maps the index of each column of players' names, such as "Opponent", to "me" or "them".

    This lets a row say who dealt by giving that player's name.
    """
    return {at: _PLAYERS[name] for at, name in enumerate(map(squeezed, names)) if name in _PLAYERS}


def names_known(cells: Sequence[str]) -> int:
    """Counts the cells that are known column names, such as "cards", to help find a header."""
    return sum(bool(claims_of(cell.strip())) for cell in cells)


def names_the_cards(cells: Sequence[str]) -> bool:
    """Whether these column names include one for the cards dealt, as a usable header must.

    Columns of single cards count too, and so does a keep together with a discard.
    """
    claims = [claim for cell in cells for claim in claims_of(cell.strip())]
    fields = {claim.field for claim in claims if not (claim.numbered and claim.field == "cards")}
    numbered = sum(claim == ("cards", True, True) for claim in claims)
    return "cards" in fields or numbered > 3 or fields >= {"keep", "discard"}


def no_cards(line: int, names: Sequence[str]) -> str:
    """Returns the error message for a header, on `line`, that names no column of cards."""
    shown = quoted(", ".join(filter(None, names)), 60)
    return f"The header on line {line} has no column of cards: {shown}. Name yours 'cards'."


def _named(name: str) -> tuple[ColumnClaim, ...]:
    """Returns the fields, such as "discard", that a column with exactly this name may hold.

    `name` is in lower case with no spaces. The fields that it makes certain come first.
    """
    numbered = [
        ColumnClaim(f, True, True) for f, form in _NUMBERED.items() if re.fullmatch(form, name)
    ]
    return tuple(numbered) or tuple(
        ColumnClaim(field, certain)
        for certain in (True, False)
        for field, (sure, doubtful) in _NAMES.items()
        if name in (sure if certain else doubtful).split()
    )


def _owners(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_OWNERS[word] for word in words if word in _OWNERS))


def _about_a_player(rest: str, owners: list[str]) -> tuple[ColumnClaim, ...]:
    """Returns the fields that a column may hold if its name mentions a player, as in "My throw".

    `owners` are the players mentioned, and `rest` is the name without them. A name such as "Me",
    with nothing else in it, may head a score.
    """
    if rest:
        return _named(rest)
    if owners[1:] == ["dealer"] and owners[0] in ("own", "their"):  # "Opp dealer?"
        return (ColumnClaim("whose crib", False),)
    return (ColumnClaim("score", False),) if owners else ()  # "Me", or "Us-them"


def _owned(claim: ColumnClaim, owners: list[str], aside: str) -> list[ColumnClaim]:
    """Adjusts the field that a column may hold for the players that its name mentions (`owners`).

    So "Opp role" gives the field "their role", and "Opp cards" gives none, since only the user's
    cards are read. `aside` is the part of the name that is in brackets.
    """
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


def _whose_score(claim: ColumnClaim, owners: list[str], aside: str) -> list[ColumnClaim]:
    """Returns the kinds of score that a column may hold, by the players that its name mentions.

    "Opp score" is one player's points, and "Them-us" is both with the opponent's first. There are
    none if `aside`, the name's part in brackets, shows other points, as in "Score (crib)".
    """
    if re.search(r"\b(cards?|crib|kept|to)\b", aside):
        return []  # the points of something
    if not owners:
        return [claim]
    first = owners[0]
    whole = claim._replace(field="score" if first == "own" else f"score, {first} first")
    if len(owners) > 1 or "first" in aside:
        return [whole]
    half = claim._replace(field=f"{first} score")
    return [half, whole] if first == "own" else [half]  # "My score" may hold both scores
