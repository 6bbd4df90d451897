"""The position before a deal: my chances, what a point is worth, and how we stand to par."""

from typing import Literal, NamedTuple

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.winning.board import par_holes, skunk_holes, to_par
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Role
from cribstats.stakes import PLAYED_FOR, WINS, Stakes

Stance = Literal["offence", "defence", "balanced"]

LAST_HOLES = 6  # once either player needs no more than this, the cards decide how to play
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
    stance: Stance  # at the stakes
    own_need: int  # points
    their_need: int
    own_to_par: int  # holes past the nearest par for my role, or if negative short of it
    their_to_par: int
    par_holes: tuple[int, ...]  # the dealer's
    net_games: float
    by: str  # the stakes
    by_own_point: float  # as `own_point` and `their_point`, but at the stakes
    by_their_point: float
    pone_par_holes: tuple[int, ...]
    skunk_holes: tuple[int, ...]  # a trailing dealer's, and pone's


def odds_at(position: Position, role: Role, opponent: Opponent, by: str) -> Odds:
    rules, (own, theirs) = opponent.rules, position
    board = opponent.board  # pars are landmarks, and the same whoever is played
    chances = Forecaster(opponent).before_deal(position, role).figures()
    own_point, their_point = point_worths(opponent, position, role, WINS)
    by_own_point, by_their_point = point_worths(opponent, position, role, PLAYED_FOR[by])
    own_need, their_need = position.needs(rules)
    return Odds(
        score=position.text(role),
        role=role,
        opponent=opponent.name,
        variant=rules.name,
        own_point=own_point,
        their_point=their_point,
        stance=stance_of(by_own_point, by_their_point),
        own_need=own_need,
        their_need=their_need,
        own_to_par=to_par(board, role, own),
        their_to_par=to_par(board, rules.others(role)[0], theirs),
        par_holes=tuple(par_holes(board)),
        by=by,
        by_own_point=by_own_point,
        by_their_point=by_their_point,
        pone_par_holes=tuple(par_holes(board, "pone")),
        skunk_holes=skunk_holes(opponent, position),
        **{name: float(chance) for name, chance in chances.items()},
    )


def point_worths(
    opponent: Opponent, position: Position, role: Role, stakes: Stakes
) -> tuple[float, float]:
    """Returns what one more point of mine would add to my expected reward before a deal, and what
    one more of the opponent's would take from it. Comparing the two says whether to play on or play
    off. `stakes` gives the rewards for wins and skunks."""
    rules, forecaster = opponent.rules, Forecaster(opponent)

    def worth(score: Position) -> float:
        if rules.target in score:
            return stakes.of_game(score.own == rules.target, bool(rules.skunks(min(score))))
        return float(forecaster.before_deal(score, role).worth(stakes))

    now = worth(position)
    return max(worth(position.after(1, 0)) - now, 0), max(now - worth(position.after(0, 1)), 0)


def stance_of(own_point: float, their_point: float) -> Stance:
    """Returns "offence" (play on) if a point of mine gains me clearly more than a point of the
    opponent's costs me, "defence" (play off) if the reverse holds, and otherwise "balanced"."""
    if own_point > LEANS * their_point + LEAST_POINT_WORTH:
        return "offence"
    return "defence" if their_point > LEANS * own_point + LEAST_POINT_WORTH else "balanced"
