"""Each throw's chance of winning the game, of giving a skunk and of taking one."""

from collections.abc import Iterable, Iterator

import numpy as np

from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.winning.race import Race, race_result
from cribstats.analysis.winning.throw_races import throw_races
from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, WIN
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import Role

Chances = dict[str, np.ndarray]  # by column name: win, game_points, skunk and skunked


def chances_after_throw(
    values: ThrowValues, position: Position, places: Iterable[int] | None = None
) -> Chances:
    """Each is [throw], for every throw or for those at `places`."""
    races = throw_races(values, places, position)
    return own_chances(_results(races, values, position), values.role)


def chances_at_every_score(values: ThrowValues) -> Iterator[Chances]:
    """For each score of mine in turn. Each is [their score, throw]."""
    races, scores = throw_races(values), range(values.opponent.rules.target)
    for own in scores:
        results = [_results(races, values, Position(own, theirs)) for theirs in scores]
        yield own_chances(np.array(results), values.role)


def own_chances(results: np.ndarray, role: Role) -> Chances:
    """From [..., result] as a board holds it, to my side of the table."""
    win, _ = own_first(1 - results[..., WIN], results[..., WIN], role)
    skunk, skunked = own_first(results[..., PONE_SKUNKS], results[..., DEALER_SKUNKS], role)
    return {"win": win, "game_points": 2 * win + skunk, "skunk": skunk, "skunked": skunked}


def _results(races: Race, values: ThrowValues, position: Position) -> np.ndarray:
    opponent = values.opponent
    pone, dealer = by_seat(*position, values.role)
    return race_result(races, opponent.board.onward, pone, dealer, opponent.rules)
