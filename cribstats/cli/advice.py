"""The commands that ask about a hand or a score: discard, score, peg, odds and map."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options
from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.formats.records import (
    Columns,
    columns_of,
    frame_chunks,
    json_rows,
    json_text,
    rows_of,
)
from cribstats.system.progress import progress_bar

if TYPE_CHECKING:
    from cribstats.analysis.throw_advice import ThrowAdvice
    from cribstats.api.peg import Pegging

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
def discard_command(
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
        json=lambda: json_text(_discard_json(advice, top, joint, explanation)),
    )
    output.draw(analysis, top and min(top, len(analysis.options)))


def _csv(advice: "ThrowAdvice", top: int | None, joint: bool) -> Columns:
    if joint:
        return columns_of(_joint_rows(advice, top), _JOINT_COLUMNS)
    return columns_of(_rows(advice, top), advice.columns)


def _discard_json(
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


@click.command(
    "score",
    epilog=options.examples("score 5H 5S 5C JD 5D", "score 9S 8S 7S 6S --starter 5H --crib"),
)
@options.cards
@click.option("--starter", metavar="CARD", help="The card cut. [default: the last one given]")
@click.option("--crib", is_flag=True, help="Count a crib, where a flush needs all five cards.")
@options.variant
@output_options
def score_command(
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
def peg_command(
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
        json=lambda: json_text(_peg_json(result, rows_of(peg_columns(result, explain))) | told),
    )


def _peg_json(result: "Pegging", advice: list[dict[str, Any]]) -> dict[str, Any]:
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


@click.command("odds", epilog=options.examples('odds "96*-104"', 'odds "88-95" --pone'))
@click.argument("score")
@options.role
@options.stakes
@options.opponent
@options.variant
@output_options
def odds_command(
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


@click.command("map", epilog=options.examples("map 2-5-6-8-9-Q --dealer --chart map.png"))
@options.cards
@options.role
@options.stakes
@options.opponent
@options.variant
@output_options
@chart_option
def map_command(
    cards: tuple[str, ...], role: str, by: str | None, opponent: str, variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
    """Show the best throw from one hand at every score."""
    from cribstats.api.tables import board_map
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
