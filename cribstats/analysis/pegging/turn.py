"""What I know when it is my turn in the play."""

from collections.abc import Sequence
from dataclasses import dataclass

from cribstats.cards import PIPS, Card, Rank, ranks_of
from cribstats.scoring.play import playable_ranks


@dataclass(frozen=True)
class Turn:
    """At least one of my cards fits the count."""

    seat: int
    keep: tuple[Card, ...]  # laid or not
    laid: Sequence[tuple[int, Rank]]  # by everyone, with the seat
    pile: Sequence[Rank]  # laid in this count
    live: Sequence[int]  # by seat: cards held, or 0 after a go in this count
    throw: tuple[Card, ...]  # empty if it is not known
    starter: Card | None
    suited: bool = True  # if not, the suits are placeholders

    @property
    def count(self) -> int:
        return sum(PIPS[rank] for rank in self.pile)

    @property
    def held(self) -> list[Rank]:
        """The ranks that I have not laid yet, lowest first."""
        ranks = sorted(ranks_of(self.keep))
        for seat, rank in self.laid:
            if seat == self.seat:
                ranks.remove(rank)
        return ranks

    @property
    def playable(self) -> list[Rank]:
        """The different ranks that I may lay, lowest first."""
        return sorted({rank for rank in self.held if rank < playable_ranks(self.count)})

    @property
    def seen(self) -> tuple[Card, ...]:
        """The cards that I knew before the play began."""
        return self.keep + self.throw + (() if self.starter is None else (self.starter,))
