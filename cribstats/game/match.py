"""Plays many games on duplicate deals, on several cores if asked.

Games come in blocks that share their cards, in which the sides move round a seat each game.
A block is seeded by its number, so the result does not depend on who plays it. In a rollout
the sides stay where they are, and a block is one game.
"""

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from typing import Any, NamedTuple

from cribstats.analysis.bulk.valuer import MANY_DEALS
from cribstats.game.deal_records import deal_records
from cribstats.game.events import Game
from cribstats.game.match_results import DealRow, Simulation, Tally, deal_row
from cribstats.game.players import faults_blamed_on_players, player_from
from cribstats.game.start import Start, referee_from
from cribstats.game.workers import in_workers
from cribstats.models.library import current_library
from cribstats.progress import Progress
from cribstats.rules import PLAYERS, Rules, player_name
from cribstats.stakes import PLAYED_FOR

_DEALS_A_GAME = 9


class Match(NamedTuple):
    players: tuple[Any, ...]  # one a player, or one a side: a name, a class or an instance
    stakes: tuple[str, ...]  # of each
    rules: Rules
    seed: int
    games: int
    start: Start = Start()

    @property
    def names(self) -> list[str]:
        return list(map(player_name, self.players))

    @property
    def is_long(self) -> bool:
        """Whether its players throw often enough to look their points up in tables."""
        return _DEALS_A_GAME * self.games > MANY_DEALS


class _Job(NamedTuple):
    match: Match
    games: range
    with_rows: bool


class _Done(NamedTuple):
    tally: Tally
    rows: list[DealRow]
    borrowed: set[str]  # as in Library: a worker leaves the telling to its parent


def play_match(
    match: Match, workers: int, on_deal: Callable[[DealRow], None] | None, progress: Progress
) -> Simulation:
    quick = all(player in PLAYERS[:-1] for player in match.players)
    size = match.rules.sides * (50 if quick else 2)
    jobs = (
        _Job(match, range(start, min(start + size, match.games)), on_deal is not None)
        for start in range(0, match.games, size)
    )
    tally = Tally(match.rules)
    progress(0, match.games)
    if not all(isinstance(player, str) for player in match.players):
        workers = 1  # another process could not find a class that was made in a notebook
    # A user's player may hang or exit, which is easier to survive in another process.
    apart = workers > 1 and not all(player in PLAYERS for player in match.players)
    workers = min(workers, 1 + match.games // (2 * size))
    here = nullcontext(map(_play, jobs))
    with in_workers(_play, jobs, workers) if workers > 1 or apart else here as results:
        for done in results:
            tally.add(done.tally)
            for name in sorted(done.borrowed):
                current_library().note_borrowed(name)
            if on_deal:
                for row in done.rows:
                    on_deal(row)
            progress(tally.games, match.games)
    start = match.start.told() if any(match.start) else None
    return tally.summary(match.names, match.stakes, match.seed)._replace(start=start)


def _play(job: _Job) -> _Done:
    match, rules = job.match, job.match.rules
    seated = tuple(zip(match.players, match.stakes, strict=True)) * (
        rules.players // len(match.players)
    )
    tally, rows = Tally(rules), []
    turns = 1 if any(match.start) else rules.sides
    for first in range(job.games.start, job.games.stop, turns):
        block = []
        for turn in range(min(turns, job.games.stop - first)):
            given = seated[turn:] + seated[:turn]
            names = [player_name(player) for player, _ in given]
            block.append(game := _one_game(given, match, f"{match.seed}/{first}"))
            for record in deal_records(game, rules):
                tally.add_deal(record)
                if job.with_rows:
                    rows.append(deal_row(first + turn, names, record, game.winner, rules))
        tally.add_block(block)
    return _Done(tally, rows, current_library().borrowed)


def _one_game(given: tuple[tuple[Any, str], ...], match: Match, seed: str) -> Game:
    built_in = all(each in PLAYERS for each in match.players)
    with nullcontext() if built_in else faults_blamed_on_players():
        players = [player_from(deepcopy(each), match.is_long, PLAYED_FOR[by]) for each, by in given]
        return referee_from(match.start, match.rules, players, seed).play_out()
