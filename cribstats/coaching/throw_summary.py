"""The `summary` in the JSON of a review: its throws alone, added up in points and in win chance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from cribstats.rules import ROLES, Role

Decision = dict[str, Any]  # a row of the review, by column name


class Tally(NamedTuple):
    decisions: int
    best_share: float  # of choices that were best on points
    mean_loss: float
    mean_win_loss: float | None
    win_best_share: float | None  # of choices with a score that were best for the game


class Habit(NamedTuple):
    kind: str
    times: int
    loss: float
    win_loss: float


class Luck(NamedTuple):
    """Over the decisions that have a starter."""

    decisions: int
    luck: float
    loss: float


class Summary(NamedTuple):
    overall: Tally
    roles: dict[Role, Tally]
    kinds: list[Habit]  # the costliest first
    cut: Luck | None


def summarise(decisions: Sequence[Decision]) -> Summary:
    roles = {
        role: _tally(own)
        for role in ROLES
        if (own := [row for row in decisions if row["role"] == role])
    }
    kinds = []
    for kind, times in Counter(row["kind"] for row in decisions if row["kind"]).items():
        alike = [row for row in decisions if row["kind"] == kind]
        losses = (sum(row.get(name) or 0.0 for row in alike) for name in ("loss", "win_loss"))
        kinds.append(Habit(kind, times, *losses))
    luck = luck_of_cuts((row.get("luck"), row["loss"]) for row in decisions)
    kinds.sort(key=lambda habit: (-round(habit.loss, 9), habit.kind))
    return Summary(_tally(decisions), roles, kinds, luck)


def luck_of_cuts(decisions: Iterable[tuple[float | None, float]]) -> Luck | None:
    """From each decision's luck, if it has a starter, and its loss in points."""
    cut = [(luck, loss) for luck, loss in decisions if luck is not None]
    return Luck(len(cut), *map(sum, zip(*cut, strict=True))) if cut else None


def costliest_lines(decisions: Sequence[Decision], top: int) -> list[int]:
    """Points given up on purpose, to win more often, are no mistake."""
    mistakes = [row for row in decisions if row["kind"] and row["loss"]]
    return [row["line"] for row in sorted(mistakes, key=lambda row: -row["loss"])[:top]]


def _tally(decisions: Sequence[Decision]) -> Tally:
    win_losses = [row["win_loss"] for row in decisions if row.get("win_loss") is not None]
    return Tally(
        len(decisions),
        fmean(row["rank"] == 1 for row in decisions),
        fmean(row["loss"] for row in decisions),
        fmean(win_losses) if win_losses else None,
        fmean(loss == 0 for loss in win_losses) if win_losses else None,
    )
