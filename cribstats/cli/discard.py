from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options
from cribstats.errors import InputError
from cribstats.formats.records import columns_of, json_text

if TYPE_CHECKING:
    from cribstats.api.discard import Analysis


@click.command(
    "discard",
    epilog=options.examples(
        "discard 5H 5S JD 6C 7C 9D",
        "discard A-2-7-9-J-Q --pone --explain",
        "discard 2-5-6-8-9-Q --dealer --score 119-113",
    ),
)
@options.cards
@options.role
@options.score
@options.by
@options.top
@click.option("--explain", is_flag=True, help="Say where the points come from, and why.")
@click.option(
    "--joint", is_flag=True, help="In CSV or JSON: the chance of each hand and crib together."
)
@options.opponent
@options.variant
@output_options
@chart_option
def command(
    cards: tuple[str, ...], role: str | None, score: str | None, by: str | None, top: int | None,
    explain: bool, joint: bool, opponent: str, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Say which cards to throw, and what each other choice costs.

    With no role, it answers for every role.
    """
    from cribstats.api.discard import analyse
    from cribstats.render.text.discard import basis, discard_lines

    output = Output(form, file, chart)
    if joint and output.form == "table":
        raise InputError("--joint is too long for a table: add --format csv or json.")
    analysis = analyse(cards, role, opponent=opponent, variant=variant, score=score, by=by)
    suited = analysis._appraisals[0].hand.suited
    explanation = []
    if explain:
        from cribstats.render.text.explanation import explain_lines

        explanation = explain_lines(analysis)
    if output.form == "csv":
        for line in explanation + ["Suits are unknown: no flush, and average nobs."] * (not suited):
            click.echo(line, err=True)

    names = ["role", "discard", "hand", "crib", "chance"] if joint else analysis._columns
    about = {
        "cards": analysis.cards, "suited": suited, "variant": variant, "opponent": opponent,
        "score": analysis._position, "by": analysis.by, "basis": basis(analysis),
    }  # fmt: skip
    more = {"explanation": "\n".join(explanation).strip()} if explain else {}
    output.write(
        lambda: discard_lines(analysis, top) + explanation,
        lambda: [columns_of(_joint_rows(analysis, top) if joint else _rows(analysis, top), names)],
        lambda: json_text(
            about
            | {"discards": _rows(analysis, top)}
            | ({"joint": _joint_rows(analysis, top)} if joint else {})
            | more
        ),
    )
    output.draw(analysis)


def _rows(analysis: "Analysis", top: int | None) -> list[dict[str, Any]]:
    return [
        {name: getattr(option, name) for name in analysis._columns}
        for ranking in analysis._rankings
        for option in ranking.options[:top]
    ]


def _joint_rows(analysis: "Analysis", top: int | None) -> list[dict[str, Any]]:
    return [
        {
            "role": option.role,
            "discard": option.discard,
            "hand": hand,
            "crib": crib,
            "chance": chance,
        }
        for appraisal, order, ranked in analysis._rankings
        for option, place in zip(ranked[:top], order, strict=False)
        for hand, chances in enumerate(appraisal.joint[place].tolist())
        for crib, chance in enumerate(chances)
        if chance
    ]
