from collections.abc import Iterable
from itertools import islice, repeat
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import click

from cribstats.cli import options
from cribstats.cli.output import say
from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.position import parse_position, require_two_players
from cribstats.progress import progress_bar
from cribstats.rules import DEFAULT_OPPONENT, VARIANTS, Rules
from cribstats.stakes import USUAL_BY

if TYPE_CHECKING:
    from cribstats.coaching.drills import CardDrill
    from cribstats.formats.reading.entries import Entry


@click.command(
    "train",
    epilog=options.examples(
        "train --close --log practice.csv",
        "train --counting",
        "train --pegging --endgames",
        "train --from games.csv",
        "train --pegging --from games.csv --line 20 --card 3",
    ),
)
@click.option("--hands", type=options.COUNT, metavar="N", help="[default: 10, or all the mistakes]")
@click.option("--counting", is_flag=True, help="Count hands and cribs, and see what you missed.")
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
@click.option("--line", type=click.IntRange(1), metavar="N", help="Drill the deal on this line.")
@click.option("--card", type=click.IntRange(1), metavar="K", help="The turn of its K-th card laid.")
@options.log
@options.seed
@options.opponent_of_rows
@options.variant
def command(
    hands: int | None, counting: bool, pegging: bool, role: str | None, close: bool,
    instructive: bool, endgames: bool, score: str | None, source: Path | None, line: int | None,
    card: int | None, log: Path | None, seed: int | None, by: str | None, opponent: str | None,
    variant: str,
) -> None:  # fmt: skip
    """Practise counting, throws or pegging, and learn what each choice cost.

    Type the points, the cards to throw or the card to lay; or hint, or quit.
    """
    rules, position, random = VARIANTS[variant], None, Random(seed)
    chooses_hands = close or instructive or endgames or score
    if counting and (pegging or chooses_hands or source or log or by or opponent or role):
        raise InputError("--counting takes only --hands, --seed and --variant.")
    if source and chooses_hands:
        raise InputError("--from drills your own hands, so it cannot choose other hands or scores.")
    if line and not source:
        raise InputError("--line needs the file that it is in: add --from.")
    if bool(card) != bool(line and pegging):
        raise InputError("One turn of a deal needs all of --pegging, --from, --line and --card.")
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
    from cribstats.coaching.drills import CardDrill, Wanted, card_drills, throw_drills

    coach, by = Coach(log), by and stakes_for(by)
    drills: Iterable[Entry | CardDrill | None] = repeat(None)  # a count is dealt by the coach
    if source:
        drills = _from_a_file(source, rules, role, opponent, by, pegging, line, card)
    elif not counting:
        kinds = position, endgames, close, instructive, opponent or DEFAULT_OPPONENT, by or USUAL_BY
        wanted = Wanted(rules, rules.roles_for(role), *kinds)
        drills = card_drills(random, wanted) if pegging else throw_drills(random, wanted)
    with session(coach.sum_up):
        for number, drill in enumerate(islice(drills, hands or (None if source else 10)), 1):
            say(["", f"Hand {number}"])
            if drill is None:
                coach.drill_count(random, rules)
            elif isinstance(drill, CardDrill):
                coach.drill_card(drill)
            else:
                coach.drill_throw(drill)


def _from_a_file(
    source: Path, rules: Rules, role: str | None, opponent: str | None, by: str | None,
    pegging: bool, line: int | None, card: int | None,
) -> Iterable["Entry | CardDrill"]:  # fmt: skip
    """One choice, or else every mistake, the worst first. Bad rows are no reason to give up."""
    from cribstats.api.logs import deal_at, read_logs
    from cribstats.api.review import review_logs
    from cribstats.coaching.drills import drill_at, drills_from, throw_again
    from cribstats.coaching.review import mistakes_in
    from cribstats.formats.reading.hand_file import Listener

    def as_asked(entry: "Entry") -> "Entry":
        return entry._replace(opponent=opponent or entry.opponent, by=by or entry.by)

    if source == Path("-"):
        raise InputError("Standard input is needed for your answers: name a file for --from.")
    if line:
        deal = as_asked(deal_at(source, line, rules, role))
        return [drill_at(deal, card) if card else throw_again(deal)]
    logs = read_logs(source, rules, role, Listener(lambda fault: note(str(fault)), note, note))
    logs = logs._replace(entries=list(map(as_asked, logs.entries)))
    with progress_bar("deals") as progress:
        mistakes = mistakes_in(review_logs(logs, None, by, None, progress).deals)
    if not any(bool(mistake.turn) == pegging for mistake in mistakes):
        note(f"There are no mistakes{' in the play' * pegging} in {source} to drill.")
    return drills_from(mistakes, of_cards=pegging)
