"""When to play on and when to play off, as a rule that fits on the sheet.

What `odds` says depends little on who is ahead, or on how either player stands to par. It depends
on how far the game has gone, so the rule goes by the two scores added together.
"""

from collections import defaultdict
from itertools import groupby, product
from typing import NamedTuple

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.odds import Stance, stance_of
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Role
from cribstats.stakes import USUAL_STAKES

LAST_HOLES = 6  # once either player needs no more than this, the cards decide how to play
WIDEST_LEAD = 20  # with a wider lead, the total no longer tells how to play


class Stretch(NamedTuple):
    """Totals of the two scores at which one seat should lean the same way."""

    role: Role
    stance: Stance
    first: int
    last: int
    right: float  # the share of its scores at which `odds` agrees. At the rest it says balanced


def board_rule(opponent: Opponent, role: Role) -> list[Stretch]:
    stances, stretches = _stances_by_total(opponent, role), []
    for stance, run in groupby(sorted(stances), lambda total: _safe_stance(stances[total])):
        totals = list(run)
        said = [each for total in totals for each in stances[total]]
        if stance != "balanced":
            right = said.count(stance) / len(said)
            stretches.append(Stretch(role, stance, totals[0], totals[-1], right))
    return stretches


def _stances_by_total(opponent: Opponent, role: Role) -> dict[int, list[Stance]]:
    """What `odds` says at every score that the rule covers."""
    forecaster, stances = Forecaster(opponent), defaultdict(list)
    for own, theirs in product(range(opponent.rules.target - LAST_HOLES), repeat=2):
        if abs(own - theirs) <= WIDEST_LEAD:
            mine, now, to_them = (
                float(forecaster.before_deal(Position(*score), role).worth(USUAL_STAKES))
                for score in ((own + 1, theirs), (own, theirs), (own, theirs + 1))
            )
            stances[own + theirs].append(stance_of(max(mine - now, 0), max(now - to_them, 0)))
    return stances


def _safe_stance(stances: list[Stance]) -> Stance:
    """The stance at most of these scores, provided that none calls for its opposite."""
    leanings = [stance for stance in stances if stance != "balanced"]
    is_clear = len(set(leanings)) == 1 and len(leanings) > len(stances) / 2
    return leanings[0] if is_clear else "balanced"
