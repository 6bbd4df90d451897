from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options
from cribstats.formats.records import frame_chunks, json_rows
from cribstats.progress import progress_bar
from cribstats.rules import TABLES


@click.command(
    "table",
    epilog=options.examples(
        "table crib --opponent book --chart crib.png", "table hands -o hands.csv"
    ),
)
@click.argument("name", type=options.choice(*TABLES))
@click.option("--ranks", is_flag=True, help="For hands: a row a set of ranks, with suits unknown.")
@options.opponent
@options.variant
@output_options
@chart_option
def command(
    name: str, ranks: bool, opponent: str, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Write a reference table.

    \b
    scores   how many hands and starters make each score
    crib     the average crib for each throw
    keeps    what each set of kept ranks shows and pegs
    hands    the best throw from every possible deal
    win      the chance of winning at every score
    leads    what each lead is worth, from each keep
    replies  what each reply to each lead is worth, from each keep
    """
    from cribstats.api.tables import table
    from cribstats.render.tables import table_lines

    output = Output(form, file, chart)
    with progress_bar("hands") as progress:
        frame = table(name, opponent=opponent, variant=variant, ranks=ranks, progress=progress)
    output.write(
        lambda: table_lines(frame, whole=output.file is not None),
        lambda: frame_chunks(frame),
        lambda: json_rows(frame_chunks(frame)),
    )
    output.draw(frame)
