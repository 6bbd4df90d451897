from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options
from cribstats.formats.records import columns_of, json_text


@click.command("odds", epilog=options.examples('odds "96*-104"', 'odds "88-95" --pone'))
@click.argument("score")
@options.role
@options.stakes
@options.opponent
@options.variant
@output_options
def command(
    score: str,
    role: str | None,
    by: str | None,
    opponent: str,
    variant: str,
    form: str | None,
    file: Path | None,
) -> None:
    """Give your chances before a deal, and say whether to play on or off.

    SCORE is your own first, with a star on the dealer's, or with --dealer or --pone.
    """
    from cribstats.api.odds import ODDS_COLUMNS, odds
    from cribstats.formats.blocks import as_lines
    from cribstats.render.odds import odds_blocks

    output = Output(form, file)
    result = odds(score, role, opponent=opponent, variant=variant, by=by)
    output.write(
        table=lambda: as_lines(odds_blocks(result)),
        csv=lambda: [columns_of([result._asdict()], ODDS_COLUMNS)],
        json=lambda: json_text(result),
    )
