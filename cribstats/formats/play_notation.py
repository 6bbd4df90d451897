"""Reads a play as books and logs write it: "7 8 (15-2) K 4 (29-1) | 9 go ?"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias
from unicodedata import normalize

from cribstats.cards import NAMES
from cribstats.errors import CardError, InputError, quoted
from cribstats.game.events import CardLaid, Event, SaidGo
from cribstats.notation import COMMENT, LONGEST_TEXT, Cards, Written, card_words, read_cards


class Call(NamedTuple):
    """What was written in brackets after a card. It is checked, and never read as cards."""

    total: int  # the count
    points: int | None


class Forgotten(NamedTuple):
    """A `?` or `...`, which ends all that can be followed."""

    later: int  # the cards that are written after it


# "end" is a bar or a slash between two counts.
Move: TypeAlias = Written | Call | Forgotten | Literal["go", "end"]

_PARTS = re.compile(
    r"(?P<bracket>[(\[{][^()\[\]{}]*[)\]}])|(?P<go>go)|(?P<end>\|+|\s/+|/+\s)", re.I
)
_CALL = re.compile(r"(\d\d?)(?:\s*(?:[-‐-―−,:/ ]|for)\s*(\d\d?))?(?:[ ,+]*(?:and )?(go))?", re.I)
_FORGOTTEN = re.compile(r"\?+|\.{2,}")
_BARE_COUNT = re.compile(r"(?<=\s)(1[1-9]|2\d|3[01])(?=$|[\s,;]|-\d)")
_CARD_LIKE = re.compile(r"(?:[0-9atjqk]|10)[cdhs♣♦♥♠]?|go|[cdhs]\d+|[0-9atjqkcdhs]{6,}", re.I)


def read_moves(played: Cards) -> list[Move]:
    """The cards in order, with each go, call and end of a count where it was written."""
    if isinstance(played, bytes) or not isinstance(played, Iterable):
        raise CardError(f"A play must be text or a list, not {quoted(played)}.")
    items = [played] if isinstance(played, str) else list(played)
    if all(isinstance(item, str) for item in items):
        return _read_text(" ".join(map(str, items)))
    return [move for item in items for move in _read_item(item)]


def play_text(events: Sequence[Event]) -> str:
    """The cards and gos among the events of one deal, in a form that `read_moves` reads."""
    moves = [event for event in events if isinstance(event, CardLaid | SaidGo)]
    return " ".join(NAMES[move.cards[0]] if move.cards else "go" for move in moves)


def looks_like_a_play(text: str) -> bool:
    """As against a remark. A play with a slip in it still looks like one, and is then refused."""
    words = re.findall(r"[^\W_]+[♣♦♥♠]?|[\U0001f0a0-\U0001f0df]", " ".join(card_words(text)))
    return 2 * sum(bool(_CARD_LIKE.fullmatch(word)) or not word.isalpha() for word in words) > len(
        words
    )


def is_card(move: Move) -> bool:
    return not isinstance(move, Call | Forgotten | str)


def _read_item(item: Any) -> Sequence[Move]:
    return _read_text(item) if isinstance(item, str) else read_cards([item])


def _read_text(text: str) -> list[Move]:
    if len(text) > LONGEST_TEXT:
        raise CardError(f"A play takes at most {LONGEST_TEXT} characters, not {len(text):,}.")
    known, *later = _FORGOTTEN.split(re.sub(COMMENT, "", normalize("NFKC", text)))
    if later:
        cards = sum(map(is_card, _moves_in(re.sub(r"\([^()]*\)", " ", " ".join(later)))))
        return [*_read_text(known), Forgotten(cards)]
    text = re.sub(r"[.\s]+$", "", known)
    if re.fullmatch(r"\s*[(\[{].*[)\]}]", text) and len(re.findall(r"[(\[{]", text)) == 1:
        text = text.strip()[1:-1]  # a pasted list
    moves = list(_moves_in(text))
    # Where a bar stands between every two cards, it is only a space.
    if moves.count("end") >= sum(map(is_card, moves)) - 1:
        return [move for move in moves if move != "end"]
    return moves


def _moves_in(text: str) -> Iterator[Move]:
    start, may_be_called = 0, False
    for part in _PARTS.finditer(text):
        cards = _cards_in(text[start : part.start()])
        yield from cards
        start, inside = part.end(), part[0][1:-1].strip()
        if part.lastgroup != "bracket":
            yield "go" if part.lastgroup == "go" else "end"
        elif (cards or may_be_called) and inside[:1].isdigit():
            yield from _call(inside)
        else:
            yield from _moves_in(inside)
        may_be_called = part.lastgroup == "go"
    yield from _cards_in(text[start:])


def _cards_in(text: str) -> list[Written]:
    if stray := re.search(r"[()\[\]{}]", text):
        raise InputError(f"The bracket {stray[0]} in this play has no partner.")
    if count := _BARE_COUNT.search(text):
        raise CardError(
            f"{count[0]} is no card. Put a count in brackets, as in ({count[0]}) or ({count[0]}-2)."
        )
    return read_cards(text)


def _call(text: str) -> Iterator[Move]:
    match = _CALL.fullmatch(text)
    if not match:
        raise InputError(
            f"Cannot read {quoted(f'({text})')}. Brackets hold the count and any points, as in "
            "(15-2) or (24)."
        )
    yield Call(int(match[1]), int(match[2]) if match[2] else None)
    if match[3]:
        yield "end"
