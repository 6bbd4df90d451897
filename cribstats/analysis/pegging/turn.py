"""What I know when it is my turn in the play."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cribstats.analysis.beliefs.their_suits import TheirSuits, suits_in_play
from cribstats.cards import PIPS, Card, Rank, ranks_of, unseen_by_rank
from cribstats.combinatorics import set_number, unions
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import PONE
from cribstats.models.play_policy import PlayPolicy
from cribstats.rules import TWO_SEATS
from cribstats.scoring.play import play_points, playable_ranks


@dataclass(frozen=True)
class Turn:
    """To be advised, at least one of my cards must fit the count."""

    seat: int
    keep: tuple[Card, ...]  # laid or not
    laid: tuple[tuple[int, Rank], ...]  # by everyone, with the seat
    pile: tuple[Rank, ...]  # laid in this count
    live: tuple[int, ...]  # by seat: cards held, or 0 after a go in this count
    throw: tuple[Card, ...]  # empty if it is not known
    starter: Card | None
    suited: tuple[Card, ...]  # those of my cards and the starter whose suits are no placeholders
    shown: tuple[Card, ...] = ()  # the others' cards that lie face up, where their suits are known
    on_turn: bool = True

    @classmethod
    def before_the_play(
        cls, seat: int, keep: tuple[Card, ...], throw: tuple[Card, ...], suited: bool
    ) -> "Turn":
        """In a two-player game, with the starter not yet cut."""
        live, known = (len(keep),) * 2, (keep + throw) * suited
        return cls(seat, keep, (), (), live, throw, None, known, on_turn=seat == PONE)

    def at_the_lead(self) -> "Turn":
        """With what I knew before any card was laid."""
        live = (len(self.keep),) * len(self.live)
        return Turn(self.seat, self.keep, (), (), live, self.throw, self.starter, self.suited)

    def moves(self, policy: PlayPolicy) -> list[int]:
        """The play so far with its gos, as the machine of a two-player game takes it."""
        if self.on_turn and self.playable:
            return policy.moves(self.laid, self.seat, self.held[0])
        return (
            [*policy.moves(self.laid[:-1], *self.laid[-1]), self.laid[-1][1]] if self.laid else []
        )

    def points_for(self, rank: Rank) -> int:
        """What a card of this rank scores as it is laid."""
        return play_points(self.pile, len(self.pile), rank, self.count + PIPS[rank])

    def knows_suits(self, cards: Iterable[Card]) -> bool:
        return all(card in self.suited for card in cards)

    def their_suits(self, opponent: Opponent) -> TheirSuits:
        """What the suits that I have seen say of the other player's hand."""
        starter = self.starter if self.starter in self.suited else None
        return suits_in_play(opponent, TWO_SEATS[1 - self.seat], self.shown, self.suited, starter)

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
    def their_possible_keeps(self) -> np.ndarray:
        """The keeps that have every rank which the other player has laid."""
        laid = [rank for seat, rank in self.laid if seat != self.seat]
        hidden = len(self.keep) - len(laid)
        return np.asarray(unions(len(laid), hidden)[set_number(laid)])

    @cached_property
    def playable(self) -> list[Rank]:
        """The different ranks that I may lay, lowest first."""
        return sorted({rank for rank in self.held if rank < playable_ranks(self.count)})

    @cached_property
    def unseen(self) -> np.ndarray:
        """[rank]: the cards that I had not seen when the play began."""
        starter = () if self.starter is None else (self.starter,)
        return np.array(unseen_by_rank(self.keep + self.throw + starter))
