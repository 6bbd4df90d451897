"""The position before a deal: my chances, what a point is worth, and how we stand to par."""

from typing import Literal, NamedTuple

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.winning.par import par_holes, to_par
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Role

Stance = Literal["offence", "defence", "balanced"]

LEANS = 1.08  # one side's point must be worth this many of the other's to change how one plays
LEAST_POINT_WORTH = 5e-5  # a point worth less than this cannot be told from one worth nothing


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


def odds_at(position: Position, role: Role, opponent: Opponent) -> Odds:
    rules, board, forecaster = opponent.rules, opponent.board, Forecaster(opponent)

    def win_after(own: int, theirs: int) -> float:
        later = position.after(own, theirs)
        return float(own if rules.target in later else forecaster.before_deal(later, role).win)

    (own, theirs), their_role = position, rules.others(role)[0]
    figures = forecaster.before_deal(position, role).figures()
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
    if own_point > LEANS * their_point + LEAST_POINT_WORTH:
        return "offence"
    return "defence" if their_point > LEANS * own_point + LEAST_POINT_WORTH else "balanced"
