"""Reads a play (the pegging) as books, logs and players write it, into a list of moves.

A play may be in cards and counts, "7 8 (15-2) K 4 (29-1) | 9 go ?"; in words, "Me 7, her 8 for 2
points"; or a sum, "7 + 8 = 15". `written_play.py` checks the moves against the rules.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeAlias, TypeGuard
from unicodedata import normalize

from cribstats.cards import NAMES
from cribstats.errors import CardError, InputError, PlayError, quoted
from cribstats.game.events import CARDS_AND_GOS, Event
from cribstats.notation import (
    COMMENT,
    LABEL,
    LONGEST_TEXT,
    Cards,
    Written,
    card_words,
    check_suits_are_not_lost,
    read_cards,
    without_articles,
    without_its_article,
)
from cribstats.rules import ROLES, Rules

# The words that name who laid a card: "Me 6, her 7", or "Ann: 6, Bob: 7".
_WORDS_FOR = {
    "me": "me i",
    "her": "her she",
    "him": "him he",
    "them": "them they opp opponent",
    "you": "you",
}
_KNOWN = {word: who for who, words in _WORDS_FOR.items() for word in words.split()}
_KNOWN |= {str(role): role for role in ROLES}
_OTHERS = ("her", "him", "them")
_VERB = r"(?:plays?|played|lays?|laid|leads?|led|says?|said)"
_WORD = re.compile(rf"\b([^\W\d_]+)\b(?:\s+{_VERB}\b)?(\s*:)?", re.IGNORECASE)
_NO_NAME = re.compile(r"go|of|for|points?|pts?|(club|diamond|heart|spade)s?", re.IGNORECASE)


class Speaker(NamedTuple):
    """The player of the cards that follow, until another is named."""

    name: str  # in small letters, and the same for "she" as for "her"


class Call(NamedTuple):
    """A count or points that are written after a card. They are checked, never read as cards."""

    total: int | None  # the count
    points: int | None


class Forgotten(NamedTuple):
    """A `?` or `...`, which ends all that can be followed."""

    later: int  # the cards that are written after it


# "end" is a bar or a slash between two counts.
Move: TypeAlias = Written | Call | Forgotten | Speaker | Literal["go", "end"]

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER, _UNIT = rf"(?:\d\d?|{'|'.join(_NUMBER_WORDS)})", r"\s*(?:points?|pts?|holes?)"
_POINTS = rf"\b(?:(?:for|scores|scoring|pegs)\s+{_NUMBER}(?:{_UNIT})?|{_NUMBER}{_UNIT})\b"
_PARTS = re.compile(
    r"(?P<bracket>[(\[{][^()\[\]{}]*[)\]}])"
    r"|(?P<count>=\s*\d\d?(?:[-–]\d\d?)?\b|\b(?:1[1-9]|2\d|3[01])(?=\s+for\b))"
    rf"|(?P<points>{_POINTS})"
    r"|(?P<forgotten>\?+|\.{2,})|(?P<go>go)|(?P<end>\|+|\s/+|/+\s)",
    re.I,
)
_CALL = re.compile(r"(\d\d?)(?:\s*(?:[-‐-―−,:/ ]|for)\s*(\d\d?))?(?:[ ,+]*(?:and )?(go))?", re.I)
_BARE_COUNT = re.compile(r"(?<=\s)(1[1-9]|2\d|3[01])(?=$|[\s,;]|-\d)")
_CARD_LIKE = re.compile(r"(?:[0-9atjqk]|10)[cdhs♣♦♥♠]?|go|[cdhs]\d+|[0-9atjqkcdhs]{6,}", re.I)


def read_moves(played: Cards) -> list[Move]:
    """Parses written pegging, such as "7 8 (15-2) K go", into moves for `follow_play` to check.

    A move is a card, a go, the count or points called, a player's name, the end of a count, or a
    mark that the rest is forgotten.
    """
    if isinstance(played, bytes) or not isinstance(played, Iterable):
        raise CardError(f"A play must be text or a list, not {quoted(played)}.")
    items: list[Any] = [played] if isinstance(played, str) else list(played)
    if all(isinstance(item, str) for item in items):
        return _read_text(" ".join(map(str, items)))
    moves: list[Move] = []
    for item in items:
        moves += _read_text(item) if isinstance(item, str) else read_cards([item])
    return moves


def play_text(events: Sequence[Event]) -> str:
    """Returns a deal's pegging as text, such as "7H 8S KD go", to be logged or read back."""
    moves = [event for event in events if event.kind in CARDS_AND_GOS]
    return " ".join(NAMES[move.cards[0]] if move.cards else "go" for move in moves)


def looks_like_a_play(text: str) -> bool:
    """Whether the text looks like written pegging, even with a mistake in it.

    A file's "play" column may hold the user's remarks instead, and those are not to be graded.
    """
    with suppress(InputError):
        if sum(map(is_card, read_moves(text))) > 1:
            return True
    words = re.findall(r"[^\W_]+[♣♦♥♠]?|[\U0001f0a0-\U0001f0df]", " ".join(card_words(text)))
    card_like = [word for word in words if _CARD_LIKE.fullmatch(word) or not word.isalpha()]
    return 2 * len(card_like) > len(words)


def is_card(move: Move) -> TypeGuard[Written]:
    return not isinstance(move, Call | Forgotten | Speaker | str)


