"""What the score means for a throw: who needs what, and how the best throw may get there."""

from typing import NamedTuple

from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.outcome import Endings
from cribstats.analysis.throw_advice import RankedThrows
from cribstats.cards import NAMES, Rank, cards_of_rank
from cribstats.coaching.last_deal import (
    Finish,
    ThrowReason,
    crib_matters,
    endings_of,
    hand_with_heels,
    throw_reason,
)
from cribstats.coaching.skunks import SkunkRace, Weighing, in_doubt, skunk_race, weigh
from cribstats.position import Position
from cribstats.rules import HEELS
from cribstats.stakes import PLAYED_FOR, USUAL_BY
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
    finish: Finish
    for_the_skunk: SkunkRace | None  # if that is all that is left to play for
    out_on_hand: OutOnHand | None  # None far from the last hole
    # Of the best throw, and of the runner-up. Empty while the game is all but sure to go on.
    endings: list[tuple[str, Endings]]
    reason: ThrowReason | None  # of those two, if they are in order of some stakes
    crib_matters: bool
    for_points: Weighing | None  # with the best throw for points, if the best here gives some up

    @property
    def decisive(self) -> bool:
        """Whether this deal is likely to be the last."""
        return bool(self.endings) and self.endings[0][1].another_deal < 0.5


def board_facts(ranked: RankedThrows, position: Position) -> BoardFacts:
    values, best, opponent = ranked.values, ranked.best, ranked.values.opponent
    finish = Finish(best.role, *position.needs(opponent.rules))
    near = finish.need <= best.hand_max + HEELS * (best.role == "dealer") + _MUCH_PEGGING
    other, reason, race, endings = ranked.runner_up, None, None, []
    if not in_doubt(best.win or 0):
        skunks = [max(option.skunk or 0, option.skunked or 0) for option in ranked.options]
        race = skunk_race(skunks, position, opponent.rules)
    if not race:
        endings = [(each.discard, endings_of(ranked, each)) for each in (best, other) if each]
    if other and ranked.by in PLAYED_FOR:
        reason = throw_reason(ranked, best, other, [ending for _, ending in endings])
    for_points, by = ranked.ordered_by("total").best, ranked.by if reason else USUAL_BY
    instead = weigh(best, for_points, by, position, opponent.rules)
    return BoardFacts(
        finish,
        race,
        out_on_hand=_out_on_hand(values, ranked.places[0], finish.need) if near else None,
        endings=endings if endings and endings[0][1].another_deal < _SURE_TO_GO_ON else [],
        reason=reason,
        crib_matters=crib_matters(finish, best),
        for_points=instead if for_points.total - best.total >= UNSEEN_GAIN else None,
    )


def _out_on_hand(values: ThrowValues, place: int, needs: int) -> OutOnHand:
    points, possible = hand_with_heels(values, place), values.starters > 0
    enough = possible & (points >= needs)
    cuts = []
    for rank in range(13):
        cards = [card for card in cards_of_rank(rank) if possible[card]]
        if winning := [NAMES[card] for card in cards if enough[card]]:
            cuts.append(WinningCut(rank, len(winning) == len(cards), winning * values.hand.suited))
    certain, short = bool((enough == possible).all()), needs - int(points[possible].max())
    return OutOnHand(float(values.starters @ enough), certain, cuts, short)
