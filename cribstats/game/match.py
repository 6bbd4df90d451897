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
from cribstats.game import match_results as results
from cribstats.game.events import Game, by_deal
from cribstats.game.match_results import Blocks, DealPoints, DealRow, GameResult, Simulation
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
    def is_long(self) -> bool:
        """Whether the match has enough deals to repay building lookup tables of throws' values."""
        return _DEALS_A_GAME * self.games > MANY_DEALS


class _Tally:
    """The running counts of some of a match's games, which a worker can send back."""

    def __init__(self, match: Match) -> None:
        self.blocks = [Blocks() for _ in match.starts]
        self.deals = 0  # that were completed, in the games from the first start
        self.points = DealPoints()  # in those deals
        self.rows: list[DealRow] = []
        self.borrowed: set[str] = set()  # as in `Library`. Only the parent process warns of these

    @property
    def games(self) -> int:
        return results.games_in(self.blocks[0])

    def add(self, other: "_Tally") -> None:
        self.blocks = list(map(add, self.blocks, other.blocks))
        self.deals, self.points = self.deals + other.deals, self.points + other.points

    def result(self, match: Match) -> Simulation:
        rules, blocks, told = match.rules, self.blocks[0], [each.told() for each in match.starts]
        players = [
            results.standing_of(blocks, at % rules.sides, player_name(player), match.stakes[at])
            for at, player in enumerate(match.players)
        ]
        throws = [
            results.rolled_throw(self.blocks[at], start["discard"], is_first=not at)
            for at, start in enumerate(told)
            if start["discard"]
        ]
        first_dealer = results.rate_of(blocks, lambda game: game.first_dealer_won)
        means = results.means_a_deal(self.points, self.deals, rules)
        start = told[0] if any(match.starts[0]) else None
        return Simulation(
            rules.name, self.games, match.seed, *first_dealer, means, players, start, throws
        )


def play_match(
    match: Match,
    workers: int,
    on_deal: Callable[[DealRow], None] | None,
    on_interrupt: Callable[[Simulation], None] | None,
    progress: Progress,
) -> Simulation:
    """Plays the match and returns its result. On Ctrl-C, `on_interrupt` gets the result so far."""
    tally = _Tally(match)
    progress(0, match.games)
    try:
        with closing(_play_jobs(match, workers, with_rows=on_deal is not None)) as jobs:
            for played in jobs:
                tally.add(played)
                for name in sorted(played.borrowed):
                    current_library().note_borrowed(name)
                for row in played.rows:
                    assert on_deal
                    on_deal(row)
                progress(tally.games, match.games)
    except KeyboardInterrupt:
        if on_interrupt and tally.games:
            on_interrupt(tally.result(match))
        raise
    return tally.result(match)


def _play_jobs(match: Match, workers: int, with_rows: bool) -> Generator[_Tally, None, None]:
    """Plays the match's games in batches, and yields each batch's totals in order.

    It uses up to `workers` processes. `with_rows` also keeps a row of output for each deal.
    """
    quick = all(player in PLAYERS and player != "champion" for player in match.players)
    size = match.rules.sides * (50 if quick else 2)
    jobs = (range(first, min(first + size, match.games)) for first in range(0, match.games, size))
    play = partial(_play, match, with_rows=with_rows)
    if not all(isinstance(player, str) for player in match.players):
        workers = 1  # another process could not find a class that was made in a notebook
    # A user's player may hang or exit, which is easier to survive in another process.
    apart = workers > 1 and not all(player in PLAYERS for player in match.players)
    workers = min(workers, 1 + match.games // (2 * size))
    yield from _in_workers(play, jobs, workers) if workers > 1 or apart else map(play, jobs)


def _play(match: Match, games: range, with_rows: bool) -> _Tally:
    """Plays the games of the match that have these numbers, as one job, and returns their totals.

    The same cards are played with the sides in each seat, or in a rollout once for each throw that
    is compared. `with_rows` also keeps a row of output for each deal.
    """
    rules, tally = match.rules, _Tally(match)
    seated = tuple(zip(match.players, match.stakes, strict=True))
    seated *= rules.players // len(match.players)
    turns = 1 if any(match.starts[0]) else rules.sides
    for first in range(games.start, games.stop, turns):
        seatings = [seated[n:] + seated[:n] for n in range(min(turns, games.stop - first))]
        blocks = [
            [_one_game(given, match, start, f"{match.seed}/{first}") for given in seatings]
            for start in match.starts
        ]
        for deal in (deal for game in blocks[0] for deal in by_deal(game.events)):
            if deal[-1].kind == "crib":
                tally.deals += 1
                tally.points.update(results.points_in(deal, rules))
        for start, counts, block in zip(match.starts, tally.blocks, blocks, strict=True):
            found = [GameResult.of(game, turn, blocks[0][turn]) for turn, game in enumerate(block)]
            counts[tuple(found)] += 1
            rolled = {"rollout": start.told()["discard"] or ""} if len(match.starts) > 1 else {}
            for turn, game in enumerate(block if with_rows else ()):
                names = [player_name(player) for player, _ in seatings[turn]]
                for deal in by_deal(game.events):
                    row = results.deal_row(deal, names, game.winner, rules)
                    tally.rows.append({"game": first + turn + 1, **row, **rolled})
    tally.borrowed = current_library().borrowed
    return tally


def _one_game(given: tuple[tuple[Any, str], ...], match: Match, start: Start, seed: str) -> Game:
    built_in = all(each in PLAYERS for each in match.players)
    with nullcontext() if built_in else faults_blamed_on_players():
        players = [player_from(deepcopy(each), match.is_long, PLAYED_FOR[by]) for each, by in given]
        return referee_from(start, match.rules, players, seed).play_out()


def _in_workers(
    play: Callable[[range], _Tally], jobs: Iterable[range], workers: int
) -> Iterator[_Tally]:
    """Runs `play` on each batch of games in worker processes, and yields the results in order.

    The workers are killed if an error is raised or the caller stops early.
    """
    others = set(active_children())
    # `pool.map` would submit every job at once. A short queue keeps the memory level.
    waiting: deque[Future[_Tally]] = deque()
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
    """Holds back Ctrl-C during the `with` block, so that it cannot interrupt a worker's start."""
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
