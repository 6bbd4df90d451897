"""What a card scores in the play.

`pair_points`, `run_points` and `play_points` keep to the Python that numba can compile, so
the solver runs this same code.
"""

from collections.abc import Sequence

from cribstats.cards import Rank
from cribstats.rules import MAX_COUNT

_PAIR_NAMES = {2: "pair", 6: "three of a kind", 12: "four of a kind"}


def playable_ranks(count: int) -> int:
    """How many ranks fit the count: they are the lowest ones."""
    room = MAX_COUNT - count
    return 13 if room >= 10 else room


def pair_points(pile: Sequence[Rank], size: int, rank: Rank) -> int:
    matched = 0
    while matched < size and pile[size - 1 - matched] == rank:
        matched += 1
    return matched * (matched + 1)


def run_points(pile: Sequence[Rank], size: int, rank: Rank) -> int:
    longest, seen, low, high = 0, 1 << rank, rank, rank
    for back in range(1, size + 1):
        other = pile[size - back]
        low, high = min(low, other), max(high, other)
        if seen >> other & 1 or high - low > size:
            break
        seen |= 1 << other
        if back >= 2 and high - low == back:
            longest = back + 1
    return longest


def play_points(pile: Sequence[Rank], size: int, rank: Rank, count: int) -> int:
    """Points for laying `rank` on the first `size` of `pile` to make `count`, less any go."""
    points = 2 if count == 15 or count == MAX_COUNT else 0
    return points + pair_points(pile, size, rank) + run_points(pile, size, rank)


def play_combinations(pile: Sequence[Rank], rank: Rank, count: int) -> list[tuple[str, int]]:
    """The same points, each with its name."""
    found = []
    if count in (15, MAX_COUNT):
        found.append(("fifteen" if count == 15 else "thirty-one", 2))
    if pile and pile[-1] == rank:
        pairs = pair_points(pile, len(pile), rank)
        # The solver's table of states does not count the pack, so it may lay a fifth of a rank.
        found.append((_PAIR_NAMES.get(pairs, "pairs"), pairs))
    elif len(pile) > 1 and (run := run_points(pile, len(pile), rank)):
        found.append(("run", run))
    return found
