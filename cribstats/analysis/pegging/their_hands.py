"""What the opponent may be holding now, from how they throw and how they have played so far."""

from collections.abc import Sequence

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.pegging.lines import Front, Lines, first_lead, step
from cribstats.analysis.pegging.turn import Turn
from cribstats.cards import ranks_of, unseen_by_rank
from cribstats.combinatorics import set_number, ways
from cribstats.errors import PlayError
from cribstats.models.opponents import Opponent
from cribstats.models.play_policy import TREMBLE
from cribstats.position import by_seat


def their_hands(turn: Turn, opponent: Opponent, moves: Sequence[int]) -> Front:
    """A line for each keep that they could have, brought up to this moment by `moves`.

    A line's `pair` is their keep. The chances add up to 1, and nothing counts as pegged yet.
    """
    policy, before_play = opponent.play_policy, _keeps_before_the_play(turn, opponent)
    mine, theirs = np.array([set_number(ranks_of(turn.keep))]), np.arange(len(before_play))
    front = first_lead(policy, *by_seat(mine, theirs, opponent.rules.role_at(turn.seat)))
    for move in moves:
        front = step(policy, front, free=turn.seat, tremble=TREMBLE, only=move).front
    chance = front.lines.chance * before_play.take(front.lines.pair)
    possible = np.flatnonzero(chance)
    if not len(possible):
        raise PlayError("No cards that the opponent could hold fit this play.")
    nothing = np.zeros_like(front.lines.pone)
    lines = Lines(front.lines.pair, chance / chance.sum(), nothing, nothing)
    return front._replace(lines=lines).pick(possible)


def _keeps_before_the_play(turn: Turn, opponent: Opponent) -> np.ndarray:
    """[keep]: its chance by their way of throwing, and a little for any cards at all."""
    rules, unseen = opponent.rules, np.array(unseen_by_rank(turn.seen))
    thrown_for = their_cards(opponent, rules.role_at(1 - turn.seat), unseen).keeps()
    anything = ways(rules.kept, unseen)
    return np.asarray(thrown_for + TREMBLE * anything / anything.sum())
