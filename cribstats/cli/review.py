from pathlib import Path
from typing import TYPE_CHECKING

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, page_options
from cribstats.formats.blocks import Block, as_lines
from cribstats.formats.records import json_text
from cribstats.progress import progress_bar
from cribstats.rules import VARIANTS

if TYPE_CHECKING:
    from cribstats.api.review import Reviewed


@click.command(
    "review",
    epilog=options.examples(
        "review games.csv -o report.html",
        "review march.xlsx april.xlsx --group opponent",
        "review games.csv --plays -o cards.csv",
    ),
)
@click.argument("sources", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@options.role
@options.top
@click.option("--plays", is_flag=True, help="A row for each card that was a choice.")
@click.option("--games", is_flag=True, help="A row for each game, with its luck and skill.")
@click.option("--group", metavar="COLUMN", help="Sum up for each value in this column.")
@options.stakes
@options.opponent_of_rows
@options.variant
@page_options
@chart_option
def command(
    sources: tuple[Path, ...], role: str | None, top: int | None, plays: bool, games: bool,
    group: str | None, by: str | None, opponent: str | None, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Grade your throws and cards, and find the costly habits.

    FILE is as for batch, with a discard or keep column, and perhaps score, starter, play and
    game. A line such as "6-7-9-J (3-Q) pone" will do too. --top limits the list of costliest
    decisions, which is otherwise five long.
    """
    from cribstats.api.logs import read_logs
    from cribstats.api.review import check_one_form, review_logs
    from cribstats.api.review_json import review_record
    from cribstats.cli.user_file import bad_rows_reported, source_of

    check_one_form(plays, games, group)
    output = Output(form, file, chart, pages=True)
    output.keep_clear_of(*sources)
    with bad_rows_reported() as listener:
        logs = read_logs(list(map(source_of, sources)), VARIANTS[variant], role, listener)
        with progress_bar("deals") as progress:
            reviewed = review_logs(logs, opponent, by, group, progress)
        output.write(
            table=lambda: as_lines(_blocks(reviewed, top or 5, plays, games)),
            csv=lambda: [reviewed.columns(plays, games)],
            json=lambda: json_text(review_record(reviewed, top or 5, plays)),
            html=lambda: [reviewed.page(top or 5)],
        )
        if chart:
            output.draw(reviewed.frame())


def _blocks(reviewed: "Reviewed", top: int, plays: bool, games: bool) -> list[Block]:
    from cribstats.render.review import games_table, groups_table, plays_block, review_blocks

    review = reviewed.review
    if plays:
        return [plays_block(reviewed.deals)]
    if games:
        return [games_table(review.games) if review.games else "There is only practice here."]
    if reviewed.group is None:
        return review_blocks(review, top)
    return [*review_blocks(review, top), groups_table(reviewed.group, reviewed.groups, review)]
