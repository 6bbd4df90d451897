from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options
from cribstats.errors import InputError
from cribstats.formats.records import Columns, columns_of, json_text

if TYPE_CHECKING:
    from cribstats.analysis.throw_advice import ThrowAdvice

_JOINT_COLUMNS = ("role", "discard", "hand", "crib", "chance")


@click.command(
    "discard",
    epilog=options.examples(
        "discard 5H 5S JD 6C 7C 9D",
        "discard A-2-7-9-J-Q --pone --explain",
        "discard A-2-7-9-J-Q --pone --compare 7-9",
        'discard 2-5-6-8-9-Q --score "119*-113"',
    ),
)
@options.cards
@options.role
@options.score
@options.by
@options.top
@click.option("--explain", is_flag=True, help="Say where the points come from, and why.")
@click.option("--compare", metavar="THROW", help="Set the best throw against this one.")
@click.option(
    "--joint", is_flag=True, help="In CSV or JSON: the chance of each hand and crib together."
)
@options.opponent
@options.variant
@output_options
@chart_option
def command(
    cards: tuple[str, ...], role: str | None, score: str | None, by: str | None, top: int | None,
    explain: bool, compare: str | None, joint: bool, opponent: str, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Say which cards to throw, and what each other choice costs.

    With no role, it answers for every role.
    """
    from cribstats.api.discard import advice_of, analyse
    from cribstats.render.discard import discard_lines

    output = Output(form, file, chart)
    if joint and output.form == "table":
        raise InputError("--joint is too long for a table: add --format csv or json.")
    analysis = analyse(cards, role, opponent=opponent, variant=variant, score=score, by=by)
    advice = advice_of(analysis)
    explanation = ["", *str(analysis.explain()).splitlines()] if explain else []
    if compare is not None:
        explanation += ["", *str(analysis.explain(compare)).splitlines()]
    if output.form in ("csv", "xlsx"):
        unsuited = ["Suits are unknown: no flush, and average nobs."] * (not advice.hand.suited)
        for line in explanation + unsuited:
            click.echo(line, err=True)
    output.write(
        table=lambda: discard_lines(advice, top) + explanation,
        csv=lambda: [_csv(advice, top, joint)],
        json=lambda: json_text(_json(advice, top, joint, explanation)),
    )
    output.draw(analysis, top and min(top, len(analysis.options)))


def _csv(advice: "ThrowAdvice", top: int | None, joint: bool) -> Columns:
    if joint:
        return columns_of(_joint_rows(advice, top), _JOINT_COLUMNS)
    return columns_of(_rows(advice, top), advice.columns)


def _json(
    advice: "ThrowAdvice", top: int | None, joint: bool, explanation: list[str]
) -> dict[str, Any]:
    report = {
        "cards": str(advice.hand),
        "suited": advice.hand.suited,
        "variant": advice.opponent.rules.name,
        "opponent": advice.opponent.name,
        "score": advice.position,
        "by": advice.by,
        "basis": advice.basis,
        "discards": _rows(advice, top),
    }
    if advice.opponent.sampling:
        report["sampling"] = advice.opponent.sampling
    if joint:
        report["joint"] = _joint_rows(advice, top)
    if explanation:
        report["explanation"] = "\n".join(explanation).strip()
    return report


def _rows(advice: "ThrowAdvice", top: int | None) -> list[dict[str, Any]]:
    return [
        {name: getattr(option, name) for name in advice.columns}
        for ranked in advice.roles
        for option in ranked.options[:top]
    ]


def _joint_rows(advice: "ThrowAdvice", top: int | None) -> list[dict[str, Any]]:
    return [
        dict(zip(_JOINT_COLUMNS, (option.role, option.discard, hand, crib, chance), strict=True))
        for ranked in advice.roles
        for option in ranked.options[:top]
        for hand, chances in enumerate(ranked.values.joint[ranked.place_of(option)].tolist())
        for crib, chance in enumerate(chances)
        if chance
    ]
