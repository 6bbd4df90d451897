"""Why one throw is worth more points than another, and the habit behind choosing the other."""

from typing import NamedTuple

from cribstats.analysis.discard.point_sources import Sources, hand_sources
from cribstats.analysis.ranking import beats
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import FIVE, ranks_of
from cribstats.position import by_seat

_LAST_HOLES = 6
_HAND_FAULTS = {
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
    hand: float
    crib: float
    pegging: float
    main_source: str  # the kind of combination that gains most in the hand
    fives_spared: int  # how many fewer it throws

    @property
    def habit(self) -> str:
        """The one habit that best explains making the worse throw."""
        their_crib = self.better.role == "pone"
        if their_crib and self.fives_spared > 0:
            return "giving away fives"
        if not beats(self.hand + self.crib, 0):
            return "overlooking pegging"
        if self.hand >= self.crib:
            return _HAND_FAULTS[self.main_source]
        return "feeding their crib" if their_crib else "starving your crib"


def compare(ranked: RankedThrows, better: Option, worse: Option) -> Comparison:
    values, places = ranked.values, (ranked.place_of(better), ranked.place_of(worse))
    more, less = (hand_sources(values, place)._asdict() for place in places)
    few_fives, fives = (ranks_of(values.throws[place]).count(FIVE) for place in places)
    return Comparison(
        better,
        worse,
        hand=better.hand - worse.hand,
        crib=values.opponent.rules.crib_share(values.role) * (better.crib - worse.crib),
        pegging=better.pegging - worse.pegging,
        main_source=max(Sources._fields, key=lambda kind: round(more[kind] - less[kind], 9)),
        fives_spared=fives - few_fives,
    )


def is_to_the_point(habit: str | None, ranked: RankedThrows) -> bool:
    """A dealer who is nearly out has no use for a hand or a crib, though pone may for a hand."""
    if ranked.position is None:
        return True
    role = ranked.best.role
    _, dealer_need = by_seat(*ranked.position.needs(ranked.values.opponent.rules), role)
    return dealer_need > _LAST_HOLES or (role == "pone" and habit in _HAND_FAULTS.values())
