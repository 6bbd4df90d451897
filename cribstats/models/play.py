"""The two-player play as tables: its public states, its hands, and the solved strategy.

A history is the cards and gos so far. It is known by its state in the `PlayMachine`, and by the
offset of its block in the strategy. In a block, a hand with n ranks to choose from has n - 1 rising
thresholds of four bits each, which cut fifteen fifteenths into n chances.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.cards import Rank
from cribstats.errors import PlayError
from cribstats.rules import Role
from cribstats.scoring.combinatorics import rank_sets, set_count, set_number, without_card

PONE, DEALER, OVER = 0, 1, 2
GO = 13  # moves 0 to 12 lay that rank
MOVES = 14
NO_MOVE = -1


def seat_of(role: Role) -> int:
    return DEALER if role == "dealer" else PONE


class PlayMachine(NamedTuple):
    """The play as a state machine, of what both players can see and the moves that change it.

    State 0 is pone's lead, and every move leads to a later state. The open states, where somebody
    still has two cards to choose from, come first. A go that both players can foresee is skipped.
    """

    following: np.ndarray  # [state, move]: the next state, or NO_MOVE
    points: np.ndarray  # [state, move]: the dealer's positive, pone's negative
    turn: np.ndarray  # PONE, DEALER or OVER
    left: np.ndarray  # [state, seat]: cards in hand
    floor: np.ndarray  # the player to move holds no rank below this
    limit: np.ndarray  # ranks below this fit the count

    @property
    def open_states(self) -> int:
        return int(((self.turn != OVER) & (np.maximum(*self.left.T) > 1)).sum())

    @property
    def held(self) -> np.ndarray:
        """Returns how many cards the player to move holds, in each state where somebody still has
        two or more. That sets how much room the state's strategy takes."""
        states = np.arange(self.open_states)
        held: np.ndarray = self.left[states, self.turn[states]]
        return held

    def lay_out(self, blocks: np.ndarray) -> tuple[np.ndarray, int]:
        """Plans a flat array of strategies or regrets, in which each history (the cards and gos so
        far) has its own block. `blocks` is the length needed in each state with a choice to come.

        It returns the distance from a history's block to the block after each move, as [open state,
        move], and the array's total length.
        """
        below = np.zeros(len(self.turn) + 1, np.int64)  # the spare entry serves NO_MOVE
        skips = np.zeros((len(blocks), MOVES), np.int64)
        for state in reversed(range(len(blocks))):
            children = below[self.following[state]]
            ends = blocks[state] + children.cumsum()
            skips[state], below[state] = ends - children, ends[-1]
        return skips, int(below[0])


MOST_CHOICES = 4
FIRST = np.cumsum([0] + [set_count(size) for size in range(5)]).tolist()  # by size of hand


class PlayHands(NamedTuple):
    """Tables about every hand in the play: the rank sets of up to four cards, in one numbering. A
    hand's options are its distinct ranks, lowest first, so those that fit come first."""

    ranks: np.ndarray  # [hand, option], padded with GO
    after: np.ndarray  # [hand, option]: the hand that is left
    choices: np.ndarray  # [limit, hand]: how many options fit; 0 is a go
    slots: np.ndarray  # [floor, limit, hand]: where its thresholds start in a history's block
    blocks: np.ndarray  # [floor, limit, size of hand]: the length of that block


def hand_number(ranks: Iterable[int]) -> int:
    held = list(ranks)
    return int(FIRST[len(held)]) + set_number(held)


@cache
def play_hands() -> PlayHands:
    ranks = np.full((FIRST[-1], MOST_CHOICES), GO, np.intp)
    after = np.zeros_like(ranks)
    for size in range(1, 5):
        sets = rank_sets(size)
        new = np.diff(sets, axis=1, prepend=-1) > 0
        hand, at = np.nonzero(new)
        option = new.cumsum(axis=1)[hand, at] - 1
        ranks[FIRST[size] + hand, option] = sets[hand, at]
        after[FIRST[size] + hand, option] = FIRST[size - 1] + without_card(size)[hand, at]
    bounds = np.arange(14)[:, None]
    choices = (ranks.T[:, None] < bounds).sum(axis=0, dtype=np.int16)
    thresholds = np.maximum(choices - 1, 0) * (ranks[:, 0] >= bounds)[:, None]
    slots = np.zeros_like(thresholds)
    blocks = np.zeros((14, 14, 5), np.int64)
    for size in range(2, 5):
        part = slice(FIRST[size], FIRST[size + 1])
        ends = thresholds[..., part].cumsum(axis=2, dtype=np.int16)
        slots[..., part], blocks[..., size] = ends - thresholds[..., part], ends[..., -1]
    return PlayHands(ranks, after, choices, slots, blocks)


STEPS = 15


