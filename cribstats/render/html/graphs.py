"""Places the points of the page's graphs. Across and down are in per cent of the plot."""

from collections.abc import Sequence
from typing import NamedTuple

from cribstats.coaching.games import ReviewedGame, Step
from cribstats.coaching.review import Group, Rate


class Mark(NamedTuple):
    across: float
    down: float
    down_from: float  # where the line stood before the mistake
    step: Step

    @property
    def size(self) -> float:
        """The dot's radius in pixels: larger for a costlier mistake, up to a limit."""
        return round(min(3.5 + 1.2 * abs(self.down - self.down_from) ** 0.5, 8), 1)


class GameGraph(NamedTuple):
    line: str  # the points of an SVG polyline
    deals: list[tuple[float, float]]  # where each starts, and its width
    mistakes: list[Mark]


def game_graph(game: ReviewedGame) -> GameGraph:
    """Each deal has the same width, and its steps share it evenly."""
    width = 100 / len(game.deals)
    points, mistakes = [(0.0, _down(game.steps[0].win))], []
    for deal in range(len(game.deals)):
        steps = [step for step in game.steps[1:] if step.deal == deal]
        for at, step in enumerate(steps, 1):
            across, down = round(width * (deal + at / len(steps)), 2), _down(step.win)
            if step.is_mistake:
                mistakes.append(Mark(across, down, points[-1][1], step))
            points.append((across, down))
    deals = [(round(deal * width, 2), round(width, 2)) for deal in range(len(game.deals))]
    return GameGraph(" ".join(f"{across},{down}" for across, down in points), deals, mistakes)


def bar_widths(values: Sequence[float]) -> list[float]:
    most = max(values, default=0) or 1
    return [round(100 * value / most, 1) for value in values]


def trend_bars(
    groups: Sequence[Group], rates: Sequence[Rate]
) -> list[tuple[Group, tuple[float, ...]]]:
    """Each group, with the width of its bar for each of the `rates`."""
    columns = [bar_widths([group.loss_like(rate) or 0 for group in groups]) for rate in rates]
    return list(zip(groups, zip(*columns, strict=True), strict=True))


def _down(win: float) -> float:
    return round(100 * (1 - min(max(win, 0), 1)), 2)
