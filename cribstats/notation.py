"""Reads cards in every way that people write them."""

import operator
import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from cribstats.cards import (
    NAMES,
    RANKS,
    SUITS,
    Card,
    Hand,
    Rank,
    Suit,
    card_of,
    cards_of_rank,
    rank_of,
    suit_of,
)
from cribstats.errors import CardError, InputError, argument, one_of, quoted
from cribstats.labels import LABEL, labelled_parts
from cribstats.rules import VARIANTS, Rules
from cribstats.spelling import card_words, check_suits_are_not_lost, without_articles

Cards: TypeAlias = str | Iterable[str] | Iterable[int]
Written: TypeAlias = tuple[Rank, Suit | None]  # a card as written: the suit may be missing
Parts: TypeAlias = dict[str, list[Written]]

LONGEST_TEXT = 1000

_RANK_OF = {name: rank for rank, name in enumerate(RANKS)} | {"1": 0, "10": 9, "0": 9}
_CLEAN: dict[str, Written] = {
    name: (rank_of(card), suit_of(card)) for card, name in enumerate(NAMES)
}
_HOW = "Write a rank (A 2-9 T J Q K) and a suit (C D H S), as in 5H or TD."


def parse_cards(cards: Cards) -> Hand:
    """Any number of distinct cards, from text, several texts or card integers."""
    return as_hand(read_cards(cards))


def parse_deal(cards: Cards, rules: Rules) -> Hand:
    """The cards dealt to one player, low rank first."""
    parts = parts_of(cards)
    if "starter" in parts:
        raise CardError("The throw comes before the cut, so leave out the starter.")
    hand = as_hand(dealt_among(parts, rules.dealt))
    if len(hand.cards) != rules.dealt:
        raise wrong_deal_size(len(hand.cards), rules)
    return Hand(tuple(sorted(hand.cards)), hand.suited)


def parts_of(cards: Cards) -> Parts:
    """Cards that may have labels, by part: see `labelled_parts`. Those with none are "cards"."""
    given = _listed(cards)
    if not isinstance(given, str) or not LABEL.search(given):
        return {"cards": read_cards(given)}
    return {part: read_cards(some) for part, some in labelled_parts(given).items()}


def dealt_among(parts: Parts, dealt: int) -> list[Written]:
    """A whole deal may be written out, with its throw again beside it, or else in its parts."""
    held = parts.get("cards") or parts.get("keep", [])
    return held if len(held) >= dealt else held + parts.get("discard", [])


def wrong_deal_size(size: int, rules: Rules) -> CardError:
    message = f"The {rules.name} game deals {rules.dealt} cards, but this hand has {size}."
    fitting = [name for name, other in VARIANTS.items() if other.dealt == size]
    if fitting:
        message += f" For {size} cards, use {argument('variant', *fitting)}."
    return CardError(message)


def parse_choice(cards: Cards, hand: Hand) -> tuple[Card, ...]:
    """The cards of `hand` that are meant. A rank will do where it leaves no doubt."""
    written = read_cards(cards)
    left = list(hand.cards)
    chosen: list[Card] = []
    for at, (rank, suit) in enumerate(written):
        meant = rank, suit if hand.suited else None
        matches = [card for card in left if could_mean(meant, card)]
        if not matches:
            name = card_name((rank, suit))
            again = any(could_mean(meant, card) for card in chosen)
            fault = "is named too often for" if again else "is not in"
            raise CardError(f"{name} {fault} the hand {hand}.")
        if hand.suited and suit is None and len(matches) > written[at:].count((rank, None)):
            raise CardError(f"Which {RANKS[rank]}? Write {one_of([NAMES[c] for c in matches])}.")
        left.remove(matches[0])
        chosen.append(matches[0])
    return tuple(chosen)


def parse_throw(cards: Cards, hand: Hand, rules: Rules) -> tuple[Card, ...]:
    """As many cards of the hand as are thrown, low card first. Those kept may be named instead."""
    parts = parts_of(cards)
    named = parts.get("discard") or parts.get("keep") or parts.get("cards", [])
    throw = tuple(sorted(parse_choice(list(map(card_name, named)), hand)))
    if "keep" in parts and "discard" not in parts:
        throw = tuple(card for card in sorted(hand.cards) if card not in throw)
    if len(throw) != rules.thrown:
        raise CardError(f"Throw {rules.thrown} card{'s' * (rules.thrown > 1)}, not {len(throw)}.")
    return throw


def read_cards(cards: Cards) -> list[Written]:
    """Each card as written, with no check of one against another."""
    given = _listed(cards)
    if isinstance(given, str):
        return _read_text(given)
    return [as_written(_card_integer(item)) for item in given]