def _read_text(text: str) -> list[Move]:
    if len(text) > LONGEST_TEXT:
        raise CardError(f"A play takes at most {LONGEST_TEXT} characters, not {len(text):,}.")
    plain = re.sub(COMMENT, "", normalize("NFKC", text))
    plain = re.sub(r"(?<!\.)\.$", "", plain.strip())
    if re.fullmatch(r"[(\[{].*[)\]}]", plain) and len(re.findall(r"[(\[{]", plain)) == 1:
        plain = plain[1:-1]  # a pasted list
    moves: list[Move] = []
    for speaker, said in turns_in(without_articles(plain)):
        moves += [speaker, *_moves_in(said)] if speaker else _moves_in(said)
    cards = sum(map(is_card, moves))
    check_suits_are_not_lost(text, cards)
    # Where a bar stands between every two cards, it is only a space.
    if moves.count("end") >= cards - 1:
        moves = [move for move in moves if move != "end"]
    for at, move in enumerate(moves):
        if isinstance(move, Forgotten):
            return [*moves[:at], Forgotten(sum(map(is_card, moves[at:])))]
    return moves


def _moves_in(text: str) -> Iterator[Move]:
    start, may_be_called = 0, False
    for part in _PARTS.finditer(text):
        cards = _cards_in(text[start : part.start()])
        yield from cards
        start, kind, inside = part.end(), part.lastgroup, part[0][1:-1].strip()
        if kind == "bracket":
            is_call = inside[:1].isdigit() and not re.search(_UNIT, inside, re.I)
            yield from _call(inside) if is_call and (cards or may_be_called) else _moves_in(inside)
        elif kind == "count":
            yield from _call(part[0].lstrip("=").strip())
        elif kind == "points":
            number = re.findall(_NUMBER, part[0].lower())[0]
            yield Call(None, int(number) if number.isdigit() else _NUMBER_WORDS.index(number))
        elif kind == "forgotten":
            yield Forgotten(0)
        else:
            yield "go" if kind == "go" else "end"
        may_be_called = kind not in ("bracket", "end")
    yield from _cards_in(text[start:])


def _cards_in(text: str) -> list[Written]:
    if stray := re.search(r"[()\[\]{}]", text):
        raise InputError(f"The bracket {stray[0]} in this play has no partner.")
    if count := _BARE_COUNT.search(text):
        raise CardError(
            f"{count[0]} is no card. Put a count in brackets, as in ({count[0]}) or ({count[0]}-2)."
        )
    terms = [read_cards(term) for term in text.split("+")]
    if len(terms) > 1 and (max(map(len, terms)) > 1 or re.search(r"\s\+\d", text)):
        raise CardError(
            f"A plus sign in {quoted(text.strip())} may stand before a card or before points. "
            'Write cards as in "7 + 8 = 15", and points as in "8 for 2".'
        )
    return [card for term in terms for card in term]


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


def turns_in(text: str) -> list[tuple[Speaker | None, str]]:
    """Splits written pegging wherever it names a player, into (player, text of what they laid).

    Words such as "me" and "dealer" always name a player. People's names do only if one opens the
    text and two or more players are named, so that a stray word is still refused.

    >>> turns_in("I led a 6. Her: 7")
    [(Speaker(name='me'), '6'), (Speaker(name='her'), '7')]
    """
    words = list(_WORD.finditer(text))
    named = [word for word in words if word[1].lower() in _KNOWN or _could_be_a_name(word)]
    if len({word[1].lower() for word in named}) < 2 or text[: named[0].start()].strip():
        named = [word for word in named if word[1].lower() in _KNOWN]
    starts = [word.start() for word in named] + [len(text)]
    turns: list[tuple[Speaker | None, str]] = [(None, text[: starts[0]])] if starts[0] else []
    for word, end in zip(named, starts[1:], strict=True):
        name, said = word[1].lower(), re.sub(r"(?<!\.)\.$", "", text[word.end() : end].strip())
        turns.append((Speaker(_KNOWN.get(name, name)), without_its_article(said)))
    return turns


def _could_be_a_name(word: re.Match[str]) -> bool:
    """Whether a word in written pegging may be a player's name, as in "Ann: 6, Bob: 7".

    It may if a colon follows it, or if it starts with a capital and is not a card.
    """
    if _NO_NAME.fullmatch(word[1]) or LABEL.match(word[1]):
        return False
    if word[2] or not word[1][0].isupper():
        return bool(word[2])
    try:
        read_cards(word[1])
    except InputError:
        return True
    return False


class Speakers:
    """Checks that each name in a play keeps to one seat, and each seat to one name."""

    def __init__(self, rules: Rules, my_seat: int | None) -> None:
        self.speaking: Speaker | None = None
        self._rules, self._my_seat = rules, my_seat
        self._name_at: dict[int, str] = {}  # by seat

    def check(self, seat: int, card: str) -> None:
        """Raises PlayError if the written play credits `card` to a player who cannot be at `seat`.

        `seat` is the one whose turn it is by the rules, so this catches cards written out of order.
        """
        if self.speaking and not self._could_sit_at(self.speaking.name, seat):
            known = f" ({quoted(self._name_at[seat])})" if seat in self._name_at else ""
            raise PlayError(
                f"{card} is written under {quoted(self.speaking.name)}, but it falls to "
                f"{self._rules.seat_names[seat]}{known}. Check the order, your role and each go, "
                "and call each player by one name."
            )

    def _could_sit_at(self, name: str, seat: int) -> bool:
        if name in ROLES:
            return self._rules.seats[seat] == name
        is_known = self._my_seat is not None and name in ("me", *_OTHERS)
        if is_known and (name == "me") != (seat == self._my_seat):
            return False
        # At a larger table, "them" and the like may be said of several players.
        may_be_several = name in _OTHERS and self._rules.players > 2
        if seat not in self._name_at and (may_be_several or name not in self._name_at.values()):
            self._name_at[seat] = name
        return self._name_at.get(seat) == name
