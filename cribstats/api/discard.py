"""`analyse`: every discard from one deal, best first."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cribstats.analysis.throw_advice import Option, RankedThrows, rank_throws
from cribstats.api.arguments import Score, measure_for, position_and_roles
from cribstats.errors import InputError, one_of, quoted
from cribstats.formats.blocks import as_html
from cribstats.formats.records import Columns, columns_from, columns_of, frame_of, rows_of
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
    """Values every discard from a dealt hand, and returns them ranked in an `Analysis`. With no
    role, it answers for every role. Bad input raises InputError.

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
    return Analysis([rank_throws(hand, each, rival, position, by) for each in roles])


class Analysis:
    """The result of `analyse`. In Jupyter it shows as a table.

    The command, the charts and the site all show this one record.
    """

    def __init__(self, rankings: list[RankedThrows]) -> None:
        self.rankings = rankings  # one for each role. They are the package's own, and may change
        self.roles = tuple(ranked.values.role for ranked in rankings)
        self._hand, self._rival = rankings[0].values.hand, rankings[0].values.opponent
        self.cards, self.by = str(self._hand), rankings[0].by
        self.opponent, self.variant = self._rival.name, self._rival.rules.name

    @property
    def options(self) -> list[Option]:
        """Every discard, role by role, best first. Ties share a rank."""
        return [option for ranked in self.rankings for option in ranked.options]

    @property
    def best(self) -> Option:
        return self._only_role().best

    def option(self, discard: Cards) -> Option:
        """Returns the figures for throwing these cards, such as its hand, crib and loss."""
        return self._only_role().option_for(parse_throw(discard, self._hand, self._rival.rules))

    def joint(self, discard: Cards | None = None) -> np.ndarray:
        """Returns the joint distribution of the hand's and the crib's scores after this discard, or
        after the best one: a 30 by 30 array of chances, as [hand's points, crib's points]."""
        ranked = self._only_role()
        option = ranked.best if discard is None else self.option(discard)
        return np.array(ranked.values.joint[ranked.place_of(option)])

    def for_role(self, role: str) -> "Analysis":
        if plain_name(role) not in self.roles:
            raise InputError(f"This analysis is for {one_of(self.roles)}, not {quoted(role)}.")
        return Analysis([self.rankings[self.roles.index(plain_name(role))]])

    def to_frame(self) -> "pd.DataFrame":
        """Returns a DataFrame with a row for each discard and role, and a column for each field of
        `Option`. The chances of winning are left out if there is no score."""
        frame = frame_of([option_columns(self)])
        frame.attrs = about(self._rival)
        return frame

    def explain(
        self, other: Cards | None = None
    ) -> "ThrowExplanation | ThrowComparison | EachRole":
        """Returns an explanation of why the best throw is best, or of how it compares with an
        `other` throw. The result prints as text, and has the figures as fields.

        With several roles, it returns a tuple with one for each.
        """
        from cribstats.coaching.throw_explanation import EachRole, compare_throws, explain_throw

        if len(self.roles) > 1:
            return EachRole([self.for_role(role).explain(other) for role in self.roles])
        ranked = self._only_role()
        return (
            explain_throw(ranked) if other is None else compare_throws(ranked, self.option(other))
        )

    def __repr__(self) -> str:
        bests = (ranked.best for ranked in self.rankings)
        throws = ", ".join(f"{best.role} throws {best.discard}" for best in bests)
        sampled = " (sampled)" if self._rival.sampling else ""
        return f"<Analysis of {self.cards} against {self.opponent}{sampled}: {throws}>"

    def _repr_html_(self) -> str:
        frame = Analysis([ranked.distinct() for ranked in self.rankings]).to_frame()
        brief = [name for name in frame.columns if not name.endswith(("_min", "_max", "_sd"))]
        table = frame[brief].to_html(index=False, float_format="{:.3f}".format)
        sampling = self._rival.sampling
        return table + as_html([f"Opponent: {self.opponent}. {sampling}"] if sampling else [])

    def _only_role(self) -> RankedThrows:
        if len(self.roles) > 1:
            raise InputError(
                "The best discard depends on the role: pass role= to analyse, or call "
                "for_role('dealer') first."
            )
        return self.rankings[0]


def option_columns(analysis: Analysis, top: int | None = None) -> Columns:
    """Returns the table of throws for CSV, JSON or a DataFrame, as columns by name. It has a row
    for each of a role's `top` throws, or for all of them."""
    rows = [option for ranked in analysis.rankings for option in ranked.options[:top]]
    return columns_of(rows, analysis.rankings[0].columns)


def joint_columns(analysis: Analysis, top: int | None) -> Columns:
    """Returns the table that `discard --joint` writes, as columns by name. For each throw, it has a
    row with the chance of each possible pair of scores in the hand and the crib."""
    rows = [
        (option.role, option.discard, hand, crib, chance)
        for ranked in analysis.rankings
        for option in ranked.options[:top]
        for hand, chances in enumerate(ranked.values.joint[ranked.place_of(option)].tolist())
        for crib, chance in enumerate(chances)
        if chance
    ]
    return columns_from(rows, ["role", "discard", "hand", "crib", "chance"])


def discard_record(analysis: Analysis, top: int | None, joint: bool) -> dict[str, Any]:
    """The analysis as the object that `discard --format json` writes."""
    ranked = analysis.rankings[0]
    record = {
        "cards": analysis.cards,
        "suited": ranked.values.hand.suited,
        "variant": analysis.variant,
        "opponent": analysis.opponent,
        "score": ranked.position,
        "by": analysis.by,
        "basis": ranked.basis,
        "discards": rows_of(option_columns(analysis, top)),
    }
    if sampling := ranked.values.opponent.sampling:
        record["sampling"] = sampling
    if joint:
        record["joint"] = rows_of(joint_columns(analysis, top))
    return record
