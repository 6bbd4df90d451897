"""Grades the throws in a player's file, or made at the keyboard, each as a row of a review."""

from typing import Any

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.grades import grade_throw
from cribstats.coaching.wording import reason_for
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name

Decision = dict[str, Any]  # by column name


def decision_of(entry: Entry, ranked: RankedThrows) -> Decision:
    """`rank` and `loss` are on points, whether or not there is a score."""
    assert entry.throw
    graded = grade_throw(ranked, entry.throw, entry.starter)
    choice, best = graded.for_points
    row = {"line": entry.line, "cards": str(entry.hand)} | choice._asdict()
    row |= {"best": best.discard, "kind": graded.kind, "reason": reason_for(graded)}
    if entry.position and graded.for_game:
        row["score"] = entry.position.text(choice.role)
        row["win_best"], row["win_loss"] = graded.for_game.best.discard, graded.for_game.choice.loss
    if entry.starter:
        row["starter"], row["luck"] = card_name(entry.starter), graded.luck
    return row
