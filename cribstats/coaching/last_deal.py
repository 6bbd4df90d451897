"""What decides a deal that may be the last, and how each of two choices serves it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.card_advice import RankedCards
from cribstats.analysis.card_prospects import hand_counts
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Endings
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import JACK, rank_of
from cribstats.coaching.aims import Edge, Ways, edge_of
from cribstats.coaching.comparison import Comparison, compare
from cribstats.coaching.skunks import Weighing, in_doubt, weigh
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import HEELS, Role

CLEAR = 0.0101  # a difference of chances that shows in whole per cent
_MAY_END = 0.02  # a deal is late if it ends the game this often, with average cards
_NO_CRIB = 4  # a dealer who is no further than this from out almost never needs the crib


class Finish(NamedTuple):
    """How the last holes stand."""

    role: Role
    need: int
    their_need: int


class KeepCounts(NamedTuple):
    """What one keep's hand does toward going out, over the starters."""

    option: Option
    out_on_hand: float  # the chance, with his heels


class LastThrow(NamedTuple):
    finish: Finish
    best: KeepCounts
    other: KeepCounts
    on_points: Comparison
    crib_matters: bool
    edge: Edge | None  # None where pone's count says it all


class LastCard(NamedTuple):
    finish: Finish
    least: int  # that my hand counts
    most: int


class ThrowReason(NamedTuple):
    """Why one throw is better than another at a score."""

    weighing: Weighing
    on_points: Comparison
    late: LastThrow | None  # if the deal may be the last, and the game hangs on it


def throw_reason(
    ranked: RankedThrows, best: Option, other: Option, endings: Sequence[Endings] = ()
) -> ThrowReason:
    """`ranked` is in order of some stakes. `endings` spares working out the two throws' again."""
    assert ranked.position
    weighing = weigh(best, other, ranked.by, ranked.position, ranked.values.opponent.rules)
    for_the_game = not weighing.decides and any(in_doubt(one.win or 0) for one in (best, other))
    late = _last_throw(ranked, best, other, endings) if for_the_game else None
    return ThrowReason(weighing, compare(ranked, best, other), late)


def endings_of(ranked: RankedThrows, option: Option) -> Endings:
    assert ranked.position
    forecaster, place = Forecaster(ranked.values.opponent), ranked.place_of(option)
    return forecaster.endings(ranked.values, place, ranked.position, option.win or 0)


def hand_with_heels(values: ThrowValues, place: int) -> np.ndarray:
    """[starter]: what it gives me before any pegging or crib."""
    heels = HEELS * (values.role == "dealer") * (rank_of(np.arange(52)) == JACK)
    return np.asarray(values.hands[place] + heels)


def _last_throw(
    ranked: RankedThrows, best: Option, other: Option, endings: Sequence[Endings]
) -> LastThrow | None:
    values, position = ranked.values, ranked.position
    if position is None or not (finish := _finish(values.opponent, position, values.role)):
        return None
    keeps = [_keep_counts(ranked, option, finish.need) for option in (best, other)]
    gain = (best.win or 0) - (other.win or 0)
    by_the_hand = keeps[0].out_on_hand - keeps[1].out_on_hand
    edge = None
    if values.role == "dealer" or by_the_hand < max(gain, 5 * CLEAR):  # endings take far longer
        endings = endings or [endings_of(ranked, one) for one in (best, other)]
        ways, otherwise = map(Ways.of_throw, endings)
        edge = edge_of(ways, otherwise, values.role)
    on_points, crib = compare(ranked, best, other), crib_matters(finish, best)
    return LastThrow(finish, keeps[0], keeps[1], on_points, crib, edge)


def crib_matters(finish: Finish, keep: Option) -> bool:
    return (finish.need - keep.hand_min if keep.role == "dealer" else finish.their_need) > _NO_CRIB


def last_card(ranked: RankedCards) -> LastCard | None:
    """None unless the deal may be the last."""
    role = ranked.opponent.rules.role_at(ranked.turn.seat)
    if ranked.position is None or not (finish := _finish(ranked.opponent, ranked.position, role)):
        return None
    return LastCard(finish, *hand_counts(ranked.turn))


def _finish(opponent: Opponent, position: Position, role: Role) -> Finish | None:
    is_late = Forecaster(opponent).chance_of_last_deal(position, role) >= _MAY_END
    return Finish(role, *position.needs(opponent.rules)) if is_late else None


def _keep_counts(ranked: RankedThrows, option: Option, need: int) -> KeepCounts:
    values, place = ranked.values, ranked.place_of(option)
    out = values.starters @ (hand_with_heels(values, place) >= need)
    return KeepCounts(option, round(float(out), 9))
