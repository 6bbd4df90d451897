"""The rules of the play: what a card scores, and whose turn it is.

`pair_points`, `run_points` and `play_points` keep to the Python that numba can compile, so
the solver runs this same code.
"""

from collections.abc import Sequence

from cribstats.cards import PIPS, RANKS, Rank
from cribstats.errors import PlayError
from cribstats.rules import MAX_COUNT, Rules

_PAIR_NAMES = {2: "pair", 6: "three of a kind", 12: "four of a kind"}


def playable_ranks(count: int) -> int:
    """Returns how many ranks, from the ace up, can be laid on `count` without passing 31.

    So a rank, numbered from 0, is legal if it is less than the result.
    """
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
    """Returns the points pegged by laying `rank`, apart from any for the go or the last card.

    `pile[:size]` is the ranks already laid in this count, and `count` includes the new card.
    """
    points = 2 if count == 15 or count == MAX_COUNT else 0
    return points + pair_points(pile, size, rank) + run_points(pile, size, rank)


def play_combinations(pile: Sequence[Rank], rank: Rank, count: int) -> list[tuple[str, int]]:
    """Returns what laying `rank` on `pile` pegs, as (name, points) pairs such as ("run", 3).

    `count` includes the new card. A point for the go or the last card is not listed.
    """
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


class Play:
    """The public state of one play: the count, the gos and the turn. Seat 0 leads."""

    def __init__(self, rules: Rules) -> None:
        self._single_count = rules.single_count
        self.left = [rules.kept] * rules.players
        self.live = list(self.left)  # as `left`, but 0 after a go in this count
        self.pile: list[Rank] = []
        self.count = 0
        self.turn = 0
        self.over = False
        self.last = 0  # who laid the last card

    def fits(self, rank: Rank) -> bool:
        return self.count + PIPS[rank] <= MAX_COUNT

    def lay(self, rank: Rank) -> list[tuple[str, int]]:
        """Lays a card for the player on turn, and returns what it pegs, as (name, points) pairs."""
        if (count := self.count + PIPS[rank]) > MAX_COUNT:
            raise PlayError(f"{RANKS[rank]} would take the count of {self.count} past 31.")
        self.count = count
        scored = play_combinations(self.pile, rank, self.count)
        self.pile.append(rank)
        self.last = self.turn
        self.left[self.turn] -= 1
        self.live[self.turn] -= 1
        if self.count == MAX_COUNT:
            self._restart()
        elif self._pass_turn():
            scored.append(("go" if any(self.left) else "last card", 1))
        return scored

    def go(self) -> int | None:
        """Records a go by the player on turn, and passes the turn on.

        It returns the seat that pegs 1 for the go if that ends the count, or else None.
        """
        self.live[self.turn] = 0
        return self.last if self._pass_turn() else None

    def _pass_turn(self) -> bool:
        """Passes the turn on, and returns whether the count ended because nobody could play."""
        if not any(self.live):
            self._restart()
            return True
        self._next_after(self.turn)
        return False

    def _restart(self) -> None:
        self.over = self._single_count or not any(self.left)
        self.live, self.pile, self.count = list(self.left), [], 0
        if not self.over:
            self._next_after(self.last)

    def _next_after(self, seat: int) -> None:
        live = self.live
        turn = (seat + 1) % len(live)
        while not live[turn]:
            turn = (turn + 1) % len(live)
        self.turn = turn
