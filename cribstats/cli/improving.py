"""The commands that improve your game: review, train, play and sheet."""

from collections.abc import Iterable
from itertools import islice, repeat
from pathlib import Path
from random import Random, randrange
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from cribstats.cli import options
from cribstats.cli.output import Output, say, writes
from cribstats.cli.streams import note
from cribstats.errors import InputError
from cribstats.formats.blocks import Block, as_lines
from cribstats.position import require_two_players
from cribstats.rules import DEFAULT_OPPONENT, VARIANTS, Rules
from cribstats.stakes import COACH_ABOVE, USUAL_BY
from cribstats.system.progress import progress_bar

if TYPE_CHECKING:
    from cribstats.api.review import LogReview
    from cribstats.coaching.drills import CardDrill
    from cribstats.formats.reading.entries import Entry
    from cribstats.game.referee import Start


@options.command(
    "review games.csv -o report.html",
    "review march.xlsx april.xlsx --group opponent",
    "review games.csv --plays -o cards.csv",
)
@click.argument("sources", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@options.role
@options.top
@options.flag("--plays", "A row for each card that was a choice.")
@options.flag("--games", "A row for each game, with its luck and skill.")
@click.option("--group", metavar="COLUMN", help="Sum up for each value in this column.")
@options.stakes
@options.opponent_of_rows
@options.variant
@writes(chart=True, page=True)
def review_command(
    output: Output,
    sources: tuple[Path, ...],
    role: str | None,
    variant: str,
    top: int | None,
    plays: bool,
    games: bool,
    **question: Any,
) -> None:
    """Grade your throws and cards, and find the costly habits.

    FILE is as for batch, with a discard or keep column, and perhaps score, starter, play and
    game. A line such as "6-7-9-J (3-Q) pone" will do too. --top limits the list of costliest
    decisions, which is otherwise five long.
    """
    from cribstats.api.review import LogReview, check_one_form
    from cribstats.api.user_files import Logs
    from cribstats.cli.user_file import bad_rows_reported, source_of

    check_one_form(plays, games, question["group"])
    output.keep_clear_of(*sources)
    with bad_rows_reported() as listener:
        logs = Logs(list(map(source_of, sources)), VARIANTS[variant], role, listener)
        with progress_bar("deals") as progress:
            review = LogReview(logs, **question, progress=progress)
        output.write(
            lambda: as_lines(_blocks(review, top or 5, plays, games)),
            lambda: [review.columns(plays, games)],
            lambda: review.record(top or 5, plays),
            lambda: review.page(top or 5),
        )
        if output.chart:
            output.draw(review.frame())


def _blocks(review: "LogReview", top: int, plays: bool, games: bool) -> list[Block]:
    from cribstats.render.review import games_table, groups_table, plays_block, review_blocks

    if plays:
        return [plays_block(review.every_deal)]
    if games:
        return [games_table(review.games) if review.games else "There is only practice here."]
    if review.group is None:
        return review_blocks(review, top)
    return [*review_blocks(review, top), groups_table(review.group, review.groups, review)]


@options.command(
    "train --close --log practice.csv",
    "train --counting",
    "train --pegging --endgames",
    "train --from games.csv",
    "train --pegging --from games.csv --line 20 --card 3",
)
@click.option("--hands", type=options.COUNT, metavar="N", help="[default: 10, or all the mistakes]")
@options.flag("--counting", "Count hands and cribs, and see what you missed.")
@options.flag("--pegging", "Drill cards in the play, in place of throws.")
@options.role
@options.flag("--close", "Only hands where the two best choices are close.")
@options.flag("--instructive", "Only hands where taking the most points is wrong.")
@options.flag("--endgames", "Give each hand a score near the end of a game.")
@options.score
@options.stakes
@options.source("Drill the mistakes in this file, worst first.")
@click.option("--line", type=click.IntRange(1), metavar="N", help="Drill the deal on this line.")
@click.option("--card", type=click.IntRange(1), metavar="K", help="The turn of its K-th card laid.")
@options.log
@options.seed
@options.opponent_of_rows
@options.variant
def train_command(hands: int | None, log: Path | None, seed: int | None, **question: Any) -> None:
    """Practise counting, throws or pegging, and learn what each choice cost.

    Type the points, the cards to throw or the card to lay; or hint, or quit.
    """
    asked, random = _DrillOptions(**question), Random(seed)
    asked.check(log)

    from cribstats.cli.keyboard import Coach, session
    from cribstats.coaching.drills import CardDrill

    coach = Coach(log)
    drills: Iterable[Entry | CardDrill | None]
    if asked.source:
        drills = asked.from_a_file(asked.source)
    else:  # a hand to count is dealt by the coach, who knows what has been missed
        drills = repeat(None) if asked.counting else asked.dealt(random)
    with session(coach.sum_up):
        for number, drill in enumerate(islice(drills, hands or (None if asked.source else 10)), 1):
            say(["", f"Hand {number}"])
            if drill is None:
                coach.drill_count(random, asked.rules)
            elif isinstance(drill, CardDrill):
                coach.drill_card(drill)
            else:
                coach.drill_throw(drill)


class _DrillOptions(NamedTuple):
    """The options of `train` that say what to drill."""

    counting: bool
    pegging: bool
    role: str | None
    close: bool
    instructive: bool
    endgames: bool
    score: str | None
    by: str | None
    source: Path | None
    line: int | None
    card: int | None
    opponent: str | None
    variant: str

    @property
    def rules(self) -> Rules:
        return VARIANTS[self.variant]

    def check(self, log: Path | None) -> None:
        """Raises InputError if some of the options do not go together."""
        chooses_hands = self.close or self.instructive or self.endgames or self.score
        about_choices = self.pegging or self.source or self.by or self.opponent or self.role
        if self.counting and (chooses_hands or about_choices or log):
            raise InputError("--counting takes only --hands, --seed and --variant.")
        if self.source and chooses_hands:
            raise InputError(
                "--from drills your own hands, so it cannot choose other hands or scores."
            )
        if self.line and not self.source:
            raise InputError("--line needs the file that it is in: add --from.")
        if bool(self.card) != bool(self.line and self.pegging):
            raise InputError(
                "One turn of a deal needs all of --pegging, --from, --line and --card."
            )
        if self.by and not (self.source or self.endgames or self.score):
            raise InputError(f"Playing for {self.by} needs the score: add --endgames or --score.")
        if self.pegging and self.rules.players > 2:
            raise InputError("Pegging is solved only for two players, so only they can drill it.")
        if self.endgames:
            require_two_players(self.rules)
            if self.score:
                raise InputError("Give --endgames or --score, not both.")

    def dealt(self, random: Random) -> Iterable["Entry | CardDrill"]:
        """Returns an endless supply of random practice questions for `train`: hands to throw from,
        or with --pegging, turns in the play."""
        from cribstats.api.arguments import position_and_roles, stakes_for
        from cribstats.coaching.drills import Wanted, card_drills, throw_drills

        position, roles = position_and_roles(self.score, self.role, self.rules)
        kinds = self.endgames, self.close, self.instructive
        opponent = self.opponent or DEFAULT_OPPONENT
        wanted = Wanted(self.rules, roles, position, *kinds, opponent, stakes_for(self.by))
        return card_drills(random, wanted) if self.pegging else throw_drills(random, wanted)

    def from_a_file(self, source: Path) -> Iterable["Entry | CardDrill"]:
        """Returns practice questions for `train` from a log of games: the one decision that --line
        names, or else every mistake in throwing (or with --pegging, in the play), worst first."""
        from cribstats.api.arguments import stakes_for
        from cribstats.api.review import LogReview
        from cribstats.api.user_files import Logs
        from cribstats.coaching.drills import drill_at, drills_from, throw_again
        from cribstats.coaching.review import mistakes_in
        from cribstats.formats.reading.hand_file import Listener

        by = self.by and stakes_for(self.by)

        def as_asked(entry: "Entry") -> "Entry":
            return entry._replace(opponent=self.opponent or entry.opponent, by=by or entry.by)

        if self.line:
            deal = as_asked(Logs(source, self.rules, self.role).deal_at(self.line))
            return [drill_at(deal, self.card) if self.card else throw_again(deal)]
        listener = Listener(lambda fault: note(str(fault)), note, note)
        logs = Logs(source, self.rules, self.role, listener)
        logs.entries = list(map(as_asked, logs.entries))
        with progress_bar("deals") as progress:
            mistakes = mistakes_in(LogReview(logs, None, by, None, progress).every_deal)
        if not any(bool(mistake.turn) == self.pegging for mistake in mistakes):
            kind = "mistakes in the play" if self.pegging else "mistakes"
            note(f"There are no {kind} in {source} to drill.")
        return drills_from(mistakes, of_cards=self.pegging)


@options.command(
    "play --log games.csv",
    "play --opponent champion --coach",
    'play --score "96*-104" --cards 5H-5S-JD-6C-7C-9D',
    "play --from games.csv --line 20",
)
@options.opponent_option(
    None, "Who the other players are. [default: expert, but champion from a position]"
)
@options.flag("--muggins", "Count for yourself: they take what you miss.")
@options.flag("--coach", "Be warned of a mistake that matters, and take it back.")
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
@options.source("Start at a deal in this file.")
@click.option("--line", type=click.IntRange(1), metavar="N", help="The line of that deal.")
@options.log
@options.seed
@options.variant
def play_command(
    opponent: str | None,
    muggins: bool,
    coach: bool,
    coach_above: float | None,
    log: Path | None,
    seed: int | None,
    by: str | None,
    **where: Any,
) -> None:
    """Play a whole game, with hints, and hear your mistakes at the end.

    Type cards when asked, or hint, or quit. A card is laid for you when it is the only one that
    fits. A game that starts from a position is practice, and a review keeps it apart.
    """
    from cribstats.api.arguments import stakes_for
    from cribstats.cli.keyboard import Human
    from cribstats.coaching.coached_game import CoachedGame, Setup

    start, rules, row = _start(**where)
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
    score: str | None,
    role: str | None,
    cards: str | None,
    source: Path | None,
    line: int | None,
    variant: str,
) -> tuple["Start", Rules, "Entry | None"]:
    """Reads the options of `play` that say where the game starts. It returns the starting score,
    role and cards; the rules; and the log's row that they came from with --from, or else None."""
    from cribstats.api.games import start_from
    from cribstats.api.user_files import Logs
    from cribstats.game.referee import Start

    rules = VARIANTS[variant]
    if source is None and line is None:
        return start_from(score, role, cards, None, rules), rules, None
    if source is None or line is None:
        raise InputError("Give --from and --line together: the file, and the line of the deal.")
    if score or cards:
        raise InputError("--from takes the score and the cards from the file. Leave them out.")
    deal = Logs(source, rules, role).deal_at(line)
    return Start(deal.position, deal.role, deal.hand, starter=deal.starter), deal.rules, deal


@options.command("sheet -o sheet.html")
@options.variant
@writes(page=True)
def sheet_command(output: Output, variant: str) -> None:
    """Make one page to print and take to the club.

    It has the crib's value for each throw, rules of thumb and what they cost, when to play on or
    play off, the par holes and the best leads.
    """
    from cribstats.api.sheet import sheet

    result = sheet(variant=variant)
    output.write(lambda: as_lines(result.blocks), lambda: [result.columns], page=result.page)
