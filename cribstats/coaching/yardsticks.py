"""What the built-in players would have lost at the very same decisions."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.ranking import losses, measure, ties_for_best
from cribstats.analysis.throw_advice import RankedThrows
from cribstats.cards import rank_of
from cribstats.coaching.card_grades import Choice
from cribstats.game.players import BookPlayer, CasualPlayer
from cribstats.rules import THROWS_FOR

YARDSTICKS = ("random", *THROWS_FOR)  # from the weakest to the strongest
Losses = dict[str, float]  # by player


class Cost(NamedTuple):
    """Of one decision."""

    measure: str  # the stakes if there is a score, and else "points"
    loss: float
    others: Losses
    win_loss: float  # in the chance of winning alone, or 0 with no score


def throw_yardsticks(ranked: RankedThrows) -> Losses:
    figures = ranked.values.figures
    lost = losses(measure(figures, ranked.by))
    found = {
        name: float(lost[ties_for_best(figures[by])].mean()) for name, by in THROWS_FOR.items()
    }
    return {"random": float(lost.mean())} | found


def card_yardsticks(choice: Choice) -> Losses:
    (turn, view, *_), ranked = choice.moment, choice.ranked
    lost = dict(zip(ranked.ranks, ranked.by_losses or ranked.point_losses, strict=True))
    policy = ranked.opponent.play_policy
    by_expert = policy.strategy(turn.moves(policy), turn.held)
    return {
        "random": float(np.mean([lost[rank_of(card)] for card in view.legal])),
        "casual": lost[rank_of(CasualPlayer().play(view))],
        "book": lost[rank_of(BookPlayer().play(view))],
        "expert": sum(chance * lost[rank] for rank, chance in by_expert.items()),
    }
