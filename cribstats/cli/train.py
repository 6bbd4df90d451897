from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import click

from cribstats.cli import options
from cribstats.cli.output import say
from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.position import Position, parse_position, require_two_players
from cribstats.progress import progress_bar
from cribstats.rules import DEFAULT_OPPONENT, VARIANTS, Rules
from cribstats.stakes import USUAL_BY

if TYPE_CHECKING:
    from cribstats.coaching.drills import Wanted


@click.command(
    "train",
    epilog=options.examples(
        "train --close --log practice.csv", "train --pegging --endgames", "train --from games.csv"
    ),
)
@click.option("--hands", type=options.COUNT, metavar="N", help="[default: 10, or all the mistakes]")
@click.option("--pegging", is_flag=True, help="Drill cards in the play, in place of throws.")
@options.role
@click.option("--close", is_flag=True, help="Only hands where the two best choices are close.")
@click.option(
    "--instructive", is_flag=True, help="Only hands where taking the most points is wrong."
)
@click.option("--endgames", is_flag=True, help="Give each hand a score near the end of a game.")
@options.score
@options.stakes
@click.option(
    "--from", "source", type=options.FILE, help="Drill the mistakes in this file, worst first."
)
@options.log
@options.seed
@options.opponent_of_rows
@options.variant
def command(
    hands: int | None, pegging: bool, role: str | None, close: bool, instructive: bool,
    endgames: bool, score: str | None, source: Path | None, log: Path | None, seed: int | None,
    by: str | None, opponent: str | None, variant: str,
) -> None:  # fmt: skip
    """Practise throws or pegging, and learn what each choice cost.

    Type the cards to throw, or the card to lay, or quit.
    """
    rules, position, random = VARIANTS[variant], None, Random(seed)
    if source and (close or instructive or endgames or score):
        raise InputError("--from drills your own hands, so it cannot choose other hands or scores.")
    if by and not (source or endgames or score):
        raise InputError(f"Playing for {by} needs the score: add --endgames or --score.")
    if pegging and rules.players > 2:
        raise InputError("Pegging is solved only for two players, so only they can drill it.")
    if endgames:
        require_two_players(rules)
        if score:
            raise InputError("Give --endgames or --score, not both.")
    if score:
        position, role = parse_position(score, role, rules)

    from cribstats.api.arguments import stakes_for
    from cribstats.cli.asking import session
    from cribstats.cli.coach import Coach
    from cribstats.coaching.drills import Wanted, late_position

    def positions() -> Position | None:
        return late_position(random, rules) if endgames else position

    by = by and stakes_for(by)
    coach = Coach(opponent, by, log)
    if source:
        drills = _own_mistakes(source, rules, role, opponent, by, pegging)
    else:
        wanted = Wanted(rules.roles_for(role), positions, close, instructive, by or USUAL_BY)
        drills = _fresh_drills(random, rules, opponent, wanted, pegging, bool(endgames or score))
    with session(coach.sum_up):
        for number, drill in enumerate(islice(drills, hands or (None if source else 10)), 1):
            say(["", f"Hand {number}"])
            (coach.drill_card if pegging else coach.drill_throw)(drill)


def _fresh_drills(
    random: Random,
    rules: Rules,
    opponent: str | None,
    wanted: "Wanted",
    pegging: bool,
    scored: bool,
) -> Iterator[Any]:
    from cribstats.coaching.card_drills import card_drills
    from cribstats.coaching.drills import throw_drills
    from cribstats.game.opponents import opponent_from

    rival = opponent_from(opponent or DEFAULT_OPPONENT, rules, scored)
    return card_drills(random, rival, wanted) if pegging else throw_drills(random, rival, wanted)


def _own_mistakes(
    source: Path,
    rules: Rules,
    role: str | None,
    opponent: str | None,
    by: str | None,
    pegging: bool,
) -> Iterator[Any]:
    """The worst first. Bad rows are reported, and are no reason to give up the drill."""
    from cribstats.api.logs import read_logs
    from cribstats.api.review import review_logs
    from cribstats.coaching.card_drills import card_drills_from
    from cribstats.coaching.drills import throw_drills_from
    from cribstats.formats.reading.hand_file import Listener

    if source == Path("-"):
        raise InputError("Standard input is needed for your answers: name a file for --from.")
    logs = read_logs(source, rules, role, Listener(lambda fault: note(str(fault)), note, note))
    with progress_bar("deals") as progress:
        mistakes = review_logs(logs, opponent, by, None, progress).review.all_mistakes
    drills: list[Any] = card_drills_from(mistakes) if pegging else throw_drills_from(mistakes)
    if not drills:
        note(f"There are no mistakes{' in the play' * pegging} in {source} to drill.")
    return iter(drills)
