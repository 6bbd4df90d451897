from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options, progress_bar
from cribstats.formats.records import json_text


@click.command(
    "review",
    epilog=options.examples(
        "review games.csv", "review games.xlsx -o graded.csv --chart review.png"
    ),
)
@click.argument("source", metavar="FILE", type=options.FILE)
@options.role
@options.top
@options.opponent
@options.variant
@output_options
@chart_option
def command(
    source: Path, role: str | None, top: int | None, opponent: str, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Grade the discards that you made, and find the costly habits.

    FILE is as for batch, with a discard or keep column, and perhaps score and starter. A line
    such as "6-7-9-J (3-Q) pone" will do too. --top limits the list of costliest decisions,
    which is otherwise five long.
    """
    from cribstats.api.arguments import opponent_name
    from cribstats.api.review import review_columns, review_frame
    from cribstats.cli.user_file import user_file
    from cribstats.coaching.summary import review_of
    from cribstats.render.text.review import review_lines

    output = Output(form, file, chart)
    output.keep_clear_of(source)
    with user_file(source, variant, role, choices=True) as (hands, on_fault):
        with progress_bar("discards") as progress:
            columns = review_columns(hands, opponent, on_fault, progress)
        rows = [
            dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)
        ]
        opponent = opponent_name(opponent, scored="win_loss" in columns)
        review = review_of(rows, top or 5)
        worst = [row["line"] for row in review.costliest_in_points]
        summary = review.summary._asdict() | {"costliest_lines": worst}
        output.write(
            lambda: review_lines(review, opponent),
            lambda: [columns],
            lambda: json_text({"opponent": opponent, "summary": summary, "decisions": rows}),
        )
        if chart:
            output.draw(review_frame(columns, opponent))
