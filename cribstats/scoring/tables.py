"""The show as numpy tables. Ranks decide most of a score; flush and nobs are corrections."""

from functools import cache
from itertools import chain, combinations

import numpy as np

from cribstats.cards import JACK, PIPS, rank_of, suit_of
from cribstats.rules import CRIB_SIZE
from cribstats.scoring.combinatorics import rank_sets, set_numbers, unions

SCORES = 30  # a show is worth 0 to 29
IMPOSSIBLE = 255  # in `score_table`, where the starter is one of the four cards


@cache
def rank_parts(size: int) -> np.ndarray:
    """Returns the show points for fifteens, for pairs and for runs in every hand of `size` cards.

    The array is [part, rank set], with those three parts. A rank set is a hand with suits ignored.
    """
    ranks = rank_sets(size).T.astype(np.uint8)
    sums = np.zeros((1, ranks.shape[1]), np.uint8)
    for pips in np.array(PIPS, np.uint8).take(ranks):
        sums = np.concatenate([sums, sums + pips])
    fifteens = 2 * (sums == 15).sum(axis=0, dtype=np.uint8)

    counts = (ranks == np.arange(13, dtype=np.uint8)[:, None, None]).sum(axis=1, dtype=np.uint8)
    pairs = (counts * counts).sum(axis=0, dtype=np.uint8) - size

    runs = np.zeros_like(pairs)
    stretches = counts[:-1] * counts[1:]
    for length in range(3, size + 1):
        stretches = stretches[:-1] * counts[length - 1 :]
        found = stretches.sum(axis=0, dtype=np.uint8)
        runs = np.where(found > 0, length * found, runs)
    # Five of a rank cannot be dealt, and would score more than any table has room for.
    return np.asarray(np.stack([fifteens, pairs, runs]) * (counts.max(axis=0) <= 4))


@cache
def hand_points(held: int) -> np.ndarray:
    """Returns a table of the show points of every hand of `held` cards with every starter.

    It is [rank set held, starter's rank]. Suits are ignored, so flush and nobs are left out.
    """
    points: np.ndarray = rank_parts(held + 1).sum(axis=0, dtype=np.uint8).take(unions(held, 1))
    return points


@cache
def crib_points(thrown: int) -> np.ndarray:
    """Returns a table of the crib's points for every throw of `thrown` cards, less flush and nobs.

    It is [set thrown, starter's rank, set of the crib's other cards], where sets are of ranks
    alone.
    """
    cribs = unions(thrown, CRIB_SIZE - thrown)
    return hand_points(CRIB_SIZE).take(cribs, axis=0).transpose(0, 2, 1).copy()


def every_hand() -> np.ndarray:
    """The 270,725 hands of four cards, in the order of the rows of `score_table`."""
    return np.fromiter(chain.from_iterable(combinations(range(52), 4)), np.uint8).reshape(-1, 4)


def score_table(crib: bool = False) -> np.ndarray:
    """Every five-card score, as a new uint8 array of 270,725 hands by 52 starters.

    Rows follow `itertools.combinations(range(52), 4)`. Where the starter is in the hand, the
    entry is 255.
    """
    hands = every_hand()
    ranks, suits = rank_of(hands), suit_of(hands)
    by_suit = np.zeros((len(hands), 4), np.uint8)
    flushes = np.flatnonzero((suits == suits[:, :1]).all(axis=1))
    by_suit[flushes] = 0 if crib else 4
    by_suit[flushes, suits[flushes, 0]] = 5
    rows, places = np.nonzero(ranks == JACK)
    by_suit[rows, suits[rows, places]] += 1

    table: np.ndarray = hand_points(4).repeat(4, axis=1).take(set_numbers(ranks), axis=0)
    table += np.tile(by_suit, 13)
    np.put_along_axis(table, hands, IMPOSSIBLE, axis=1)
    return table


def show_scores(held: np.ndarray, starters: np.ndarray, crib: bool) -> np.ndarray:
    """Scores many hands or cribs at once, and returns the show points of each, as [row].

    Each row of `held` is one hand's sorted cards, and `starters` has the starter for each row.
    """
    size = held.shape[1]
    ranks, suits = rank_of(held), suit_of(held)
    follows = suits == suit_of(starters)[:, None]
    nobs = (follows & (ranks == JACK)).any(axis=1)
    flush = (suits == suits[:, :1]).all(axis=1) * (0 if crib else size)
    flush[follows.all(axis=1)] = size + 1
    points: np.ndarray = hand_points(size)[set_numbers(ranks), rank_of(starters)] + flush + nobs
    return points
