"""How the game may end after a throw: who gets out in this deal, and whether in the play."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.winning.race import Race, win_after_show
from cribstats.analysis.winning.throw_races import pegging_race, throw_races
from cribstats.position import Position, by_seat, own_first


class Endings(NamedTuple):
    """Chances that add up to 1. Pegging out includes his heels, and counting out the crib."""

    peg_out: float
    count_out: float
    win_later: float
    they_peg_out: float
    they_count_out: float
    lose_later: float

    @property
    def another_deal(self) -> float:
        return self.win_later + self.lose_later


def summed_endings(values: ThrowValues, place: int, position: Position) -> np.ndarray:
    """The chance of [me, them; pegs out, counts out, wins later], summed over every line."""
    opponent, role = values.opponent, values.role
    whole = Race(*(part[0] for part in throw_races(values, [place])))
    pone_needs, dealer_needs = needs = by_seat(*position.needs(opponent.rules), role)
    pegging, in_all = (_going_out(race, *needs) for race in (pegging_race(values, place), whole))
    pone, dealer = by_seat(*position, role)
    going_on = whole.ends[:pone_needs, :dealer_needs]
    later = win_after_show(opponent.board, "dealer").T[pone:, dealer:]
    dealer_later = (going_on * later[: going_on.shape[0], : going_on.shape[1]]).sum()
    by_seats = np.array([pegging, in_all - pegging, (going_on.sum() - dealer_later, dealer_later)])
    return np.maximum(own_first(by_seats[:, 0], by_seats[:, 1], role), 0)


def _going_out(race: Race, pone_needs: int, dealer_needs: int) -> np.ndarray:
    """[seat]: the chance of reaching the last hole first."""
    pone = race.pone_out[pone_needs : pone_needs + 1, :dealer_needs]
    dealer = race.dealer_out[:pone_needs, dealer_needs : dealer_needs + 1]
    return np.array([pone.sum(), dealer.sum()])
