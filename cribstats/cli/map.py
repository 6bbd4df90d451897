from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options
from cribstats.formats.records import frame_chunks, json_rows
from cribstats.progress import progress_bar


@click.command("map", epilog=options.examples("map 2-5-6-8-9-Q --dealer --chart map.png"))
@options.cards
@options.role
@options.stakes
@options.opponent
@options.variant
@output_options
@chart_option
def command(
    cards: tuple[str, ...], role: str, by: str | None, opponent: str, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Show the best throw from one hand at every score."""
    from cribstats.api.board_map import board_map
    from cribstats.render.tables import map_lines

    output = Output(form, file, chart)
    with progress_bar("scores") as progress:
        frame = board_map(cards, role, opponent=opponent, variant=variant, progress=progress, by=by)
    output.write(
        lambda: map_lines(frame),
        lambda: frame_chunks(frame),
        lambda: json_rows(frame_chunks(frame)),
    )
    output.draw(frame)
