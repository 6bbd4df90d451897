"""The play so far, and advice on the next card, for a terminal."""

from collections.abc import Iterator, Sequence

from cribstats.analysis.card_advice import RankedCards
from cribstats.api.peg import PegReport
from cribstats.coaching.play_explanation import PlayExplanation
from cribstats.errors import one_of
from cribstats.formats.written_play import Laid
from cribstats.render.text.peg_explanation import (
    card_explanation_lines,
    graded_lines,
    reading_lines,
)
from cribstats.render.text.terminal import aligned, wrapped
from cribstats.words import percent


def peg_lines(
    report: PegReport, explanation: PlayExplanation | None, notes: Sequence[str] = ()
) -> list[str]:
    result, lines = report.result, []
    if report.cards:
        lines += advice_lines(report.cards, notes)
    elif result.advice is not None:
        lines.append(f"Say go: none of your cards fits the count of {result.count}.")
    elif result.turn is None:
        lines.append("The play is over.")
    else:
        lines.append(f"The count is {result.count}, and it is {result.turn}'s turn.")
    if explanation:
        lines += card_explanation_lines(explanation)
    if report.reading and any(report.reading.holds.believed):
        lines += reading_lines(report.reading)
    if result.plays:
        lines += ["", *plays_table(result.plays), ""]
        pegged = [f"{name}{':' * name[-1].isdigit()} {n}" for name, n in result.points.items()]
        lines.append(f"Pegged: {', '.join(pegged)}.")
    return lines + graded_lines(report.graded)


def plays_table(plays: Sequence[Laid]) -> list[str]:
    rows = [
        [laid.player, laid.card, laid.count, laid.points or "", calls(laid.combinations)]
        for laid in plays
    ]
    return aligned(["player", "card", "count", "points", ""], rows, left=(0, 1, 4))


def advice_lines(ranked: RankedCards, notes: Sequence[str] = ()) -> list[str]:
    best, tied = ranked.advice[0], ranked.tied_for_best
    opening = f"Lay {one_of(tied)}." + " They tie." * (len(tied) > 1)
    if best.win is not None:
        opening += f" Your chance of winning is {percent(best.win)}."
    return [opening, "", *card_table(ranked), "", *wrapped(" ".join([*_key(ranked), *notes]))]


def card_table(ranked: RankedCards) -> list[str]:
    scored = ranked.position is not None
    rows = [
        [card, *[percent(win or 0)] * scored, f"{value:+z.2f}", percent(probability, 0)]
        for card, value, probability, win, *_ in ranked.advice
    ]
    who = "an expert lays it" + " for points" * scored
    if scored and ranked.opponent.plays_to_score:
        who = "a champion lays it"
    return aligned(["card", *["win"] * scored, "value", who], rows, left=(0,))


def _key(ranked: RankedCards) -> Iterator[str]:
    opponent, to_score = ranked.opponent, ranked.opponent.plays_to_score
    if opponent.rules.players > 2:
        yield "Value is an estimate that looks one reply ahead. With three or four players the"
        yield "cards that you have laid are not graded, and there is nothing more to explain."
        return
    yield f"Value is your pegging less theirs from here on{', against an expert' * to_score}"
    yield "(modelled)."
    if to_score:
        yield f"Opponent: {opponent.name}, who {opponent.habit}."
    else:
        yield f"Opponent: keeps as {opponent.name} does, and pegs as an expert."
    never_laid = ranked.advice[0].probability < 0.005
    if never_laid and to_score:
        yield (
            "A champion would lay another card, by a quick judgement: this advice searches "
            "every line to the end of the play."
        )
    elif never_laid and ranked.win_losses is None and ranked.point_losses[1] > 0.1:
        yield (
            "The solved strategy differs here: this advice also uses the cards that you have "
            "seen, and reads their play so far as an expert's."
        )


def calls(combinations: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{name} for {points}" for name, points in combinations)
