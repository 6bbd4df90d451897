"""Checks the fields of one row against each other and against the rules."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from cribstats.cards import Card, Hand
from cribstats.errors import CardError, InputError, either_role, quoted
from cribstats.formats.play_notation import read_moves
from cribstats.formats.reading.fields import (
    GAME_FIELDS,
    HALVES,
    ROLE_FIELDS,
    Fields,
    Said,
    role_in,
    whole_number,
)
from cribstats.formats.reading.plain_lists import card_parts
from cribstats.formats.written_play import OwnCards, WrittenPlay, follow_play
from cribstats.notation import (
    Written,
    as_hand,
    as_written,
    check_suits_are_not_lost,
    parse_choice,
    parse_deal,
    read_cards,
    without_its_article,
)
from cribstats.position import Position, parse_position, read_scores
from cribstats.rules import Role, Rules, rules_for

Value = TypeVar("Value")

# The field of a whole score, by whose points are written first.
_ORDERS = {
    "own": "score",
    "their": "score, their first",
    "dealer": "score, dealer first",
    "pone": "score, pone first",
}


class Entry(NamedTuple):
    """One checked row of a file: a hand, with whatever else the row says of its deal."""

    line: int
    rules: Rules
    hand: Hand
    role: Role | None
    position: Position | None
    throw: tuple[Card, ...] | None = None
    starter: Written | None = None
    others: Sequence[str] = ()  # the cells that pass through
    play: WrittenPlay | None = None
    game: str = ""  # its name or number
    final: tuple[int, ...] = ()  # the scores, own first, if the row says that the game ended
    file: str = ""  # where there are several
    source: str = ""  # as in the log
    opponent: str = ""  # whom to grade it against, and what was played for, if the row says
    by: str = ""
    date: str = ""  # as it is written

    @property
    def won(self) -> bool | None:
        return self.final[0] == max(self.final) if self.final else None

    @property
    def is_practice(self) -> bool:
        """Whether this deal is a drill or a replayed position, and so is reviewed separately."""
        return self.source in ("train", "replay")

    @property
    def is_card_drill(self) -> bool:
        """Whether this deal is a pegging drill, where only the last card is the user's to grade."""
        return self.source == "train" and self.play is not None


def checked_entry(
    line: int, fields: Fields, rules: Rules, usual_role: str | None, choices: bool
) -> Entry:
    """Parses and checks one row of a user's file, and returns its hand, role and score.

    `rules` and `usual_role` are the defaults for a row that gives no variant or role. With
    `choices`, as for a review, the row must give a role and a throw, and any starter and play are
    read too. An InputError says what is wrong with a bad row.
    """
    variants = _read(fields, "variant", lambda text: rules_for(text.replace(" ", "-")))
    rules = _agreed("variant", variants) or rules
    hand = _hand(fields, rules)
    roles = [(role_in(f, said.text), said) for f in ROLE_FIELDS for said in fields.get(f, ())]
    role = _agreed("role", roles)
    position, role = _score(fields, role, usual_role, rules) if len(fields) > 1 else (None, role)
    named = role or usual_role
    role = None if named is None else rules.checked_role(named)
    if not choices:
        return Entry(line, rules, hand, role, position)

    throw = _throw(fields, hand, rules)
    if role is None:
        raise InputError(f"Whose crib was it? Add a role column, or give {either_role()}.")
    starter = _agreed("starter", _read(fields, "starter", partial(_starter, hand)))
    entry = Entry(line, rules, hand, role, position, throw, starter)
    play, game, after, source = (_agreed(f, _read(fields, f, str)) for f in GAME_FIELDS)
    entry = with_play(entry, play) if play else entry
    return entry._replace(
        game=whole_number(normalize("NFKC", game or "")),  # one name, however it was typed
        final=_final(after or "", rules),
        source=(source or "").lower(),
    )


def with_play(entry: Entry, text: str) -> Entry:
    """Returns a copy of the entry with the pegging that `text` records.

    It raises InputError if that pegging does not fit the entry's cards or the rules.
    """
    assert entry.throw and entry.role
    cards = {card: as_written(card, entry.hand.suited) for card in entry.hand.cards}
    throw = [cards.pop(card) for card in entry.throw]
    try:
        own = OwnCards(list(cards.values()), throw, entry.starter)
        return entry._replace(play=follow_play(read_moves(text), own, [entry.role], entry.rules))
    except InputError as error:
        raise type(error)(f"In the play: {error}") from None


def _read(fields: Fields, field: str, read: Callable[[str], Value]) -> list[tuple[Value, Said]]:
    return [(read(said.text), said) for said in fields.get(field, ())]


def _agreed(fact: str, readings: list[tuple[Value, Said]]) -> Value | None:
    """Returns the value that a row gives for a fact such as its role, or None if it gives none.

    `readings` has a value from each column that gives the fact. If they differ, it raises
    InputError.
    """
    for value, said in readings[1:]:
        if value != readings[0][0]:
            first, second = (
                f"{each.source} says {quoted(each.text)}" if each.source else quoted(each.text)
                for each in (readings[0][1], said)
            )
            sources = "Two columns" if readings[0][1].source and said.source else "Two sources"
            raise InputError(f"{sources} disagree about the {fact}: {first}, but {second}.")
    return readings[0][0] if readings else None


