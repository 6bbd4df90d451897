"""Who laid each card, where a written play says so: "Me 6, her 7", or "Ann: 6, Bob: 7"."""

import re
from typing import NamedTuple

from cribstats.errors import InputError, PlayError, quoted
from cribstats.labels import LABEL
from cribstats.notation import read_cards
from cribstats.rules import ROLES, Rules
from cribstats.spelling import without_its_article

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


def turns_in(text: str) -> list[tuple[Speaker | None, str]]:
    """The text of a play, cut wherever it names a player.

    People's names count only where they open the play and there are two or more, so that a stray
    word is still refused.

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
    """It has a colon, or else it has a capital and is no card."""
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
    """Holds each name to one seat, and each seat to one name, as a play is followed."""

    def __init__(self, rules: Rules, my_seat: int | None) -> None:
        self.speaking: Speaker | None = None
        self._rules, self._my_seat = rules, my_seat
        self._name_at: dict[int, str] = {}  # by seat

    def check(self, seat: int, card: str) -> None:
        """The rules give the card to this seat. Whoever is speaking must sit there."""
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
