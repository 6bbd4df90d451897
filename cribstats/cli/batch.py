from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options, row_limit_of
from cribstats.formats.records import json_rows
from cribstats.progress import progress_bar
from cribstats.rules import VARIANTS


@click.command(
    "batch", epilog=options.examples("batch hands.csv -o answers.csv", "batch - --dealer --all")
)
@click.argument("source", metavar="FILE", type=options.FILE)
@options.role
@options.by
@click.option("--all", "every", is_flag=True, help="Every discard, not just the best.")
@options.opponent
@options.variant
@output_options
def command(
    source: Path, role: str | None, by: str | None, every: bool, opponent: str, variant: str,
    form: str | None, file: Path | None,
) -> None:  # fmt: skip
    """Find the best throw for every hand in a file.

    FILE has one hand a line, or is a CSV or .xlsx with a cards column and perhaps role and
    score; - is standard input. A role given here serves the rows that have none. Bad rows are
    reported and left out, and the exit status is then 2.
    """
    from cribstats.api.batch import batch_chunks
    from cribstats.cli.user_file import bad_rows_reported, source_of
    from cribstats.formats.reading.hand_file import HandFile
    from cribstats.render.tables import batch_lines

    output = Output(form, file)
    output.keep_clear_of(source)
    check_rows = row_limit_of(output.form)
    with bad_rows_reported() as listener, progress_bar("hands") as progress:
        hands = HandFile(source_of(source), VARIANTS[variant], role, False, listener)
        chunks = batch_chunks(hands, opponent, by, every, progress, check_rows)
        output.write(lambda: batch_lines(chunks, by), lambda: chunks, lambda: json_rows(chunks))
