"""`review`: grades the discards in a file, and sums them up."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from cribstats.api.batch import FIRST_COLUMNS, unclashing, with_faults
from cribstats.api.discard import Analysis, analyse_hand
from cribstats.coaching.grades import grade, luck_of_cut
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.hand_file import Fault, HandFile, open_hands
from cribstats.formats.reading.sources import Source
from cribstats.formats.records import Columns, columns_of, frame_of
from cribstats.models.opponents import opponent_for
from cribstats.notation import card_name
from cribstats.progress import Progress, quietly
from cribstats.rules import DEFAULT_OPPONENT, rules_for

if TYPE_CHECKING:
    import pandas as pd

Decision = dict[str, Any]  # a row of the review, by column name

_ALWAYS = (*FIRST_COLUMNS, "best", "loss", "kind", "reason")
_WITH_SCORE = ("score", "win", "game_points", "win_best", "win_loss")
_WITH_STARTER = ("starter", "luck")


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
    roles: dict[str, Tally]
    kinds: list[Habit]  # the costliest first
    cut: Luck | None


def review(
    file: Source,
    role: str | None = None,
    *,
    opponent: str = DEFAULT_OPPONENT,
    variant: str = "standard",
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """The rows of `cribstats review`. Bad rows are treated as in `batch`."""
    faults: list[Fault] = []
    with open_hands(file, rules_for(variant), role, choices=True) as hands:
        columns = review_columns(hands, opponent, faults.append, progress)
    return with_faults(review_frame(columns, opponent), faults, hands)


def review_frame(columns: Columns, opponent: str) -> "pd.DataFrame":
    frame = frame_of([columns])
    frame.attrs = {"table": "review", "opponent": opponent}
    return frame


def review_columns(
    hands: HandFile, opponent: str, on_fault: Callable[[Fault], None], progress: Progress
) -> Columns:
    entries = list(hands.good_entries(on_fault))
    decisions = []
    for entry in entries:
        decisions.append(decision_of(entry, analysis_of(entry, opponent)))
        progress(len(decisions), len(entries))
    names = list(_ALWAYS)
    if any(entry.position for entry in entries):
        names += _WITH_SCORE
    if any(entry.starter for entry in entries):
        names += _WITH_STARTER
    others = unclashing(hands.other_names, [*_ALWAYS, *_WITH_SCORE, *_WITH_STARTER])
    passed = {name: [entry.others[at] for entry in entries] for at, name in enumerate(others)}
    return columns_of(decisions, names) | passed


def analysis_of(entry: Entry, opponent: str) -> Analysis:
    model = opponent_for(opponent, entry.rules)
    return analyse_hand(entry.hand, entry.role, model, entry.position, None)


def decision_of(entry: Entry, analysis: Analysis) -> Decision:
    assert entry.throw and entry.role  # the reader was asked for choices
    graded = grade(analysis, entry.throw)
    row = {"line": entry.line, "cards": analysis.cards} | graded.choice._asdict() | graded._asdict()
    if entry.position:
        row["score"] = entry.position.text(entry.role)
    if entry.starter:
        row["starter"] = card_name(entry.starter)
        row["luck"] = luck_of_cut(analysis._appraisals[0], entry.throw, entry.starter)
    return row


def summarise(decisions: Sequence[Decision]) -> Summary:
    """There must be at least one decision."""
    roles = {
        role: _tally(own)
        for role in ("dealer", "pone", "partner")
        if (own := [row for row in decisions if row["role"] == role])
    }
    kinds = []
    for kind, times in Counter(row["kind"] for row in decisions if row["kind"]).items():
        alike = [row for row in decisions if row["kind"] == kind]
        losses = (sum(row.get(name) or 0.0 for row in alike) for name in ("loss", "win_loss"))
        kinds.append(Habit(kind, times, *losses))
    cut = [row for row in decisions if row.get("luck") is not None]
    luck = Luck(len(cut), *(sum(row[name] for row in cut) for name in ("luck", "loss")))
    kinds.sort(key=lambda habit: (-round(habit.loss, 9), habit.kind))
    return Summary(_tally(decisions), roles, kinds, luck if cut else None)


def costliest(decisions: Sequence[Decision], by: str, top: int) -> list[Decision]:
    """Points given up on purpose, to win more often, are no mistake."""
    mistakes = [row for row in decisions if row["kind"] and row.get(by)]
    return sorted(mistakes, key=lambda row: -row[by])[:top]


def _tally(decisions: Sequence[Decision]) -> Tally:
    win_losses = [row["win_loss"] for row in decisions if row.get("win_loss") is not None]
    return Tally(
        len(decisions),
        fmean(row["rank"] == 1 for row in decisions),
        fmean(row["loss"] for row in decisions),
        fmean(win_losses) if win_losses else None,
        fmean(loss == 0 for loss in win_losses) if win_losses else None,
    )
