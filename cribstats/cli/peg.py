from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options
from cribstats.cli.streams import note
from cribstats.formats.records import json_text, rows_of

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
    from cribstats.api.peg import PegAnswer, PegQuestion, peg_columns
    from cribstats.formats.blocks import as_lines

    output = Output(form, file)
    question = PegQuestion.of(played, hand, role, seen, score, opponent, variant, by)
    answer = PegAnswer(question, explain)
    for remark in answer.notes:
        note(remark)
    result, compared = answer.result(), None if compare is None else answer.compared_with(compare)
    told = {"explanation": str(compared)} if compared else {}
    if compared and output.form in ("csv", "xlsx"):
        click.echo(compared, err=True)
    output.write(
        table=lambda: as_lines([*answer.blocks(), *(compared.blocks if compared else [])]),
        csv=lambda: [peg_columns(result)],
        json=lambda: json_text(_json(result, rows_of(peg_columns(result, explain))) | told),
    )


def _json(result: "Pegging", advice: list[dict[str, Any]]) -> dict[str, Any]:
    plays = [
        laid._asdict() | {"combinations": [{"kind": k, "points": n} for k, n in laid.combinations]}
        for laid in result.plays
    ]
    report: dict[str, Any] = {"points": result.points, "count": result.count, "turn": result.turn}
    report["plays"] = plays
    if result.advice is not None:
        report["advice"] = advice
    if result.against_an_expert:
        report["against_an_expert"] = result.against_an_expert
    if result.graded is not None:
        names = ["card", "best", "loss"] + ["win_loss", "by_loss"] * bool(result.question.position)
        report["graded"] = [{name: getattr(card, name) for name in names} for card in result.graded]
    if result.holds is not None:
        report |= {"holds": result.holds, "styles": result.styles}
    return report
