"""Puts a grade into a player's words. The `reason` column of a review holds these sentences."""

from cribstats.coaching.comparison import Comparison
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.last_deal import LastThrow, ThrowReason
from cribstats.render.figures import PrintedCost, cost_of, gains_of
from cribstats.render.last_deal_words import finish_words, why_this_keep
from cribstats.render.stakes_words import in_all, instead_of_points, with_skunks
from cribstats.words import listed


def throw_cost(graded: GradedThrow) -> PrintedCost:
    choice, best, _ = graded.standing
    return cost_of(best, choice, graded.measure if graded.for_game else "total")


def reason_for(graded: GradedThrow) -> str | None:
    """Why another throw was better. Of a sound one there is nothing to say, but for a skunk."""
    if graded.skunk_play:
        return instead_of_points(graded.standing.choice.discard, graded.skunk_play)
    if graded.kind is None:
        return None
    if graded.at_this_score is None:
        assert graded.comparison
        return f"{graded.comparison.better.discard} {advantage(graded.comparison)}."
    return why_it_wins(graded.at_this_score)


def why_it_wins(reason: ThrowReason) -> str:
    """Why one throw is better than another at a score."""
    weighing, on_points, late = reason
    best, other = on_points.better.discard, on_points.worse.discard
    if late:
        why, verdict = f"{finish_words(late.finish)} {why_late(late)}", f"So throwing {best}"
    else:
        for_fewer_points = on_points.better.total < on_points.worse.total
        verdict = "At this score the gain matters more, and it" if for_fewer_points else "So it"
        why = f"{best} {advantage(on_points)}."
    why += f" {verdict} {in_all(weighing)}." if in_all(weighing) else ""
    return with_skunks(weighing, best, other, why)


def why_late(facts: LastThrow) -> str:
    return why_this_keep(facts, advantage(facts.on_points))


def advantage(comparison: Comparison) -> str:
    """What the better throw does, as a phrase that follows "it"."""
    hand, crib, _, pegging, _ = gains_of(comparison.better, comparison.worse, comparison.by)
    gains = {"hand": hand, "crib": crib, "pegging": pegging}
    parts = sorted(gains, key=lambda part: -abs(gains[part]))
    good = [_phrase(comparison, part, gains[part]) for part in parts if gains[part] > 0]
    bad = [_phrase(comparison, part, gains[part]) for part in parts if gains[part] < 0]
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
