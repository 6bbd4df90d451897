from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options
from cribstats.formats.records import columns_of, json_text


@click.command(
    "score",
    epilog=options.examples("score 5H 5S 5C JD 5D", "score 9S 8S 7S 6S --starter 5H --crib"),
)
@options.cards
@click.option("--starter", metavar="CARD", help="The card cut. [default: the last one given]")
@click.option("--crib", is_flag=True, help="Count a crib, where a flush needs all five cards.")
@options.variant
@output_options
def command(
    cards: tuple[str, ...], starter: str | None, crib: bool, variant: str,
    form: str | None, file: Path | None,
) -> None:  # fmt: skip
    """Count a hand or a crib as a player says it."""
    from cribstats.coaching.counting import count_blocks
    from cribstats.formats.blocks import as_lines
    from cribstats.scoring.show import score

    output = Output(form, file)
    result = score(cards, starter, crib=crib, variant=variant)
    cut = f"starter {result.starter}" if result.starter else "before the cut"
    heading = f"{'Crib' if crib else 'Hand'} {result.hand}, {cut}: {result.total}"
    names = ["hand", "starter", "total", "fifteens", "pairs", "runs", "flush", "nobs"]
    output.write(
        lambda: as_lines([heading, *count_blocks(result)]),
        lambda: [columns_of([result._asdict()], names)],
        lambda: json_text(result),
    )