def _hand(fields: Fields, rules: Rules) -> Hand:
    """Parses and returns the hand that a row says was dealt.

    A throw, keep or starter in the same cell, as in "6-7-9-J (3-Q)", is added to `fields`.
    """
    if "cards" not in fields and not ("keep" in fields and "discard" in fields):
        raise CardError("This row has no cards.")
    hands = []
    dealt = fields.get("cards") or [Said(f"{fields['keep'][0].text} {fields['discard'][0].text}")]
    for said in dealt:
        parts = card_parts(said.text, rules.dealt)
        for field in ("discard", "keep", "starter"):
            if parts.get(field, "").strip():
                fields.setdefault(field, []).append(said._replace(text=parts[field].strip()))
        hands.append((parse_deal(parts["cards"], rules), said))
    return _agreed("cards", hands) or hands[0][0]


def _score(
    fields: Fields, role: str | None, usual_role: str | None, rules: Rules
) -> tuple[Position | None, str | None]:
    """Returns the board position that a row gives, and the user's role. Either may be None.

    A star marks the dealer's score, as in "96*-104", and so gives the role if `role` is None.
    """
    written = [
        (first, said)
        for first, field in _ORDERS.items()
        for said in [*fields.get(field, ()), *_joined_halves(fields, first)]
    ]
    positions = []
    # Stars first, since they may tell which of the dealer's score and pone's is mine.
    for first, said in sorted(written, key=lambda each: "*" not in each[1].text):
        text = _own_first(said, first, role or usual_role)
        position, role = parse_position(text, role, rules)
        positions.append((position, said))
    return _agreed("score", positions), role


def _joined_halves(fields: Fields, first: str) -> list[Said]:
    """Joins a score that a row splits over two columns, one for each player, as "96-104".

    `first` is whose points go first, such as "own" or "dealer". The list holds the joined score, or
    is empty if the row has no such columns.
    """
    pair = next((pair for pair in HALVES if pair[0] == f"{first} score"), ())
    if not fields.keys() & pair:
        return []
    if missing := [half for half in pair if half not in fields]:
        raise InputError(f"Half of the score is missing: there is no {missing[0]}.")
    text = "-".join(_agreed(half, _read(fields, half, whole_number)) or "" for half in pair)
    return [Said(text, " with ".join(fields[half][0].source for half in pair))]


def _own_first(said: Said, first: str, role: str | None) -> str:
    """Returns a written score with the user's points first, as `parse_position` expects.

    `first` is whose points the file puts first: "own", "their", "dealer" or "pone".
    """
    if first == "own":
        return said.text
    scores, stars = read_scores(said.text)
    if first != "their":
        star_on_pone = stars[1] if first == "dealer" else stars[0]
        if star_on_pone:
            raise InputError(f"{said.source} has the {first}'s score first, but its star does not.")
        if role is None:
            raise InputError(f"Which score is yours? Add a role column, or give {either_role()}.")
    texts = [f"{score}{'*' * star}" for score, star in zip(scores, stars, strict=True)]
    return "-".join(texts if role == first else texts[::-1])


def _final(after: str, rules: Rules) -> tuple[int, ...]:
    """Returns the game's final scores, the user's first, or () if this deal did not end it.

    `after` is the row's text of the scores after the deal, such as "121 to 104".
    """
    scores = [int(score) for score in re.findall(r"(?<![\d.])[0-9]{1,3}", after)]
    if len(scores) != rules.sides or max(scores) < rules.target:
        return ()
    return tuple(scores)


def _throw(fields: Fields, hand: Hand, rules: Rules) -> tuple[Card, ...]:
    throws = []
    for field, size in (("discard", rules.thrown), ("keep", rules.kept)):
        for chosen, said in _read(fields, field, lambda text: parse_choice(text, hand)):
            if len(chosen) != size:
                raise CardError(f"The {field} should be {size} of the cards, not {len(chosen)}.")
            throw = tuple(card for card in hand.cards if (card in chosen) == (field == "discard"))
            throws.append((throw, said))
    if not throws:
        raise InputError(
            "What was thrown? Add a discard or keep column, or write the throw in brackets, "
            "as in 6-7-9-J (3-Q)."
        )
    _agreed("throw", [(hand.text(throw), said) for throw, said in throws])
    return throws[0][0]


def _starter(hand: Hand, text: str) -> Written | None:
    cut = read_cards(without_its_article(text))
    if hand.suited:  # nobody chooses the starter, so its question mark is not a columnist's
        check_suits_are_not_lost(text, len(cut), fewest=1)
    if len(cut) > 1:
        raise CardError(f"The starter is one card, not {len(cut)}.")
    if not cut:
        return None
    rank, suit = cut[0] if hand.suited else (cut[0][0], None)
    held = [as_written(card, suited=suit is not None) for card in hand.cards]
    try:
        as_hand([*held, (rank, suit)])
    except CardError:
        raise CardError(f"The starter {text.strip()} is already in the hand.") from None
    return rank, suit
