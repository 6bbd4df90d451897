"""The commands that ask about a hand or a score: discard, score, peg, odds and map.

In every command, `question` is the options that go straight to the function of `api/`. That is
imported only when the command runs, so that each starts as soon as it can.
"""

from typing import Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, writes
from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.formats.blocks import as_lines
from cribstats.formats.records import columns_of, frame_chunks
from cribstats.system.progress import progress_bar


@options.command(
    "discard 5H 5S JD 6C 7C 9D",
    "discard A-2-7-9-J-Q --pone --explain",
    "discard A-2-7-9-J-Q --pone --compare 7-9",
    'discard 2-5-6-8-9-Q --score "119*-113"',
)
@options.cards
@options.role
@options.score
@options.by
@options.top
@options.flag("--explain", "Say where the points come from, and why.")
@click.option("--compare", metavar="THROW", help="Set the best throw against this one.")
@options.flag("--joint", "In CSV or JSON: the chance of each hand and crib together.")
@options.opponent
@options.variant
@writes(chart=True)
def discard_command(
    output: Output,
    top: int | None,
    explain: bool,
    compare: str | None,
    joint: bool,
    **question: Any,
) -> None:
    """Say which cards to throw, and what each other choice costs.

    With no role, it answers for every role.
    """
    from cribstats.api.discard import analyse, discard_record, joint_columns, option_columns
    from cribstats.render.discard import discard_lines

    if joint and output.form == "table":
        raise InputError("--joint is too long for a table: add --format csv or json.")
    analysis = analyse(**question)
    reasons = [analysis.explain()] if explain else []
    reasons += [] if compare is None else [analysis.explain(compare)]
    explanation = "\n\n".join(map(str, reasons))
    output.aside(explanation)
    if not analysis.rankings[0].values.hand.suited:
        output.aside("Suits are unknown: no flush, and average nobs.")
    output.write(
        lambda: discard_lines(analysis.rankings, top) + _after_a_gap(explanation),
        lambda: [(joint_columns if joint else option_columns)(analysis, top)],
        lambda: discard_record(analysis, top, joint) | _under_its_key(explanation),
    )
    output.draw(analysis, top and min(top, len(analysis.options)))


def _after_a_gap(explanation: str) -> list[str]:
    return ["", *explanation.splitlines()] if explanation else []


def _under_its_key(explanation: str) -> dict[str, str]:
    return {"explanation": explanation} if explanation else {}


@options.command("score 5H 5S 5C JD 5D", "score 9S 8S 7S 6S --starter 5H --crib")
@options.cards
@click.option("--starter", metavar="CARD", help="The card cut. [default: the last one given]")
@options.flag("--crib", "Count a crib, where a flush needs all five cards.")
@options.variant
@writes()
def score_command(output: Output, **question: Any) -> None:
    """Count a hand or a crib as a player says it."""
    from cribstats.coaching.counting import count_blocks
    from cribstats.scoring.show import score

    result = score(**question)
    cut = f"starter {result.starter}" if result.starter else "before the cut"
    heading = f"{'Crib' if result.crib else 'Hand'} {result.hand}, {cut}: {result.total}"
    names = ["hand", "starter", "total", "fifteens", "pairs", "runs", "flush", "nobs"]
    output.write(
        lambda: as_lines([heading, *count_blocks(result)]),
        lambda: [columns_of([result], names)],
        lambda: result,
    )


@options.command(
    "peg 4H 6S --hand 4H-5C-JD-KS --pone",
    "peg K --hand 3-5-7-9 --explain",
    'peg "7 8 (15-2) K 4 (29-1) 9"',
    'peg 7 --hand 2-5-8-9 --seen K-6-Q --score "119*-113"',
)
@click.argument("played", nargs=-1)
@click.option("--hand", metavar="CARDS", help="The cards that you kept, played or not.")
@options.role
@click.option("--seen", metavar="CARDS", default="", help="The starter, then your throw.")
@options.score
@options.stakes
@options.flag("--explain", "Show why, their replies, and how they seem to be playing.")
@click.option("--compare", metavar="CARD", help="Set the best card against this one.")
@options.opponent
@options.variant
@writes()
def peg_command(output: Output, explain: bool, compare: str | None, **question: Any) -> None:
    """Score the play card by card, and say what to lay next.

    PLAYED is every card so far, pone's lead first. Write go for a player who could not play;
    it may be left out where the next card does not fit the count. Counts and points in
    brackets are checked. With --hand, the cards that you have laid are graded.
    """
    if question["hand"]:
        options.get_ready_for_the_play(question["variant"])
    from cribstats.api.peg import PegAnswer, PegQuestion, peg_columns, peg_record

    answer = PegAnswer(PegQuestion.of(**question), explain)
    for remark in answer.notes:
        note(remark)
    explanation = "" if compare is None else str(answer.compared_with(compare))
    output.aside(explanation)
    output.write(
        lambda: as_lines(answer.blocks()) + _after_a_gap(explanation),
        lambda: [peg_columns(answer.result())],
        lambda: peg_record(answer.result(), explain) | _under_its_key(explanation),
    )


@options.command('odds "96*-104"', 'odds "88-95" --pone')
@click.argument("score")
@options.role
@options.stakes
@options.opponent
@options.variant
@writes()
def odds_command(output: Output, **question: Any) -> None:
    """Give your chances before a deal, and say whether to play on or off.

    SCORE is your own first, with a star on the dealer's, or with --dealer or --pone.
    """
    from cribstats.api.odds import ODDS_COLUMNS, odds
    from cribstats.render.odds import odds_blocks

    result = odds(**question)
    output.write(
        lambda: as_lines(odds_blocks(result)),
        lambda: [columns_of([result], ODDS_COLUMNS)],
        lambda: result,
    )


@options.command("map 2-5-6-8-9-Q --dealer --chart map.png")
@options.cards
@options.role
@options.stakes
@options.opponent
@options.variant
@writes(chart=True)
def map_command(output: Output, **question: Any) -> None:
    """Show the best throw from one hand at every score."""
    from cribstats.api.tables import board_map
    from cribstats.render.tables import map_lines

    with progress_bar("scores") as progress:
        frame = board_map(**question, progress=progress)
    output.write(lambda: map_lines(frame), lambda: frame_chunks(frame))
    output.draw(frame)
