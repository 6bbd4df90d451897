"""A bar for each throw, for the site to draw: its points in parts, or with a score its chance."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.skunks import in_doubt, skunks_shown
from cribstats.render.stakes_words import chance_cells
from cribstats.stakes import PLAYED_FOR
from cribstats.words import unit_of

_PARTS = ("hand", "crib", "pegging")
_SKUNKS = {"skunk": "giving a skunk", "skunked": "being skunked"}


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
    """Of a skunk, if the game is all but decided."""
    name, skunks = ranked.by, skunks_shown(ranked.options, ranked.by)
    if name == "win" and skunks and not in_doubt(ranked.best.win or 0):
        name = skunks[0]
    what = (
        f"chance of {_SKUNKS.get(name, 'winning')}"
        if name == "win" or name in _SKUNKS
        else unit_of(name)
    )
    cells = [
        chance_cells(option, ranked.by, [name] * (name in _SKUNKS)) for option in ranked.options
    ]
    values = np.array([[getattr(option, name)] for option in ranked.options])
    # The differences are small, so a bar starts a little short of the least of them.
    lengths = values - values.min() + 0.1 * np.ptp(values) + 1e-3
    figures = [list(each.values())[-1] for each in cells]
    caption = "The bars show the differences, and do not start from nothing."
    return Picture([what], caption, figures, _scaled(0 * lengths, lengths))


def _scaled(starts: np.ndarray, widths: np.ndarray) -> list[list[tuple[float, float]]]:
    left, right = starts.min(), (starts + widths).max()
    pieces = 100 * np.stack([starts - left, widths], axis=-1) / (right - left)
    return [list(map(tuple, row)) for row in pieces.round(2).tolist()]
