"""Puts a grade into a player's words. The `reason` column of a review holds these sentences."""

from cribstats.coaching.comparison import Comparison
from cribstats.coaching.grades import GradedThrow
from cribstats.words import UNSEEN_GAIN, listed, percent


def reason_for(graded: GradedThrow) -> str | None:
    """Why another throw was better, or None if this one was no mistake."""
    if graded.kind is None:
        return None
    on_points = ""
    if graded.comparison:
        on_points = f"{graded.comparison.better.discard} {advantage(graded.comparison)}."
    if graded.for_game is None or (
        on_points and graded.for_game.best.discard == graded.for_points.best.discard
    ):
        return on_points
    choice, best = graded.for_game
    return (
        f"At this score {best.discard} wins {percent(best.win or 0)} of games, against "
        f"{percent(choice.win or 0)}." + f" For points, {on_points}" * bool(on_points)
    )


def advantage(comparison: Comparison) -> str:
    """What the better throw does, as a phrase that follows "it"."""
    gains = {"hand": comparison.hand, "crib": comparison.crib, "pegging": comparison.pegging}
    parts = sorted(gains, key=lambda part: -abs(gains[part]))
    good = [_phrase(comparison, part, gains[part]) for part in parts if gains[part] >= UNSEEN_GAIN]
    bad = [_phrase(comparison, part, gains[part]) for part in parts if gains[part] <= -UNSEEN_GAIN]
    return (listed(good) or "is ahead by a hair") + (f", though it {listed(bad)}" if bad else "")


def _phrase(comparison: Comparison, part: str, gain: float) -> str:
    size, more = f"{abs(gain):.2f}", "more" if gain > 0 else "less"
    if part == "hand":
        return f"keeps {size} {more} in hand" + f" (mainly {comparison.main_source})" * (gain > 0)
    if part == "pegging":
        return f"pegs {size} {'better' if gain > 0 else 'worse'}"
    if comparison.better.role == "pone":
        return f"loses {size} {'less' if gain > 0 else 'more'} to their crib"
    return f"puts {size} {more} in your crib"
