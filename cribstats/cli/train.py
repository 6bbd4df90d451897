from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import click

from cribstats.cli import options
from cribstats.cli.output import note, say
from cribstats.errors import InputError
from cribstats.position import parse_position, require_two_players
from cribstats.rules import VARIANTS

if TYPE_CHECKING:
    from cribstats.formats.reading.entries import Entry


@click.command(
    "train",
    epilog=options.examples(
        "train --close --log practice.csv", "train --endgames --hands 5", "train --from games.csv"
    ),
)
@click.option(
    "--hands", type=click.IntRange(1), metavar="N", help="[default: 10, or all the mistakes]"
)
@options.role
@click.option("--close", is_flag=True, help="Only hands where the two best throws are close.")
@click.option(
    "--instructive", is_flag=True, help="Only hands where keeping the most points is wrong."
)
@click.option("--endgames", is_flag=True, help="Give each hand a score near the end of a game.")
@options.score
@click.option(
    "--from", "source", type=options.FILE, help="Drill the mistakes in this file, worst first."
)
@options.log
@options.seed
@options.opponent
@options.variant
def command(
    hands: int | None, role: str | None, close: bool, instructive: bool, endgames: bool,
    score: str | None, source: Path | None, log: Path | None, seed: int | None,
    opponent: str, variant: str,
) -> None:  # fmt: skip
    """Practise discarding, and learn what each throw cost and why.

    Type the cards to throw, or quit.
    """
    from cribstats.cli.coach import Coach
    from cribstats.coaching.drills import drill_hands, late_position
    from cribstats.formats.reading.entries import Entry

    rules, position, random = VARIANTS[variant], None, Random(seed)
    if source and (close or instructive or endgames or score):
        raise InputError("--from drills your own hands, so it cannot choose other hands or scores.")
    if endgames:
        require_two_players(rules)
        if score:
            raise InputError("Give --endgames or --score, not both.")
    if score:
        position, role = parse_position(score, role, rules)
    coach = Coach(opponent, log, "train")
    drills: Iterator[Entry]
    if source:
        drills = iter(_mistakes(source, variant, role, opponent))
    else:
        dealt = drill_hands(
            random,
            coach.opponent_in(rules, scored=False),
            rules.roles_for(role),
            close,
            instructive,
        )
        drills = (
            Entry(0, rules, hand, its_role, late_position(random, rules) if endgames else position)
            for hand, its_role in dealt
        )
    with coach.session("Hand"):
        for number, drill in enumerate(islice(drills, hands or (None if source else 10)), 1):
            say(["", f"Hand {number}"])
            coach.drill(drill._replace(line=number))


def _mistakes(source: Path, variant: str, role: str | None, opponent: str) -> "list[Entry]":
    from cribstats.api.review import throws_of
    from cribstats.cli.output import progress_bar
    from cribstats.cli.user_file import user_file
    from cribstats.coaching.decisions import decision_of

    if source == Path("-"):
        raise InputError("Standard input is needed for your answers: name a file for --from.")
    worst: dict[Entry, float] = {}
    # Bad rows have been reported, and are no reason to give up the drill.
    with (
        suppress(click.exceptions.Exit),
        user_file(source, variant, role, choices=True) as (rows, on_fault),
        progress_bar("discards") as progress,
    ):
        for done, entry in enumerate(rows.good_entries(on_fault), 1):
            if (decision := decision_of(entry, throws_of(entry, opponent)))["kind"]:
                drill = entry._replace(line=0, throw=None, starter=None, others=())
                worst[drill] = max(decision["loss"], worst.get(drill, 0))
            progress(done, 0)
    if not worst:
        note(f"There are no mistakes in {source} to drill.")
    return sorted(worst, key=lambda drill: -worst[drill])
