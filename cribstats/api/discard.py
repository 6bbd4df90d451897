"""`analyse`: every discard from one deal, best first."""

from typing import TYPE_CHECKING

import numpy as np

from cribstats.analysis.throw_advice import Option, RankedThrows, ThrowAdvice, advise_on_throw
from cribstats.api.arguments import Score, measure_for, opponent_from, position_and_roles
from cribstats.errors import InputError, one_of, quoted
from cribstats.models.opponents import Opponent
from cribstats.notation import Cards, parse_choice, parse_deal
from cribstats.rules import DEFAULT_OPPONENT, rules_for

if TYPE_CHECKING:
    import pandas as pd


def analyse(
    cards: Cards,
    role: str | None = None,
    *,
    opponent: str | Opponent = DEFAULT_OPPONENT,
    variant: str = "standard",
    score: Score | None = None,
    by: str | None = None,
) -> "Analysis":
    """Values every discard, for one role or for all. Bad input raises InputError.

    `score` is a board position such as "96*-104". `by` is the measure that orders the
    options: total, net or hand, or with a score win (then the default) or game-points.
    """
    rules = rules_for(variant)
    hand = parse_deal(cards, rules)
    position, roles = position_and_roles(score, role, rules)
    scored = position is not None
    rival, by = opponent_from(opponent, rules, scored), measure_for(by, scored)
    return Analysis(advise_on_throw(hand, roles, rival, position, by))


class Analysis:
    """The result of `analyse`. In Jupyter it shows as a table."""

    def __init__(self, advice: ThrowAdvice) -> None:
        self._advice = advice
        self.by = advice.by
        self.cards = str(advice.hand)
        self.opponent = advice.opponent.name
        self.variant = advice.opponent.rules.name
        self.roles = tuple(ranked.values.role for ranked in advice.roles)

    @property
    def options(self) -> list[Option]:
        """Every discard, role by role, best first. Ties share a rank."""
        return [option for ranked in self._advice.roles for option in ranked.options]

    @property
    def best(self) -> Option:
        return self._only_role().best

    def option(self, discard: Cards) -> Option:
        """What throwing these cards is worth."""
        ranked, size = self._only_role(), self._advice.opponent.rules.thrown
        throw = tuple(sorted(parse_choice(discard, self._advice.hand)))
        if len(throw) != size:
            raise InputError(f"Throw {size} card{'s' * (size > 1)}, not {len(throw)}.")
        return ranked.option_for(throw)

    def joint(self, discard: Cards | None = None) -> np.ndarray:
        """The chance of [hand's points, crib's points], 30 by 30, for a discard or the best."""
        ranked = self._only_role()
        option = ranked.best if discard is None else self.option(discard)
        return np.array(ranked.values.joint[ranked.place_of(option)])

    def for_role(self, role: str) -> "Analysis":
        for ranked in self._advice.roles:
            if ranked.values.role == role:
                return Analysis(self._advice._replace(roles=[ranked]))
        raise InputError(f"This analysis is for {one_of(self.roles)}, not {quoted(role)}.")

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.options)[self._advice.columns]

    def __repr__(self) -> str:
        bests = (ranked.best for ranked in self._advice.roles)
        throws = ", ".join(f"{best.role} throws {best.discard}" for best in bests)
        return f"<Analysis of {self.cards} against {self.opponent}: {throws}>"

    def _repr_html_(self) -> str:
        frame = self.to_frame()
        brief = [name for name in frame.columns if not name.endswith(("_min", "_max", "_sd"))]
        return frame[brief].to_html(index=False, float_format="{:.3f}".format)

    def _only_role(self) -> RankedThrows:
        if len(self.roles) > 1:
            raise InputError(
                "The best discard depends on the role: pass role= to analyse, or call "
                "for_role('dealer') first."
            )
        return self._advice.roles[0]


def advice_of(analysis: Analysis) -> ThrowAdvice:
    """The record behind an analysis, for the package's own tables and charts."""
    return analysis._advice  # noqa: SLF001 - the one way in, so that the class shows users no more
