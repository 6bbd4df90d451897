"""The play so far, and advice on the next card, for a terminal."""

from collections.abc import Iterator, Sequence

from cribstats.analysis.card_advice import RankedCards
from cribstats.api.peg import PegReport
from cribstats.errors import one_of
from cribstats.render.text.terminal import aligned, wrapped
from cribstats.words import percent


def peg_lines(report: PegReport, notes: Sequence[str] = ()) -> list[str]:
    result, lines = report.result, []
    if report.cards:
        lines += advice_lines(report.cards, notes)
    elif result.advice is not None:
        lines.append(f"Say go: none of your cards fits the count of {result.count}.")
    elif result.turn is None:
        lines.append("The play is over.")
    else:
        lines.append(f"The count is {result.count}, and it is {result.turn}'s turn.")
    if result.plays:
        rows = [
            [laid.player, laid.card, laid.count, laid.points or "", calls(laid.combinations)]
            for laid in result.plays
        ]
        lines += ["", *aligned(["player", "card", "count", "points", ""], rows, left=(0, 1, 4)), ""]
        lines.append(f"Pegged: {', '.join(f'{name} {n}' for name, n in result.points.items())}.")
    return lines


def advice_lines(ranked: RankedCards, notes: Sequence[str] = ()) -> list[str]:
    best, tied, scored = ranked.advice[0], ranked.tied_for_best, ranked.win_losses is not None
    opening = f"Lay {one_of(tied)}." + " They tie." * (len(tied) > 1)
    if best.win is not None:
        opening += f" Your chance of winning is {percent(best.win)}."
    rows = [
        [card, *[percent(win or 0)] * scored, f"{value:+z.2f}", percent(probability, 0)]
        for card, value, probability, win in ranked.advice
    ]
    who = "an expert lays it" + " for points" * scored
    if scored and ranked.opponent.plays_to_score:
        who = "a champion lays it"
    table = aligned(["card", *["win"] * scored, "value", who], rows, left=(0,))
    return [opening, "", *table, "", *wrapped(" ".join([*_key(ranked), *notes]))]


def _key(ranked: RankedCards) -> Iterator[str]:
    opponent, to_score = ranked.opponent, ranked.opponent.plays_to_score
    if opponent.rules.players > 2:
        yield "Value is an estimate that looks one reply ahead."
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
