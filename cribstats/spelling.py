"""Turns cards as people spell them, in words, symbols or both, into plain words such as JH."""

import re

from cribstats.cards import RANKS
from cribstats.errors import CardError, quoted

SUIT_SYMBOLS = dict(zip("♣♦♥♠♧♢♡♤❤", "CDHSCDHSH", strict=True))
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
_SUIT = rf"(?: *(?:OF *)?(?:{_SUIT_WORD}|[{''.join(SUIT_SYMBOLS)}]\ufe0f?)|[CDHS])"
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
    """Takes out each "a" that is the English word and not an ace.

    It is the word in a list that names one card at a time. Among cards in groups it is an ace.
    A text that could well be either is refused.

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
    """Where only one card can be meant, as for the starter, an "a" before it is never an ace."""
    return re.sub(rf"^\s*an? +(?={ONE_CARD})", "", card, flags=re.I)


def check_suits_are_not_lost(text: str, cards: int, fewest: int = 2) -> None:
    """A program that cannot save a suit symbol leaves a stand-in after each of the `cards`.

    A columnist's question mark is told from that by being on few of the cards. An underscore may
    part two cards, so it counts only if the last card has one too.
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
    return SUIT_SYMBOLS.get(character) or unicodedata.normalize("NFKC", character)
