"""Which aim, late in a game, accounts for most of what one choice gains on another."""

from typing import Literal, NamedTuple

from cribstats.analysis.outcome import Endings
from cribstats.rules import Role

Aim = Literal["peg out", "stop them pegging out", "get out", "hold them short", "next deal"]

_SELDOM = 0.02


class Ways(NamedTuple):
    """The chances after one choice."""

    win: float
    peg_out: float
    out: float  # first, in this deal, by any means
    they_peg_out: float
    they_are_out: float

    @property
    def goes_on(self) -> float:
        return max(1 - self.out - self.they_are_out, 0)

    @classmethod
    def of_throw(cls, ends: Endings) -> "Ways":
        out, they_are_out = ends.peg_out + ends.count_out, ends.they_peg_out + ends.they_count_out
        return cls(out + ends.win_later, ends.peg_out, out, ends.they_peg_out, they_are_out)


class Edge(NamedTuple):
    aim: Aim
    best: Ways
    other: Ways


def edge_of(best: Ways, other: Ways, role: Role) -> Edge:
    return Edge(_aim(best, other, role), best, other)


def _aim(best: Ways, other: Ways, role: Role) -> Aim:
    half_the_gain, may_go_on = (best.win - other.win) / 2, best.goes_on > _SELDOM
    win_later = (best.win - best.out) / best.goes_on if may_go_on else 0.5
    gained, denied = best.out - other.out, other.they_are_out - best.they_are_out
    # Where I am out in their place, that is down to the fortune of whoever counts first.
    swapped = max(min(gained, denied), 0)
    by_getting_out = (gained - swapped) * (1 - win_later) + swapped * (role == "pone")
    by_holding = (denied - swapped) * win_later + swapped * (role == "dealer")
    if may_go_on and by_getting_out + by_holding < half_the_gain:
        return "next deal"
    # Pegging out gains only in the games that would have been lost without it.
    pegged = best.peg_out - other.peg_out
    if role == "dealer" and pegged * (1 - other.win) >= half_the_gain * (1 - other.peg_out):
        return "peg out"
    stopped = other.they_peg_out - best.they_peg_out
    if stopped * best.win >= half_the_gain * (1 - best.they_peg_out):
        return "stop them pegging out"
    return "hold them short" if by_holding >= by_getting_out else "get out"
