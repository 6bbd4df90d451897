"""What each card is worth on my turn in a two-player play.

The opponent pegs by the solved strategy, and holds each keep as often as their throws, my cards
and their moves so far suggest. I answer perfectly from here on.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import holding, outlook
from cribstats.analysis.discard.crib import crib_scores, hand_scores, holdings_of, starter_chances
from cribstats.analysis.pegging.lines import Front, Lines, finished, first_lead, step
from cribstats.analysis.winning.after_throw import (
    OWN_SPAN,
    THEIR_SPAN,
    onward_chances,
    own_shows,
    suit_extras,
)
from cribstats.analysis.winning.race import SPAN, WIN
from cribstats.cards import Card, Hand, Rank, unseen_by_rank
from cribstats.combinatorics import rank_counts, set_number, ways
from cribstats.errors import PlayError
from cribstats.models.board import board_for
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER, MOVES
from cribstats.models.play_policy import TREMBLE, PlayPolicy, play_policy_for
from cribstats.position import Position
from cribstats.scoring.tables import hand_points


class Turn(NamedTuple):
    """What I know when it is my turn and I have a card that fits."""

    seat: int
    keep: tuple[Card, ...]
    laid: Sequence[tuple[int, Rank]]  # by both, with the seat
    pile: Sequence[Rank]  # laid in this count
    live: Sequence[int]  # as in Play
    throw: tuple[Card, ...]
    starter: Card | None
    suited: bool = True

    @property
    def held(self) -> list[Rank]:
        ranks = sorted(card >> 2 for card in self.keep)
        for seat, rank in self.laid:
            if seat == self.seat:
                ranks.remove(rank)
        return ranks

    @property
    def seen(self) -> tuple[Card, ...]:
        return self.keep + self.throw + (() if self.starter is None else (self.starter,))


class Worth(NamedTuple):
    value: float  # my pegging less theirs, from this card on
    probability: float  # how often the solved strategy lays it
    win: float | None


def card_values(
    turn: Turn, opponent: Opponent, position: Position | None = None
) -> dict[Rank, Worth]:
    """For each rank that I may lay. `position` is the score as it stands now."""
    policy = play_policy_for(opponent.rules)
    moves = policy.moves(turn.laid, turn.seat, turn.held[0])
    front = _beliefs(policy, turn, opponent, moves)
    results = [_net_points(turn.seat)]
    if position is not None:
        results.append(_win_after_show(turn, opponent, position))
    needs = [opponent.rules.target - score for score in position or (-SPAN, -SPAN)]
    ranks, values = _search(policy, front, turn.seat, needs, results)
    strategy = policy.strategy(moves, turn.held)
    return {
        rank: Worth(value[0], strategy[rank], abs(round(value[1], 11)) if position else None)
        for rank, value in zip(ranks, values.T.tolist(), strict=True)
    }


# What finished lines are worth to me, given who went out in each: 1 for me, -1 for them, or 0.
Result = Callable[[Lines, np.ndarray], np.ndarray]


def _beliefs(policy: PlayPolicy, turn: Turn, opponent: Opponent, moves: list[int]) -> Front:
    """Their possible hands now, with chances that add up to 1 and nothing pegged yet."""
    rules = opponent.rules
    unseen = np.array(unseen_by_rank(turn.seen))
    anything = ways(rules.kept, unseen)
    prior = holding(opponent, rules.role_at(1 - turn.seat), unseen).keeps()
    prior = prior + TREMBLE * anything / anything.sum()
    mine, theirs = np.array([set_number(card >> 2 for card in turn.keep)]), np.arange(len(prior))
    front = first_lead(policy, *((theirs, mine) if turn.seat == DEALER else (mine, theirs)))
    for move in moves:
        front = step(policy, front, free=turn.seat, tremble=TREMBLE, only=move).front
    chance = front.lines.chance * prior.take(front.lines.pair)
    possible = np.flatnonzero(chance)
    if not len(possible):
        raise PlayError("No cards that the opponent could hold fit this play.")
    nothing = np.zeros_like(front.lines.pone)
    lines = Lines(front.lines.pair, chance / chance.sum(), nothing, nothing)
    return Front(lines.pick(possible), *(column.take(possible) for column in front[1:]))


def _search(
    policy: PlayPolicy, front: Front, seat: int, needs: list[int], results: list[Result]
) -> tuple[list[Rank], np.ndarray]:
    """My possible moves, and [result, move].

    Lines that look alike to me form a node. Going back up, I take a node's best move, while
    theirs add up.
    """
    node, out = np.zeros(len(front.state), np.intp), np.zeros(len(front.state), np.int8)
    nodes, levels = 1, []
    while len(front.state):
        done = finished(policy, front)
        ended = front.lines.pick(done)
        values = np.zeros((len(results), nodes))
        for value, result in zip(values, results, strict=True) if len(done) else ():
            value += np.bincount(
                node.take(done), ended.chance * result(ended, out.take(done)), nodes
            )
        mine = np.zeros(nodes, bool)
        mine[node] = policy.machine.turn.take(front.state) == seat

        front, parent, move, _ = step(policy, front, free=seat)
        edge = node.take(parent) * MOVES + move
        taken = np.zeros(nodes * MOVES, bool)
        taken[edge] = True
        edges = np.flatnonzero(taken)
        levels.append((values, mine, edges))
        node, nodes = (taken.cumsum() - 1).take(edge), len(edges)
        own, theirs = _own_first(front.lines, seat)
        out = out.take(parent)
        out = np.where(
            out == 0, (own >= np.intp(needs[0])) * 1 - (theirs >= np.intp(needs[1])), out
        )

    below = np.zeros((len(results), 0))
    for values, mine, edges in reversed(levels[1:]):
        if len(edges):
            parents, starts = np.unique(edges // MOVES, return_index=True)
            best, summed = (f.reduceat(below, starts, axis=1) for f in (np.maximum, np.add))
            values[:, parents] = np.where(mine[parents], best, summed)
        below = values
    return levels[0][2].tolist(), below


def _own_first(lines: Lines, seat: int) -> tuple[np.ndarray, np.ndarray]:
    return (lines.dealer, lines.pone) if seat == DEALER else (lines.pone, lines.dealer)


def _net_points(seat: int) -> Result:
    return lambda lines, _: np.subtract(*_own_first(lines, seat))


def _win_after_show(turn: Turn, opponent: Opponent, position: Position) -> Result:
    rules, dealing = opponent.rules, turn.seat == DEALER
    their_role = rules.role_at(1 - turn.seat)
    shows, starters = _my_shows(turn, opponent)

    # The dealer's chance once all is counted. Pone counts first, so wins if both get there.
    board = np.ones((rules.target + 2 * SPAN,) * 2)
    board[: rules.target, : rules.target] = onward_chances(rules)[..., WIN]
    board[rules.target :] = 0
    board = (board.T if dealing else 1 - board)[position.own :, position.opponent :]
    ranks = np.flatnonzero(starters.any(axis=1))
    wins = np.zeros(
        (13, OWN_SPAN, THEIR_SPAN + rules.kept + 1)
    )  # by [my pegging, all their points]
    for rank in ranks:
        for hand, crib in zip(*np.nonzero(shows[rank]), strict=True):
            own, theirs = (hand + crib, 0) if dealing else (hand, crib)
            wins[rank] += shows[rank, hand, crib] * board[own:, theirs:][:OWN_SPAN, : wins.shape[2]]

    def result(lines: Lines, out: np.ndarray) -> np.ndarray:
        own, theirs = _own_first(lines, turn.seat)
        keep = lines.pair.astype(np.intp)
        pegged = own * np.intp(wins.shape[2]) + theirs
        win = np.zeros(len(keep))
        for rank in ranks:
            cell = pegged + hand_points(rules.kept)[:, rank].take(keep)
            for points, chance in suit_extras(opponent, their_role):
                win += (chance[rank] * starters[rank]).take(keep) * wins[rank].take(cell + points)
        return np.where(out == 0, win, out > 0)

    return result


def _my_shows(turn: Turn, opponent: Opponent) -> tuple[np.ndarray, np.ndarray]:
    """As `own_shows`; and the chance of each [starter's rank, given their keep]."""
    rules = opponent.rules
    dealt = Hand(turn.keep + turn.throw, turn.suited)
    unseen = np.array(unseen_by_rank(dealt.cards))
    starters = starter_chances(dealt, unseen)
    if turn.starter is not None:
        cards = np.arange(52)
        starters *= cards == turn.starter if turn.suited else cards >> 2 == turn.starter >> 2
    if turn.throw:
        rest = outlook(opponent, rules.role_at(turn.seat), unseen).crib
        cribs = crib_scores(
            holdings_of([turn.throw], turn.suited), dealt, unseen, rest
        ).by_starter()[0]
    else:
        cribs = board_for(rules).cribs.repeat(4, axis=0)
    shows = own_shows(starters, hand_scores(holdings_of([turn.keep], turn.suited))[0], cribs)
    possible = starters.reshape(13, 4).sum(axis=1) > 0
    spare = np.maximum(unseen - rank_counts(rules.kept), 0).T * possible[:, None]
    return shows, spare / np.maximum(spare.sum(axis=0), 1)
