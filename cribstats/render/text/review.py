"""A review, for a terminal."""

from collections.abc import Sequence

from cribstats.api.review import Decision, costliest, summarise
from cribstats.render.text.terminal import aligned, counted, percent, wrapped


def review_lines(
    decisions: Sequence[Decision], opponent: str, top: int, place: str = "Line"
) -> list[str]:
    """`place` is the word for what each decision's `line` counts."""
    summary = summarise(decisions)
    overall, scored = summary.overall, summary.overall.mean_win_loss is not None
    opening = f"{counted(overall.decisions, 'discard')}, against {opponent}."
    if overall.win_best_share is not None:
        opening += f" Best for the game: {percent(overall.win_best_share, 0)}."
    lines = wrapped(
        f"{opening} Best for points: {percent(overall.best_share, 0)}, with an average loss of "
        f"{overall.mean_loss:.2f}."
    )
    rows = [
        [role, tally.decisions, percent(tally.best_share, 0), f"{tally.mean_loss:.2f}"]
        + ["-" if tally.mean_win_loss is None else percent(tally.mean_win_loss, 2)] * scored
        for role, tally in summary.roles.items()
    ]
    header = ["role", "discards", "best", "average loss"] + ["average win loss"] * scored
    lines += ["", *aligned(header, rows, left=(0,))]

    for by, title in (
        ("loss", "Costliest in points"),
        ("win_loss", "Costliest in winning chances"),
    ):
        worst = costliest(decisions, by, top)
        lines += ["", title] * bool(worst)
        for row in worst:
            cost = f"{row['loss']:.2f}" if by == "loss" else percent(row["win_loss"])
            score = f" at {row['score']}" if row.get("score") else ""
            lines += wrapped(
                f"{place} {row['line']}: {row['cards']} as {row['role']}{score}. Throwing "
                f"{row['discard']} cost {cost}. {row['reason']}",
                "- ",
                "  ",
            )
    if summary.kinds:
        rows = [
            [habit.kind, habit.times, f"{habit.loss:.2f}"]
            + [percent(habit.win_loss) if habit.win_loss else "-"] * scored
            for habit in summary.kinds
        ]
        header = ["kind of error", "times", "points lost"] + ["win chance lost"] * scored
        lines += ["", *aligned(header, rows, left=(0,))]
    if cut := summary.cut:
        lines += [
            "",
            *wrapped(
                f"Luck and skill, over {counted(cut.decisions, 'cut')}: the starters gave you "
                f"{abs(cut.luck):.1f} points {'more' if cut.luck >= 0 else 'less'} than "
                f"average, and your discards cost {cut.loss:.1f}."
            ),
        ]
    return lines
