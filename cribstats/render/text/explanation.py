"""`--explain`: where the points come from, what each cut is worth, and why the best is best."""

import numpy as np

from cribstats.analysis.discard.point_sources import (
    SOURCES,
    crib_by_starter,
    crib_sources,
    hand_sources,
)
from cribstats.analysis.ranking import TIE
from cribstats.analysis.winning.after_throw import pegging_out_chance
from cribstats.api.discard import Analysis, Option, Ranking
from cribstats.api.peg import peg
from cribstats.cards import JACK, NAMES, RANKS
from cribstats.coaching.comparison import reason
from cribstats.errors import one_of
from cribstats.position import Position
from cribstats.render.text.discard import loss_text
from cribstats.render.text.terminal import aligned, percent, role_phrase, wrapped
from cribstats.rules import HEELS

_UNITS = {"win": "in winning chances", "game_points": "game points"}


def explain_lines(analysis: Analysis) -> list[str]:
    lines = []
    position = analysis._position
    for ranking in analysis._rankings:
        best = ranking.options[0]
        remarks = [why_best(ranking, analysis.by)]
        remarks += _on_the_board(ranking, position) if position else [_pegging_matters(ranking)]
        if best.role == "pone" and ranking.appraisal.opponent.rules.players == 2:
            remarks.append(_best_lead(analysis, best))
        lines += ["", f"{role_phrase(best.role)}: why {best.discard}"]
        for remark in remarks:
            lines += wrapped(remark, "- ", "  ")
        lines += ["", *_sources(ranking), "", *_cuts(ranking)]
    return lines


def _runner_up(ranking: Ranking) -> int:
    """The first option that does not tie with the best, or the best if they all do."""
    return next((at for at, option in enumerate(ranking.options) if option.rank > 1), 0)


def why_best(ranking: Ranking, by: str, first: int = 0) -> str:
    """`first` picks among the options that tie for best."""
    second = _runner_up(ranking)
    if not second:
        return "Every throw comes to the same."
    best, other = ranking.options[first], ranking.options[second]
    text = f"It beats {other.discard} by {loss_text(other.loss, by)} {_UNITS.get(by, 'points')}"
    if best.total < other.total - TIE:
        why = reason(ranking.appraisal, ranking.order[second], ranking.order[first])
        return f"{text}. For points, {other.discard} {why}."
    return f"{text}: it {reason(ranking.appraisal, ranking.order[first], ranking.order[second])}."


def _pegging_matters(ranking: Ranking) -> str:
    overall = max(ranking.options, key=lambda option: round(option.total, 9))
    plain = max(ranking.options, key=lambda option: round(option.net, 9))
    if overall.net >= plain.net - TIE:
        return f"Pegging does not change the choice: {overall.discard} is best with it or without."
    return (
        f"Pegging changes the choice. For hand and crib alone {plain.discard} is the throw, by "
        f"{plain.net - overall.net:.2f}, but keeping {overall.keep} pegs "
        f"{overall.pegging - plain.pegging:.2f} better."
    )


def _best_lead(analysis: Analysis, best: Option) -> str:
    advice = peg(
        hand=best.keep,
        role="pone",
        seen=best.discard,
        score=analysis._position,
        opponent=analysis.opponent,
        variant=analysis.variant,
    ).advice
    assert advice  # there is always a lead to make
    return f"The best lead is {advice[0].card}."


def _on_the_board(ranking: Ranking, position: Position) -> list[str]:
    appraisal, best, discard = ranking.appraisal, ranking.options[0], ranking.order[0]
    needs, they_need = (appraisal.opponent.rules.target - score for score in position)
    first = "you count first" if best.role == "pone" else "they count first"
    remarks = [f"You need {needs} and they need {they_need}; {first}."]
    if needs <= best.hand_max + HEELS * (best.role == "dealer") + 12:
        remarks.append(_cuts_that_go_out(ranking, needs))
        if chance := pegging_out_chance(appraisal, discard, position):
            heels = ", his heels included" * (best.role == "dealer")
            remarks.append(f"Your chance of pegging out is {percent(chance)}{heels}.")
    for_points = max(ranking.options, key=lambda option: round(option.total, 9))
    if for_points.total <= best.total + TIE:
        return [*remarks, "The best throw for the game is also the best for points."]
    return [
        *remarks,
        f"For points alone you would throw {for_points.discard}, which is worth "
        f"{for_points.total - best.total:.2f} more, but it wins {percent(for_points.win or 0)} "
        f"of games against {percent(best.win or 0)}.",
    ]


def _cuts_that_go_out(ranking: Ranking, needs: int) -> str:
    appraisal = ranking.appraisal
    dealing = appraisal.role == "dealer"
    points = appraisal.hands[ranking.order[0]] + HEELS * dealing * (np.arange(52) >> 2 == JACK)
    possible = appraisal.starters > 0
    enough = possible & (points >= needs)
    proviso = f"if they have not {'gone' if dealing else 'pegged'} out first"
    if not enough.any():
        short = needs - int(points[possible].max())
        rest = "pegging or the crib" if dealing else "pegging"
        return f"No cut puts you out on the hand alone: at best you need {short} more from {rest}."
    if (enough == possible).all():
        return f"Any cut puts you out on the hand alone, {proviso}."
    names = []
    for rank in range(13):
        cards = [card for card in range(rank * 4, rank * 4 + 4) if possible[card]]
        if cards and enough[cards].all():
            names.append(f"any {RANKS[rank]}")
        elif appraisal.hand.suited:
            names += [NAMES[card] for card in cards if enough[card]]
        elif enough[cards].any():
            names.append(f"the {RANKS[rank]} of your jack's suit")
    chance = percent(float(appraisal.starters @ enough), 0)
    return f"A cut of {one_of(names)} ({chance}) puts you out on the hand alone, {proviso}."


def _sources(ranking: Ranking) -> list[str]:
    rows = []
    for at in dict.fromkeys([0, _runner_up(ranking)]):
        for name, sources in (("hand", hand_sources), ("crib", crib_sources)):
            points = sources(ranking.appraisal, ranking.order[at]).values()
            throw = ranking.options[at].discard if name == "hand" else ""
            rows.append([throw, name, *(f"{part:.2f}" for part in (*points, sum(points)))])
    return aligned(["throw", "", *SOURCES, "in all"], rows, left=(0, 1))


def _cuts(ranking: Ranking) -> list[str]:
    appraisal, discard = ranking.appraisal, ranking.order[0]
    starters = appraisal.starters.reshape(13, 4)
    cribs = crib_by_starter(appraisal, discard).reshape(13, 4)
    hands, means = ["hand"], ["crib"]
    for chances, hand, crib in zip(
        starters, appraisal.hands[discard].reshape(13, 4), cribs, strict=True
    ):
        points = sorted(set(hand[chances > 0].tolist()))
        hands.append(f"{points[0]}{'+' * (len(points) > 1)}" if points else "-")
        means.append(f"{chances @ crib / chances.sum():.1f}" if points else "-")
    lines = aligned(
        ["cut", *RANKS], [["cards", *appraisal.unseen.tolist()], hands, means], left=(0,)
    )
    if any(cell.endswith("+") for cell in hands):
        lines.append("+ The right suit adds to the hand, for nobs or a flush.")
    return lines
