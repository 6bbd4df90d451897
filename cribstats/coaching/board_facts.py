"""What the score means for a throw: who needs what, and how the best throw may get there."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.ranking import beats
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.analysis.winning.throw_races import pegging_out_chance
from cribstats.cards import JACK, NAMES, Rank, cards_of_rank, rank_of
from cribstats.position import Position
from cribstats.rules import HEELS

_MUCH_PEGGING = 12  # further than this beyond the best hand, going out is not worth a word


class WinningCut(NamedTuple):
    rank: Rank
    any_suit: bool
    cards: list[str]  # if only some suits will do, and the suits are known


class OutOnHand(NamedTuple):
    """Whether my hand, with his heels, is enough by itself."""

    chance: float
    certain: bool
    cuts: list[WinningCut]
    short: int  # by how much, on the best cut


class BoardFacts(NamedTuple):
    needs: int
    they_need: int
    out_on_hand: OutOnHand | None  # None far from the last hole
    pegging_out: float
    for_points: Option | None  # the best throw for points, if the best here gives some up


def board_facts(ranked: RankedThrows, position: Position) -> BoardFacts:
    values, best, place = ranked.values, ranked.best, ranked.places[0]
    needs, they_need = position.needs(values.opponent.rules)
    near = needs <= best.hand_max + HEELS * (best.role == "dealer") + _MUCH_PEGGING
    for_points = ranked.ordered_by("total").best
    return BoardFacts(
        needs,
        they_need,
        out_on_hand=_out_on_hand(values, place, needs) if near else None,
        pegging_out=pegging_out_chance(values, place, position) if near else 0,
        for_points=for_points if beats(for_points.total, best.total) else None,
    )


def _out_on_hand(values: ThrowValues, place: int, needs: int) -> OutOnHand:
    heels = HEELS * (values.role == "dealer") * (rank_of(np.arange(52)) == JACK)
    points, possible = values.hands[place] + heels, values.starters > 0
    enough = possible & (points >= needs)
    cuts = []
    for rank in range(13):
        cards = [card for card in cards_of_rank(rank) if possible[card]]
        if winning := [NAMES[card] for card in cards if enough[card]]:
            cuts.append(WinningCut(rank, len(winning) == len(cards), winning * values.hand.suited))
    certain, short = bool((enough == possible).all()), needs - int(points[possible].max())
    return OutOnHand(float(values.starters @ enough), certain, cuts, short)
