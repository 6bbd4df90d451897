"""Adds up the deals and games of a match, and gives each rate its interval."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from cribstats.cards import NAMES, Card, card_text
from cribstats.game.events import Game
from cribstats.rules import Rules
from cribstats.stakes import NET_GAMES

if TYPE_CHECKING:
    import pandas as pd

DealRow = dict[str, int | str]
_Z = 1.959964  # 95%
_FIRST_DEALER = "first dealer"


class DealRecord(NamedTuple):
    """What was dealt and scored in one deal. Its lists are by seat, from the dealer's left."""

    deal: int
    players: list[int]
    scores: list[int]  # before the deal
    pegging: list[int]
    hands: list[int]
    crib: int
    heels: int
    completed: bool  # counted to the end of the crib
    dealt: list[tuple[Card, ...]]
    throws: list[tuple[Card, ...]]
    starter: Card


def deal_records(game: Game, rules: Rules) -> Iterator[DealRecord]:
    for deal, events in groupby(game.events, lambda event: event.deal):
        if not deal:
            continue
        first, *rest = events
        players = [(first.player + 1 + seat) % rules.players for seat in range(rules.players)]
        pegging, hands = [0] * rules.players, [0] * rules.players
        crib = heels = 0
        for event in rest:
            if not event.points:
                continue
            if event.kind in ("lay", "go point"):
                pegging[players.index(event.player)] += event.points
            elif event.kind == "hand":
                hands[players.index(event.player)] = event.points
            elif event.kind == "crib":
                crib = event.points
            elif event.kind == "heels":
                heels = event.points
        scores = [first.scores[player % rules.sides] for player in players]
        deck, size = first.cards, rules.dealt
        dealt = [deck[seat * size : (seat + 1) * size] for seat in range(rules.players)]
        throws = [event.cards for event in rest[: rules.players]]
        points = pegging, hands, crib, heels
        is_completed = rest[-1].kind == "crib"
        yield DealRecord(deal, players, scores, *points, is_completed, dealt, throws, deck[-1])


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


class RolledThrow(NamedTuple):
    """How one throw did in a rollout."""

    discard: str
    win_rate: float
    win_rate_interval: tuple[float, float]
    difference: float  # from the first throw's rate, on the same cards
    difference_interval: tuple[float, float]
    settled: bool  # whether that interval leaves out 0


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
    """Returns the columns of `Simulation.to_frame`, with each interval split into its two ends."""
    columns: dict[str, list[Any]] = {}
    for record in result.throws if len(result.throws) > 1 else result.players:
        (name, value), *others = record._asdict().items()
        row = {name: value, "games": result.games}
        for name, value in others:
            stem = name.removesuffix("_interval")
            if stem == name:
                row[name] = value
            else:
                row[f"{stem}_low"], row[f"{stem}_high"] = value
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    return columns


def paired_difference(gained: int, lost: int, games: int) -> tuple[float, float]:
    """Returns the 95% interval for a difference of win rates on the same cards.

    `gained` games were won only by one throw, and `lost` only by the other. This is Bonett and
    Price's interval, which adds one game to each of those two counts.
    """
    gains, losses, size = gained + 1, lost + 1, games + 2
    half = _Z * sqrt(gains + losses - (gains - losses) ** 2 / size) / size
    return (gains - losses) / size - half, (gains - losses) / size + half


class Tally:
    """A match's running counts. They are whole numbers, so the order of adding cannot matter."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._seats = rules, rules.seats
        self.counts: Counter[str] = Counter()

    @property
    def games(self) -> int:
        return self.counts["games"]

    def __add__(self, other: "Tally") -> "Tally":
        both = Tally(self._rules)
        both.counts = self.counts + other.counts
        return both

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
        """Counts a block: games on the same cards, with the sides moved round a seat each time."""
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

    def add_comparison(self, won: bool, first_won: bool) -> None:
        """Counts whether this throw won a game that the first throw lost, or the reverse."""
        self.counts.update(gained=int(won > first_won), lost=int(won < first_won))

    def rolled_throw(self, discard: str, is_first: bool) -> RolledThrow:
        gained, lost, rate = self.counts["gained"], self.counts["lost"], self.counts["side 0"]
        low, high = (0.0, 0.0) if is_first else paired_difference(gained, lost, self.games)
        wins = rate / self.games, self._interval("side 0")
        return RolledThrow(
            discard, *wins, (gained - lost) / self.games, (low, high), low * high > 0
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
        """Returns Wilson's 95% interval for a win rate. Games on the same cards are not
        independent, so it uses their effective sample size."""
        counts, blocks = self.counts, self.counts["blocks"]
        rate = counts[who] / self.games
        scatter = counts[f"{who} squared"] - 2 * rate * counts[f"{who} by games"]
        scatter += rate**2 * counts["squared"]
        variance = scatter / self.games**2 * blocks / max(blocks - 1, 1)
        size = rate * (1 - rate) / variance if variance > 1e-15 and blocks >= 20 else self.games
        middle = (rate + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
        half = _Z * sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
        return max(min(middle - half, rate), 0), min(max(middle + half, rate), 1)


def deal_row(
    game: int, names: Sequence[str], record: DealRecord, winner: int, rules: Rules
) -> DealRow:
    """Returns one deal as a row of `simulate --deals`. `game` counts from 0."""
    row: DealRow = {"game": game + 1, "deal": record.deal}
    for seat, name in reversed(list(enumerate(rules.seat_names))):
        name = name.replace(" ", "")
        row[name] = names[record.players[seat]]
        row[f"{name}_score"] = record.scores[seat]
        row[f"{name}_pegging"] = record.pegging[seat]
        row[f"{name}_hand"] = record.hands[seat]
        row[f"{name}_cards"] = card_text(record.dealt[seat])
        row[f"{name}_discard"] = card_text(record.throws[seat])
    won = record.players[-1] % rules.sides == winner
    return row | {
        "starter": NAMES[record.starter],
        "crib": record.crib,
        "heels": record.heels,
        "completed": int(record.completed),
        "dealer_won": int(won),
    }
