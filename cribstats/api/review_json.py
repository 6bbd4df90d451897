"""A review as the record that `review --format json` writes."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from cribstats.api.review import Reviewed
from cribstats.coaching.deal_review import ReviewedDeal
from cribstats.coaching.games import score_card
from cribstats.coaching.review import Review
from cribstats.formats.records import rows_of
from cribstats.rules import ROLES


def review_record(reviewed: Reviewed, top: int, plays: bool) -> dict[str, Any]:
    review = reviewed.review
    report = {
        "opponent": review.opponent,
        "summary": _summary(review, top),
        "decisions": rows_of(reviewed.deal_columns()),
        "rates": review.rates,
        "mistakes": [
            {"file": entry.file or None, "line": entry.line, "part": grade.part}
            | {"choice": grade.choice, "best": grade.best, "measure": grade.measure}
            | {"loss": grade.loss, "kind": grade.habit, "reason": grade.reason}
            for entry, grade, *_ in review.mistakes[:top]
        ],
        "habits": review.habits,
        "games": rows_of(reviewed.game_columns(review.scored_games)),
        "score_card": score_card(review.games),
    }
    if drills := review.drills:
        report["drills"] = {"deals": len(drills.deals), "rates": drills.rates}
    if plays:
        report["plays"] = rows_of(reviewed.play_columns())
    if reviewed.group is not None:
        report["groups"] = rows_of(reviewed.group_columns())
    return report


def _summary(review: Review, top: int) -> dict[str, Any]:
    """The throws alone. The mistakes, their habits and the order of both are the review's own."""
    mistakes = [one for one in review.mistakes if not one.turn]
    costliest = {"costliest_lines": [one.entry.line for one in mistakes[:top]]}
    if not review.thrown:
        return costliest
    kinds = []
    for kind in dict.fromkeys(habit.kind for habit in review.habits if habit.part == "throw"):
        alike = [deal for deal in review.thrown if deal.throw.habit == kind]
        loss = sum(deal.option.loss for deal in alike)
        win_loss = sum((deal.throw.win_loss for deal in alike), 0.0)
        kinds.append({"kind": kind, "times": len(alike), "loss": loss, "win_loss": win_loss})
    by_role = {role: [one for one in review.thrown if one.option.role == role] for role in ROLES}
    roles = {role: _tally(deals) for role, deals in by_role.items() if deals}
    summary = {"overall": _tally(review.thrown), "roles": roles, "kinds": kinds, "cut": review.luck}
    return summary | costliest


def _tally(deals: Sequence[ReviewedDeal]) -> dict[str, float | None]:
    win_losses = [deal.throw.win_loss for deal in deals if deal.entry.position]
    return {
        "decisions": len(deals),
        "best_share": fmean(deal.option.rank == 1 for deal in deals),
        "mean_loss": fmean(deal.option.loss for deal in deals),
        "mean_win_loss": fmean(win_losses) if win_losses else None,
        "win_best_share": fmean(loss == 0 for loss in win_losses) if win_losses else None,
    }
