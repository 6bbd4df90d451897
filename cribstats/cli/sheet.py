from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, page_options
from cribstats.formats.records import json_rows


@click.command("sheet", epilog=options.examples("sheet -o sheet.html"))
@options.variant
@page_options
def command(variant: str, form: str | None, file: Path | None) -> None:
    """Make one page to print and take to the club.

    It has the crib's value for each throw, rules of thumb and what they cost, when to play on or
    play off, the par holes and the best leads.
    """
    from cribstats.api.sheet import Sheet, facts_for, sheet_columns

    output = Output(form, file, pages=True)
    facts = facts_for(variant)
    output.write(
        table=lambda: str(Sheet(facts)).splitlines(),
        csv=lambda: [sheet_columns(facts)],
        json=lambda: json_rows([sheet_columns(facts)]),
        html=lambda: [Sheet(facts).page()],
    )
