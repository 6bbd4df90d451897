"""Reads and writes millions of hands at once. The strings are most of the cost of a big table."""

from collections.abc import Sequence
from functools import cache
from math import comb

import numpy as np

from cribstats.analysis.deals import sort_cards
from cribstats.cards import NAMES, RANKS, SUITS, card_of, rank_of
from cribstats.notation import SUIT_OF_SYMBOL

_WORTH_SHARING = 15_000  # cards. Fewer do not pay for making the text of every hand
# Three bytes a card. The second half is for unknown suits, and is padded with a zero.
_LETTERS = np.array([f"{name} " for name in (*NAMES, *(name[0] for name in NAMES))], "S3")
# What the card at each sorted position adds to the number of a set of cards.
_STEPS = np.array([[comb(card, at + 1) for card in range(52)] for at in range(4)])

# In reading, each letter becomes its rank, or its suit added to _SUIT, or one of the other codes.
_SUIT, _GAP, _END, _OTHER, _GAPS = 16, 20, 21, 22, b" ,-"
_KNOWN = {ord(rank): code for code, rank in enumerate(RANKS)}
_KNOWN |= {ord(suit): code for code, suit in enumerate(SUITS, _SUIT)}
_KNOWN |= dict.fromkeys(_GAPS, _GAP) | {ord("\n"): _END}
_CODES = bytes(_KNOWN.get(letter, _OTHER) for letter in range(256))


def card_texts(cards: np.ndarray, suited: np.ndarray | bool = True) -> np.ndarray:
    """Returns the text of each hand, such as "5H TD", for a column of a large table.

    Each hand's sorted cards lie along the last axis. Where `suited` is false, it shows ranks alone.
    """
    bare = not np.all(suited)
    if bare:
        cards = cards + np.where(suited, 0, 52)[..., None]
    letters = _LETTERS.take(cards).view(np.uint8).reshape(-1, 3 * cards.shape[-1])
    letters[:, -1] = ord("\n")
    text = letters.tobytes().decode("ascii")
    if bare:
        text = text.replace("\0", "").replace(" \n", "\n")
    return np.fromiter(text.split("\n"), object, len(letters)).reshape(cards.shape[:-1])


def shared_texts(cards: np.ndarray, suited: np.ndarray) -> np.ndarray:
    """Returns the text of each throw or keep, such as "5H TD", for a column of a large table.

    It takes hands of up to four cards, and is faster than `card_texts` as equal ones share a
    string.
    """
    if not suited.all() or cards.size < _WORTH_SHARING:
        return card_texts(cards, suited)
    size = cards.shape[-1]
    return np.asarray(
        _every_text(size).take(sum(_STEPS[at].take(cards[..., at]) for at in range(size)))
    )


@cache
def _every_text(size: int) -> np.ndarray:
    """Returns the text of every set of `size` cards, for `shared_texts` to look hands up in.

    The sets are ordered by their highest card, then their next highest, and so on.
    """
    sets = np.zeros((1, 0), np.uint8)
    for at in range(size):
        sets = np.vstack([np.insert(sets[: comb(top, at)], at, top, axis=1) for top in range(52)])
    return card_texts(sets)


def read_card_texts(texts: Sequence[str], dealt: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Parses many hands of `dealt` cards at once, as a fast path for long files and lists.

    It returns three arrays: each text's sorted cards, whether they have suits, and whether the text
    was read. One that is invalid or in an unusual notation is left unread, for `parse_deal`.
    """
    cards, (suited, read) = np.zeros((len(texts), dealt), np.uint8), np.zeros((2, len(texts)), bool)
    if not texts:
        return cards, suited, read
    text = _in_letters(texts)
    letters = np.frombuffer(text.translate(_CODES), np.uint8)
    ends = np.flatnonzero(letters == _END)
    usual = np.diff(ends, prepend=0) <= 6 * dealt
    # A suit that stands apart from its rank may be the next card's.
    is_suit = (letters >= _SUIT) & (letters < _GAP)
    apart = np.flatnonzero((letters[:-1] == _GAP) & is_suit[1:])
    usual[np.searchsorted(ends, apart)] = False

    letters = np.frombuffer(text.translate(_CODES, _GAPS), np.uint8)
    ends = np.flatnonzero(letters == _END)
    lengths = np.diff(ends, prepend=-1) - 1
    for width in (1, 2):  # letters a card
        rows = np.flatnonzero(usual & (lengths == width * dealt))
        places = [ends[rows] - width * (dealt - at) for at in range(dealt)]
        ranks = np.array([letters.take(place) for place in places])
        suits = np.array([letters.take(place + 1) ^ _SUIT for place in places]) * (width == 2)
        found = sort_cards((card_of(ranks, 0) + suits).T)
        sound = (ranks < 13).all(axis=0) & (suits < 4).all(axis=0)
        for at in range(1, dealt):
            # With no suits, each further card of a rank takes the next one.
            card = np.maximum(found[:, at], found[:, at - 1] + (width == 1))
            sound &= (card > found[:, at - 1]) & (rank_of(card) == rank_of(found[:, at]))
            found[:, at] = card
        cards[rows], suited[rows], read[rows] = found, width == 2, sound
    return cards, suited, read


def _in_letters(texts: Sequence[str]) -> bytes:
    """Returns the texts as ASCII capitals, one to a line, with one byte for each rank and suit.

    So "10♥" becomes "TH", and numpy can then parse all the hands at once.
    """
    text = "\n".join(texts)
    if text.count("\n") >= len(texts):
        text = "\n".join([each.replace("\n", "?") for each in texts])
    if "," in text:  # where commas part the cards, "a" may be the English word
        text = text.replace("a ", "?")
    if not text.isascii():
        for sign, letter in (SUIT_OF_SYMBOL | {"\ufe0f": "", "–": "-"}).items():
            text = text.replace(sign, letter)
    return text.encode("ascii", "replace").upper().replace(b"10", b"T") + b"\n"
