"""The champion's own search: a best reply in which only their next move may be a champion's."""

from itertools import count
from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.best_reply import Beliefs, BestReply, NetPoints
from cribstats.analysis.pegging.lines import Front, Lines, Strategy, hands_on_turn, moved
from cribstats.analysis.warming import SEARCHES
from cribstats.analysis.winning.after_play import WinChance
from cribstats.models.play_machine import seat_of
from cribstats.models.play_policy import STEPS, PlayPolicy
from cribstats.position import own_first


class _WinThenPoints(NamedTuple):
    win: WinChance
    for_points: float

    def is_decided(self, lines: Lines) -> np.ndarray:
        return self.win.is_decided(lines)

    def __call__(self, ends: Lines) -> np.ndarray:
        return np.asarray(self.win(ends) + self.for_points * NetPoints(self.win.role)(ends))


def quick_reply(
    policy: PlayPolicy, beliefs: Beliefs, payoff: WinChance, for_points: float
) -> np.ndarray:
    """[rank that I may lay]: my chance of winning, plus `for_points` for each point that I net.

    The strategy of the `beliefs`, if any, serves for their reply. The solved one does the rest.
    """
    front, role = beliefs.front, payoff.role
    tables = payoff.for_one_starter(front.lines.pair) if SEARCHES.is_warm() else None
    if tables is None:
        at_once = beliefs._replace(strategy=_for_one_move(policy, beliefs))
        return np.asarray(
            BestReply(policy, at_once, role, _WinThenPoints(payoff, for_points)).believed
        )

    from cribstats.analysis.pegging import compiled_lines

    mine, theirs = own_first(front.pone_hand, front.dealer_hand, role)
    start = seat_of(role), int(mine[0]), int(front.state[0]), int(front.offset[0])
    room = compiled_lines.room()
    options = compiled_lines.best_reply(
        compiled_lines.play_arrays(policy),
        room,
        start,
        payoff.needs,
        theirs,
        front.lines.chance,
        _replies(policy, beliefs, payoff),
        *tables,
        for_points,
    )
    return room.shares[:options].copy()


def _for_one_move(policy: PlayPolicy, beliefs: Beliefs) -> Strategy | None:
    """The search asks once for each move ahead, and the first is mine."""
    strategy, moves = beliefs.strategy, count()

    def reply_then_solved(front: Front, lines: np.ndarray) -> np.ndarray:
        if strategy and next(moves) == 1:
            return strategy(front, lines)
        solved = policy.chances(front.state, front.offset, hands_on_turn(policy, front))
        return np.asarray(solved / STEPS)

    return reply_then_solved if strategy else None


def _replies(policy: PlayPolicy, beliefs: Beliefs, payoff: WinChance) -> np.ndarray:
    """[my option, holding, their option]: its chance. It is empty for the solved strategy."""
    front, holdings = beliefs.front, len(beliefs.front.state)
    if beliefs.strategy is None:
        return np.zeros((0, 0, 0))
    hand = hands_on_turn(policy, front)
    options = int(policy.choices(front.state[:1], hand[:1])[0])
    option, line = np.indices((options, holdings)).reshape(2, -1)
    ahead = moved(policy, front.pick(line), hand.take(line), option).front
    replying = policy.machine.turn.take(ahead.state) == 1 - seat_of(payoff.role)
    chances = beliefs.strategy(ahead, replying & ~payoff.is_decided(ahead.lines))
    return np.ascontiguousarray(chances.reshape(options, holdings, -1), float)
