"""Reads cards as people write them, from one card up to a deal with its parts named.

`card_words` turns any spelling into words such as JH, and `labelled_parts` splits a text at labels
such as "kept". `read_cards` and the `parse_` functions build on those two.
"""

import operator
import re
from collections.abc import Iterable
from numbers import Integral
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
from cribstats.rules import VARIANTS, Rules
from cribstats.words import counted

SUIT_OF_SYMBOL = dict(zip("♣♦♥♠♧♢♡♤❤", "CDHSCDHSH", strict=True))
COMMENT = r"(?<=[^\s,;?!(-])[?!]+"  # a columnist's mark, joined to a card

# How a card looks once its suit is lost. A character for a whole card leaves two marks.
_QUERIED = (r"[0-9ATJQK]\?", r"\?[0-9ATJQK]", r"(?:^| )\?\?(?= \?\? \?\?)")
_SEPARATORS = str.maketrans(dict.fromkeys(",;-_|/[](){}'\"", " "))
_GLYPH_BLOCK = 0x1F0A0
_GLYPH_RANKS = "?A23456789TJ?QK?"  # Unicode puts a knight between jack and queen
_RANK_NAMES = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING DEUCE KNAVE"
_RANK_WORDS = dict(zip(_RANK_NAMES.split(), [*RANKS, "2", "J"], strict=True))
_RANK_WORD, _SUIT_WORD = "|".join(_RANK_WORDS), "CLUBS?|DIAMONDS?|HEARTS?|SPADES?"
_JOINING_WORDS = ("AND", "THE", "THEN", "WITH")
_SPELT = frozenset([*_RANK_WORDS, "OF"])
_IN_WORDS = rf"\b(10|[1-9ATJQK]) (?:OF )?({_SUIT_WORD}|[CDHS])\b"

# One card in any spelling. Like the patterns that are built on it, it is matched in either case.
_SUIT = rf"(?: *(?:OF *)?(?:{_SUIT_WORD}|[{''.join(SUIT_OF_SYMBOL)}]\ufe0f?)|[CDHS])"
ONE_CARD = rf"(?:(?:{_RANK_WORD}|10|[0-9ATJQK]){_SUIT}?|[CDHS](?:10|[0-9ATJQK])|[🂡-🃞])(?!\w)"
_PHRASE_END = r"[?!]*(?: *(?:$|[,;.\n(\[|/=]|(?:and|then|with|for)\b)| +[-–] )"
_LAST_OF_A_PHRASE = rf"(?={ONE_CARD}{_PHRASE_END})"
# The word before a card is surely an article in "an 8", "a king", "a 7 of clubs" and "and a 6".
_SURE_ARTICLE = (
    rf"\ban +(?={ONE_CARD})"
    rf"|(?:^a|(?<![\w-])(?-i:a)) +(?={_RANK_WORD}|\w+ (?:of|{_SUIT_WORD})\b)"
    rf"(?={ONE_CARD}(?:{_PHRASE_END}| an? ))"
    rf"|(?:(?<=\band )|(?<=\bthen )|(?<=\bwith ))(?-i:a) +{_LAST_OF_A_PHRASE}"
)
# Here it opens a phrase that has just one more card. A capital counts only at the very start.
_LIKELY_ARTICLE = rf"(?:^\s*a|(?:(?<=[,;.\n)|/])|(?<= [-–] ))\s*(?-i:a)) +{_LAST_OF_A_PHRASE}"


def card_words(text: str) -> list[str]:
    """The words of a text in capitals, with "jack of hearts" and the like as JH."""
    if not text.isascii():
        text = "".join(map(_in_ascii, text))
    if "?" in text or "!" in text:
        text = re.sub(COMMENT, " ", text)
    text, suits = re.subn(rf"(?:OF)?({_SUIT_WORD})", r" \1 ", text.upper().translate(_SEPARATORS))
    words = [word for word in text.split() if word not in _JOINING_WORDS]
    if not suits and _SPELT.isdisjoint(words):
        return words
    short = " ".join(_RANK_WORDS.get(word, word) for word in words)
    return re.sub(_IN_WORDS, lambda card: card[1] + card[2][0], short).split()


