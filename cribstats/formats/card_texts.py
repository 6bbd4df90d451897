"""Writes out millions of hands at once. Making the strings is most of the cost of a big table."""

from functools import cache
from math import comb

import numpy as np

from cribstats.cards import NAMES

_WORTH_SHARING = 15_000  # cards. Fewer do not pay for making the text of every hand
# Three bytes a card. The second half is for unknown suits, and is padded with a zero.
_LETTERS = np.array([f"{name} " for name in (*NAMES, *(name[0] for name in NAMES))], "S3")
# What the card at each sorted position adds to the number of a set of cards.
_STEPS = np.array([[comb(card, at + 1) for card in range(52)] for at in range(4)])


def card_texts(cards: np.ndarray, suited: np.ndarray | bool = True) -> np.ndarray:
    """The text of the sorted cards along the last axis."""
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
    """The same for four cards or fewer, where equal hands can share one string."""
    if not suited.all() or cards.size < _WORTH_SHARING:
        return card_texts(cards, suited)
    size = cards.shape[-1]
    return np.asarray(
        _every_text(size).take(sum(_STEPS[at].take(cards[..., at]) for at in range(size)))
    )


@cache
def _every_text(size: int) -> np.ndarray:
    sets = np.zeros((1, 0), np.uint8)
    for at in range(size):
        sets = np.vstack([np.insert(sets[: comb(top, at)], at, top, axis=1) for top in range(52)])
    return card_texts(sets)
