from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options
from cribstats.cli.streams import note
from cribstats.formats.records import json_text

if TYPE_CHECKING:
    from cribstats.api.peg import Pegging


@click.command(
    "peg",
    epilog=options.examples(
        "peg 4H 6S --hand 4H-5C-JD-KS --pone",
        "peg K --hand 3-5-7-9 --explain",
        'peg "7 8 (15-2) K 4 (29-1) 9"',
        'peg 7 --hand 2-5-8-9 --seen K-6-Q --score "119*-113"',
    ),
)
@click.argument("played", nargs=-1)
@click.option("--hand", metavar="CARDS", help="The cards that you kept, played or not.")
@options.role
@click.option("--seen", metavar="CARDS", default="", help="The starter, then your throw.")
@options.score
@options.stakes
@click.option(
    "--explain", is_flag=True, help="Show why, their replies, and how they seem to be playing."
)
@click.option("--compare", metavar="CARD", help="Set the best card against this one.")
@options.opponent
@options.variant
@output_options
def command(
    played: tuple[str, ...], hand: str | None, role: str | None, seen: str, score: str | None,
    by: str | None, explain: bool, compare: str | None, opponent: str, variant: str,
    form: str | None, file: Path | None,
) -> None:  # fmt: skip
    """Score the play card by card, and say what to lay next.

    PLAYED is every card so far, pone's lead first. Write go for a player who could not play;
    it may be left out where the next card does not fit the count. Counts and points in
    brackets are checked. With --hand, the cards that you have laid are graded.
    """
    if hand:
        options.get_ready_for_the_play(variant)
    from cribstats.api.peg import advice_columns, peg_columns, peg_report
    from cribstats.render.blocks import as_lines
    from cribstats.render.text.peg import peg_blocks

    output = Output(form, file)
    report = peg_report(played, hand, role, seen, score, opponent, variant, explain, by)
    for remark in report.notes:
        note(remark)
    columns = advice_columns(scored=bool(score), replies=explain)
    compared = None if compare is None else report.result.explain(compare)
    told = {} if compared is None else {"explanation": str(compared)}
    if compared and output.form in ("csv", "xlsx"):
        click.echo(compared, err=True)
    output.write(
        table=lambda: (
            as_lines(peg_blocks(report.facts, report.assumed))
            + (["", *str(compared).splitlines()] if compared else [])
        ),
        csv=lambda: [peg_columns(report.result, bool(score))],
        json=lambda: json_text(_json(report.result, columns) | told),
    )


def _json(result: "Pegging", columns: list[str]) -> dict[str, Any]:
    plays = [
        laid._asdict() | {"combinations": [{"kind": k, "points": n} for k, n in laid.combinations]}
        for laid in result.plays
    ]
    report = {"points": result.points, "count": result.count, "turn": result.turn, "plays": plays}
    if result.advice is not None:
        report["advice"] = [
            {name: getattr(card, name) for name in columns} for card in result.advice
        ]
    if result.against_an_expert:
        report["against_an_expert"] = result.against_an_expert
    if result.graded is not None:
        names = ["card", "best", "loss"] + ["win_loss", "by_loss"] * ("win" in columns)
        report["graded"] = [{name: getattr(card, name) for name in names} for card in result.graded]
    if result.holds is not None:
        report |= {"holds": result.holds, "styles": result.styles}
    return report
