"""`--explain`: an explanation as remarks and two small tables."""

from collections.abc import Iterator

from cribstats.analysis.throw_advice import Option
from cribstats.cards import RANKS
from cribstats.coaching.board_facts import BoardFacts, OutOnHand, WinningCut
from cribstats.coaching.explanation import CutWorth, Explanation, PeggingEffect, Verdict
from cribstats.coaching.wording import advantage
from cribstats.errors import one_of
from cribstats.render.text.terminal import aligned, role_phrase, wrapped
from cribstats.words import loss_text, percent

_UNITS = {"win": "in winning chances", "game_points": "game points"}


def explanation_lines(explanation: Explanation) -> list[str]:
    best = explanation.verdict.best
    lines = ["", f"{role_phrase(best.role)}: why {best.discard}"]
    for remark in _remarks(explanation):
        lines += wrapped(remark, "- ", "  ")
    return [*lines, "", *_sources(explanation), "", *_cuts(explanation.cuts)]


def why_best(verdict: Verdict) -> str:
    _, by, other, on_points = verdict
    if other is None or on_points is None:
        return "Every throw comes to the same."
    text = f"It beats {other.discard} by {loss_text(other.loss, by)} {_UNITS.get(by, 'points')}"
    if on_points.better == other:
        return f"{text}. For points, {other.discard} {advantage(on_points)}."
    return f"{text}: it {advantage(on_points)}."


def _remarks(explanation: Explanation) -> Iterator[str]:
    yield why_best(explanation.verdict)
    if explanation.pegging:
        yield _pegging_effect(explanation.pegging)
    if explanation.board:
        yield from _on_the_board(explanation.board, explanation.verdict.best)
    if explanation.best_lead:
        yield f"The best lead is {explanation.best_lead}."


def _pegging_effect(effect: PeggingEffect) -> str:
    overall, plain = effect
    if plain is None:
        return f"Pegging does not change the choice: {overall.discard} is best with it or without."
    return (
        f"Pegging changes the choice. For hand and crib alone {plain.discard} is the throw, by "
        f"{plain.net - overall.net:.2f}, but keeping {overall.keep} pegs "
        f"{overall.pegging - plain.pegging:.2f} better."
    )


def _on_the_board(facts: BoardFacts, best: Option) -> Iterator[str]:
    dealing = best.role == "dealer"
    first = "they count first" if dealing else "you count first"
    yield f"You need {facts.needs} and they need {facts.they_need}; {first}."
    if facts.out_on_hand:
        yield _out_on_hand(facts.out_on_hand, dealing)
    if facts.pegging_out:
        heels = ", his heels included" * dealing
        yield f"Your chance of pegging out is {percent(facts.pegging_out)}{heels}."
    if (for_points := facts.for_points) is None:
        yield "The best throw for the game is also the best for points."
    else:
        yield (
            f"For points alone you would throw {for_points.discard}, which is worth "
            f"{for_points.total - best.total:.2f} more, but it wins {percent(for_points.win or 0)} "
            f"of games against {percent(best.win or 0)}."
        )


def _out_on_hand(out: OutOnHand, dealing: bool) -> str:
    if not out.cuts:
        more = f"{out.short} more from {'pegging or the crib' if dealing else 'pegging'}"
        return f"No cut puts you out on the hand alone: at best you need {more}."
    outcome = "puts you out on the hand alone"
    proviso = f"if they have not {'gone' if dealing else 'pegged'} out first"
    if out.certain:
        return f"Any cut {outcome}, {proviso}."
    names = [name for cut in out.cuts for name in _cut_names(cut)]
    return f"A cut of {one_of(names)} ({percent(out.chance, 0)}) {outcome}, {proviso}."


def _cut_names(cut: WinningCut) -> list[str]:
    if cut.any_suit:
        return [f"any {RANKS[cut.rank]}"]
    return cut.cards or [f"the {RANKS[cut.rank]} of your jack's suit"]


def _sources(explanation: Explanation) -> list[str]:
    rows = [
        [throw, name, *(f"{part:.2f}" for part in (*points, sum(points)))]
        for discard, hand, crib in explanation.sources
        for throw, name, points in ((discard, "hand", hand), ("", "crib", crib))
    ]
    kinds = explanation.sources[0].hand._fields
    return aligned(["throw", "", *kinds, "in all"], rows, left=(0, 1))


def _cuts(cuts: list[CutWorth]) -> list[str]:
    hands = [f"{cut.hands[0]}{'+' * (len(cut.hands) > 1)}" if cut.hands else "-" for cut in cuts]
    cribs = ["-" if cut.crib is None else f"{cut.crib:.1f}" for cut in cuts]
    rows = [["cards", *(str(cut.cards) for cut in cuts)], ["hand", *hands], ["crib", *cribs]]
    lines = aligned(["cut", *RANKS], rows, left=(0,))
    if any(len(cut.hands) > 1 for cut in cuts):
        lines.append("+ The right suit adds to the hand, for nobs or a flush.")
    return lines
