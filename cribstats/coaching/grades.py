"""Grades one discard: what it cost, what was better and why, and how kind the cut was."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard.point_sources import crib_by_starter
from cribstats.analysis.discard.values import Appraisal
from cribstats.api.discard import Analysis, Option, rank_options
from cribstats.cards import Card
from cribstats.coaching.comparison import kind_of_error, reason
from cribstats.notation import Written
from cribstats.render.text.terminal import percent

_SLIGHT = 0.0005  # a loss of winning chances that would print as none


class Grade(NamedTuple):
    choice: Option  # its rank and loss are on points
    best: str
    win_best: str | None  # with a score
    win_loss: float | None
    kind: str | None  # None where the choice was right: for the game if there is a score
    reason: str | None


def grade(analysis: Analysis, throw: tuple[Card, ...]) -> Grade:
    """`analysis` is for one role."""
    appraisal = analysis._appraisals[0]
    chosen = appraisal.throws.index(throw)
    points = rank_options(appraisal, "total")
    choice = points.options[points.order.index(chosen)]
    best = choice if choice.rank == 1 else points.options[0]
    kind = why = None
    if choice.rank > 1:
        kind = kind_of_error(appraisal, points.order[0], chosen)
        why = f"{best.discard} {reason(appraisal, points.order[0], chosen)}."
    if analysis._position is None:
        return Grade(choice, best.discard, None, None, kind, why)

    game = rank_options(appraisal, "win")
    for_game = game.options[game.order.index(chosen)]
    winner = for_game if for_game.rank == 1 else game.options[0]
    if for_game.rank == 1:
        kind = why = None
    elif for_game.loss >= _SLIGHT and (choice.rank == 1 or winner.discard != best.discard):
        kind = kind or "ignoring the board"
        why = (
            f"At this score {winner.discard} wins {percent(winner.win or 0)} of games, against "
            f"{percent(choice.win or 0)}." + (f" For points, {why}" if why else "")
        )
    return Grade(choice, best.discard, winner.discard, for_game.loss, kind, why)


def luck_of_cut(appraisal: Appraisal, throw: tuple[Card, ...], starter: Written) -> float:
    """The net that this starter gave, less its average. The crib's other cards stay unknown."""
    discard, (rank, suit) = appraisal.throws.index(throw), starter
    share = appraisal.opponent.rules.crib_share(appraisal.role)
    nets = appraisal.hands[discard] + share * crib_by_starter(appraisal, discard)
    cards = np.arange(rank * 4, rank * 4 + 4) if suit is None else np.array([rank * 4 + suit])
    given = np.average(nets[cards], weights=appraisal.starters[cards])
    return float(given - appraisal.values["net"][discard])
