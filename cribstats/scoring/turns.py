"""The rules of the play, written once: whose turn it is, the count, the gos and the restarts."""

from cribstats.cards import PIPS, RANKS, Rank
from cribstats.errors import PlayError
from cribstats.rules import MAX_COUNT, Rules
from cribstats.scoring.play import play_combinations


class Play:
    """All that is public about one play. Seat 0 leads; it knows nobody's cards."""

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
        """The player on turn lays a card. Returns what it scores, by name."""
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
        """The player on turn cannot play. If that ends the count, returns who pegs 1 for it."""
        self.live[self.turn] = 0
        return self.last if self._pass_turn() else None

    def _pass_turn(self) -> bool:
        """Whether the count has ended, since nobody is left to play in it."""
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
