"""Why one throw is worth more points than another, and the habit behind choosing the other."""

from typing import NamedTuple

from cribstats.analysis.discard.point_sources import Sources, hand_sources
from cribstats.analysis.ranking import beats
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import FIVE, JACK, Card, Hand, ranks_of
from cribstats.position import by_seat
from cribstats.scoring.show import itemise

_LAST_HOLES = 6
_BREAKING = {
    "fifteens": "breaking up fifteens",
    "pairs": "breaking pairs",
    "runs": "breaking runs",
    "flush": "breaking a flush",
    "nobs": "giving up nobs",
}


class Comparison(NamedTuple):
    """`hand`, `crib` and `pegging` are what the better throw gains me in each: it may be less."""

    better: Option
    worse: Option
    by: str  # the figure that orders the throws
    hand: float
    crib: float
    pegging: float
    main_source: str  # the kind of combination that gains most in the hand
    fives_spared: int  # how many fewer it throws
    hand_fault: str  # what the worse throw did to lose those points in the hand

    @property
    def habit(self) -> str:
        """The one habit that best explains making the worse throw."""
        their_crib = self.better.role == "pone"
        if their_crib and self.fives_spared > 0:
            return "giving away fives"
        if not beats(self.hand + self.crib, 0):
            return "overlooking pegging"
        if self.hand >= self.crib:
            return self.hand_fault
        return "feeding their crib" if their_crib else "starving your crib"


def compare(ranked: RankedThrows, better: Option, worse: Option) -> Comparison:
    values, places = ranked.values, (ranked.place_of(better), ranked.place_of(worse))
    more, less = (hand_sources(values, place)._asdict() for place in places)
    few_fives, fives = (ranks_of(values.throws[place]).count(FIVE) for place in places)
    source = max(Sources._fields, key=lambda kind: round(more[kind] - less[kind], 9))
    return Comparison(
        better,
        worse,
        ranked.by,
        hand=better.hand - worse.hand,
        crib=values.opponent.rules.crib_share(values.role) * (better.crib - worse.crib),
        pegging=better.pegging - worse.pegging,
        main_source=source,
        fives_spared=fives - few_fives,
        hand_fault=_hand_fault(ranked, *places, source),
    )


def _hand_fault(ranked: RankedThrows, better: int, worse: int, source: str) -> str:
    """From the places of two throws. A combination can be broken only if it was dealt, so this
    goes by what the cards count before the cut."""
    values = ranked.values

    def count(cards: tuple[Card, ...]) -> int:
        if source == "nobs":
            return ranks_of(cards).count(JACK)
        # A throw can hold no flush, and one card can hold nothing.
        hand = Hand(cards, suited=values.hand.suited and len(cards) > 2)
        return int(getattr(itemise(hand, crib=False, is_cut=False), source))

    given_up = count(values.keeps[better]) - count(values.keeps[worse])
    if given_up <= 0:
        return "overlooking the cut"
    thrown_whole = source != "nobs" and count(values.throws[worse]) >= given_up
    return "throwing away points" if thrown_whole else _BREAKING[source]


def is_to_the_point(comparison: Comparison, ranked: RankedThrows) -> bool:
    """A dealer who is nearly out has no use for a hand or a crib, though pone may for a hand."""
    if ranked.position is None:
        return True
    role = ranked.best.role
    _, dealer_need = by_seat(*ranked.position.needs(ranked.values.opponent.rules), role)
    is_about_the_hand = comparison.habit == comparison.hand_fault
    return dealer_need > _LAST_HOLES or (role == "pone" and is_about_the_hand)
