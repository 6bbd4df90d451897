"""What a player knows in the play, lines of play between known keeps, and a simple way to peg.

That way is `look_ahead`, for any number of players. It keeps to the Python that numba can compile,
so that keeps among three or four are valued with the very policy that the players use.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cribstats.analysis.their_suits import TheirSuits, suits_in_play
from cribstats.cards import PIPS, Card, Rank, ranks_of, unseen_by_rank
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, OVER, PONE, PlayPolicy
from cribstats.rules import MAX_COUNT, TWO_SEATS
from cribstats.scoring.combinatorics import set_number, unions
from cribstats.scoring.play import play_points, playable_ranks


@dataclass(frozen=True)
class Turn:
    """All that I know at one moment in the play. To be advised, I must have a card that fits."""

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
        """Returns what the player in `seat` knows just after throwing in a two-player game, before
        the starter is cut, so that the play can be searched from its start."""
        live, known = (len(keep),) * 2, keep + throw if suited else ()
        return cls(seat, keep, (), (), live, throw, None, known, on_turn=seat == PONE)

    def at_the_lead(self) -> "Turn":
        """Returns this turn as it was before any card was laid. What does not change in the play
        can then be worked out once for all of a deal's turns."""
        live = (len(self.keep),) * len(self.live)
        return Turn(self.seat, self.keep, (), (), live, self.throw, self.starter, self.suited)

    def moves(self, policy: PlayPolicy) -> list[int]:
        """Returns the ranks laid so far with the gos put in, as the solved strategy for two players
        takes them."""
        if self.on_turn and self.playable:
            return policy.moves(self.laid, self.seat, self.held[0])
        return (
            [*policy.moves(self.laid[:-1], *self.laid[-1]), self.laid[-1][1]] if self.laid else []
        )

    def points_for(self, rank: Rank) -> int:
        """Returns the points that I would peg by laying a card of this rank now."""
        return play_points(self.pile, len(self.pile), rank, self.count + PIPS[rank])

    def knows_suits(self, cards: Iterable[Card]) -> bool:
        return all(card in self.suited for card in cards)

    def their_suits(self, opponent: Opponent) -> TheirSuits:
        """Returns the chances that nobs or a flush adds to the other player's show, and a weight
        for each keep that they may hold, given the suits that I have seen. The search uses both."""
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
        """Returns the numbers of the keeps (as rank sets) that the opponent may have started with:
        those that contain every rank that the opponent has laid."""
        laid = [rank for seat, rank in self.laid if seat != self.seat]
        hidden = len(self.keep) - len(laid)
        return np.asarray(unions(len(laid), hidden)[set_number(laid)])

    @cached_property
    def playable(self) -> list[Rank]:
        """The different ranks that I may lay, lowest first."""
        return sorted({rank for rank in self.held if rank < playable_ranks(self.count)})

    @cached_property
    def unseen(self) -> np.ndarray:
        """Returns how many cards of each rank I had not seen when the play began, and so how many
        the opponent could hold."""
        starter = () if self.starter is None else (self.starter,)
        return np.array(unseen_by_rank(self.keep + self.throw + starter))


class Lines(NamedTuple):
    """Many lines of play, each between two known keeps. Each array is [line]."""

    pair: np.ndarray  # which pair of keeps
    chance: np.ndarray
    pone: np.ndarray  # points pegged so far
    dealer: np.ndarray

    def pick(self, chosen: np.ndarray) -> "Lines":
        return Lines(*(column.take(chosen) for column in self))


class LinesInPlay(NamedTuple):
    """The lines that are still being played, and where each has got to."""

    lines: Lines
    state: np.ndarray  # in the machine
    offset: np.ndarray  # of this history in the solved strategy
    pone_hand: np.ndarray  # still held, numbered as in `play_hands`
    dealer_hand: np.ndarray

    def pick(self, chosen: np.ndarray) -> "LinesInPlay":
        return LinesInPlay(self.lines.pick(chosen), *(column.take(chosen) for column in self[1:]))


def hands_on_turn(policy: PlayPolicy, in_play: LinesInPlay) -> np.ndarray:
    """Returns the number of the hand held by the player who is to move in each of these plays, or 0
    (the empty hand) where the play is over. A strategy's next card is looked up by it."""
    turn = policy.machine.turn.take(in_play.state)
    return np.asarray(
        np.where(turn == DEALER, in_play.dealer_hand, in_play.pone_hand) * (turn != OVER)
    )


def card_worth(
    pile: list[Rank],
    size: int,
    count: int,
    rank: Rank,
    unseen: Sequence[int],
    live: Sequence[int],
    seat: int,
    sides: int,
) -> float:
    """Returns a rough worth for laying a card: its points, less the next player's likely best
    reply, plus the chance of a go. Players among three or four choose by it.

    `pile` needs one spare place after its first `size` cards. `live[seat]` is the cards that each
    player holds, or 0 once that player has said go.
    """
    count += PIPS[rank]
    worth = float(play_points(pile, size, rank, count))
    if count == MAX_COUNT:
        return worth
    pile[size] = rank
    pack = fitting = replies = best = 0
    for reply in range(13):
        pack += unseen[reply]
        if reply < playable_ranks(count) and unseen[reply]:
            points = play_points(pile, size + 1, reply, count + PIPS[reply])
            fitting += unseen[reply]
            replies |= points << 4 * reply  # four bits a rank
            best = max(best, points)

    others, next_cards, stake = 0, 0, 0.0
    for step in range(len(live) - 1, 0, -1):
        cards = live[(seat + step) % len(live)]
        others += cards
        if cards:
            next_cards, stake = cards, 1.0 if step % sides == 0 else -1 / (sides - 1)
    for least in range(1, best + 1):
        scoring = 0
        for reply in range(13):
            scoring += unseen[reply] * (replies >> 4 * reply & 15 >= least)
        worth += stake * (1 - misses_all(pack, scoring, next_cards))
    return worth + misses_all(pack, fitting, others)


def misses_all(pack: int, wanted: int, drawn: int) -> float:
    """Returns the chance that `drawn` cards from a pack of `pack` include none of `wanted` given
    cards, such as the chance that a player holds no card that can score a reply."""
    chance = 1.0
    for taken in range(drawn):
        chance *= max(pack - wanted - taken, 0) / (pack - taken)
    return chance


def look_ahead(
    pile: list[Rank],
    size: int,
    count: int,
    held: Sequence[int],
    unseen: Sequence[int],
    live: Sequence[int],
    seat: int,
    sides: int,
) -> Rank:
    """Returns the rank that a simple player lays by looking one reply ahead (see `card_worth`), or
    -1 if none fits. `held` counts my cards of each rank, and a tie goes to the higher."""
    choice, most = -1, -99.0
    for rank in range(playable_ranks(count)):
        if held[rank]:
            worth = card_worth(pile, size, count, rank, unseen, live, seat, sides)
            if worth >= most - 1e-9:
                choice, most = rank, worth
    return choice