def without_articles(text: str) -> str:
    """Returns a text of cards without each "a" or "an" that is the English word and not an ace.

    An "a" is the word in a list that names one card at a time, and an ace among cards in groups. A
    text that could well be either raises CardError.

    >>> without_articles("a 7, a 8 and an ace"), without_articles("a 7, 8 9")
    (' 7, 8 and ace', 'a 7, 8 9')
    """
    if not re.search(r"\b(a|[Aa]n|AN) |\bA (\w+ )?[A-Za-z]{2}", text):
        return text
    text, sure = re.subn(_SURE_ARTICLE, "", text, flags=re.I)
    shorter, likely = re.subn(_LIKELY_ARTICLE, " ", text, flags=re.I)
    outside_brackets = re.sub(r"\([^()]*\)", ",", shorter)
    cards = re.findall(rf"(?<!\w){ONE_CARD}", outside_brackets, re.I)
    in_groups = re.search(rf"(?<!\w){ONE_CARD}(?: +|-){ONE_CARD}", outside_brackets, re.I)
    is_the_only_one = sure + likely == 1
    if not likely or (is_the_only_one and (in_groups or len(cards) == 1)):
        return text
    if is_the_only_one or in_groups:
        raise CardError(
            f'Is the "a" in {quoted(text.strip())} an ace? If it is, write "ace" or put a comma '
            "after it. If it is not, leave it out."
        )
    return shorter


def without_its_article(card: str) -> str:
    """Strips "a" or "an" from the text of a single card, so that "a 5" is not read as ace, five."""
    return re.sub(rf"^\s*an? +(?={ONE_CARD})", "", card, flags=re.I)


def check_suits_are_not_lost(text: str, cards: int, fewest: int = 2) -> None:
    """Raises CardError if saving a file has turned suit symbols into ? or _, as in "2? 4? 8?".

    A question mark can also be a comment on a card, so at least `fewest` of the text's `cards`, and
    three quarters of them, must have one. An underscore can separate cards, so all must have one.
    """
    if not re.search("[?_\ufffd]", text):
        return
    queried = max(len(re.findall(form, text, re.I)) for form in _QUERIED)
    underscored = len(re.findall(r"[0-9ATJQK]_", text, re.I))
    if "\ufffd" in text or queried >= max(fewest, 0.75 * cards) or underscored >= max(2, cards):
        raise CardError(
            f"The suits in {quoted(text.strip())} have been lost. Excel's plain CSV turns suit "
            "symbols into ? or the like, so save the original as .xlsx or CSV UTF-8, or write the "
            "suits as C, D, H and S."
        )


def _in_ascii(character: str) -> str:
    import unicodedata

    row, column = divmod(ord(character) - _GLYPH_BLOCK, 16)
    if 0 <= row < 4 and _GLYPH_RANKS[column] != "?":
        return f" {_GLYPH_RANKS[column]}{'SHDC'[row]} "
    category = unicodedata.category(character)
    if character in "\ufe0e\ufe0f" or category == "Cf":  # emoji selectors, zero-width marks
        return ""
    if category in ("Pd", "Pi", "Pf") or character in "−、":  # dashes and curly quotes
        return " "
    return SUIT_OF_SYMBOL.get(character) or unicodedata.normalize("NFKC", character)


# The words that say which cards are which: "kept 4-5-6-J, threw 9-K, cut 5".

_PARTS = {
    "cards": "hand dealt cards",
    "keep": "kept keep keeping held hold",
    "discard": "threw throw thrown throwing tossed toss discard discarded",
    "starter": "cut starter turned upcard turnup",
}
_PART_OF = {word: part for part, words in _PARTS.items() for word in words.split()}
_WORD = "|".join(_PART_OF)
# A label is one of those words with any of these round it, as in "the cut card was". Where it has
# two, as "cards kept" does, the last one says which part it is.
_BEFORE = "and|as|cards|for|hand|i|in|is|my|on|the|was|with"
_AFTER = "are|card|cards(?! +in)|is|up|was|were"
LABEL = re.compile(rf"\b(?:(?:{_BEFORE}) +)*({_WORD})\b(?: +(?:{_AFTER})\b)* *[:=]?", re.IGNORECASE)
_LAST_CARD = rf"(?:(?:^|,|\b(?:with|and) ) *(?:an? +)?|(?<!\w))({ONE_CARD})$"
_BETWEEN_PARTS = " \t\r\n,;."


