"""One deal as a race to the last hole, in the true order of scoring, for any score.

Whoever scores moves along one axis of the plane of [pone's points, dealer's points]. The chance
that flows across a line in that plane is the chance of going out there. So a deal is summed up
by the flow that each player causes, and by where it comes to rest.
"""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.lines import PlayedOut
from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, WIN, Board
from cribstats.models.memory import kept_with_model
from cribstats.position import own_first
from cribstats.rules import HEELS, Role, Rules

# More than either can score in a deal. A place in the plane is pone * SPAN + dealer.
SPAN = 96
PLANE = SPAN * SPAN
# Bounds on what I can peg, and on what they can peg and show, with heels.
OWN_SPAN, THEIR_SPAN = 36, 64


class Race(NamedTuple):
    """Each is [..., pone's points, dealer's points]."""

    pone_out: np.ndarray  # pone reaches that many while the dealer has just so many
    dealer_out: np.ndarray  # the reverse
    ends: np.ndarray  # when the whole deal has been counted


class Flows:
    """Gathers a race from its stages."""

    def __init__(self) -> None:
        self._pone, self._dealer, self._ends = np.zeros((3, PLANE))

    def add_play(self, played: PlayedOut, plain: np.ndarray, heels: np.ndarray) -> None:
        """Adds his heels and each pegged point.

        `plain` is the chance of each pair of keeps with a starter that is no jack, and `heels`
        with one that is.
        """
        self._dealer[HEELS] += heels.sum()
        self._dealer[0] -= heels.sum()
        for flow, sign, stride in ((self._pone, -1, SPAN), (self._dealer, 1, 1)):
            own = np.flatnonzero(played.scored * sign > 0)
            moments = played.scores.pick(own)
            after = moments.pone * np.intp(SPAN) + moments.dealer
            before = after - played.scored.take(own) * np.intp(sign * stride)
            for pairs, start in ((plain, 0), (heels, HEELS)):
                chance = moments.chance * pairs.take(moments.pair)
                flow += spread(after + start, chance) - spread(before + start, chance)

    def add_show(self, pegged: np.ndarray, pone_shown: np.ndarray, ends: np.ndarray) -> None:
        """Adds the show, from where the pegs may stand at three moments.

        Each is the chance of every place in the plane: after the play, after pone's hand, and
        after the dealer's hand and crib.
        """
        self._pone += pone_shown - pegged
        self._dealer += ends - pone_shown
        self._ends += ends

    def race(self) -> Race:
        pone, dealer, ends = (p.reshape(SPAN, SPAN) for p in (self._pone, self._dealer, self._ends))
        return Race(pone[::-1].cumsum(axis=0)[::-1], dealer[:, ::-1].cumsum(axis=1)[:, ::-1], ends)


def spread(places: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The whole plane, with the chances added up at their places."""
    return np.bincount(places.ravel(), chances.ravel(), PLANE)


@kept_with_model()
def win_after_show(board: Board, role: Role) -> np.ndarray:
    """[my score, their score]: my chance of winning once a whole deal has been counted.

    Scores may pass the last hole. Pone counts first, and so wins if both of them do.
    """
    target = len(board.chances)
    dealer_wins = np.ones((target + 2 * SPAN,) * 2)
    dealer_wins[:target, :target] = board.onward[..., WIN]
    dealer_wins[target:] = 0
    return own_first(1 - dealer_wins, dealer_wins.T, role)[0]


def race_result(race: Race, onward: np.ndarray, pone: int, dealer: int, rules: Rules) -> np.ndarray:
    """[..., result]: how the game ends if the race starts from these scores.

    Where nobody goes out in this deal, `onward` takes over: see `Board.onward`.
    """
    pone_needs, dealer_needs = rules.target - pone, rules.target - dealer
    going_on = race.ends[..., :pone_needs, :dealer_needs]
    rows, columns = going_on.shape[-2:]
    later = onward[pone : pone + rows, dealer : dealer + columns]
    result = going_on.reshape(*going_on.shape[:-2], -1) @ later.reshape(-1, 3)
    if dealer_needs < SPAN:
        out = race.dealer_out[..., :pone_needs, dealer_needs]
        result[..., WIN] += out.sum(axis=-1)
        result[..., DEALER_SKUNKS] += out[..., : max(rules.skunk_line + 1 - pone, 0)].sum(axis=-1)
    if pone_needs < SPAN:
        out = race.pone_out[..., pone_needs, : max(rules.skunk_line + 1 - dealer, 0)]
        result[..., PONE_SKUNKS] += out.sum(axis=-1)
    return rounded_off(result)


def rounded_off(chances: np.ndarray) -> np.ndarray:
    """Without the rounding errors of long sums, so that certainties are exactly 0 and 1."""
    return np.asarray(np.abs(chances.round(11)))