class PlayPolicy:
    """The solved strategy: a chance for each card, from every hand after every history."""

    def __init__(self, machine: PlayMachine, skips: np.ndarray, thresholds: np.ndarray) -> None:
        self.machine = machine
        self.skips = skips  # [open state, move]
        self.thresholds = thresholds  # two a byte, low bits first
        self._hands = hands = play_hands()
        limits = machine.limit.astype(np.intp)
        self._first_choice = limits * len(hands.ranks)
        self._first_slot = (machine.floor.astype(np.intp) * MOVES + limits) * len(hands.ranks)

    def choices(self, state: np.ndarray, hand: np.ndarray) -> np.ndarray:
        """Returns how many different ranks each hand can lay in its state without passing 31. With
        0, it must say go."""
        choices: np.ndarray = self._hands.choices.take(self._first_choice.take(state) + hand)
        return choices

    def chances(self, state: np.ndarray, offset: np.ndarray, hand: np.ndarray) -> np.ndarray:
        """Returns how often the solved strategy lays each of a hand's distinct ranks, lowest first,
        in fifteenths, as [hand, option]. `state` and `offset` locate the play so far. A go is
        option 0."""
        choices = self.choices(state, hand)
        slot = offset + self._hands.slots.take(self._first_slot.take(state) + hand)
        cuts = np.full((MOST_CHOICES + 1, len(hand)), STEPS, np.uint8)
        cuts[0] = 0
        for option in range(1, int(choices.max(initial=0))):
            live = np.flatnonzero(choices > option)
            at = slot.take(live) + (option - 1)
            cuts[option, live] = self.thresholds.take(at >> 1) >> ((at & 1) << 2) & 15
        return np.diff(cuts, axis=0).T

    def chances_of_every_hand(
        self, state: np.ndarray, offset: np.ndarray, cards: int
    ) -> np.ndarray:
        """Returns the chance that the solved strategy lays each rank from every hand of `cards`
        cards, as [option, history, hand]. The search uses it to follow an opponent's whole range at
        once.

        A hand that an earlier go has ruled out gets meaningless figures.
        """
        hands, of_size = self._hands, slice(FIRST[cards], FIRST[cards + 1])
        floor, limit = self.machine.floor.take(state), self.machine.limit.take(state)
        choices = hands.choices[limit, of_size]
        slots = offset.astype(np.int32)[:, None] + hands.slots[floor, limit, of_size]
        cuts = np.full((cards + 1, *slots.shape), STEPS, np.int8)
        cuts[0] = 0
        for option in range(1, cards):
            at = slots + (option - 1)
            byte, shift = self.thresholds.take(at >> 1, mode="clip"), (at.astype(np.uint8) & 1) * 4
            cuts[option] = np.where(choices > option, (byte >> shift) & 15, STEPS)
        return np.asarray(np.diff(cuts, axis=0) * (1 / STEPS))

    def advance(
        self, state: np.ndarray, offset: np.ndarray, move: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Makes one move, a rank or a go, in each of many plays. It returns their new states, their
        new offsets in the stored strategy, and the points scored (the dealer's positive, pone's
        negative)."""
        edge = state * MOVES + move
        # Past the open states there are no more choices, so any offset will do.
        skip = self.skips.take(edge, mode="clip")
        state = self.machine.following.take(edge).astype(np.intp)
        return state, offset + skip, self.machine.points.take(edge)

    def moves(self, laid: Iterable[tuple[int, Rank]], seat: int, lowest: Rank) -> list[int]:
        """Returns the ranks laid so far with the gos filled in, which is the form in which the
        policy looks up a position. The list runs up to the turn of `seat`, whose lowest rank is
        `lowest`.

        `laid` has the seat and the rank of each card. An impossible order raises PlayError.
        """
        turn, following = self.machine.turn, self.machine.following
        state, moves = 0, []
        for player, rank in (*laid, (seat, lowest)):
            while turn.item(state) != player or following.item(state, rank) == NO_MOVE:
                moves.append(GO)
                state = following.item(state, GO)
                if state == NO_MOVE:
                    raise PlayError(
                        f"Seat {player} cannot lay a card here: it is not that seat's turn, or "
                        "the cards laid so far cannot have been played in that order."
                    )
            moves.append(rank)
            state = following.item(state, rank)
        return moves[:-1]

    def history(self, moves: Iterable[int]) -> tuple[int, int]:
        """Follows these moves from the lead, and returns the state of the play and the offset at
        which the strategy for that position is stored."""
        state = offset = 0
        skips, following = self.skips, self.machine.following
        for move in moves:
            offset += skips.item(state, move) if state < len(skips) else 0
            state = following.item(state, move)
        return state, offset

    def pegged(self, moves: Iterable[int]) -> tuple[int, int]:
        """Returns the points that pone and the dealer peg in these moves, made from the lead."""
        state = pone = dealer = 0
        for move in moves:
            points = self.machine.points.item(state, move)
            pone, dealer = pone + max(-points, 0), dealer + max(points, 0)
            state = self.machine.following.item(state, move)
        return pone, dealer

    def strategy(self, moves: Iterable[int], held: Sequence[Rank]) -> dict[Rank, float]:
        """Returns the chance that the solved strategy lays each playable rank in `held`, after
        these moves from the lead."""
        state, offset = self.history(moves)
        floor, limit = self.machine.floor.item(state), self.machine.limit.item(state)
        ranks, slot = _options(tuple(held), floor, limit)
        chances, below = {}, 0
        for at, rank in enumerate(ranks, offset + slot):
            cut = STEPS if rank == ranks[-1] else self.thresholds.item(at >> 1) >> (at & 1) * 4 & 15
            chances[rank], below = (cut - below) / STEPS, cut
        return chances


@cache
def _options(held: tuple[Rank, ...], floor: int, limit: int) -> tuple[list[Rank], int]:
    """Returns the ranks that a hand may lay, and where that hand's chances are stored among those
    of one position in the solved strategy. It is cached, to make looking up one hand quick."""
    ranks = sorted({rank for rank in held if rank < limit})
    return ranks, play_hands().slots.item(floor, limit, hand_number(held))