def labelled_parts(text: str) -> dict[str, str]:
    """Splits a deal's text at labels such as "kept", "threw" and "cut", into the text of each part.

    The keys are those of "cards", "keep", "discard" and "starter" that it gives. What comes before
    any label is the cards. A label goes before its cards, but the starter's may follow it instead.

    >>> labelled_parts("2 2 3 9 Q K threw 2 3, cut: 6")
    {'cards': '2 2 3 9 Q K', 'discard': '2 3', 'starter': '6'}
    >>> labelled_parts("5 5 6 J with a 4 on the cut")
    {'cards': '5 5 6 J', 'starter': '4'}
    """
    pieces = [piece.strip(_BETWEEN_PARTS) for piece in LABEL.split(text)]
    words, texts = pieces[1::2], pieces[::2]
    for at, word in enumerate(words):
        if _PART_OF[word.lower()] == "starter":
            if not texts[at + 1] and (last := re.search(_LAST_CARD, texts[at], re.IGNORECASE)):
                texts[at : at + 2] = texts[at][: last.start()].strip(_BETWEEN_PARTS), last[1]
            texts[at + 1] = without_its_article(texts[at + 1])

    parts = {"cards": texts[0]} if texts[0] else {}
    for word, cards in zip(words, texts[1:], strict=True):
        part = _PART_OF[word.lower()]
        if not cards:
            raise CardError(f"No cards follow {quoted(word)}. Write that word before its cards.")
        if part in parts:
            raise CardError(f"{quoted(word)} names cards that are already given. Give them once.")
        if (part, cards) != ("starter", "?"):  # forgotten
            parts[part] = cards
    return parts


# From text or card integers to cards and hands.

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
    dealt = dealt_among(parts, rules.dealt)
    hand = as_hand(dealt)
    if len(hand.cards) != rules.dealt:
        raise wrong_deal_size(len(hand.cards), rules)
    check_parts_agree(parts, dealt)
    return Hand(tuple(sorted(hand.cards)), hand.suited)


def parts_of(cards: Cards) -> Parts:
    """Parses a deal such as "kept 4 5 6 J, threw 9 K" into the cards of each part that it names.

    The keys are among "cards", "keep", "discard" and "starter". Cards with no label are "cards".
    """
    given = _listed(cards)
    if not isinstance(given, str) or not LABEL.search(given):
        return {"cards": read_cards(given)}
    return {part: read_cards(some) for part, some in labelled_parts(given).items()}


def dealt_among(parts: Parts, dealt: int) -> list[Written]:
    """The cards dealt: those listed in full, or else the keep and the throw together."""
    held = parts.get("cards") or parts.get("keep", [])
    return held if len(held) >= dealt else held + parts.get("discard", [])


def check_parts_agree(parts: Parts, dealt: list[Written]) -> None:
    """Raises CardError unless the cards named as kept and as thrown are among those `dealt`, and
    no card is both."""
    keep, throw = parts.get("keep", []), parts.get("discard", [])
    if not keep and not throw:
        return
    as_hand([card for card in dealt if card[1] is not None])
    holds_them_all = len(keep) == len(dealt)  # "held" may be said of the whole deal
    for named in [keep, throw] if holds_them_all else [keep + throw]:
        _check_among(named, dealt)


def _check_among(named: list[Written], dealt: list[Written]) -> None:
    left = list(dealt)
    for card in _suited_first(named):
        match = next((other for other in left if could_be_the_same(card, other)), None)
        if match is None:
            again = any(could_be_the_same(card, other) for other in dealt)
            raise _not_in_hand(card, card_names(dealt), again)
        left.remove(match)


def _not_in_hand(card: Written, hand: str, again: bool) -> CardError:
    """Returns the error for a named card that the hand lacks. If it is named `again`, the hand has
    such a card, but an earlier name has taken it."""
    fault = "is named too often for" if again else "is not in"
    return CardError(f"{card_name(card)} {fault} the hand {hand}.")


def _suited_first(cards: list[Written]) -> list[Written]:
    """Returns the cards with any bare ranks last, so that those take what the others leave."""
    return sorted(cards, key=lambda card: card[1] is None)


def wrong_deal_size(size: int, rules: Rules) -> CardError:
    message = f"The {rules.name} game deals {rules.dealt} cards, but this hand has {size}."
    fitting = [name for name, other in VARIANTS.items() if other.dealt == size]
    if fitting:
        message += f" For {size} cards, use {argument('variant', *fitting)}."
    return CardError(message)