def _listed(cards: Cards) -> str | list[Any]:
    """One text, if that is all that there is."""
    if isinstance(cards, bytes) or not isinstance(cards, Iterable) or not getattr(cards, "ndim", 1):
        raise CardError(f"Cards must be text or a list, not {quoted(cards)}.")
    items: list[Any] = [cards] if isinstance(cards, str) else list(cards)
    if not all(isinstance(item, str) for item in items):
        return items
    if len(text := " ".join(items)) > LONGEST_TEXT:
        raise CardError(f"Cards take at most {LONGEST_TEXT} characters, not {len(text):,}.")
    return text


def as_written(card: Card, suited: bool = True) -> Written:
    return rank_of(card), suit_of(card) if suited else None


def could_mean(written: Written, card: Card) -> bool:
    """Whether the ranks agree, and the suits too if one is written."""
    rank, suit = written
    return rank_of(card) == rank and suit in (None, suit_of(card))


def starters_meant(written: Written) -> list[Card]:
    """The card, or with no suit written, every card of its rank."""
    return [card for card in cards_of_rank(written[0]) if could_mean(written, card)]


def card_name(card: Written) -> str:
    rank, suit = card
    return RANKS[rank] if suit is None else NAMES[card_of(rank, suit)]


def as_hand(written: list[Written]) -> Hand:
    """Checks that the cards can come from one pack, with suits on all or none."""
    cards = [card_of(rank, suit) for rank, suit in written if suit is not None]
    if len(cards) == len(written):
        if len(set(cards)) < len(cards):
            twice = next(card for card in cards if cards.count(card) > 1)
            raise CardError(f"{NAMES[twice]} is given twice, and a pack has only one.")
        return Hand(tuple(cards))
    if cards:
        bare = " ".join(RANKS[rank] for rank, suit in written if suit is None)
        raise CardError(
            f"Only some cards have suits (none on {bare}). "
            "Write a suit on every card, as in 5H JD, or on none, as in 5 J."
        )
    used = [0] * 13
    for rank, _ in written:
        if used[rank] == 4:
            raise CardError(f"There are five cards of rank {RANKS[rank]}, and a pack has four.")
        cards.append(card_of(rank, used[rank]))
        used[rank] += 1
    return Hand(tuple(cards), suited=False)


def _card_integer(item: object) -> Card:
    if (
        isinstance(item, bool)
        or not hasattr(item, "__index__")
        or not 0 <= operator.index(item) < 52
    ):
        raise CardError(f"{quoted(item)} is no card: a card integer runs from 0 to 51.")
    return operator.index(item)


def _read_text(text: str) -> list[Written]:
    if all(word in _CLEAN for word in text.split()):  # as most are, and as output writes them
        return [_CLEAN[word] for word in text.split()]
    if LABEL.search(text):
        parts = list(labelled_parts(text).values())
        if len(parts) > 1:
            raise CardError(f"{quoted(text)} names several sets of cards, where one is wanted.")
        text = "".join(parts)
    words = card_words(without_articles(text))
    check_suits_are_not_lost(text, len(re.findall("10|[0-9ATJQK]", " ".join(words))))
    return [card for word in words for card in _read_word(word)]


def _read_word(word: str) -> list[Written]:
    """One card, or several run together."""
    if word in _CLEAN:
        return [_CLEAN[word]]
    if word in ("?", "..."):
        raise CardError(f"Only the starter and the play can do without a forgotten card ({word}).")
    if re.fullmatch("1[1-3][CDHS]?|[CDHS]1[1-3]", word):
        raise CardError(f"Unknown card {quoted(word)}. Write J, Q and K for 11, 12 and 13.")
    rank = "(?P<rank>10|[0-9ATJQK])"
    pattern = "(?P<suit>[CDHS])" + rank if word[0] in SUITS else rank + "(?P<suit>[CDHS]?)"
    found = list(re.finditer(pattern, word))
    if sum(len(match[0]) for match in found) == len(word):
        return [(_RANK_OF[m["rank"]], SUITS.index(m["suit"]) if m["suit"] else None) for m in found]
    if re.fullmatch("[0-9ATJQK]*X[0-9ATJQKX]*|X[CDHS]", word):
        raise CardError(
            f"{quoted(word)} uses x for a ten-card, but runs and nobs depend on which. "
            "Write T, J, Q or K."
        )
    raise CardError(f"Unknown card {quoted(word)}. {_HOW}")


def parse_points(text: str) -> int:
    """A number of points that a player claims. Nothing at all is 0."""
    if text and not (text.isascii() and text.isdigit() and len(text) < 3):
        raise InputError(f"Type a number of points, not {quoted(text)}.")
    return int(text or 0)
