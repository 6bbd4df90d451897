from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options
from cribstats.formats.records import Columns, columns_of, json_text


@click.command(
    "peg",
    epilog=options.examples(
        "peg 4H 6S --hand 4H,5C,JD,KS --pone",
        "peg K Q 9 go 7 4 T 6 8",
        "peg 7 --hand 2-5-8-9 --dealer --seen K-6-Q --score 119-113",
    ),
)
@click.argument("played", nargs=-1)
@click.option("--hand", metavar="CARDS", help="The cards that you kept, played or not.")
@options.role
@click.option("--seen", metavar="CARDS", default="", help="The starter, then your throw.")
@options.score
@options.opponent
@options.variant
@output_options
def command(
    played: tuple[str, ...], hand: str | None, role: str | None, seen: str, score: str | None,
    opponent: str, variant: str, form: str | None, file: Path | None,
) -> None:  # fmt: skip
    """Score the play card by card, and say what to lay next.

    PLAYED is every card so far, pone's lead first. Write go for a player who could not play;
    it may be left out where the next card does not fit the count.
    """
    from cribstats.api.peg import peg_report
    from cribstats.render.text.peg import calls, peg_lines

    output = Output(form, file)
    report = peg_report(played, hand, role, seen, score, opponent, variant)
    result = report.result
    notes = [f"You are {result.player}."] * (role is None)
    if score:
        notes.append(f"The starter is {report.starter or 'not known'}.")
        notes.append("The score is taken to include what has been pegged so far.")
    columns = ["card", "value", "probability"] + ["win"] * bool(score)
    advice = [{name: getattr(card, name) for name in columns} for card in result.advice or ()]

    def csv() -> list[Columns]:
        if result.advice is not None:
            return [columns_of(advice, columns)]
        rows = [p._asdict() | {"combinations": calls(p.combinations)} for p in result.plays]
        return [columns_of(rows, ["player", "card", "count", "points", "combinations"])]

    plays = [
        laid._asdict() | {"combinations": [{"kind": k, "points": n} for k, n in laid.combinations]}
        for laid in result.plays
    ]
    so_far = {"points": result.points, "count": result.count, "turn": result.turn, "plays": plays}
    output.write(
        lambda: peg_lines(report, notes),
        csv,
        lambda: json_text(so_far if result.advice is None else so_far | {"advice": advice}),
    )
