"""Builds the two-player play as a machine of public states."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.cards import PIPS, Rank
from cribstats.models.play_machine import DEALER, GO, MOVES, NO_MOVE, OVER, PONE, PlayMachine
from cribstats.rules import MAX_COUNT, Rules
from cribstats.scoring.play import play_points, playable_ranks


class _State(NamedTuple):
    """All that the rest of the play depends on, but for the cards in hand."""

    turn: int
    left: tuple[int, int]
    floors: tuple[int, int]  # after a go, a player is known to hold no rank below this
    count: int  # type: ignore[assignment]
    tail: tuple[Rank, ...]  # the end of the pile, as far back as could still score
    last: int  # who laid the last card


class _Row(NamedTuple):
    turn: int
    left: tuple[int, int]
    floor: int
    limit: int
    moves: tuple[tuple[int, int, int], ...]  # the move, the row it leads to, the points


def build_machine(rules: Rules, ranks: Sequence[Rank] = range(13)) -> PlayMachine:
    """Every state that a pack of these ranks can reach. States that play alike are merged."""
    rows: dict[_Row, int] = {}

    @cache
    def visit(state: _State) -> int:
        found = _moves(state, rules, ranks)
        moves = tuple((move, visit(after), scored) for move, (after, scored) in found.items())
        floor, limit = state.floors[state.turn % 2], playable_ranks(state.count)
        return rows.setdefault(_Row(state.turn, state.left, floor, limit, moves), len(rows))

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
    """For each move, the next state and the points: the dealer's positive, pone's negative."""
    if state.turn == OVER:
        return {}
    me, limit = state.turn, playable_ranks(state.count)
    moves = {}
    for rank in ranks:
        if state.floors[me] <= rank < limit:
            count = state.count + PIPS[rank]
            left = _with(state.left, me, state.left[me] - 1)
            scored = play_points(state.tail, len(state.tail), rank, count)
            laid = _State(me, left, state.floors, count, (*state.tail, rank), me)
            after, go = _pass_turn(laid, rules)
            moves[rank] = after, (scored + go) * (1 if me == DEALER else -1)
    if limit < 13:
        after, go = _pass_turn(state._replace(floors=_with(state.floors, me, limit)), rules)
        moves[GO] = after, go * (1 if state.last == DEALER else -1)
    return moves


def _pass_turn(state: _State, rules: Rules) -> tuple[_State, int]:
    """The next state in which somebody may hold a card that fits, and any point for the go."""
    limit = playable_ranks(state.count)
    left, floors = state.left, state.floors
    # Floors matter only while they rule out a choice; forgetting them merges states.
    forget = max(left) <= 1
    for seat in (PONE, DEALER):
        if not left[seat] or (forget and floors[seat] < limit):
            floors = _with(floors, seat, 0)
        elif forget:
            floors = _with(floors, seat, limit)
    for seat in (1 - state.turn, state.turn):
        if left[seat] and floors[seat] < limit:
            tail = _live_tail(state.tail, sum(left), limit)
            last = state.last if limit < 13 else DEALER
            return _State(seat, left, floors, state.count, tail, last), 0
    go = int(state.count < MAX_COUNT)
    if rules.single_count or not any(left):
        return _State(OVER, left, (0, 0), 0, (), DEALER), go
    return _pass_turn(_State(state.last, left, floors, 0, (), state.last), rules)[0], go


def _live_tail(pile: tuple[Rank, ...], to_come: int, limit: int) -> tuple[Rank, ...]:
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


def _with(pair: tuple[int, int], seat: int, value: int) -> tuple[int, int]:
    return (value, pair[1]) if seat == PONE else (pair[0], value)