def parse_choice(cards: Cards, hand: Hand) -> tuple[Card, ...]:
    """Returns the cards of `hand` that a user has named, as for a throw, or raises CardError.

    A card may be named by its rank alone where that is not ambiguous.
    """
    written = _suited_first(read_cards(cards))
    left = list(hand.cards)
    chosen: list[Card] = []
    for at, (rank, suit) in enumerate(written):
        meant = rank, suit if hand.suited else None
        matches = [card for card in left if could_mean(meant, card)]
        if not matches:
            again = any(could_mean(meant, card) for card in chosen)
            raise _not_in_hand((rank, suit), str(hand), again)
        if hand.suited and suit is None and len(matches) > written[at:].count((rank, None)):
            raise CardError(f"Which {RANKS[rank]}? Write {one_of([NAMES[c] for c in matches])}.")
        left.remove(matches[0])
        chosen.append(matches[0])
    return tuple(chosen)


def parse_throw(cards: Cards, hand: Hand, rules: Rules) -> tuple[Card, ...]:
    """The cards thrown from `hand`, low card first. The text may name those kept instead."""
    parts = parts_of(cards)
    named = parts.get("discard") or parts.get("keep") or parts.get("cards", [])
    throw = tuple(sorted(parse_choice(list(map(card_name, named)), hand)))
    if "keep" in parts and "discard" not in parts:
        throw = tuple(card for card in sorted(hand.cards) if card not in throw)
    if len(throw) != rules.thrown:
        raise CardError(f"Throw {counted(rules.thrown, 'card')}, not {len(throw)}.")
    check_parts_agree(parts, [as_written(card, hand.suited) for card in hand.cards])
    return throw


def read_cards(cards: Cards) -> list[Written]:
    """Parses text or card integers into (rank, suit) pairs, with None for a suit not written.

    It does not check for repeated cards: `as_hand` does that.
    """
    given = _listed(cards)
    if isinstance(given, str):
        return _read_text(given)
    return [as_written(_card_integer(item)) for item in given]


def _listed(cards: Cards) -> str | list[Any]:
    """The cards as one text if they are all text, and otherwise as a list of the items."""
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
    """Whether a card that a user wrote, perhaps with no suit, could be `card`."""
    rank, suit = written
    return rank_of(card) == rank and suit in (None, suit_of(card))


def could_be_the_same(one: Written, other: Written) -> bool:
    """Whether two written cards agree in rank, and in suit if both have one."""
    return one[0] == other[0] and (None in (one[1], other[1]) or one[1] == other[1])


def starters_meant(written: Written) -> list[Card]:
    """The cards that a written starter may be: itself, or with no suit, all four of its rank."""
    return [card for card in cards_of_rank(written[0]) if could_mean(written, card)]


def card_name(card: Written) -> str:
    rank, suit = card
    return RANKS[rank] if suit is None else NAMES[card_of(rank, suit)]


def card_names(cards: Iterable[Written]) -> str:
    return " ".join(map(card_name, cards))


def as_hand(written: list[Written]) -> Hand:
    """The cards as a Hand, once checked to come from one pack, with suits on all or none."""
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
    return unsuited_hand([rank for rank, _ in written])


def unsuited_hand(ranks: Iterable[Rank]) -> Hand:
    """A hand of these ranks whose suits are not known. Five of one rank are a CardError."""
    cards, used = [], [0] * 13
    for rank in ranks:
        if used[rank] == 4:
            raise CardError(f"There are five cards of rank {RANKS[rank]}, and a pack has four.")
        cards.append(card_of(rank, used[rank]))
        used[rank] += 1
    return Hand(tuple(cards), suited=False)


def _card_integer(item: object) -> Card:
    if hasattr(item, "__index__") and not isinstance(item, bool) and 0 <= operator.index(item) < 52:
        return operator.index(item)
    raise CardError(f"{quoted(item)} is no card: a card integer runs from 0 to 51.")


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
    """The cards in one word, which may be several run together."""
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
    """The number of points that a player has typed. An empty text is 0."""
    if text and not (text.isascii() and text.isdigit() and len(text) < 3):
        raise InputError(f"Type a number of points, not {quoted(text)}.")
    return int(text or 0)


def card_numbers(cards: Cards) -> list[Card]:
    """The integers that a `View` uses for these cards, in the order given, or a CardError.

    >>> card_numbers("5H JD")
    [18, 41]
    """
    hand = parse_cards(cards)
    if not hand.suited:
        raise CardError(f"A card's number needs its suit, as in 5H, and {hand} has none.")
    return list(hand.cards)


def card_text(cards: Cards | Card) -> str:
    """One card or several as output writes them, in the order given.

    >>> card_text([18, 41]), card_text(18)
    ('5H JD', '5H')
    """
    written = read_cards([cards] if isinstance(cards, int | Integral) else cards)
    return card_names(written)
