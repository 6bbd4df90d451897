"""Plays many games on duplicate deals, on several cores if asked.

Games come in blocks that share their cards, in which the sides move round a seat each game.
A block is seeded by its number, so the result does not depend on who plays it. In a rollout
the sides stay where they are, and a block is one game, which is played once for each throw.
"""

import os
import signal
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import deepcopy
from multiprocessing import active_children, get_context, parent_process
from operator import add
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from cribstats.analysis.bulk import MANY_DEALS
from cribstats.errors import ModelNote, PlayError
from cribstats.game.events import Game
from cribstats.game.match_results import DealRow, Simulation, Tally, deal_records, deal_row
from cribstats.game.players import faults_blamed_on_players, player_from
from cribstats.game.referee import Start, referee_from
from cribstats.models.library import current_library
from cribstats.rules import PLAYERS, Rules, player_name
from cribstats.stakes import PLAYED_FOR
from cribstats.system.progress import Progress

# Does jobs in other processes, none of which outlives the work.

Job = TypeVar("Job")
Done = TypeVar("Done")


@contextmanager
def in_workers(
    work: Callable[[Job], Done], jobs: Iterable[Job], workers: int
) -> Iterator[Iterator[Done]]:
    """The results in order. If the block fails or is interrupted, the workers stop at once."""
    others = set(active_children())
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)

    def results() -> Iterator[Done]:
        waiting: deque[Future[Done]] = deque()
        for job in jobs:
            with _ctrl_c_held_back():
                waiting.append(pool.submit(work, job))
            if len(waiting) > 4 * workers:  # only a few at once, so that memory stays level
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)

    try:
        yield results()
    except BaseException as error:
        for worker in set(active_children()) - others:
            worker.kill()  # a player that hangs would never let it finish
        if isinstance(error, BrokenExecutor):
            raise PlayError(
                "A worker process died. A player may have crashed it or made it exit, or the "
                "memory may have run out. Try with one worker to see which."
            ) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker inherits this, and so cannot be interrupted while it is starting."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group; the parent alone should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", ModelNote)
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


# Plays many games on duplicate deals, on several cores if asked.

_DEALS_A_GAME = 9


class Match(NamedTuple):
    players: tuple[Any, ...]  # one a player, or one a side: a name, a class or an instance
    stakes: tuple[str, ...]  # of each
    rules: Rules
    seed: int
    games: int
    starts: tuple[Start, ...] = (Start(),)  # one for each throw that is rolled out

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
    tallies: list[Tally]  # by start
    rows: list[DealRow]
    borrowed: set[str]  # as in Library: a worker leaves the telling to its parent


def play_match(
    match: Match,
    workers: int,
    on_deal: Callable[[DealRow], None] | None,
    on_interrupt: Callable[[Simulation], None] | None,
    progress: Progress,
) -> Simulation:
    """If it is interrupted after some games, `on_interrupt` is first given their result."""
    tallies = [Tally(match.rules) for _ in match.starts]
    progress(0, match.games)
    try:
        with _jobs_done(match, workers, with_rows=on_deal is not None) as results:
            for done in results:
                tallies = list(map(add, tallies, done.tallies))
                for name in sorted(done.borrowed):
                    current_library().note_borrowed(name)
                for row in done.rows:
                    assert on_deal
                    on_deal(row)
                progress(tallies[0].games, match.games)
    except KeyboardInterrupt:
        if on_interrupt and tallies[0].games:
            on_interrupt(_result(match, tallies))
        raise
    return _result(match, tallies)


def _jobs_done(
    match: Match, workers: int, with_rows: bool
) -> AbstractContextManager[Iterator[_Done]]:
    """In order, whether they are done here or in other processes."""
    quick = all(player in PLAYERS[:-1] for player in match.players)
    size = match.rules.sides * (50 if quick else 2)
    firsts = range(0, match.games, size)
    jobs = (
        _Job(match, range(first, min(first + size, match.games)), with_rows) for first in firsts
    )
    if not all(isinstance(player, str) for player in match.players):
        workers = 1  # another process could not find a class that was made in a notebook
    # A user's player may hang or exit, which is easier to survive in another process.
    apart = workers > 1 and not all(player in PLAYERS for player in match.players)
    workers = min(workers, 1 + match.games // (2 * size))
    return (
        in_workers(_play, jobs, workers) if workers > 1 or apart else nullcontext(map(_play, jobs))
    )


def _result(match: Match, tallies: list[Tally]) -> Simulation:
    told = [start.told() for start in match.starts]
    throws = [
        tally.rolled_throw(each["discard"], is_first=tally is tallies[0])
        for each, tally in zip(told, tallies, strict=True)
        if each["discard"]
    ]
    result = tallies[0].summary(match.names, match.stakes, match.seed)
    return result._replace(start=told[0] if any(match.starts[0]) else None, throws=throws)


def _play(job: _Job) -> _Done:
    match, rules = job.match, job.match.rules
    seated = tuple(zip(match.players, match.stakes, strict=True))
    seated *= rules.players // len(match.players)
    tallies, rows = [Tally(rules) for _ in match.starts], []
    turns = 1 if any(match.starts[0]) else rules.sides
    for first in range(job.games.start, job.games.stop, turns):
        seatings = [seated[n:] + seated[:n] for n in range(min(turns, job.games.stop - first))]
        blocks = [
            [_one_game(given, match, start, f"{match.seed}/{first}") for given in seatings]
            for start in match.starts
        ]
        for start, tally, block in zip(match.starts, tallies, blocks, strict=True):
            tally.add_block(block)
            tally.add_rival(block[0].winner == 0, first_won=blocks[0][0].winner == 0)
            rolled = {"rollout": start.told()["discard"] or ""} if len(match.starts) > 1 else {}
            for number, (game, given) in enumerate(zip(block, seatings, strict=True), first):
                names = [player_name(player) for player, _ in given]
                for record in deal_records(game, rules):
                    tally.add_deal(record)
                    if job.with_rows:
                        rows.append(deal_row(number, names, record, game.winner, rules) | rolled)
    return _Done(tallies, rows, current_library().borrowed)


def _one_game(given: tuple[tuple[Any, str], ...], match: Match, start: Start, seed: str) -> Game:
    built_in = all(each in PLAYERS for each in match.players)
    with nullcontext() if built_in else faults_blamed_on_players():
        players = [player_from(deepcopy(each), match.is_long, PLAYED_FOR[by]) for each, by in given]
        return referee_from(start, match.rules, players, seed).play_out()
