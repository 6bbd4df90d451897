"""`simulate`: many games on duplicate deals, with intervals.

Games come in blocks that share their cards, in which the sides move round a seat each game.
A block is seeded by its number, so the result does not depend on who plays it.
"""

import signal
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from math import sqrt
from multiprocessing import get_context
from random import randrange
from typing import NamedTuple

from cribstats.errors import CardError, InputError, ModelError, PlayError
from cribstats.formats.written_play import seat_names
from cribstats.game.deal_records import DealRecord, deal_records
from cribstats.game.engine import Game, play_game
from cribstats.game.players import make_player
from cribstats.progress import Progress, quietly
from cribstats.rules import PLAYERS, Rules, rules_for

DealRow = dict[str, int | str]
_Z = 1.959964  # 95%


class Standing(NamedTuple):
    name: str
    win_rate: float
    win_rate_interval: tuple[float, float]
    skunk_rate: float  # games won by a skunk, as a share of all games
    game_points: float  # a game


class Simulation(NamedTuple):
    variant: str
    games: int
    seed: int
    first_dealer_win_rate: float
    first_dealer_win_rate_interval: tuple[float, float]
    per_deal: dict[str, float]  # means over completed deals
    players: list[Standing]


class _Job(NamedTuple):
    names: tuple[str, ...]  # one a seat
    rules: Rules
    seed: int
    games: range
    rows: bool


def simulate(
    players: Sequence[str],
    *,
    games: int = 1000,
    seed: int | None = None,
    variant: str = "standard",
    workers: int = 1,
    on_deal: Callable[[DealRow], None] | None = None,
    progress: Progress = quietly,
) -> Simulation:
    """Plays built-in players or `module:Class` ones. Four players may be named as two sides.

    `on_deal` is given a row for every deal, in order. With `workers` above 1, a script needs
    the usual `if __name__ == "__main__":` guard.
    """
    rules = rules_for(variant)
    if isinstance(players, str) or len(players) not in (rules.sides, rules.players):
        sizes = " or ".join(map(str, sorted({rules.sides, rules.players})))
        raise InputError(f"The {variant} game needs {sizes} players. Name them, or use --variant.")
    if games < 1 or workers < 1:
        raise InputError("Games and workers must be at least 1.")
    seed = randrange(10**6) if seed is None else seed
    for name in players:
        make_player(name)
    names = tuple(players) * (rules.players // len(players))
    quick = all(name in PLAYERS[:-1] for name in names)
    size = rules.sides * (50 if quick else 2)
    jobs = (
        _Job(names, rules, seed, range(start, min(start + size, games)), on_deal is not None)
        for start in range(0, games, size)
    )
    tally: Counter[str] = Counter()
    progress(0, games)
    for counts, rows in _run(jobs, min(workers, 1 + games // (2 * size))):
        tally.update(counts)
        if on_deal:
            for row in rows:
                on_deal(row)
        progress(tally["games"], games)
    return _summary(tally, players, rules, seed)


def _run(jobs: Iterator[_Job], workers: int) -> Iterator[tuple[Counter[str], list[DealRow]]]:
    """Results in order, with only a few jobs in hand at once, so that memory stays level."""
    if workers == 1:
        yield from map(_play, jobs)
        return
    # Ctrl-C reaches the whole process group; the parent alone should answer it.
    pool = ProcessPoolExecutor(
        workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    waiting: deque[Future[tuple[Counter[str], list[DealRow]]]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(_play, job))
            if len(waiting) > 4 * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def _play(job: _Job) -> tuple[Counter[str], list[DealRow]]:
    """Whole numbers only, so that the order of adding them up cannot matter."""
    rules, sides = job.rules, job.rules.sides
    tally: Counter[str] = Counter()
    rows: list[DealRow] = []
    for start in range(job.games.start, job.games.stop, sides):
        block = range(start, min(start + sides, job.games.stop))
        wins: Counter[str] = Counter()
        for turn, number in enumerate(block):
            names = job.names[turn:] + job.names[:turn]
            game = _one_game(names, rules, f"{job.seed}/{start}")
            winner = (game.winner + turn) % sides
            wins[f"side {winner}"] += 1
            wins["first dealer"] += game.first_dealer % sides == game.winner
            tally[f"side {winner} skunks"] += any(game.skunks)
            for record in deal_records(game, rules):
                if record.completed:
                    _add_deal(tally, record, rules)
                if job.rows:
                    rows.append(_row(number, names, record, game.winner, rules))
        tally.update(games=len(block), blocks=1, squared=len(block) ** 2)
        for who, won in wins.items():
            tally.update(
                {who: won, f"{who} squared": won * won, f"{who} by games": won * len(block)}
            )
    return tally, rows


def _one_game(names: tuple[str, ...], rules: Rules, seed: str) -> Game:
    try:
        return play_game([make_player(name) for name in names], variant=rules.name, seed=seed)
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


def _add_deal(tally: Counter[str], record: DealRecord, rules: Rules) -> None:
    tally["deals"] += 1
    tally["crib"] += record.crib
    tally["heels"] += record.heels
    for role, hand, pegging in zip(rules.seats, record.hands, record.pegging, strict=True):
        tally[role + "_hand"] += hand
        tally[role + "_pegging"] += pegging


def _row(game: int, names: Sequence[str], record: DealRecord, winner: int, rules: Rules) -> DealRow:
    row: DealRow = {"game": game + 1, "deal": record.deal}
    for seat, name in reversed(list(enumerate(seat_names(rules)))):
        name = name.replace(" ", "")
        row[name] = names[record.players[seat]]
        row[f"{name}_score"] = record.scores[seat]
        row[f"{name}_pegging"] = record.pegging[seat]
        row[f"{name}_hand"] = record.hands[seat]
    won = record.players[-1] % rules.sides == winner
    return row | {
        "crib": record.crib,
        "heels": record.heels,
        "completed": int(record.completed),
        "dealer_won": int(won),
    }


def _summary(tally: Counter[str], players: Sequence[str], rules: Rules, seed: int) -> Simulation:
    games, deals = tally["games"], max(tally["deals"], 1)
    per_deal = {
        f"{role}_{part}": tally[f"{role}_{part}"] / deals / rules.seats.count(role)
        for part in ("hand", "pegging")
        for role in rules.roles
    } | {part: tally[part] / deals for part in ("crib", "heels")}
    standings = []
    for at, name in enumerate(players):
        side = f"side {at % rules.sides}"
        wins, skunks = tally[side] / games, tally[f"{side} skunks"] / games
        standings.append(Standing(name, wins, _interval(tally, side), skunks, 2 * wins + skunks))
    first = tally["first dealer"] / games, _interval(tally, "first dealer")
    return Simulation(rules.name, games, seed, *first, per_deal, standings)


def _interval(tally: Counter[str], who: str) -> tuple[float, float]:
    """Wilson's interval, for as many independent games as the blocks' spread is worth."""
    games, blocks = tally["games"], tally["blocks"]
    rate = tally[who] / games
    scatter = (
        tally[f"{who} squared"] - 2 * rate * tally[f"{who} by games"] + rate**2 * tally["squared"]
    )
    variance = scatter / games**2 * blocks / max(blocks - 1, 1)
    worth = rate * (1 - rate) / variance if variance > 1e-15 and blocks >= 20 else games
    middle = (rate + _Z**2 / (2 * worth)) / (1 + _Z**2 / worth)
    half = _Z * sqrt(rate * (1 - rate) / worth + _Z**2 / (4 * worth**2)) / (1 + _Z**2 / worth)
    return max(min(middle - half, rate), 0), min(max(middle + half, rate), 1)
