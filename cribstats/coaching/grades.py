"""What the grades of throws and of cards share: the records, and the aims of a late deal."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Endings
from cribstats.coaching.figures import PrintedCost, Valued
from cribstats.coaching.skunks import SkunkPlay, in_doubt, more_often, skunk_play
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Role
from cribstats.stakes import PLAYED_FOR

Part = Literal["throw", "card"]
Aim = Literal["peg out", "stop them pegging out", "get out", "hold them short", "next deal"]

POINT = 0.02  # about what a point is worth in the chance of winning, in a close game
_SLIGHT = 0.0005  # a loss of winning chances that would print as none
_ROUGH = 0.005  # how far the endgame network may misjudge the gap between two choices
_OPEN = 0.02  # nearer than this to a certainty, the error shrinks with the chance
_SELDOM = 0.02


class Reason(NamedTuple):
    """Why one choice is better than another, in two sentences."""

    better: str  # such as "lay 5H", or "throw 9D JD and keep 5H 5S 6C 7C"
    aim: str  # a clause that ends the first sentence, or nothing
    how: str  # the second sentence
    habit: str  # what to stop doing, for a player who made the other choice

    def told(self, opening: str = "Better: {}") -> str:
        return f"{opening.format(self.better)}{self.aim}. {self.how}"


class Grade(NamedTuple):
    """What is said of one choice. The terminal, the page and the site all show this record."""

    part: Part
    choice: str
    best: str  # the choice itself, if that ties for best
    measure: str  # the stakes if there is a score, and otherwise "points"
    loss: float  # in that measure
    win_loss: float  # in the chance of winning alone, or 0 with no score
    cost: PrintedCost  # the loss as it is printed
    habit: str | None = None  # None unless the choice is a mistake
    reason: str | None = None  # of a mistake, or of a sound choice that looks like one
    is_for_a_skunk: bool = False  # whether it soundly gives up points for that

    @property
    def games_lost(self) -> float:
        """Roughly the fraction of a game that the choice loses. It puts losses in points and in
        winning chances on one scale, for the coach to decide whether to warn."""
        if self.measure in PLAYED_FOR:
            return self.loss / PLAYED_FOR[self.measure].prizes[0]
        return self.loss * POINT


class Situation(NamedTuple):
    """The score at which a choice is made, and what is played for."""

    position: Position
    role: Role
    opponent: Opponent
    by: str

    @property
    def needs(self) -> tuple[int, int]:
        """The points that I need to win, and those that they need."""
        return self.position.needs(self.opponent.rules)

    def why(self, aim: Aim) -> str:
        """Returns a clause on why the score calls for an aim, such as "they need only 3" for "stop
        them pegging out". It goes into the reason for a choice late in a game."""
        need, their_need = self.needs
        return {
            "peg out": f"you must peg {need} before they count their hand",
            "stop them pegging out": f"they need only {their_need}",
            "get out": f"you need {need} and may get them in this deal",
            "hold them short": f"they need {their_need} and must be held short",
        }[aim]

    def least_mistake(self, choices: Sequence[Valued], slack: float = 0) -> float:
        """Returns the smallest loss between `choices` that is graded as a mistake at this score.

        A smaller one may be only the endgame network's error. The chances of winning, of skunking
        and of being skunked each add that error and the `slack`, as far as they are in doubt.
        """
        prizes = np.array(PLAYED_FOR[self.by].prizes)
        network_shares = Forecaster(self.opponent).network_weights(*self.position, self.role)
        chances = np.array([(one.win, one.skunk, one.skunked) for one in choices], float)
        doubts = np.minimum(np.minimum(chances, 1 - chances).max(axis=0) / _OPEN, 1)
        return float(_SLIGHT * prizes[0] + prizes @ ((slack + _ROUGH * network_shares) * doubts))

    def skunk_play(self, one: Valued, other: Valued) -> SkunkPlay | None:
        return skunk_play(one, other, self.by, self.position, self.opponent.rules)

    def skunk_habit(self, best: Valued, chosen: Valued) -> str | None:
        """Names the bad habit behind choosing `chosen` over `best`, such as "risking a skunk", for
        a review's list of habits. It is None if the mistake is not about a skunk."""
        if (missed := self.skunk_play(best, chosen)) and missed.decides:
            return "passing up a skunk" if missed.to_give else "risking a skunk"
        if sought := self.skunk_play(chosen, best):
            return "playing for the skunk" if sought.to_give else "playing against the skunk"
        return None

    def may_end_here(self, choices: Sequence[Valued]) -> bool:
        """Returns whether the game may end in this deal with its winner still in doubt. If so, a
        choice is explained by who goes out first rather than by average points."""
        is_late = Forecaster(self.opponent).chance_of_last_deal(self.position, self.role) >= _SELDOM
        return is_late and any(in_doubt(choice.win) for choice in choices)


def aim_of(best: Endings, other: Endings, role: Role) -> Aim:
    """Returns the aim, such as "peg out", that accounts for most of the best choice's extra wins,
    given how the game may end after each choice. The explanation is built on that aim."""
    half_the_gain, may_go_on = (best.win - other.win) / 2, best.another_deal > _SELDOM
    win_later = best.win_later / best.another_deal if may_go_on else 0.5
    gained, denied = best.out - other.out, other.they_are_out - best.they_are_out
    # Where I am out in their place, that is down to the fortune of whoever counts first.
    swapped = max(min(gained, denied), 0)
    by_getting_out = (gained - swapped) * (1 - win_later) + (swapped if role == "pone" else 0)
    by_holding = (denied - swapped) * win_later + (swapped if role == "dealer" else 0)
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


def how_often(aim: Aim, best: Endings, other: Endings) -> str:
    """Returns a clause that compares how often two choices achieve an aim, such as "you peg out 40%
    of the time rather than 31%"."""
    what, field = {
        "peg out": ("you peg out", "peg_out"),
        "stop them pegging out": ("they peg out", "they_peg_out"),
        "get out": ("you are out first", "out"),
        "hold them short": ("they are out first", "they_are_out"),
    }[aim]
    return more_often(what, getattr(best, field), getattr(other, field))
