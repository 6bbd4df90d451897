"""Checks the fields of one row against each other and against the rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cribstats.cards import Card, Hand
from cribstats.errors import CardError, InputError
from cribstats.formats.own_cards import OwnCards
from cribstats.formats.play_notation import read_moves
from cribstats.formats.reading.fields import ROLE_READERS
from cribstats.formats.reading.plain_lines import bracketed_fields
from cribstats.formats.written_play import WrittenPlay, follow_play
from cribstats.notation import Written, as_hand, as_written, parse_choice, parse_deal, read_cards
from cribstats.position import Position, parse_position
from cribstats.rules import Role, Rules, rules_for


class Entry(NamedTuple):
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
    won: bool | None = None  # if the row says that the game ended with this deal
    file: str = ""  # where there are several


def checked_entry(
    line: int, texts: dict[str, str], rules: Rules, usual_role: str | None, choices: bool
) -> Entry:
    """`texts` has the row's cells by field. With `choices`, a role and a throw are needed."""
    if "variant" in texts:
        rules = rules_for(texts["variant"].lower().replace(" ", "-"))
    if "cards" not in texts and not ("keep" in texts and "discard" in texts):
        raise CardError("This row has no cards.")
    cards = texts.get("cards") or f"{texts['keep']} {texts['discard']}"
    if "(" in cards and (bracketed := bracketed_fields(cards, rules.dealt)):
        cards, texts = bracketed["cards"], bracketed | texts
    hand = parse_deal(cards, rules)

    roles = [read(texts[field]) for field, read in ROLE_READERS.items() if field in texts]
    role, position = roles[0] if roles else None, None
    if score := _two_scores(texts, role or usual_role) or texts.get("score"):
        position, role = parse_position(score, role, rules)
    named = role or usual_role
    role = None if named is None else rules.checked_role(named)
    if not choices:
        return Entry(line, rules, hand, role, position)
    throw = _throw(texts, hand, rules)
    if role is None:
        raise InputError("Whose crib was it? Add a role column, or give --dealer or --pone.")
    entry = Entry(line, rules, hand, role, position, throw, _starter(texts, hand))
    play = with_play(entry, texts["play"]) if "play" in texts else entry
    return play._replace(game=texts.get("game", "").removesuffix(".0"), won=_won(texts, rules))


def with_play(entry: Entry, text: str) -> Entry:
    """The entry with this play, which must fit its cards and the rules."""
    assert entry.throw and entry.role
    cards = {card: as_written(card, entry.hand.suited) for card in entry.hand.cards}
    throw = [cards.pop(card) for card in entry.throw]
    try:
        own = OwnCards(list(cards.values()), throw, entry.starter)
        return entry._replace(play=follow_play(read_moves(text), own, [entry.role], entry.rules))
    except InputError as error:
        raise type(error)(f"In the play: {error}") from None


def _won(texts: dict[str, str], rules: Rules) -> bool | None:
    """From the score after the deal, own first, if somebody is out."""
    scores = [int(score) for score in re.findall("[0-9]{1,3}", texts.get("after", ""))]
    if len(scores) != rules.sides or max(scores) < rules.target:
        return None
    return scores[0] == max(scores)


def _two_scores(texts: dict[str, str], role: str | None) -> str | None:
    """A score that is given in two columns."""
    for columns in (["own score", "their score"], ["dealer score", "pone score"]):
        if not texts.keys() & columns:
            continue
        if missing := [column for column in columns if column not in texts]:
            raise InputError(f"Half of the score is missing: there is no {missing[0]}.")
        if columns[0] == "dealer score" and role is None:
            raise InputError("Which score is yours? Add a role column, or give --dealer or --pone.")
        if columns[0] == "dealer score" and role == "pone":
            columns.reverse()
        return "-".join(texts[column] for column in columns)
    return None


def _throw(texts: dict[str, str], hand: Hand, rules: Rules) -> tuple[Card, ...]:
    throws = []
    for field, size in (("discard", rules.thrown), ("keep", rules.kept)):
        if field in texts:
            chosen = parse_choice(texts[field], hand)
            if len(chosen) != size:
                raise CardError(f"The {field} should be {size} of the cards, not {len(chosen)}.")
            throws.append(tuple(c for c in hand.cards if (c in chosen) == (field == "discard")))
    if not throws:
        raise InputError(
            "What was thrown? Add a discard or keep column, or write the throw in brackets, "
            "as in 6-7-9-J (3-Q)."
        )
    if hand.text(throws[0]) != hand.text(throws[-1]):
        raise CardError("The discard and the keep do not make up the hand.")
    return throws[0]


def _starter(texts: dict[str, str], hand: Hand) -> Written | None:
    cut = read_cards(texts.get("starter", ""))
    if len(cut) > 1:
        raise CardError(f"The starter is one card, not {len(cut)}.")
    if not cut:
        return None
    rank, suit = cut[0] if hand.suited else (cut[0][0], None)
    held = [as_written(card, suited=suit is not None) for card in hand.cards]
    try:
        as_hand([*held, (rank, suit)])
    except CardError:
        raise CardError(f"The starter {texts['starter'].strip()} is already in the hand.") from None
    return rank, suit
