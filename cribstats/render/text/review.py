"""A review, for a terminal: in full, or as the few lines that end a session."""

from collections.abc import Sequence

from cribstats.coaching.deal_review import ReviewedDeal, opponents_of
from cribstats.coaching.review import (
    MEASURES,
    Decision,
    Group,
    Luck,
    Rate,
    Review,
    decisions_in,
    review_of,
)
from cribstats.coaching.yardsticks import YARDSTICKS
from cribstats.render import review_words as words
from cribstats.render.blocks import Table
from cribstats.render.terminal import aligned, printable, wrapped
from cribstats.words import counted, unit_of

_WIDEST_NAME = 24
_SUMMARY_LINES = 15  # with the result of a game above it, all fits on a screen of 24


def review_lines(review: Review, top: int) -> list[str]:
    lines = [
        *wrapped(words.headline(review)),
        "",
        *_rates(review),
        *wrapped(words.rates_key(review)),
    ]
    for measure in MEASURES:
        worst = [mistake for mistake in review.worst(top) if mistake.measure == measure]
        lines += ["", f"Costliest in {unit_of(measure)}"] * bool(worst)
        lines += [line for mistake in worst for line in _decision(mistake, "Line")]
    sound = [one for one in decisions_in(review.deals) if one.played_for_a_skunk][-top:]
    lines += ["", "Sound, with a skunk at stake"] * bool(sound)
    lines += [line for one in sound for line in _decision(one, "Line")]
    if review.habits:
        rows = [
            [
                habit.kind,
                words.PARTS[habit.part],
                habit.times,
                words.habit_cost(habit, review),
            ]
            for habit in review.habits
        ]
        lines += ["", *aligned(["kind of error", "in the", "times", "lost"], rows, left=(0, 1))]
        lines += wrapped(words.skunks_included(review.mistakes))
    for closing in _closing(review, review.luck, "line"):
        lines += ["", *wrapped(closing)]
    if review.drills and review.drills.rates:
        lines += ["", f"Apart: {words.practice(review.drills)}", *_rates(review.drills)]
        lines += [line for one in review.drills.mistakes[:1] for line in _decision(one, "Line")]
    return lines


def session_lines(deals: Sequence[ReviewedDeal], place: str) -> list[str]:
    """A summary with as many of the worst mistakes as fit. `place` is what a `line` counts."""
    review = review_of(deals, opponents_of([deal.entry for deal in deals]))
    opening = wrapped(words.headline(review))
    closing = [line for text in _closing(review, None, place.lower()) for line in wrapped(text)]
    told: list[str] = []
    for mistake in review.mistakes:
        lines = _decision(mistake, place)
        if len(opening + told + lines + closing) > _SUMMARY_LINES:
            break
        told += lines
    return opening + told + closing


def group_lines(column: str, groups: Sequence[Group], review: Review) -> list[str]:
    """The average loss a decision, for each value in the column."""

    def loss(group: Group, overall: Rate) -> str:
        lost = group.loss_like(overall)
        return "-" if lost is None else words.cost_text(lost, overall.measure, 2)

    rows = [
        [
            group.name[:_WIDEST_NAME] or "(blank)",
            group.deals,
            *(loss(group, r) for r in review.rates),
        ]
        for group in groups
    ]
    names = [words.rate_name(rate, review) for rate in review.rates]
    header = [printable(column)[:_WIDEST_NAME], "deals", *names]
    return ["", "Your average loss a decision", *aligned(header, rows, left=(0,))]


def play_lines(decisions: Sequence[Decision]) -> list[str]:
    """Every card that was a choice."""
    rows = [
        [
            one.deal.entry.line,
            one.card.laid[-32:],
            one.choice,
            one.best,
            words.cost_text(words.printed_cost(one).in_all, one.measure) if one.cost.loss else "-",
        ]
        for one in decisions
        if one.card
    ]
    if not rows:
        return ["No card was graded. Add a play column, or write each play after a colon."]
    key = words.skunks_included(one for one in decisions if one.card)
    return Table(["line", "laid before", "card", "best", "loss"], rows, (1, 2, 3), key).lines()


def _rates(review: Review) -> list[str]:
    rows = [
        [words.rate_name(rate, review), f"{rate.decisions:,}", f"{rate.mistakes:,}"]
        + [
            words.cost_text(loss, rate.measure, 2)
            for loss in (rate.mean_loss, *rate.built_in.values())
        ]
        for rate in review.rates
    ]
    return aligned(["", "made", "mistakes", "you", *YARDSTICKS], rows, left=(0,))


def _decision(one: Decision, place: str) -> list[str]:
    entry = one.deal.entry
    where = f"{printable(entry.file)}, {place.lower()}" if entry.file else place
    cost = f" {words.what_it_cost(one)}" if one.kind else ""
    told = f"{words.situation(one)}.{cost} {words.reason(one)}"
    return wrapped(f"{where} {entry.line}: {told}", "- ", "  ")


def _closing(review: Review, cut: Luck | None, place: str) -> list[str]:
    """`cut` is the luck of the starters, which is told only if there are no scores."""
    texts = []
    if review.scored_games:
        texts.append(words.luck_and_skill(review.games))
    elif cut:
        texts.append(
            f"Over {counted(cut.decisions, 'cut')}, the starters gave you {abs(cut.luck):.1f} "
            f"points {'more' if cut.luck >= 0 else 'less'} than average."
        )
    if len(review.games) > 1 and (card := words.score_card_words(review.games)):
        texts.append(card)
    return texts + words.not_graded(review, place)
