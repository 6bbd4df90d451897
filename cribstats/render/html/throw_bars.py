"""A bar for each throw, for the site to draw: its points in parts, or with a score its chance."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.skunks import figure_at_issue
from cribstats.render.stakes_words import FIGURES, figure_text
from cribstats.stakes import PLAYED_FOR

_PARTS = ("hand", "crib", "pegging")


class Picture(NamedTuple):
    parts: list[str]  # what each piece of a bar is
    caption: str
    figures: list[str]  # for each throw: what its bar comes to
    bars: list[list[tuple[float, float]]]  # each piece's start and width, in per cent of a row


def picture_of(ranked: RankedThrows) -> Picture:
    return _chances(ranked) if ranked.by in PLAYED_FOR else _points(ranked)


def _points(ranked: RankedThrows) -> Picture:
    share = ranked.values.opponent.rules.crib_share(ranked.values.role)
    points = np.array([(one.hand, share * one.crib, one.pegging) for one in ranked.options])
    gained, lost = np.maximum(points, 0), np.minimum(points, 0)
    starts = np.where(points > 0, gained.cumsum(axis=1) - points, lost.cumsum(axis=1))
    caption = "Points to you run right, and points to them left." if lost.any() else ""
    figures = [f"{getattr(option, ranked.by):z.2f}" for option in ranked.options]
    return Picture(list(_PARTS), caption, figures, _scaled(starts, abs(points)))


def _chances(ranked: RankedThrows) -> Picture:
    name = figure_at_issue(ranked.options, ranked.by)
    values = np.array([[getattr(option, name)] for option in ranked.options])
    # The differences are small, so a bar starts a little short of the least of them.
    lengths = values - values.min() + 0.1 * np.ptp(values) + 1e-3
    figures = [figure_text(value, name) for value in values[:, 0]]
    caption = "The bars show the differences, and do not start from nothing."
    return Picture([FIGURES[name]], caption, figures, _scaled(0 * lengths, lengths))


def _scaled(starts: np.ndarray, widths: np.ndarray) -> list[list[tuple[float, float]]]:
    left, right = starts.min(), (starts + widths).max()
    pieces = 100 * np.stack([starts - left, widths], axis=-1) / (right - left)
    return [list(map(tuple, row)) for row in pieces.round(2).tolist()]
