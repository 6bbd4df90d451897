"""Plays many games on duplicate deals, on several cores if asked.

Games come in blocks that share their cards, in which the sides move round a seat each game.
A block is seeded by its number, so the result does not depend on who plays it.
"""

import signal
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

from cribstats.errors import CardError, ModelError, ModelNote, PlayError
from cribstats.game.deal_records import deal_records
from cribstats.game.events import Game
from cribstats.game.match_results import DealRow, Simulation, Tally, deal_row
from cribstats.game.players import make_player
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.models.library import current_library
from cribstats.progress import Progress
from cribstats.rules import PLAYERS, Rules


class Match(NamedTuple):
    names: tuple[str, ...]  # one a player, or one a side
    rules: Rules
    seed: int
    games: int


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
    quick = all(name in PLAYERS[:-1] for name in match.names)
    size = match.rules.sides * (50 if quick else 2)
    jobs = (
        _Job(match, range(start, min(start + size, match.games)), on_deal is not None)
        for start in range(0, match.games, size)
    )
    tally = Tally(match.rules)
    progress(0, match.games)
    for done in _run(jobs, min(workers, 1 + match.games // (2 * size))):
        tally.add(done.tally)
        for name in sorted(done.borrowed):
            current_library().note_borrowed(name)
        if on_deal:
            for row in done.rows:
                on_deal(row)
        progress(tally.games, match.games)
    return tally.summary(match.names, match.seed)


def _run(jobs: Iterator[_Job], workers: int) -> Iterator[_Done]:
    """Results in order, with only a few jobs in hand at once, so that memory stays level."""
    if workers == 1:
        yield from map(_play, jobs)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    waiting: deque[Future[_Done]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(_play, job))
            if len(waiting) > 4 * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group; the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", ModelNote)


def _play(job: _Job) -> _Done:
    match, rules = job.match, job.match.rules
    seated = match.names * (rules.players // len(match.names))
    tally, rows = Tally(rules), []
    for first in range(job.games.start, job.games.stop, rules.sides):
        block = []
        for turn in range(min(rules.sides, job.games.stop - first)):
            names = seated[turn:] + seated[:turn]
            block.append(game := _one_game(names, rules, f"{match.seed}/{first}"))
            for record in deal_records(game, rules):
                tally.add_deal(record)
                if job.with_rows:
                    rows.append(deal_row(first + turn, names, record, game.winner, rules))
        tally.add_block(block)
    return _Done(tally, rows, current_library().borrowed)


def _one_game(names: tuple[str, ...], rules: Rules, seed: str) -> Game:
    try:
        return Referee(GameState(rules), [make_player(name) for name in names], seed).play_out()
    except (CardError, PlayError, ModelError):
        raise
    except Exception as error:
        if all(name in PLAYERS for name in names):
            raise
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise PlayError(
            f"A player failed in {place.filename}, line {place.lineno}: "
            f"{type(error).__name__}: {error}"
        ) from error
