"""A review, and what a coach says of one choice, for a terminal."""

from collections.abc import Sequence

from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import NAMES, Card
from cribstats.coaching.decisions import Decision
from cribstats.coaching.explanation import Verdict
from cribstats.coaching.grades import GradedCard
from cribstats.coaching.summary import Luck, Review, Summary
from cribstats.render.text.discard import option_table
from cribstats.render.text.explanation import why_best
from cribstats.render.text.terminal import aligned, wrapped
from cribstats.words import counted, loss_text, percent


def review_lines(review: Review, opponent: str, place: str = "Line") -> list[str]:
    """`place` is the word for what each decision's `line` counts."""
    summary = review.summary
    lines = [*_opening(summary, opponent), "", *_by_role(summary)]
    if review.costliest_in_points:
        lines += ["", "Costliest in points"]
    for row in review.costliest_in_points:
        lines += _mistake(row, f"{row['loss']:.2f}", place)
    if review.costliest_in_wins:
        lines += ["", "Costliest in winning chances"]
    for row in review.costliest_in_wins:
        lines += _mistake(row, percent(row["win_loss"]), place)
    if summary.kinds:
        lines += ["", *_habits(summary)]
    return [*lines, "", *_luck(summary.cut)] if summary.cut else lines


def drill_lines(
    ranked: RankedThrows, choice: Option, verdict: Verdict | None, reason: str | None
) -> list[str]:
    """A best throw has a `verdict`, and any other a `reason`."""
    if verdict:
        text = f"Best! {why_best(verdict)}"
    else:
        unit = "in winning chances" if ranked.position else "points"
        text = (
            f"Rank {choice.rank} of {len(ranked.options)}, which costs "
            f"{loss_text(choice.loss, ranked.by)} {unit}. {reason or 'That is next to nothing.'}"
        )
    shown = [option for at, option in enumerate(ranked.options) if at < 3 or option == choice]
    return [*wrapped(text), *option_table(ranked, shown)]


def card_remark(deal: int, pile: Sequence[Card], graded: GradedCard) -> list[str]:
    moment = f"after {' '.join(NAMES[card] for card in pile)}" if pile else "on the lead"
    text = (
        f"Deal {deal}, {moment}: you laid {graded.card}, and {graded.best} was "
        f"{graded.loss:.2f} points better."
    )
    return wrapped(text, "- ", "  ")


def _opening(summary: Summary, opponent: str) -> list[str]:
    overall = summary.overall
    text = f"{counted(overall.decisions, 'discard')}, against {opponent}."
    if overall.win_best_share is not None:
        text += f" Best for the game: {percent(overall.win_best_share, 0)}."
    return wrapped(
        f"{text} Best for points: {percent(overall.best_share, 0)}, with an average loss of "
        f"{overall.mean_loss:.2f}."
    )


def _by_role(summary: Summary) -> list[str]:
    scored = summary.overall.mean_win_loss is not None
    rows = [
        [role, tally.decisions, percent(tally.best_share, 0), f"{tally.mean_loss:.2f}"]
        + ["-" if tally.mean_win_loss is None else percent(tally.mean_win_loss, 2)] * scored
        for role, tally in summary.roles.items()
    ]
    header = ["role", "discards", "best", "average loss"] + ["average win loss"] * scored
    return aligned(header, rows, left=(0,))


def _mistake(row: Decision, cost: str, place: str) -> list[str]:
    score = f" at {row['score']}" if row.get("score") else ""
    text = (
        f"{place} {row['line']}: {row['cards']} as {row['role']}{score}. Throwing "
        f"{row['discard']} cost {cost}. {row['reason']}"
    )
    return wrapped(text, "- ", "  ")


def _habits(summary: Summary) -> list[str]:
    scored = summary.overall.mean_win_loss is not None
    rows = [
        [habit.kind, habit.times, f"{habit.loss:.2f}"]
        + [percent(habit.win_loss) if habit.win_loss else "-"] * scored
        for habit in summary.kinds
    ]
    header = ["kind of error", "times", "points lost"] + ["win chance lost"] * scored
    return aligned(header, rows, left=(0,))


def _luck(cut: Luck) -> list[str]:
    return wrapped(
        f"Luck and skill, over {counted(cut.decisions, 'cut')}: the starters gave you "
        f"{abs(cut.luck):.1f} points {'more' if cut.luck >= 0 else 'less'} than "
        f"average, and your discards cost {cut.loss:.1f}."
    )
