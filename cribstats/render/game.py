"""Words a game as it goes, for player 0, who is never told of a card that they could not see."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil

from cribstats.cards import NAMES, Hand
from cribstats.coaching.coached_game import YOU, Setup
from cribstats.coaching.counting import called, judge_count, spoken
from cribstats.formats.blocks import wrapped
from cribstats.game.events import SHOWS, Event, Game
from cribstats.rules import STANDARD, Rules
from cribstats.scoring.show import itemise
from cribstats.stakes import USUAL_BY
from cribstats.words import counted, unit_of, with_a_skunk

_TRACK = 60


def player_names(setup: Setup) -> list[str]:
    others = {
        2: [setup.player.partition(":")[2] or setup.player.capitalize()],
        3: ["Left", "Right"],
        4: ["Left", "Partner", "Right"],
    }
    return ["You", *others[setup.rules.players]]


def opening(setup: Setup) -> str:
    stakes = "" if setup.by == USUAL_BY else f", for {unit_of(setup.by)}"
    return f"A {setup.rules.name} game to {setup.rules.target} against {setup.player}{stakes}."


def worth_telling(happened: Sequence[Event]) -> Iterator[Event]:
    """Yields the game's events that are to be narrated. It skips a "go" from a player who at once
    pegs the point for the go, since the next sentence covers it."""
    for event, after in zip_longest(happened, happened[1:]):
        takes_it = after and after.kind == "go point" and after.player == event.player
        if not (event.kind == "go" and takes_it):
            yield event


def ends_the_count(event: Event) -> bool:
    calls = {name for name, _ in event.combinations}
    return event.kind == "go point" or bool(calls & {"thirty-one", "go", "last card"})


def sentence_for(event: Event, names: Sequence[str]) -> str:
    """Narrates one event of a game, such as "Expert lays 5H: fifteen two." It returns "" for a
    throw, which is secret."""
    name, cards, points = names[event.player], event.cards, event.points
    s = "s" if event.player != YOU else ""
    match event.kind:
        case "cut":
            return f"{name} cut{s} {NAMES[cards[0]]}."
        case "head start":
            return f"{name} peg{s} {points} for not dealing first."
        case "deal":
            return f"Deal {event.deal}. {name} deal{s}."
        case "starter":
            return f"The starter is {NAMES[cards[0]]}."
        case "heels":
            return f"{name} peg{s} two for his heels."
        case "lay":
            return f"{name} lay{s} {NAMES[cards[0]]}: {called(event.count, event.combinations)}."
        case "go":
            return f"{name} say{s} go."
        case "go point":
            return f"{name} peg{s} {'one' if points else 'nothing'} for the go."
        case "muggins":
            return f"Muggins! {name} take{s} the {counted(points, 'point')} that you missed."
        case "hand" | "crib":
            score = itemise(Hand(cards), event.kind == "crib")
            missed = f"{judge_count(score, points).sentence} " if points < score.total else ""
            return missed + spoken(score)
    return ""


def event_lines(event: Event, names: Sequence[str], rules: Rules) -> list[str]:
    said = sentence_for(event, names)
    score = f" [{'-'.join(map(str, event.scores))}]" if event.points > 0 else ""
    match event.kind:
        case "deal":
            return ["", said, *board_lines(event.scores, names, rules), ""]
        case "hand" | "crib":
            return [_shown_cards(event, names) + score, *wrapped(said, "  ")]
        case "lay" | "go" | "go point" | "muggins":
            return wrapped(said + score, "  ", "    ")
    return wrapped(said + score)


def claim_question(unclaimed: Event, names: Sequence[str]) -> str:
    if unclaimed.kind == "lay":
        return f"You lay {NAMES[unclaimed.cards[0]]}, and the count is {unclaimed.count}."
    if unclaimed.kind == "go point":
        return "It is your go."
    return _shown_cards(unclaimed, names)


def too_many(claimed: int, event: Event) -> str:
    """What is said to a player who claims more points than an event scored."""
    if event.kind not in SHOWS:
        return f"You claimed {claimed}, which is too many."
    score = itemise(Hand(event.cards), event.kind == "crib")
    return judge_count(score, claimed).sentence


def whose(show: Event, names: Sequence[str]) -> str:
    """The name of a hand in the show, such as "Your hand" or "Expert's crib"."""
    owner = "Your" if show.player == YOU else f"{names[show.player]}'s"
    return f"{owner} {show.kind}"


def _shown_cards(show: Event, names: Sequence[str]) -> str:
    *held, starter = (NAMES[card] for card in show.cards)
    return f"{whose(show, names)}: {' '.join(held)}, starter {starter}."


def board_lines(scores: Sequence[int], names: Sequence[str], rules: Rules) -> list[str]:
    """Draws the cribbage board as text: a track for each side, with its peg and the skunk line."""
    holes = (rules.target - 1) // _TRACK
    sides = ["Us", "Them"] if rules.players > rules.sides else names
    skunk_line, lines = ceil((rules.skunk_line + 1) / holes), []
    for name, score in zip(sides, scores, strict=True):
        track = ["."] * (_TRACK + 1)
        track[skunk_line] = ":"
        reached = min(score // holes, _TRACK if score == rules.target else _TRACK - 1)
        track[: reached + 1] = "=" * reached + "o"
        lines.append(f"{name:<9}{score:>3} |{''.join(track)}|")
    if min(scores) <= rules.skunk_line < max(scores):
        lines.append(f"{'':<{skunk_line + 3}}skunk line ^")
    return lines


def result_of(game: Game, setup: Setup) -> str:
    rules, names = setup.rules, player_names(setup)
    winner = "You win" if game.winner == YOU else f"{names[game.winner]} wins"
    if game.winner and rules.players > rules.sides:
        winner = "They win"
    skunk = with_a_skunk(max(game.skunks))
    if skunk and rules.sides > 2:
        skunked = [name for name, times in zip(names, game.skunks, strict=True) if times]
        skunk += " of " + " and ".join(skunked)
    return f"{winner}, {' to '.join(map(str, sorted(game.scores, reverse=True)))}{skunk}."


def how_to_deal_again(setup: Setup) -> str:
    variant = f" --variant {setup.rules.name}" if setup.rules != STANDARD else ""
    command = f"cribstats play --seed {setup.seed} --opponent {setup.opponent}{variant}"
    return f"The seed was {setup.seed}. It deals the same cards here, and in: {command}"


def result_lines(game: Game, setup: Setup) -> list[str]:
    board = board_lines(game.scores, player_names(setup), setup.rules)
    return ["", *board, "", *wrapped(f"{result_of(game, setup)} The seed was {setup.seed}.")]
