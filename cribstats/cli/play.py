from pathlib import Path
from random import randrange
from typing import TYPE_CHECKING

import click

from cribstats.cli import options
from cribstats.errors import InputError
from cribstats.rules import DEFAULT_OPPONENT, VARIANTS, Rules
from cribstats.stakes import COACH_ABOVE, USUAL_BY

if TYPE_CHECKING:
    from cribstats.formats.reading.entries import Entry
    from cribstats.game.start import Start


@click.command(
    "play",
    epilog=options.examples(
        "play --log games.csv",
        "play --opponent champion --coach",
        'play --score "96*-104" --cards 5H-5S-JD-6C-7C-9D',
        "play --from games.csv --line 20",
    ),
)
@options.opponent_option(
    None, "Who the other players are. [default: expert, but champion from a position]"
)
@click.option("--muggins", is_flag=True, help="Count for yourself: they take what you miss.")
@click.option(
    "--coach", is_flag=True, help="Be warned of a mistake that matters, and take it back."
)
@click.option(
    "--coach-above",
    type=click.FloatRange(0, 100),
    metavar="X",
    help=f"The least loss that the coach stops for, in per cent of games. [default: {COACH_ABOVE}]",
)
@options.stakes
@options.score
@options.role
@click.option("--cards", metavar="CARDS", help="Your cards in the first deal.")
@click.option("--from", "source", type=options.FILE, help="Start at a deal in this file.")
@click.option("--line", type=click.IntRange(1), metavar="N", help="The line of that deal.")
@options.log
@options.seed
@options.variant
def command(
    opponent: str | None, muggins: bool, coach: bool, coach_above: float | None, score: str | None,
    role: str | None, cards: str | None, source: Path | None, line: int | None, log: Path | None,
    seed: int | None, by: str | None, variant: str,
) -> None:  # fmt: skip
    """Play a whole game, with hints, and hear your mistakes at the end.

    Type cards when asked, or hint, or quit. A card is laid for you when it is the only one that
    fits. A game that starts from a position is practice, and a review keeps it apart.
    """
    from cribstats.api.arguments import stakes_for
    from cribstats.cli.human import Human
    from cribstats.coaching.coached_game import CoachedGame, Setup

    start, rules, row = _start(score, role, cards, source, line, VARIANTS[variant])
    named = opponent or (row and row.opponent)
    # Whoever a review judges a position against is who defends it.
    opponent = named or (DEFAULT_OPPONENT if start.position or start.hand else "expert")
    by = stakes_for(by, scored=rules.players == 2) if by else (row and row.by) or USUAL_BY
    seed = randrange(10**6) if seed is None else seed
    game = CoachedGame(Setup(rules, seed, opponent, by, muggins, start))
    if coach and coach_above is None:
        coach_above = COACH_ABOVE
    Human(game, log, coach_above, hints_against=named or DEFAULT_OPPONENT).play()


def _start(
    score: str | None, role: str | None, cards: str | None, source: Path | None, line: int | None,
    rules: Rules,
) -> tuple["Start", Rules, "Entry | None"]:  # fmt: skip
    """The last is the row of the file, if the game starts from one."""
    from cribstats.api.games import start_from
    from cribstats.api.logs import deal_at
    from cribstats.game.start import Start

    if source is None and line is None:
        return start_from(score, role, cards, None, rules), rules, None
    if source is None or line is None:
        raise InputError("Give --from and --line together: the file, and the line of the deal.")
    if score or cards:
        raise InputError("--from takes the score and the cards from the file. Leave them out.")
    if source == Path("-"):
        raise InputError("Standard input is needed for your answers: name a file for --from.")
    deal = deal_at(source, line, rules, role)
    return Start(deal.position, deal.role, deal.hand, starter=deal.starter), deal.rules, deal
