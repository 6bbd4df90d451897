"""`analyse`: every discard from one deal, best first."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cribstats.analysis.discard.values import Appraisal, appraise
from cribstats.analysis.ranking import order_by
from cribstats.cards import Hand
from cribstats.errors import InputError, one_of, quoted
from cribstats.models.opponents import Opponent, opponent_for
from cribstats.notation import Cards, parse_choice, parse_deal
from cribstats.position import Position, parse_position
from cribstats.rules import DEFAULT_OPPONENT, MEASURES, rules_for

if TYPE_CHECKING:
    import pandas as pd

WIN_COLUMNS = ("win", "game_points", "skunk", "skunked")


class Option(NamedTuple):
    """One discard. The fields are the columns of `cribstats discard`; without a score, the
    four that need one are None."""

    role: str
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


class Ranking(NamedTuple):
    """One role's options, best first, with the place of each in the appraisal."""

    appraisal: Appraisal
    order: list[int]
    options: list[Option]


class Analysis:
    """The result of `analyse`. In Jupyter it shows as a table."""

    def __init__(self, appraisals: Sequence[Appraisal], by: str, position: Position | None) -> None:
        self._appraisals, self._position = appraisals, position
        self.by = by
        self.cards = str(appraisals[0].hand)
        self.opponent = appraisals[0].opponent.name
        self.variant = appraisals[0].opponent.rules.name
        self.roles = tuple(appraisal.role for appraisal in appraisals)

    @property
    def options(self) -> list[Option]:
        """Every discard, role by role, best first. Ties share a rank."""
        return [option for ranking in self._rankings for option in ranking.options]

    @property
    def best(self) -> Option:
        return self._only_role().options[0]

    def option(self, discard: Cards) -> Option:
        """What throwing these cards is worth."""
        ranking = self._only_role()
        return ranking.options[ranking.order.index(self._place(discard))]

    def joint(self, discard: Cards | None = None) -> np.ndarray:
        """The chance of [hand's points, crib's points], 30 by 30, for a discard or the best."""
        ranking = self._only_role()
        place = ranking.order[0] if discard is None else self._place(discard)
        return np.array(ranking.appraisal.joint[place])

    def for_role(self, role: str) -> "Analysis":
        if role not in self.roles:
            raise InputError(f"This analysis is for {one_of(self.roles)}, not {quoted(role)}.")
        return Analysis([self._appraisals[self.roles.index(role)]], self.by, self._position)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.options)[self._columns]

    def __repr__(self) -> str:
        best = ", ".join(
            f"{r.appraisal.role} throws {r.options[0].discard}" for r in self._rankings
        )
        return f"<Analysis of {self.cards} against {self.opponent}: {best}>"

    def _repr_html_(self) -> str:
        brief = [name for name in self._columns if not name.endswith(("_min", "_max", "_sd"))]
        return self.to_frame()[brief].to_html(index=False, float_format="{:.3f}".format)

    @property
    def _columns(self) -> list[str]:
        return [name for name in Option._fields if self._position or name not in WIN_COLUMNS]

    @cached_property
    def _rankings(self) -> list[Ranking]:
        return [rank_options(appraisal, self.by) for appraisal in self._appraisals]

    def _only_role(self) -> Ranking:
        if len(self.roles) > 1:
            raise InputError(
                "The best discard depends on the role: pass role= to analyse, or call "
                "for_role('dealer') first."
            )
        return self._rankings[0]

    def _place(self, discard: Cards) -> int:
        appraisal = self._appraisals[0]
        thrown = tuple(sorted(parse_choice(discard, appraisal.hand)))
        if thrown not in appraisal.throws:
            size = appraisal.opponent.rules.thrown
            raise InputError(f"Throw {size} card{'s' * (size > 1)}, not {len(thrown)}.")
        return appraisal.throws.index(thrown)


def analyse(
    cards: Cards,
    role: str | None = None,
    *,
    opponent: str = DEFAULT_OPPONENT,
    variant: str = "standard",
    score: str | tuple[int, int] | None = None,
    by: str | None = None,
) -> Analysis:
    """Values every discard, for one role or for all. Bad input raises InputError.

    `score` is a board position such as "96*-104". `by` is the measure that orders the
    options: total, net or hand, or with a score win (then the default) or game-points.
    """
    rules = rules_for(variant)
    hand = parse_deal(cards, rules)
    position = None
    if score is not None:
        position, role = parse_position(score, role, rules)
    return analyse_hand(hand, role, opponent_for(opponent, rules), position, by)


def analyse_hand(
    hand: Hand, role: str | None, opponent: Opponent, position: Position | None, by: str | None
) -> Analysis:
    """The same, for a deal that has been checked and sorted."""
    rules = opponent.rules
    by = measure_for(by, scored=position is not None)
    appraisals = [appraise(hand, each, opponent) for each in rules.roles_for(role)]
    if position is not None:
        from cribstats.analysis.winning.after_throw import discard_races, win_chances

        for appraisal in appraisals:
            races = discard_races(appraisal, position=position)
            appraisal.values.update(win_chances(races, appraisal.role, position, rules))
    return Analysis(appraisals, by, position)


def measure_for(by: str | None, scored: bool) -> str:
    """The name of the column that orders the rows."""
    if by is None:
        return "win" if scored else "total"
    if str(by).replace("_", "-") not in MEASURES:
        raise InputError(f"Cannot order by {quoted(by)}: choose {one_of(MEASURES)}.")
    column = by.replace("-", "_")
    if column in WIN_COLUMNS and not scored:
        raise InputError(f"Ordering by {by} needs a score, such as --score 96-104.")
    return column


def rank_options(appraisal: Appraisal, by: str) -> Ranking:
    values, hand = appraisal.values, appraisal.hand
    measures = [by, *(name for name in ("game_points", "total") if name in values and name != by)]
    order, ranks = order_by([values[name] for name in measures])
    loss = np.where(ranks > 1, values[by].max() - values[by], 0)
    nothing = [None] * len(order)
    numbers = [
        values[name].tolist() if name in values else nothing for name in Option._fields[4:-1]
    ]
    name = {card: hand.name(card) for card in hand.cards}.__getitem__
    rows = list(
        zip(
            [appraisal.role] * len(order),
            ranks.tolist(),
            [" ".join(map(name, throw)) for throw in appraisal.throws],
            [" ".join(map(name, keep)) for keep in appraisal.keeps],
            *numbers,
            loss.tolist(),
            strict=True,
        )
    )
    places = order.tolist()
    return Ranking(appraisal, places, [Option._make(rows[place]) for place in places])
