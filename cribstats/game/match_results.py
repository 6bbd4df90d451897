"""Adds up the games of a match, and gives each rate its interval."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from cribstats.game.deal_records import DealRecord
from cribstats.game.events import Game
from cribstats.rules import Rules
from cribstats.stakes import NET_GAMES

if TYPE_CHECKING:
    import pandas as pd

DealRow = dict[str, int | str]
_Z = 1.959964  # 95%
_FIRST_DEALER = "first dealer"


class Standing(NamedTuple):
    """How one player did in a match."""

    name: str
    win_rate: float
    win_rate_interval: tuple[float, float]
    skunk_rate: float  # games won by a skunk, as a share of all games
    game_points: float  # a game
    skunked_rate: float
    net_games: float  # a game
    by: str  # what it plays for, if it is a champion


class Simulation(NamedTuple):
    """The result of `simulate`."""

    variant: str
    games: int
    seed: int
    first_dealer_win_rate: float
    first_dealer_win_rate_interval: tuple[float, float]
    per_deal: dict[str, float]  # means over completed deals
    players: list[Standing]
    start: dict[str, str | None] | None = None  # of a rollout: score, role, cards and discard

    def to_frame(self) -> "pd.DataFrame":
        """A row for each player, as in CSV."""
        import pandas as pd

        return pd.DataFrame(standing_columns(self))


def standing_columns(result: Simulation) -> dict[str, list[Any]]:
    """A row for each player, with the ends of the interval in columns of their own."""
    rows = [
        {
            "name": player.name,
            "games": result.games,
            "win_rate": player.win_rate,
            "win_rate_low": player.win_rate_interval[0],
            "win_rate_high": player.win_rate_interval[1],
            "skunk_rate": player.skunk_rate,
            "game_points": player.game_points,
            "skunked_rate": player.skunked_rate,
            "net_games": player.net_games,
            "by": player.by,
        }
        for player in result.players
    ]
    return {name: [row[name] for row in rows] for name in rows[0]}


class Tally:
    """Whole numbers only, so that the order of adding them up cannot matter."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._seats = rules, rules.seats
        self.counts: Counter[str] = Counter()

    @property
    def games(self) -> int:
        return self.counts["games"]

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)

    def add_deal(self, record: DealRecord) -> None:
        if not record.completed:
            return
        counts = self.counts
        counts["deals"] += 1
        counts["crib"] += record.crib
        counts["heels"] += record.heels
        for role, hand, pegging in zip(self._seats, record.hands, record.pegging, strict=True):
            counts[role + "_hand"] += hand
            counts[role + "_pegging"] += pegging

    def add_block(self, games: Sequence[Game]) -> None:
        """Games on the same cards, in which the sides have moved round a seat each time."""
        sides = self._rules.sides
        wins: Counter[str] = Counter()
        for turn, game in enumerate(games):
            winner = f"side {(game.winner + turn) % sides}"
            wins[winner] += 1
            wins[_FIRST_DEALER] += game.first_dealer % sides == game.winner
            self.counts[f"{winner} skunks"] += any(game.skunks)
            for side, points in enumerate(game.game_points):
                self.counts[f"side {(side + turn) % sides} game points"] += points
                self.counts[f"side {(side + turn) % sides} skunked"] += bool(game.skunks[side])
        self.counts.update(games=len(games), blocks=1, squared=len(games) ** 2)
        for who, won in wins.items():
            self.counts.update(
                {who: won, f"{who} squared": won * won, f"{who} by games": won * len(games)}
            )

    def summary(self, names: Sequence[str], stakes: Sequence[str], seed: int) -> Simulation:
        rules, counts, deals = self._rules, self.counts, max(self.counts["deals"], 1)
        per_deal = {
            f"{role}_{part}": counts[f"{role}_{part}"] / deals / self._seats.count(role)
            for part in ("hand", "pegging")
            for role in rules.roles
        } | {part: counts[part] / deals for part in ("crib", "heels")}
        standings = []
        for at, name in enumerate(names):
            side = f"side {at % rules.sides}"
            wins, skunks = counts[side] / self.games, counts[f"{side} skunks"] / self.games
            points = counts[f"{side} game points"] / self.games
            skunked = counts[f"{side} skunked"] / self.games
            net_games, interval = NET_GAMES.worth(wins, skunks, skunked), self._interval(side)
            standings.append(
                Standing(name, wins, interval, skunks, points, skunked, net_games, stakes[at])
            )
        first = counts[_FIRST_DEALER] / self.games, self._interval(_FIRST_DEALER)
        return Simulation(rules.name, self.games, seed, *first, per_deal, standings)

    def _interval(self, who: str) -> tuple[float, float]:
        """Wilson's interval, for as many independent games as the blocks' spread is worth."""
        counts, blocks = self.counts, self.counts["blocks"]
        rate = counts[who] / self.games
        scatter = counts[f"{who} squared"] - 2 * rate * counts[f"{who} by games"]
        scatter += rate**2 * counts["squared"]
        variance = scatter / self.games**2 * blocks / max(blocks - 1, 1)
        worth = rate * (1 - rate) / variance if variance > 1e-15 and blocks >= 20 else self.games
        middle = (rate + _Z**2 / (2 * worth)) / (1 + _Z**2 / worth)
        half = _Z * sqrt(rate * (1 - rate) / worth + _Z**2 / (4 * worth**2)) / (1 + _Z**2 / worth)
        return max(min(middle - half, rate), 0), min(max(middle + half, rate), 1)


def deal_row(
    game: int, names: Sequence[str], record: DealRecord, winner: int, rules: Rules
) -> DealRow:
    """A row of `simulate --deals`. `game` counts from 0."""
    row: DealRow = {"game": game + 1, "deal": record.deal}
    for seat, name in reversed(list(enumerate(rules.seat_names))):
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
