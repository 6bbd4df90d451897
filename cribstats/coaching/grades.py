"""Grades one throw or one card: what it cost, what was better and why."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.card_advice import RankedCards
from cribstats.analysis.discard.point_sources import crib_by_starter
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import Card, card_of, cards_of_rank
from cribstats.coaching.comparison import Comparison, compare
from cribstats.notation import Written

_SLIGHT = 0.0005  # a loss of winning chances that would print as none
_WORTH_A_REMARK = 0.25  # points lost by one card


class Standing(NamedTuple):
    """A choice beside the best, in one measure. A choice that ties for best is its own best."""

    choice: Option
    best: Option


class GradedThrow(NamedTuple):
    for_points: Standing
    for_game: Standing | None  # with a score
    comparison: Comparison | None  # with the best for points, if the throw is a mistake and worse
    board_matters: bool  # it is a mistake, and the best for points is not the mend
    luck: float | None  # with a starter

    @property
    def kind(self) -> str | None:
        """The habit behind a mistake. Points given up to win more often are no mistake."""
        if self.comparison:
            return self.comparison.habit
        return "ignoring the board" if self.board_matters else None


class GradedCard(NamedTuple):
    card: str
    best: str
    loss: float  # the points by which `best` pegs better
    win_loss: float | None  # with a score

    @property
    def is_mistake(self) -> bool:
        return self.loss >= _WORTH_A_REMARK


def grade_throw(
    ranked: RankedThrows, throw: tuple[Card, ...], starter: Written | None = None
) -> GradedThrow:
    on_points = ranked.ordered_by("total")
    for_points = _standing(on_points, throw)
    for_game = _standing(ranked.ordered_by("win"), throw) if ranked.position else None

    is_mistake = (for_game or for_points).choice.rank > 1
    comparison = None
    if is_mistake and for_points.choice.rank > 1:
        comparison = compare(on_points, for_points.best, for_points.choice)
    board_matters = (
        for_game is not None
        and for_game.choice.loss >= _SLIGHT
        and for_game.best.discard != for_points.best.discard
    )
    luck = _luck_of_cut(ranked.values, throw, starter) if starter else None
    return GradedThrow(for_points, for_game, comparison, board_matters, luck)


def grade_card(ranked: RankedCards, card: str) -> GradedCard:
    at = [advice.card for advice in ranked.advice].index(card)
    loss = ranked.point_losses[at] - ranked.point_losses[0]
    win_loss = ranked.win_losses[at] if ranked.win_losses else None
    return GradedCard(card, ranked.advice[0].card, loss, win_loss)


def _standing(ranked: RankedThrows, throw: tuple[Card, ...]) -> Standing:
    choice = ranked.option_for(throw)
    return Standing(choice, choice if choice.rank == 1 else ranked.best)


def _luck_of_cut(values: ThrowValues, throw: tuple[Card, ...], starter: Written) -> float:
    """The net that this starter gave, less its average. The crib's other cards stay unknown."""
    place, (rank, suit) = values.throws.index(throw), starter
    share = values.opponent.rules.crib_share(values.role)
    nets = values.hands[place] + share * crib_by_starter(values, place)
    cards = list(cards_of_rank(rank)) if suit is None else [card_of(rank, suit)]
    given = np.average(nets[cards], weights=values.starters[cards])
    return float(given - values.figures["net"][place])
