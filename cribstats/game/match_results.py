"""Adds up the deals and games of a match, and gives each rate its interval.

Games come in *blocks* that share their cards. A match counts how often each kind of block happens,
and those are whole numbers, so its result cannot depend on the order in which games finish.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from cribstats.cards import NAMES, hand_text
from cribstats.game.events import Event, Game
from cribstats.rules import Rules
from cribstats.stakes import GAME_POINTS, NET_GAMES

if TYPE_CHECKING:
    import pandas as pd

Interval: TypeAlias = tuple[float, float]
DealRow: TypeAlias = dict[str, int | str]
DealPoints: TypeAlias = Counter[tuple[int, str]]  # by seat, and by pegging, hand, crib or heels

_Z = 1.959964  # 95%
_FEWEST_BLOCKS = 20  # from which the variance of a rate can be measured


class Standing(NamedTuple):
    """How one player did in a match."""

    name: str
    win_rate: float
    win_rate_interval: Interval
    skunk_rate: float  # games won by a skunk, as a share of all games
    game_points: float  # a game
    skunked_rate: float
    net_games: float  # a game
    by: str  # what it plays for, if it is a champion


class RolledThrow(NamedTuple):
    """How one throw did in a rollout."""

    discard: str
    win_rate: float
    win_rate_interval: Interval
    difference: float  # from the first throw's rate, on the same cards
    difference_interval: Interval
    settled: bool  # whether that interval leaves out 0


class Simulation(NamedTuple):
    """The result of `simulate`."""

    variant: str
    games: int
    seed: int
    first_dealer_win_rate: float
    first_dealer_win_rate_interval: Interval
    per_deal: dict[str, float]  # means over completed deals
    players: list[Standing]
    start: dict[str, str | None] | None = None  # of a rollout: score, role, cards and discard
    throws: Sequence[RolledThrow] = ()  # of a rollout. All else here is of the first of them

    def to_frame(self) -> "pd.DataFrame":
        """A row for each player: `name`, `games`, `win_rate` with its `_low` and `_high`,
        `skunk_rate`, `game_points`, `skunked_rate`, `net_games` and `by`.

        If several throws were rolled out, it is a row for each of those: `discard`, `games`,
        `win_rate` and `difference`, each with its `_low` and `_high`, and `settled`.
        """
        import pandas as pd

        return pd.DataFrame(standing_columns(self))


def standing_columns(result: Simulation) -> dict[str, list[Any]]:
    """Returns a match's results as a table, by column, for CSV output or a DataFrame.

    There is a row for each player, or for each throw if several were rolled out. Each confidence
    interval becomes a `_low` and a `_high` column.
    """
    records = result.throws if len(result.throws) > 1 else result.players
    names = records[0]._fields
    columns: dict[str, list[Any]] = {names[0]: [], "games": [result.games] * len(records)}
    for name, cells in zip(names, zip(*records, strict=True), strict=True):
        if name.endswith("_interval"):
            columns[name.replace("interval", "low")] = [low for low, _ in cells]
            columns[name.replace("interval", "high")] = [high for _, high in cells]
        else:
            columns[name] = list(cells)
    return columns


class GameResult(NamedTuple):
    """All that a match counts of one game. Sides are numbered in the order that they were named."""

    winner: int
    skunked: tuple[int, ...]  # the sides that were
    first_dealer_won: bool
    first_throws_winner: int  # in a rollout: who won on these cards after the first of the throws

    @classmethod
    def of(cls, game: Game, turn: int, after_first_throw: Game) -> "GameResult":
        """Summarises a finished game for a match's totals, with the sides in their original order.

        The sides had been rotated by `turn` seats for this game. `after_first_throw` is the game on
        the same cards after the first of the throws that a rollout compares.
        """
        sides = len(game.scores)
        return cls(
            (game.winner + turn) % sides,
            tuple((side + turn) % sides for side in range(sides) if game.skunks[side]),
            game.first_dealer % sides == game.winner,
            (after_first_throw.winner + turn) % sides,
        )


Blocks: TypeAlias = Counter[tuple[GameResult, ...]]  # how often a block had just these results


def games_in(blocks: Blocks) -> int:
    return sum(times * len(block) for block, times in blocks.items())


def games_where(blocks: Blocks, happened: Callable[[GameResult], bool]) -> int:
    return sum(times * sum(map(happened, block)) for block, times in blocks.items())


def rate_of(blocks: Blocks, happened: Callable[[GameResult], bool]) -> tuple[float, Interval]:
    """The share of games of which `happened` is true, and Wilson's 95% interval for it.

    Games on the same cards are not independent, so the interval uses the effective sample size that
    the variance between blocks gives.
    """
    size: float = games_in(blocks)
    rate = games_where(blocks, happened) / size
    errors = {block: sum(map(happened, block)) - rate * len(block) for block in blocks}
    if blocks.total() >= _FEWEST_BLOCKS and any(errors.values()):
        squares = sum(times * errors[block] ** 2 for block, times in sorted(blocks.items()))
        variance = squares / size**2 * blocks.total() / (blocks.total() - 1)
        size = rate * (1 - rate) / variance if variance > 1e-15 else size
    middle = (rate + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return rate, (max(min(middle - half, rate), 0), min(max(middle + half, rate), 1))


def paired_difference(gained: int, lost: int, games: int) -> Interval:
    """Returns the 95% interval for a difference of win rates on the same cards.

    `gained` games were won only by one throw, and `lost` only by the other. This is Bonett and
    Price's interval, which adds one game to each of those two counts.
    """
    gains, losses, size = gained + 1, lost + 1, games + 2
    half = _Z * sqrt(gains + losses - (gains - losses) ** 2 / size) / size
    middle = (gains - losses) / size
    return max(middle - half, -1), min(middle + half, 1)


def standing_of(blocks: Blocks, side: int, name: str, by: str) -> Standing:
    games = games_in(blocks)
    wins, interval = rate_of(blocks, lambda game: game.winner == side)
    skunks = games_where(blocks, lambda game: game.winner == side and bool(game.skunked)) / games
    skunked = games_where(blocks, lambda game: side in game.skunked) / games
    points, net_games = (each.worth(wins, skunks, skunked) for each in (GAME_POINTS, NET_GAMES))
    return Standing(name, wins, interval, skunks, points, skunked, net_games, by)


def rolled_throw(blocks: Blocks, discard: str, is_first: bool) -> RolledThrow:
    """Returns the win rate after one throw of a rollout, which plays a position out many times.

    The result also has the rate's difference from the first throw's on the same cards, and a 95%
    interval for each. `blocks` counts the results of the games, in which side 0 made the throw.
    """
    games = games_in(blocks)
    gained = games_where(blocks, lambda game: game.winner == 0 and game.first_throws_winner != 0)
    lost = games_where(blocks, lambda game: game.winner != 0 and game.first_throws_winner == 0)
    low, high = (0.0, 0.0) if is_first else paired_difference(gained, lost, games)
    wins, interval = rate_of(blocks, lambda game: game.winner == 0)
    difference, is_settled = (gained - lost) / games, low > 0 or high < 0
    return RolledThrow(discard, wins, interval, difference, (low, high), is_settled)


def points_in(deal: Sequence[Event], rules: Rules) -> DealPoints:
    """Returns one deal's points by (seat, part), for a match's averages and its rows of deals.

    A part is "pegging", "hand", "crib" or "heels". Seat 0 is on the dealer's left.
    """
    points, dealer = DealPoints(), deal[0].player
    for event in deal:
        if event.points:
            part = "pegging" if event.kind in ("lay", "go point") else event.kind
            points[(event.player - dealer - 1) % rules.players, part] += event.points
    return points


def means_a_deal(points: DealPoints, deals: int, rules: Rules) -> dict[str, float]:
    """Returns the mean points per deal, from a match's totals, for `Simulation.per_deal`.

    There is a mean for each role's hand and pegging, as "pone_hand", then for "crib" and "heels".
    """
    means, deals = {}, max(deals, 1)
    for part in ("hand", "pegging"):
        for role in rules.roles:
            totals = [points[seat, part] for seat, each in enumerate(rules.seats) if each == role]
            means[f"{role}_{part}"] = sum(totals) / deals / len(totals)
    return means | {part: points[rules.players - 1, part] / deals for part in ("crib", "heels")}


def deal_row(deal: Sequence[Event], names: Sequence[str], winner: int, rules: Rules) -> DealRow:
    """Returns one deal's events as a row of `simulate --deals`, with the dealer's cells first."""
    dealt, throws, points = deal[0], deal[1:], points_in(deal, rules)
    row: DealRow = {"deal": dealt.deal}
    for seat in reversed(range(rules.players)):
        name = rules.seat_names[seat].replace(" ", "")
        player = (dealt.player + 1 + seat) % rules.players
        row[name] = names[player]
        row[f"{name}_score"] = dealt.scores[player % rules.sides]
        row[f"{name}_pegging"] = points[seat, "pegging"]
        row[f"{name}_hand"] = points[seat, "hand"]
        row[f"{name}_cards"] = hand_text(rules.hands_in(dealt.cards)[seat])
        row[f"{name}_discard"] = hand_text(throws[seat].cards)
    return row | {
        "starter": NAMES[dealt.cards[-1]],
        "crib": points[rules.players - 1, "crib"],
        "heels": points[rules.players - 1, "heels"],
        "completed": int(deal[-1].kind == "crib"),
        "dealer_won": int(dealt.player % rules.sides == winner),
    }
