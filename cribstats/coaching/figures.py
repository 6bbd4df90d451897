"""Rounds figures so that those which are printed together add up as printed.

There is one rule: a difference is the difference of the printed figures. So a cost is the gap
between two rounded figures, a part is the gap between two rounded running totals, and a total of
costs is the sum of the printed ones. Files and Python get every figure unrounded.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import fsum
from typing import NamedTuple, Protocol

from cribstats.analysis.ranking import TIE
from cribstats.analysis.throw_advice import Option
from cribstats.stakes import COLUMNS, PLAYED_FOR
from cribstats.words import loss_text, loss_with_unit, percent

_TRACE = 1e-7  # stands for an amount that is too small to print, and yet is not nothing


class Valued(Protocol):
    """A throw or a card, with its chances if there is a score."""

    @property
    def win(self) -> float | None: ...
    @property
    def skunk(self) -> float | None: ...
    @property
    def skunked(self) -> float | None: ...


def gap(figure: float, other: float, digits: int = 2) -> float:
    """Returns `figure` less `other`, rounding each first, so that a printed difference agrees with
    the two printed figures.

    >>> gap(1.004, 0.996), gap(1.006, 1.004)
    (0.0, 0.01)
    """
    return round(round(figure, digits) - round(other, digits), digits)


def parts_of(parts: Iterable[float], digits: int = 2, total: float | None = None) -> list[float]:
    """The parts, rounded so as to add up to their rounded sum, or to `total` if that is given.

    >>> parts_of([0.334, 0.333, 0.333])
    [0.33, 0.34, 0.33]
    """
    running = [0, *accumulate(parts)]
    running[-1] = running[-1] if total is None else total
    return [gap(after, before, digits) for before, after in pairwise(running)]


def percents_of(chances: Sequence[float], total: float | None = None) -> list[str]:
    """Whole percentages that add up as printed. Only a certainty prints as 0% or 100%."""
    return [
        percent(min(max(part, _TRACE), 1 - _TRACE) if 0 < chance < 1 else part, 0)
        for chance, part in zip(chances, parts_of(chances, 2, total), strict=True)
    ]


class Points(NamedTuple):
    """A throw's points as printed. `crib` is my share of it, so it is negative if it is theirs."""

    hand: float
    crib: float
    net: float
    pegging: float
    total: float


def points_of(option: Option, by: str) -> Points:
    """Returns a throw's hand, crib, net, pegging and total, rounded so that they add up in print.
    The crib absorbs the rounding, so equal hands look equal and the order of the throws shows."""
    hand, pegging = round(option.hand, 2), round(option.pegging, 2)
    net = round(option.net, 2) if by == "net" else gap(option.total, pegging)
    return Points(hand, gap(net, hand), net, pegging, round(net + pegging, 2))


def gains_of(better: Option, worse: Option, by: str) -> Points:
    """Returns how far the `better` throw is ahead of the `worse` in hand, crib, net, pegging and
    total. They are differences of rounded figures, so an explanation agrees with the table."""
    return Points(*map(gap, points_of(better, by), points_of(worse, by)))


class PrintedCost(NamedTuple):
    """What a choice loses against the best, rounded for printing.

    Stakes that give nothing for a skunk still weigh one at a hundredth of a win. No column shows
    that weight, so its part of the cost is kept apart in `for_skunks`.
    """

    by: str
    lost: float  # in the figure that `by` names
    for_skunks: float = 0

    @property
    def in_all(self) -> float:
        return self.lost + self.for_skunks

    @property
    def names_skunks(self) -> bool:
        return bool(round(self.for_skunks, _digits(self.by)))

    def __str__(self) -> str:
        """The cost in words, such as "1.8% in winning chances, plus 0.5% for skunks"."""
        if not self.names_skunks:
            return loss_with_unit(max(self.lost, _TRACE * (self.for_skunks > 0)), self.by)
        lost = loss_with_unit(abs(self.lost), self.by)
        skunks = f"{loss_text(abs(self.for_skunks), self.by)} for skunks"
        if self.lost < 0:
            return f"{skunks}, less {lost}"
        return f"{lost}, {'plus' if self.for_skunks > 0 else 'less'} {skunks}"


def cost_of(best: Valued, other: Valued, by: str) -> PrintedCost:
    """Returns what a throw or card loses to the best, as the difference of their printed figures.
    `by` names the attribute to compare, such as "win", a throw's "total" or a card's "value"."""
    ahead, behind = getattr(best, by), getattr(other, by)
    lost = gap(ahead, behind, _digits(by)) or _trace_of(ahead - behind)
    if by not in PLAYED_FOR:
        return PrintedCost(by, lost)
    weights = [
        PLAYED_FOR[by].worth(*chances) - COLUMNS[by].worth(*chances)
        for chances in ((one.win or 0, one.skunk or 0, one.skunked or 0) for one in (best, other))
    ]
    return PrintedCost(by, lost, _rounded(weights[0] - weights[1], by))


def total_cost(costs: Sequence[PrintedCost], by: str, games: int = 1) -> PrintedCost:
    """Adds up the rounded costs of some choices, and divides by `games`. A review's total then
    agrees with the costs that it lists."""
    lost, for_skunks = fsum(cost.lost for cost in costs), fsum(cost.for_skunks for cost in costs)
    return PrintedCost(by, _rounded(lost / games, by), _rounded(for_skunks / games, by))


def _rounded(loss: float, by: str) -> float:
    return round(loss, _digits(by)) or _trace_of(loss)


def _trace_of(loss: float) -> float:
    """A tiny stand-in for a loss that rounds to nothing, so that it prints as "<0.01"."""
    return _TRACE if loss > TIE else 0


def _digits(by: str) -> int:
    """Returns how many decimals to round the figure named `by` to: three for a chance of winning,
    game points or net games, and two for points."""
    return 3 if by in PLAYED_FOR else 2
