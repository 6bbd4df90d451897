"""How the game ends after each throw, at one score. The twin is `winning/throw_races.py`."""

from typing import NamedTuple, TypeAlias

import numpy as np

from cribstats.analysis.winning.race import OWN_SPAN, SPAN, THEIR_SPAN
from cribstats.compiling import stored
from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, WIN
from cribstats.models.play_policy import STEPS
from cribstats.rules import HEELS
from cribstats.scoring.tables import SCORES

# A play has at most six choices, so the chance of a line is a whole number of these parts.
WHOLE = STEPS**6
WIDE = THEIR_SPAN + 8  # with a flush and nobs
_ROUNDING = 1e-15

# Some rows of `lines_against`: their keep, the three columns of points, and the chance in parts.
Rows: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]


class Ways(NamedTuple):
    """Every way that the starter and their hand can go, in order of their keep.

    Those with a jack for the starter, which gives the dealer his heels, are a keep's last.
    """

    starts: np.ndarray  # [2 * keep + whether it is a jack]: the first such way. One more ends it
    places: np.ndarray  # [way]: in a table of [starter's rank, my pegging, their points]
    chances: np.ndarray


@stored
def pegging_out(
    scores: Rows, keeps: np.ndarray, needs: tuple[int, int], skunk_lines: tuple[int, int]
) -> np.ndarray:
    """The results of the games that end in the play, from each move in it that `scores`.

    `keeps` is the chance of [whether the starter is a jack, keep]. `needs` and `skunk_lines` are
    pone's and the dealer's, counted from their scores.
    """
    result, (their_keeps, points, parts) = np.zeros(3), scores
    if needs[1] <= HEELS:
        result[WIN] += keeps[1].sum()
        result[DEALER_SKUNKS] += keeps[1].sum() * (skunk_lines[0] >= 0)
    for row in range(len(parts)):
        pone, scored = points[row, 0], points[row, 2]
        if pone < needs[0] and points[row, 1] + HEELS < needs[1]:
            continue
        for jack in range(2):
            dealer = points[row, 1] + HEELS * jack
            if pone - max(-scored, 0) >= needs[0] or dealer - max(scored, 0) >= needs[1]:
                continue  # the game was over before this move
            chance = parts[row] / WHOLE * keeps[jack, their_keeps[row]]
            if dealer >= needs[1]:
                result[WIN] += chance
                result[DEALER_SKUNKS] += chance * (pone <= skunk_lines[0])
            elif pone >= needs[0]:
                result[PONE_SKUNKS] += chance * (dealer <= skunk_lines[1])
    return result


@stored
def reaching_the_show(ends: Rows, ways: Ways, dealing: bool, needs: tuple[int, int]) -> np.ndarray:
    """The chance of [starter's rank, my pegging, their pegging and hand], over the lines in which
    neither pegs what they need."""
    shown, (their_keeps, points, parts) = np.zeros(13 * OWN_SPAN * WIDE), ends
    starts, places, chances = ways
    for row in range(len(parts)):
        chance = parts[row] / WHOLE
        for jack in range(2):
            pone, dealer = points[row, 0], points[row, 1] + HEELS * jack
            if pone < needs[0] and dealer < needs[1]:
                cell = np.uint64(dealer * WIDE + pone if dealing else pone * WIDE + dealer)
                first = 2 * their_keeps[row] + jack
                for way in range(starts[first], starts[first + 1]):
                    shown[cell + places[way]] += chance * chances[way]
    return shown.reshape(13, OWN_SPAN, WIDE)


@stored
def counted(
    shown: np.ndarray, starters: np.ndarray, hands: np.ndarray, cribs: np.ndarray, dealing: bool
) -> np.ndarray:
    """The chance of [my points, theirs] once my hand and the crib are counted too.

    For each starter: `starters` is its chance given its rank, `hands` my points, and `cribs` the
    chance of each score in the crib.
    """
    ends, own = np.zeros((SPAN + OWN_SPAN, SPAN + WIDE)), np.zeros(SCORES)
    tops = np.zeros(OWN_SPAN, np.uint64)  # past each row's last chance
    for rank in range(13):
        rows = 0
        for pegged in range(OWN_SPAN):
            tops[pegged] = 0
            for theirs in range(WIDE):
                if shown[rank, pegged, theirs]:
                    tops[pegged], rows = theirs + 1, pegged + 1
        by_suit = hands[4 * rank : 4 * rank + 4]
        for hand in range(by_suit.min(), by_suit.max() + 1):
            own[:] = 0
            for starter in range(4 * rank, 4 * rank + 4):
                for crib in range(SCORES * (hands[starter] == hand)):
                    own[crib] += starters[starter] * cribs[starter, crib]
            for crib in range(SCORES):
                chance = own[crib]
                mine, more = (hand + crib, np.uint64(0)) if dealing else (hand, np.uint64(crib))
                for pegged in range(rows * (chance > _ROUNDING)):
                    for theirs in range(tops[pegged]):
                        ends[mine + pegged, more + theirs] += chance * shown[rank, pegged, theirs]
    return ends[:SPAN, :SPAN]
