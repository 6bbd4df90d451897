"""A game as it goes, told to player 0, who never hears of a card that they could not see."""

from collections.abc import Sequence

from cribstats.cards import NAMES, Hand
from cribstats.game import events
from cribstats.game.events import Event, Game
from cribstats.render.terminal import wrapped
from cribstats.render.text.peg import calls
from cribstats.render.text.score import spoken
from cribstats.rules import Rules
from cribstats.scoring.show import itemise
from cribstats.words import counted, with_a_skunk

_TRACK = 60


def player_names(rules: Rules, opponent: str) -> list[str]:
    others = {
        2: [opponent.partition(":")[2] or opponent.capitalize()],
        3: ["Left", "Right"],
        4: ["Left", "Partner", "Right"],
    }
    return ["You", *others[rules.players]]


def event_lines(event: Event, names: Sequence[str], rules: Rules) -> list[str]:
    name, cards, points = names[event.player], event.cards, event.points
    s = "s" * (event.player > 0)
    score = f" [{'-'.join(map(str, event.scores))}]" * (points > 0)
    match event:
        case events.CutForDeal():
            return [f"{name} cut{s} {NAMES[cards[0]]}."]
        case events.HeadStart():
            return [f"{name} peg{s} {points} for not dealing first.{score}"]
        case events.Dealt():
            return [
                "",
                f"Deal {event.deal}. {name} deal{s}.",
                *board_lines(event.scores, names, rules),
                "",
            ]
        case events.StarterCut():
            return [f"The starter is {NAMES[cards[0]]}."]
        case events.Heels():
            return [f"{name} peg{s} {points} for his heels.{score}"]
        case events.CardLaid():
            said = f": {calls(event.combinations)}" * bool(event.combinations)
            return wrapped(
                f"{name} lay{s} {NAMES[cards[0]]} for {event.count}{said}.{score}", "  ", "    "
            )
        case events.SaidGo():
            return [f"  {name} say{s} go."]
        case events.GoPoint():
            return [f"  {name} peg{s} {points} for the go.{score}"]
        case events.Muggins():
            return [
                f"  Muggins! {name} take{s} the {counted(points, 'point')} that you missed.{score}"
            ]
        case events.HandShown() | events.CribShown():
            count = spoken(itemise(Hand(cards), isinstance(event, events.CribShown)))
            return [shown_cards(event, names) + score, *wrapped(count, "  ")]
    return []


def shown_cards(event: Event, names: Sequence[str]) -> str:
    whose = f"{names[event.player]}'s" if event.player else "Your"
    *held, starter = (NAMES[card] for card in event.cards)
    return f"{whose} {event.kind}: {' '.join(held)}, starter {starter}."


def board_lines(scores: Sequence[int], names: Sequence[str], rules: Rules) -> list[str]:
    """A track for each side, with the skunk line marked."""
    holes = (rules.target - 1) // _TRACK
    sides = ["Us", "Them"] if rules.players > rules.sides else names
    lines = []
    for name, score in zip(sides, scores, strict=True):
        track = ["."] * (_TRACK + 1)
        track[-(-(rules.skunk_line + 1) // holes)] = "S"
        reached = min(score // holes, _TRACK) - (score == rules.target - 1)
        track[: reached + 1] = "=" * reached + "o"
        lines.append(f"{name:<9}{score:>3} |{''.join(track)}|")
    return lines


def result_lines(game: Game, names: Sequence[str], rules: Rules) -> list[str]:
    winner = "You win" if game.winner == 0 else f"{names[game.winner]} wins"
    if game.winner and rules.players > rules.sides:
        winner = "They win"
    skunk = with_a_skunk(max(game.skunks))
    if skunk and rules.sides > 2:
        skunk += " of " + " and ".join(
            n for n, times in zip(names, game.skunks, strict=True) if times
        )
    scores = " to ".join(map(str, sorted(game.scores, reverse=True)))
    return ["", *board_lines(game.scores, names, rules), "", f"{winner}, {scores}{skunk}."]
