"""A review as the record that `review --format json` writes."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from cribstats.api.review import Reviewed
from cribstats.coaching.games import score_card
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.review import Review
from cribstats.formats.records import rows_of
from cribstats.render.review_words import reason
from cribstats.rules import ROLES


def review_record(reviewed: Reviewed, top: int, plays: bool) -> dict[str, Any]:
    review = reviewed.review
    report = {
        "opponent": review.opponent,
        "summary": _summary(review, top),
        "decisions": rows_of(reviewed.deal_columns()),
        "rates": review.rates,
        "mistakes": [
            {"file": one.deal.entry.file or None, "line": one.deal.entry.line, "part": one.part}
            | {"choice": one.choice, "best": one.best, "measure": one.measure}
            | {"loss": one.cost.loss, "kind": one.kind, "reason": reason(one)}
            for one in review.mistakes[:top]
        ],
        "habits": review.habits,
        "games": [
            {"game": game.name, "deals": len(game.deals), "result": game.result}
            | game.shares._asdict()
            | {"game_points": game.game_points, "spread": game.spread}
            for game in review.games
            if game.shares
        ],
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
    throws, mistakes = review.throws, [one for one in review.mistakes if one.part == "throw"]
    costliest = {"costliest_lines": [one.deal.entry.line for one in mistakes[:top]]}
    if not throws:
        return costliest
    kinds = []
    for kind in dict.fromkeys(habit.kind for habit in review.habits if habit.part == "throw"):
        alike = [one for one in mistakes if one.kind == kind]
        loss = sum(one.deal.throw.for_points.choice.loss for one in alike)
        win_loss = sum((one.cost.win_loss for one in alike), 0.0)
        kinds.append({"kind": kind, "times": len(alike), "loss": loss, "win_loss": win_loss})
    roles = {
        role: _tally(own)
        for role in ROLES
        if (own := [throw for throw in throws if throw.for_points.choice.role == role])
    }
    summary = {"overall": _tally(throws), "roles": roles, "kinds": kinds, "cut": review.luck}
    return summary | costliest


def _tally(throws: Sequence[GradedThrow]) -> dict[str, float | None]:
    choices = [throw.for_points.choice for throw in throws]
    win_losses = [throw.for_wins.loss for throw in throws if throw.for_wins]
    return {
        "decisions": len(choices),
        "best_share": fmean(choice.rank == 1 for choice in choices),
        "mean_loss": fmean(choice.loss for choice in choices),
        "mean_win_loss": fmean(win_losses) if win_losses else None,
        "win_best_share": fmean(loss == 0 for loss in win_losses) if win_losses else None,
    }
