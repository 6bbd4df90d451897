"""The position before a deal: my chances, what a point is worth, and how we stand to par."""

from typing import Literal, NamedTuple

import numpy as np

from cribstats.analysis.winning.par import par_holes, to_par
from cribstats.analysis.winning.results import own_chances
from cribstats.models.opponents import Opponent
from cribstats.position import Position, by_seat
from cribstats.rules import Role

Stance = Literal["offence", "defence", "balanced"]

_LEANS = 1.08  # one side's point must be worth this many of the other's to change how one plays
_DECIDED = 5e-5  # a point worth less than this cannot be told from one worth nothing


class Odds(NamedTuple):
    """The result of `odds`. Chances run from 0 to 1."""

    score: str
    role: Role
    opponent: str
    variant: str
    win: float
    game_points: float
    skunk: float
    skunked: float
    own_point: float  # the win chance that one more point gains me
    their_point: float  # the win chance that one more to them costs me
    stance: Stance
    own_need: int  # points
    their_need: int
    own_to_par: int  # holes past the nearest par for my role, or if negative short of it
    their_to_par: int
    par_holes: tuple[int, ...]  # the dealer's


def win_before_deal(position: Position, role: Role, opponent: Opponent) -> float:
    results = np.asarray(opponent.board.chances[by_seat(*position, role)])
    return float(own_chances(results, role)["win"])


def odds_at(position: Position, role: Role, opponent: Opponent) -> Odds:
    rules, board = opponent.rules, opponent.board

    def win_after(own: int, theirs: int) -> float:
        later = position.after(own, theirs)
        return float(own) if rules.target in later else win_before_deal(later, role, opponent)

    (own, theirs), their_role = position, rules.others(role)[0]
    figures = own_chances(np.asarray(board.chances[by_seat(own, theirs, role)]), role)
    now = {name: float(figure) for name, figure in figures.items()}
    own_point = max(win_after(1, 0) - now["win"], 0)
    their_point = max(now["win"] - win_after(0, 1), 0)
    return Odds(
        position.text(role), role, opponent.name, rules.name,
        now["win"], now["game_points"], now["skunk"], now["skunked"],
        own_point, their_point, _stance(own_point, their_point), *position.needs(rules),
        to_par(board, role, own), to_par(board, their_role, theirs), tuple(par_holes(board)),
    )  # fmt: skip


def _stance(own_point: float, their_point: float) -> Stance:
    if own_point > _LEANS * their_point + _DECIDED:
        return "offence"
    return "defence" if their_point > _LEANS * own_point + _DECIDED else "balanced"
