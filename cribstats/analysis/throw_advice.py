"""Every throw from one deal, best first: for points, or with a score for the game."""

from itertools import combinations
from typing import Any, NamedTuple

from cribstats.analysis.discard import ThrowValues, value_throws
from cribstats.analysis.ranking import (
    THROW_TIE_BREAKS,
    behind,
    column,
    losses,
    measure,
    rank_choices,
)
from cribstats.cards import Card, Hand
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import WIN_COLUMNS, Role
from cribstats.stakes import USUAL_BY


class Option(NamedTuple):
    """One discard. The fields are the columns of `cribstats discard`.

    Without a score, the five that need one are None. A new field goes last, since programs may
    reach the others by position.
    """

    role: Role
    rank: int
    discard: str
    keep: str
    hand: float
    hand_min: int
    hand_max: int
    hand_sd: float
    crib: float
    crib_min: int
    crib_max: int
    crib_sd: float
    net: float
    net_sd: float
    pegging: float
    total: float
    win: float | None
    game_points: float | None
    skunk: float | None
    skunked: float | None
    loss: float
    net_games: float | None


class RankedThrows(NamedTuple):
    """One role's throws, best first."""

    values: ThrowValues
    position: Position | None
    by: str  # the figure that orders them
    options: list[Option]
    places: list[int]  # of each option, in the arrays of `values`

    @property
    def best(self) -> Option:
        return self.options[0]

    @property
    def runner_up(self) -> Option | None:
        """Returns the best throw that does not tie for first place, or None if all tie.
        Explanations compare the best throw with it."""
        return next((option for option in self.options if option.rank > 1), None)

    @property
    def columns(self) -> list[str]:
        """Returns the names of the columns to output for these throws: the fields of `Option`,
        without the chances of winning if there is no score."""
        return [name for name in Option._fields if self.position or name not in WIN_COLUMNS]

    @property
    def basis(self) -> dict[str, str]:
        """Maps each figure (hand, crib, pegging and, with a score, win) to how it was found:
        "exact", "modelled" or "sampled". The output reports this, so that users know how far to
        trust each."""
        opponent = self.values.opponent
        pegging = "modelled" if opponent.rules.players == 2 else "sampled"
        basis = {"hand": "exact", "crib": opponent.crib_basis, "pegging": pegging}
        return basis | {"win": "modelled"} if self.position else basis

    def option_for(self, throw: tuple[Card, ...]) -> Option:
        return self.options[self.places.index(self.values.throws.index(throw))]

    def cost_of(self, option: Option) -> float:
        """Returns how far a throw falls short of the best in the value that orders them, by which
        coaching grades it. This can differ from its `loss` column, since that value gives skunks a
        small weight even where the column gives them none."""
        return float(losses(measure(self.values.figures, self.by))[self.place_of(option)])

    def place_of(self, option: Option) -> int:
        return self.places[self.options.index(option)]

    def distinct(self, top: int | None = None) -> "RankedThrows":
        """Returns the `top` throws as a table or chart lists them. With suits unknown, throws of
        the same ranks come once, and the ranking closes up."""
        firsts = {option.discard: at for at, option in reversed(list(enumerate(self.options)))}
        kept = sorted(firsts.values())
        ranks = [self.options[at].rank for at in kept]
        return self._replace(
            options=[
                self.options[at]._replace(rank=1 + ranks.index(self.options[at].rank))
                for at in kept[:top]
            ],
            places=[self.places[at] for at in kept[:top]],
        )

    def ordered_by(self, by: str) -> "RankedThrows":
        return self if by == self.by else _ranked(self.values, self.position, by)


def rank_throws(
    hand: Hand,
    role: Role,
    opponent: Opponent,
    position: Position | None,
    by: str | None = None,
) -> RankedThrows:
    """Values each throw in points, adds its chances if there is a score, and puts them in order.

    `hand` is a sorted deal. Unless `by` names another figure, the order is by `total`, or with a
    score by the chance of winning.
    """
    values = value_throws(hand, role, opponent)
    if position is not None:
        # Imported here so that a discard without a score starts sooner.
        from cribstats.analysis.forecaster import Forecaster

        outcome = Forecaster(opponent).after_throw(values, position)
        values = values._replace(figures=values.figures | outcome.figures())
    return _ranked(values, position, by or (USUAL_BY if position else "total"))


def _ranked(values: ThrowValues, position: Position | None, by: str) -> RankedThrows:
    figures, count = values.figures, len(values.throws)
    ranking = rank_choices(figures, by, THROW_TIE_BREAKS)
    names, rules = list(map(values.hand.name, values.hand.cards)), values.opponent.rules
    columns: dict[str, list[Any]] = {name: cells.tolist() for name, cells in figures.items()} | {
        "role": [values.role] * count,
        "rank": ranking.ranks.tolist(),
        "discard": list(map(" ".join, combinations(names, rules.thrown))),
        "keep": list(map(" ".join, combinations(names, rules.kept)))[::-1],
        "loss": behind(column(figures, by), ranking.order[0]).tolist(),
    }
    unknown = [None] * count
    rows = list(zip(*(columns.get(name, unknown) for name in Option._fields), strict=True))
    places = ranking.order.tolist()
    return RankedThrows(values, position, by, [Option._make(rows[at]) for at in places], places)
