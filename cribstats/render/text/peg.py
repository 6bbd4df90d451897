"""The play and a simulated match, for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cribstats.api.peg import Advice, Pegging
from cribstats.errors import one_of
from cribstats.render.text.terminal import aligned, counted, percent, wrapped

if TYPE_CHECKING:
    from cribstats.game.match import Simulation


def peg_lines(result: Pegging, opponent: str, notes: Sequence[str] = ()) -> list[str]:
    lines = []
    if result.advice:
        lines += advice_lines(result.advice, len(result.points), opponent, notes)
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


def advice_lines(
    advice: Sequence[Advice], players: int, opponent: str, notes: Sequence[str] = ()
) -> list[str]:
    best, scored = advice[0], advice[0].win is not None
    tied = [
        other.card
        for other in advice
        if abs(other.value - best.value) < 1e-9 and abs((other.win or 0) - (best.win or 0)) < 1e-9
    ]
    opening = f"Lay {one_of(tied)}." + " They tie." * (len(tied) > 1)
    if best.win is not None:
        opening += f" Your chance of winning is {percent(best.win)}."
    rows = [
        [card, *[percent(win or 0)] * scored, f"{value:+z.2f}", percent(probability, 0)]
        for card, value, probability, win in advice
    ]
    if players > 2:
        key = "Value is an estimate that looks one reply ahead."
    else:
        key = (
            "Value is your pegging less theirs from here on (modelled). Opponent: keeps as "
            f"{opponent} does, and pegs as an expert."
        )
    if players == 2 and not scored and not best.probability and best.value - advice[1].value > 0.1:
        key += (
            " The solved strategy differs here: this advice also uses the cards that you have "
            "seen, and reads their play so far as an expert's."
        )
    table = aligned(["card", *["win"] * scored, "value", "an expert lays it"], rows, left=(0,))
    return [opening, "", *table, "", *wrapped(" ".join([key, *notes]))]


def calls(combinations: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{name} for {points}" for name, points in combinations)


def simulation_lines(result: "Simulation") -> list[str]:
    def interval(ends: tuple[float, float]) -> str:
        return f"{ends[0]:.1%} to {ends[1]:.1%}"

    rows = [
        [name[:24], f"{wins:.1%}", interval(ends), f"{skunks:.1%}", f"{points:.3f}"]
        for name, wins, ends, skunks, points in result.players
    ]
    means = result.per_deal
    parts = [
        [role, f"{means[role + '_hand']:.2f}", f"{means[role + '_pegging']:.2f}"]
        + [f"{means[part]:.2f}" if role == "dealer" else "" for part in ("crib", "heels")]
        for role in ("dealer", "pone", "partner")
        if role + "_hand" in means
    ]
    return [
        f"{counted(result.games, result.variant + ' game')} on duplicate deals, "
        f"seed {result.seed}.",
        "",
        *aligned(["player", "wins", "95% interval", "by a skunk", "game points"], rows, left=(0,)),
        "",
        f"The first dealer won {result.first_dealer_win_rate:.1%} "
        f"({interval(result.first_dealer_win_rate_interval)}).",
        "",
        *aligned(["points a deal", "hand", "pegging", "crib", "heels"], parts, left=(0,)),
    ]
