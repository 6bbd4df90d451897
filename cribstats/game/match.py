"""Plays many games on duplicate deals, on several cores if asked.

Games come in blocks that share their cards, in which the sides move round a seat each game. A block
is seeded by its number, so the result does not depend on which process plays it. In a rollout the
sides stay where they are, and a block is one game, played once for each throw.
"""

import os
import signal
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from copy import deepcopy
from functools import partial
from multiprocessing import active_children, get_context, parent_process
from operator import add
from threading import Thread
from typing import Any, NamedTuple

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


class _Played(NamedTuple):
    tallies: list[Tally]  # by start
    rows: list[DealRow]
    borrowed: set[str]  # as in `Library`. The parent warns of these, and a worker does not


def play_match(
    match: Match,
    workers: int,
    on_deal: Callable[[DealRow], None] | None,
    on_interrupt: Callable[[Simulation], None] | None,
    progress: Progress,
) -> Simulation:
    """Plays the match and returns its result. On Ctrl-C, `on_interrupt` gets the result so far."""
    tallies = [Tally(match.rules) for _ in match.starts]
    progress(0, match.games)
    try:
        with closing(_play_jobs(match, workers, with_rows=on_deal is not None)) as results:
            for played in results:
                tallies = list(map(add, tallies, played.tallies))
                for name in sorted(played.borrowed):
                    current_library().note_borrowed(name)
                for row in played.rows:
                    assert on_deal
                    on_deal(row)
                progress(tallies[0].games, match.games)
    except KeyboardInterrupt:
        if on_interrupt and tallies[0].games:
            on_interrupt(_result(match, tallies))
        raise
    return _result(match, tallies)


def _play_jobs(match: Match, workers: int, with_rows: bool) -> Generator[_Played, None, None]:
    """Splits the games into jobs and yields their results in order, from workers if it pays."""
    quick = all(player in PLAYERS[:-1] for player in match.players)
    size = match.rules.sides * (50 if quick else 2)
    jobs = (range(first, min(first + size, match.games)) for first in range(0, match.games, size))
    play = partial(_play, match, with_rows=with_rows)
    if not all(isinstance(player, str) for player in match.players):
        workers = 1  # another process could not find a class that was made in a notebook
    # A user's player may hang or exit, which is easier to survive in another process.
    apart = workers > 1 and not all(player in PLAYERS for player in match.players)
    workers = min(workers, 1 + match.games // (2 * size))
    yield from _in_workers(play, jobs, workers) if workers > 1 or apart else map(play, jobs)


def _result(match: Match, tallies: list[Tally]) -> Simulation:
    told = [start.told() for start in match.starts]
    throws = [
        tally.rolled_throw(each["discard"], is_first=tally is tallies[0])
        for each, tally in zip(told, tallies, strict=True)
        if each["discard"]
    ]
    result = tallies[0].summary(match.names, match.stakes, match.seed)
    return result._replace(start=told[0] if any(match.starts[0]) else None, throws=throws)


def _play(match: Match, games: range, with_rows: bool) -> _Played:
    """Plays the games with these numbers, a block at a time, and tallies them for each start."""
    rules = match.rules
    seated = tuple(zip(match.players, match.stakes, strict=True))
    seated *= rules.players // len(match.players)
    tallies, rows = [Tally(rules) for _ in match.starts], []
    turns = 1 if any(match.starts[0]) else rules.sides
    for first in range(games.start, games.stop, turns):
        seatings = [seated[n:] + seated[:n] for n in range(min(turns, games.stop - first))]
        blocks = [
            [_one_game(given, match, start, f"{match.seed}/{first}") for given in seatings]
            for start in match.starts
        ]
        for start, tally, block in zip(match.starts, tallies, blocks, strict=True):
            tally.add_block(block)
            tally.add_comparison(block[0].winner == 0, first_won=blocks[0][0].winner == 0)
            rolled = {"rollout": start.told()["discard"] or ""} if len(match.starts) > 1 else {}
            for number, (game, given) in enumerate(zip(block, seatings, strict=True), first):
                names = [player_name(player) for player, _ in given]
                for record in deal_records(game, rules):
                    tally.add_deal(record)
                    if with_rows:
                        rows.append(deal_row(number, names, record, game.winner, rules) | rolled)
    return _Played(tallies, rows, current_library().borrowed)


def _one_game(given: tuple[tuple[Any, str], ...], match: Match, start: Start, seed: str) -> Game:
    built_in = all(each in PLAYERS for each in match.players)
    with nullcontext() if built_in else faults_blamed_on_players():
        players = [player_from(deepcopy(each), match.is_long, PLAYED_FOR[by]) for each, by in given]
        return referee_from(start, match.rules, players, seed).play_out()


def _in_workers(
    play: Callable[[range], _Played], jobs: Iterable[range], workers: int
) -> Iterator[_Played]:
    """Yields `map(play, jobs)` from other processes, and kills them if it fails or is closed."""
    others = set(active_children())
    # `pool.map` would submit every job at once. A short queue keeps the memory level.
    waiting: deque[Future[_Played]] = deque()
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker) as pool:
        try:
            for job in jobs:
                with _ctrl_c_held_back():
                    waiting.append(pool.submit(play, job))
                if len(waiting) > 4 * workers:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)
        except BaseException as error:
            for worker in set(active_children()) - others:
                worker.kill()  # the pool would wait for ever for a player that hangs
            if isinstance(error, BrokenExecutor):
                raise PlayError(
                    "A worker process died. A player may have crashed it or made it exit, or the "
                    "memory may have run out. Try with one worker to see which."
                ) from None
            raise


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Blocks Ctrl-C for a moment. A new worker inherits this, and so starts undisturbed."""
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
