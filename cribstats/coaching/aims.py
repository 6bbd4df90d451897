"""Which aim, late in a game, accounts for most of what one choice gains on another."""

from typing import Literal, NamedTuple

from cribstats.analysis.winning.endings import Endings
from cribstats.rules import Role

Aim = Literal["peg out", "stop them pegging out", "get out", "hold them short", "next deal"]


class Ways(NamedTuple):
    """The chances after one choice."""

    win: float
    peg_out: float
    out: float  # first, in this deal, by any means
    they_peg_out: float
    they_are_out: float

    @classmethod
    def of_throw(cls, ends: Endings) -> "Ways":
        out, they_are_out = ends.peg_out + ends.count_out, ends.they_peg_out + ends.they_count_out
        return cls(out + ends.win_later, ends.peg_out, out, ends.they_peg_out, they_are_out)


class Edge(NamedTuple):
    """The aim, and the chance of what it speaks of after each of two choices."""

    aim: Aim
    chance: float
    otherwise: float


def edge_of(best: Ways, other: Ways, role: Role) -> Edge:
    """For the next deal, the chances are those of there being one."""
    half_the_gain = (best.win - other.win) / 2
    goes_on, otherwise = (max(1 - ways.out - ways.they_are_out, 0) for ways in (best, other))
    win_later = (best.win - best.out) / goes_on if goes_on > 0.02 else 0.5
    gained, denied = best.out - other.out, other.they_are_out - best.they_are_out
    # Where I am out in their place, that is down to the fortune of whoever counts first.
    swapped = max(min(gained, denied), 0)
    by_getting_out = (gained - swapped) * (1 - win_later) + swapped * (role == "pone")
    by_holding = (denied - swapped) * win_later + swapped * (role == "dealer")
    by_stopping = (other.they_peg_out - best.they_peg_out) * best.win
    if by_getting_out + by_holding < half_the_gain and goes_on > 0.02:
        return Edge("next deal", goes_on, otherwise)
    if role == "dealer" and (best.peg_out - other.peg_out) * (1 - other.win) >= half_the_gain:
        return Edge("peg out", best.peg_out, other.peg_out)
    if by_stopping >= half_the_gain * (1 - best.they_peg_out):
        return Edge("stop them pegging out", best.they_peg_out, other.they_peg_out)
    if by_holding >= by_getting_out:
        return Edge("hold them short", best.they_are_out, other.they_are_out)
    return Edge("get out", best.out, other.out)
