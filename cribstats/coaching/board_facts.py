"""What the score means for a throw: who needs what, and how the best throw may get there."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.analysis.winning.endings import Endings
from cribstats.cards import JACK, NAMES, Rank, cards_of_rank, rank_of
from cribstats.coaching.last_deal import Finish, LastThrow, crib_matters, last_throw
from cribstats.position import Position
from cribstats.rules import HEELS
from cribstats.words import UNSEEN_GAIN

_MUCH_PEGGING = 12  # further than this beyond the best hand, going out is not worth a word
_SURE_TO_GO_ON = 0.97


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
    # Of the best throw, and of the runner-up. Empty while the game is all but sure to go on.
    endings: list[tuple[str, Endings]]
    last_throw: LastThrow | None  # of those two, if the deal may be the last
    sampled: bool  # the endings rest on deals played out
    crib_matters: bool
    for_points: Option | None  # the best throw for points, if the best here gives some up

    @property
    def decisive(self) -> bool:
        """Whether this deal is likely to be the last."""
        return bool(self.endings) and self.endings[0][1].another_deal < 0.5


def board_facts(ranked: RankedThrows, position: Position) -> BoardFacts:
    values, best, opponent = ranked.values, ranked.best, ranked.values.opponent
    needs, they_need = position.needs(opponent.rules)
    near = needs <= best.hand_max + HEELS * (best.role == "dealer") + _MUCH_PEGGING
    forecaster = Forecaster(opponent)
    endings = [
        (
            option.discard,
            forecaster.endings(values, ranked.place_of(option), position, option.win or 0),
        )
        for option in (best, ranked.runner_up)
        if option
    ]
    for_points = ranked.ordered_by("total").best
    return BoardFacts(
        needs,
        they_need,
        out_on_hand=_out_on_hand(values, ranked.places[0], needs) if near else None,
        endings=endings if endings[0][1].another_deal < _SURE_TO_GO_ON else [],
        last_throw=ranked.runner_up and last_throw(ranked, best, ranked.runner_up),
        sampled=forecaster.source(position, best.role).champion > 0,
        crib_matters=crib_matters(Finish(best.role, needs, they_need), best),
        for_points=for_points if for_points.total - best.total >= UNSEEN_GAIN else None,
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
