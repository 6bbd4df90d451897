"""`review`: grades the discards in a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from cribstats.analysis.throw_advice import RankedThrows, rank_throws
from cribstats.api.arguments import opponent_from, opponent_name
from cribstats.api.batch import FIRST_COLUMNS, unclashing, with_faults
from cribstats.coaching.decisions import decision_of
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.hand_file import Fault, HandFile, open_hands
from cribstats.formats.reading.sources import Source
from cribstats.formats.records import Columns, columns_of, frame_of
from cribstats.models.opponents import Opponent
from cribstats.progress import Progress, quietly
from cribstats.rules import DEFAULT_OPPONENT, rules_for

if TYPE_CHECKING:
    import pandas as pd

_ALWAYS = (*FIRST_COLUMNS, "best", "loss", "kind", "reason")
_WITH_SCORE = ("score", "win", "game_points", "win_best", "win_loss")
_WITH_STARTER = ("starter", "luck")


def review(
    file: Source,
    role: str | None = None,
    *,
    opponent: str | Opponent = DEFAULT_OPPONENT,
    variant: str = "standard",
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """The rows of `cribstats review`. Bad rows are treated as in `batch`."""
    faults: list[Fault] = []
    with open_hands(file, rules_for(variant), role, choices=True) as hands:
        columns = review_columns(hands, opponent, faults.append, progress)
    return with_faults(review_frame(columns, opponent), faults, hands)


def review_frame(columns: Columns, opponent: str | Opponent) -> "pd.DataFrame":
    frame = frame_of([columns])
    frame.attrs = {"table": "review", "opponent": opponent_name(opponent, "win_loss" in columns)}
    return frame


def review_columns(
    hands: HandFile, opponent: str | Opponent, on_fault: Callable[[Fault], None], progress: Progress
) -> Columns:
    entries = list(hands.good_entries(on_fault))
    decisions = []
    for entry in entries:
        decisions.append(decision_of(entry, throws_of(entry, opponent)))
        progress(len(decisions), len(entries))
    names = list(_ALWAYS)
    if any(entry.position for entry in entries):
        names += _WITH_SCORE
    if any(entry.starter for entry in entries):
        names += _WITH_STARTER
    others = unclashing(hands.other_names, [*_ALWAYS, *_WITH_SCORE, *_WITH_STARTER])
    passed = {name: [entry.others[at] for entry in entries] for at, name in enumerate(others)}
    return columns_of(decisions, names) | passed


def throws_of(entry: Entry, opponent: str | Opponent) -> RankedThrows:
    assert entry.role  # the reader was asked for choices
    rival = opponent_from(opponent, entry.rules, scored=entry.position is not None)
    return rank_throws(entry.hand, entry.role, rival, entry.position)
