"""Lays out the bars and graphs that a web page draws. Positions are in per cent of the plot."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.deal_review import Decision
from cribstats.coaching.review import ReviewedGame
from cribstats.coaching.skunks import FIGURES, figure_at_issue, figure_text
from cribstats.stakes import PLAYED_FOR

PARTS = ("hand", "crib", "pegging")


class Bar(NamedTuple):
    label: str
    text: str  # the figure
    width: float


class Mark(NamedTuple):
    across: float
    down: float
    down_from: float  # where the line stood before the mistake
    mistake: Decision

    @property
    def size(self) -> float:
        """The dot's radius in pixels: larger for a costlier mistake, up to a limit."""
        return round(min(3.5 + 1.2 * abs(self.down - self.down_from) ** 0.5, 8), 1)


class GameGraph(NamedTuple):
    line: str  # the points of an SVG polyline
    deals: list[tuple[float, float]]  # where each starts, and its width
    mistakes: list[Mark]


def game_graph(game: ReviewedGame) -> GameGraph:
    """Lays out a review's graph of the chance of winning through a game: the line, each deal's span
    (all equally wide) and a dot for each mistake. Positions are in per cent of the plot."""
    width = 100 / len(game.deals)
    points, mistakes = [(0.0, _down(game.steps[0].win))], []
    for deal in range(len(game.deals)):
        steps = [step for step in game.steps[1:] if step.deal == deal]
        for at, step in enumerate(steps, 1):
            across, down = round(width * (deal + at / len(steps)), 2), _down(step.win)
            if step.mistake:
                mistakes.append(Mark(across, down, points[-1][1], step.mistake))
            points.append((across, down))
    deals = [(round(deal * width, 2), round(width, 2)) for deal in range(len(game.deals))]
    return GameGraph(" ".join(f"{across},{down}" for across, down in points), deals, mistakes)


def bars_of(rows: Mapping[str, tuple[float, str]]) -> list[Bar]:
    """Returns the bars of a web page's bar chart, with widths in per cent of the longest. `rows`
    maps each label to its value and the text to show for that value."""
    most = max((size for size, _ in rows.values()), default=0) or 1
    return [Bar(label, text, round(100 * size / most, 1)) for label, (size, text) in rows.items()]


def _down(win: float) -> float:
    return round(100 * (1 - min(max(win, 0), 1)), 2)


class ThrowBars(NamedTuple):
    parts: list[str]  # what each piece of a bar is
    caption: str
    figures: list[str]  # for each throw: what its bar comes to
    bars: list[list[tuple[float, float]]]  # each piece's start and width, in per cent of a row


def throw_bars(ranked: RankedThrows) -> ThrowBars:
    """Lays out the bar that the site draws beside each throw: its points in hand, crib and pegging,
    or with a score the figure that it is ranked by, such as the chance of winning."""
    return _chances(ranked) if ranked.by in PLAYED_FOR else _points(ranked)


def stacked_parts(ranked: RankedThrows) -> tuple[np.ndarray, np.ndarray]:
    """Lays out a stacked bar of hand, crib and pegging for each throw, with gains right of zero and
    losses left. Returns the left edges and the widths in points, each as [throw, part]."""
    share = ranked.values.crib_share
    points = np.array([(one.hand, share * one.crib, one.pegging) for one in ranked.options])
    gained, lost = np.maximum(points, 0), np.minimum(points, 0)
    return np.where(points > 0, gained.cumsum(axis=1) - points, lost.cumsum(axis=1)), abs(points)


def _points(ranked: RankedThrows) -> ThrowBars:
    starts, widths = stacked_parts(ranked)
    caption = "Points to you run right, and points to them left." if starts.min() < 0 else ""
    figures = [f"{getattr(option, ranked.by):z.2f}" for option in ranked.options]
    return ThrowBars(list(PARTS), caption, figures, _scaled(starts, widths))


def _chances(ranked: RankedThrows) -> ThrowBars:
    name = figure_at_issue(ranked.options, ranked.by)
    values = np.array([[getattr(option, name)] for option in ranked.options])
    # The differences are small, so a bar starts a little short of the least of them.
    lengths = values - values.min() + 0.1 * np.ptp(values) + 1e-3
    figures = [figure_text(value, name) for value in values[:, 0]]
    caption = "The bars show the differences, and do not start from nothing."
    return ThrowBars([FIGURES[name]], caption, figures, _scaled(0 * lengths, lengths))


def _scaled(starts: np.ndarray, widths: np.ndarray) -> list[list[tuple[float, float]]]:
    left, right = starts.min(), (starts + widths).max()
    pieces = 100 * np.stack([starts - left, widths], axis=-1) / (right - left)
    return [list(map(tuple, row)) for row in pieces.round(2).tolist()]
