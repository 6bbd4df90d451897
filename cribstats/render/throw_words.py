"""Puts a grade into a player's words. The `reason` column of a review holds these sentences."""

from cribstats.coaching.comparison import Comparison
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.last_deal import LastThrow
from cribstats.render.last_deal_words import finish_words, why_this_keep
from cribstats.words import UNSEEN_GAIN, listed, percent


def reason_for(graded: GradedThrow) -> str | None:
    """Why another throw was better, or None if this one was no mistake."""
    if graded.kind is None:
        return None
    if graded.for_game is None or graded.at_this_score is None:
        assert graded.comparison
        return f"{graded.comparison.better.discard} {advantage(graded.comparison)}."
    return why_it_wins(graded.at_this_score)


def why_it_wins(facts: LastThrow | Comparison) -> str:
    """Why one throw is better than another at a score."""
    if isinstance(facts, LastThrow):
        best, other = facts.best.option, facts.other.option
        why = f"{finish_words(facts.finish)} {why_late(facts)} So throwing {best.discard}"
    else:
        best, other = facts.better, facts.worse
        for_fewer_points = facts.hand + facts.crib + facts.pegging < 0
        verdict = "At this score the gain matters more, and it" if for_fewer_points else "So it"
        why = f"{best.discard} {advantage(facts)}. {verdict}"
    return f"{why} wins {percent(best.win or 0)} of games, against {percent(other.win or 0)}."


def why_late(facts: LastThrow) -> str:
    return why_this_keep(facts, advantage(facts.on_points))


def advantage(comparison: Comparison) -> str:
    """What the better throw does, as a phrase that follows "it"."""
    gains = {"hand": comparison.hand, "crib": comparison.crib, "pegging": comparison.pegging}
    parts = sorted(gains, key=lambda part: -abs(gains[part]))
    good = [_phrase(comparison, part, gains[part]) for part in parts if gains[part] >= UNSEEN_GAIN]
    bad = [_phrase(comparison, part, gains[part]) for part in parts if gains[part] <= -UNSEEN_GAIN]
    return (listed(good) or ("suits the score better" if bad else "is ahead by a hair")) + (
        f", though it {listed(bad)}" if bad else ""
    )


def _phrase(comparison: Comparison, part: str, gain: float) -> str:
    size, more = f"{abs(gain):.2f}", "more" if gain > 0 else "less"
    if part == "hand":
        return f"keeps {size} {more} in hand" + f" (mainly {comparison.main_source})" * (gain > 0)
    if part == "pegging":
        return f"pegs {size} {'better' if gain > 0 else 'worse'}"
    if comparison.better.role == "pone":
        return f"loses {size} {'less' if gain > 0 else 'more'} to their crib"
    return f"puts {size} {more} in your crib"
