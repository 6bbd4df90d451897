"""`analyse`: every discard from one deal, best first."""

from typing import TYPE_CHECKING, cast

import numpy as np

from cribstats.analysis.throw_advice import Option, RankedThrows, ThrowAdvice, advise_on_throw
from cribstats.api.arguments import Score, measure_for, position_and_roles
from cribstats.errors import InputError, one_of, quoted
from cribstats.game.opponents import OpponentGiven, about, opponent_from
from cribstats.notation import Cards, parse_deal, parse_throw
from cribstats.rules import DEFAULT_OPPONENT, plain_name, rules_for
from cribstats.system.progress import ProgressGiven, reporting

if TYPE_CHECKING:
    import pandas as pd

    from cribstats.coaching.throw_explanation import EachRole, ThrowComparison, ThrowExplanation
    from cribstats.game.view import View


def analyse(
    cards: "Cards | View",
    role: str | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    score: Score | None = None,
    by: str | None = None,
    progress: ProgressGiven = None,
) -> "Analysis":
    """Values every discard, for one role or for all. Bad input raises InputError.

    `score` is a board position such as "96*-104". `by` is the measure that orders the
    options: total, net or hand, or with a score win (then the default), game-points or net-games.
    `opponent` may be a player of your own, and `progress` is for tabulating its throws.
    A player's `View` gives the cards, role, score and variant.
    """
    if hasattr(cards, "legal"):  # a View, which is slow to import
        from cribstats.game.view import score_of

        view = cast("View", cards)
        if view.starter is not None:
            raise InputError("This view is of the play, not of a throw. Give it to peg.")
        cards, role, score, variant = view.hand, view.role, score or score_of(view), view.variant
    rules = rules_for(variant)
    hand = parse_deal(cards, rules)
    position, roles = position_and_roles(score, role, rules)
    by = measure_for(by, scored=position is not None)
    with reporting(progress, "deals") as report:
        rival = opponent_from(opponent, rules, position is not None, report)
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
        ranked, advice = self._only_role(), self._advice
        return ranked.option_for(parse_throw(discard, advice.hand, advice.opponent.rules))

    def joint(self, discard: Cards | None = None) -> np.ndarray:
        """The chance of [hand's points, crib's points], 30 by 30, for a discard or the best."""
        ranked = self._only_role()
        option = ranked.best if discard is None else self.option(discard)
        return np.array(ranked.values.joint[ranked.place_of(option)])

    def for_role(self, role: str) -> "Analysis":
        for ranked in self._advice.roles:
            if ranked.values.role == plain_name(role):
                return Analysis(self._advice._replace(roles=[ranked]))
        raise InputError(f"This analysis is for {one_of(self.roles)}, not {quoted(role)}.")

    def to_frame(self) -> "pd.DataFrame":
        """A row for each of the `options`, with a column for each field of Option that is known."""
        frame = self._frame(self.options)[self._advice.columns]
        frame.attrs = about(self._advice.opponent)
        return frame

    def explain(
        self, other: Cards | None = None
    ) -> "ThrowExplanation | ThrowComparison | EachRole":
        """Why the best throw is best, or how it compares with an `other` one, as a record.

        With several roles, it is a tuple of them.
        """
        from cribstats.coaching.throw_explanation import EachRole, compare_throws, explain_throw

        advice, each = self._advice, list["ThrowExplanation | ThrowComparison"]()
        for ranked in advice.roles:
            if other is None:
                each.append(explain_throw(ranked))
            else:
                throw = parse_throw(other, advice.hand, advice.opponent.rules)
                each.append(compare_throws(ranked, ranked.option_for(throw)))
        return each[0] if len(each) == 1 else EachRole(each)

    def __repr__(self) -> str:
        bests = (ranked.best for ranked in self._advice.roles)
        throws = ", ".join(f"{best.role} throws {best.discard}" for best in bests)
        sampled = " (sampled)" * bool(self._advice.opponent.sampling)
        return f"<Analysis of {self.cards} against {self.opponent}{sampled}: {throws}>"

    def _repr_html_(self) -> str:
        from html import escape

        shown = [option for ranked in self._advice.roles for option in ranked.distinct().options]
        brief = [
            name for name in self._advice.columns if not name.endswith(("_min", "_max", "_sd"))
        ]
        table = self._frame(shown)[brief].to_html(index=False, float_format="{:.3f}".format)
        sampling = self._advice.opponent.sampling
        return table + f"<p>Opponent: {escape(self.opponent)}. {sampling}</p>" * bool(sampling)

    @staticmethod
    def _frame(options: list[Option]) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(options)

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
