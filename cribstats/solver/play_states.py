"""Tabulates the rules of `scoring/play.py` as a machine of public states, for two players."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.cards import Rank
from cribstats.models.play import DEALER, GO, MOVES, NO_MOVE, OVER, PONE, PlayMachine
from cribstats.rules import Rules
from cribstats.scoring.play import Play, playable_ranks


class _State(NamedTuple):
    """All that the rest of the play depends on, but for the cards in hand."""

    turn: int
    left: tuple[int, int]
    floors: tuple[int, int]  # after a go, a player is known to hold no rank below this
    count: int  # type: ignore[assignment]
    tail: tuple[Rank, ...]  # the end of the pile, as far back as could still score
    last: int  # who laid the last card


class _MachineRow(NamedTuple):
    """All that the machine stores about one state. States with equal rows play alike, and merge."""

    turn: int
    left: tuple[int, int]
    floor: int
    limit: int
    moves: tuple[tuple[int, int, int], ...]  # the move, the row it leads to, the points


def build_machine(rules: Rules, ranks: Sequence[Rank] = range(13)) -> PlayMachine:
    """Returns the two-player pegging rules as a state machine, so that solvers and searches can
    look moves up in tables. Equivalent states are merged. Tests pass fewer `ranks` for a small
    game."""
    rows: dict[_MachineRow, int] = {}

    @cache
    def visit(state: _State) -> int:
        found = _moves(state, rules, ranks)
        moves = tuple((move, visit(after), scored) for move, (after, scored) in found.items())
        floor, limit = state.floors[state.turn % 2], playable_ranks(state.count)
        return rows.setdefault(_MachineRow(state.turn, state.left, floor, limit, moves), len(rows))

    visit(_State(PONE, (rules.kept, rules.kept), (0, 0), 0, (), DEALER))
    ordered = sorted(rows, key=lambda row: (row.turn == OVER or max(row.left) <= 1, -rows[row]))
    number = {rows[row]: state for state, row in enumerate(ordered)}
    following = np.full((len(ordered), MOVES), NO_MOVE, np.int32)
    points = np.zeros((len(ordered), MOVES), np.int8)
    for state, row in enumerate(ordered):
        for move, after, scored in row.moves:
            following[state, move], points[state, move] = number[after], scored
    turn, left, floor, limit = (np.array([row[at] for row in ordered], np.int8) for at in range(4))
    return PlayMachine(following, points, turn, left, floor, limit)


def _moves(state: _State, rules: Rules, ranks: Sequence[Rank]) -> dict[int, tuple[_State, int]]:
    """Returns each legal move (a rank or a go) from this state of the pegging, mapped to the next
    state and the points scored: the dealer's positive, pone's negative."""
    if state.turn == OVER:
        return {}
    limit = playable_ranks(state.count)
    moves = [rank for rank in ranks if state.floors[state.turn] <= rank < limit]
    return {move: _after(state, move, rules) for move in ([*moves, GO] if limit < 13 else moves)}


def _after(state: _State, move: int, rules: Rules) -> tuple[_State, int]:
    """Returns the pegging state after a move, and the dealer's points for it less pone's.

    Any go that both players can foresee is made too, so that it needs no state of its own.
    """
    play, floors, pegged = Play(rules), list(state.floors), [0, 0]
    play.turn, play.count, play.last = state.turn, state.count, state.last
    play.left, play.live, play.pile = list(state.left), list(state.left), list(state.tail)
    if move == GO:
        floors[state.turn] = playable_ranks(state.count)
    else:
        pegged[state.turn] = sum(points for _, points in play.lay(move))
    while not play.over and floors[play.turn] >= playable_ranks(play.count):
        if (scorer := play.go()) is not None:
            pegged[scorer] += 1
    return _state_of(play, floors), pegged[DEALER] - pegged[PONE]


def _state_of(play: Play, floors: list[int]) -> _State:
    """Returns a `Play` as a state of the pegging state machine. It drops what can no longer affect
    the play, so that equivalent states merge."""
    left, limit = (play.left[PONE], play.left[DEALER]), playable_ranks(play.count)
    if play.over:
        return _State(OVER, left, (0, 0), 0, (), DEALER)
    for seat in (PONE, DEALER):
        if not left[seat]:
            floors[seat] = 0
        elif max(left) <= 1:  # with no choices left, it only matters who is out of this count
            floors[seat] = limit if floors[seat] >= limit else 0
    tail, last = _live_tail(tuple(play.pile), sum(left), limit), play.last if limit < 13 else DEALER
    return _State(play.turn, left, (floors[PONE], floors[DEALER]), play.count, tail, last)


def _live_tail(pile: tuple[Rank, ...], to_come: int, limit: int) -> tuple[Rank, ...]:
    """Returns the last cards of the pile, as far back as could still be part of a pair or a run.
    The rest are forgotten, so that more states of the play merge."""
    for size in range(len(pile), 0, -1):
        tail = pile[-size:]
        distinct = set(tail)
        low, high = min(tail), max(tail)
        gaps = [rank for rank in range(low, high) if rank not in distinct]
        if len(distinct) == 1 and low <= limit:
            return tail
        if len(distinct) == size and len(gaps) <= to_come and max(gaps, default=low - 1) < limit:
            return tail
    return ()
