"""The play so far, and advice on the next card, for a terminal."""

from collections.abc import Iterator, Sequence

from cribstats.analysis.card_advice import RankedCards
from cribstats.coaching.play_explanation import PlayFacts, all_but_tied, explain_cards
from cribstats.coaching.skunks import skunks_shown
from cribstats.errors import one_of
from cribstats.formats.written_play import Laid, WrittenPlay
from cribstats.position import Position
from cribstats.render.blocks import Block, Table
from cribstats.render.stakes_words import chance_cells, chances_key, your_chances
from cribstats.render.text.peg_explanation import (
    card_explanation_blocks,
    graded_remarks,
    reading_blocks,
    styles_text,
)
from cribstats.rules import Rules
from cribstats.stakes import USUAL_BY
from cribstats.words import listed, percent, unit_of, with_a_skunk


def peg_blocks(report: PlayFacts, notes: Sequence[str] = ()) -> list[Block]:
    play, count, blocks = report.written, report.written.state.play.count, list[Block]()
    if report.cards:
        blocks += advice_blocks(report.cards, report.against_an_expert, notes)
    elif play.cards_left_out:
        blocks.append(f"The count is {count}, and the next card is forgotten.")
    elif play.is_my_turn:
        blocks.append(f"Say go: none of your cards fits the count of {count}.")
    elif play.turn is None:
        blocks.append("The play is over.")
    else:
        blocks.append(f"The count is {count}, and it is {play.turn}'s turn.")
    if report.cards and report.reading:
        blocks += card_explanation_blocks(explain_cards(report.cards))
    if report.reading and any(report.reading.holds.believed):
        blocks += reading_blocks(report.reading)
    if play.plays:
        pegged = [f"{name}{':' * name[-1].isdigit()} {n}" for name, n in play.points.items()]
        blocks += [plays_table(play.plays), f"Pegged: {', '.join(pegged)}."]
    return blocks + [graded_remarks(report.graded)] * bool(report.graded)


def standing(play: WrittenPlay, position: Position | None) -> str:
    """The newest cards with what they scored, the count, and the score if there is one."""
    told = []
    for laid in play.plays[-2:]:
        who = {play.player: "You"}.get(laid.player, "They") if play.player else laid.player.title()
        move = "said go" if laid.card == "go" else f"laid {laid.card}"
        told.append(f"{who} {move}{f': {calls(laid.combinations)}' * bool(laid.points)}.")
    if play.turn:
        told.append(f"Count {play.state.play.count}.")
    return " ".join([*told, *(["You {}, they {}.".format(*position)] if position else [])])


def game_over(position: Position, rules: Rules) -> str:
    who = "You" if position.own == rules.target else "They"
    skunk = with_a_skunk(rules.skunks(min(position)))
    return f"{who} have won, {max(position)} to {min(position)}{skunk}."


def plays_table(plays: Sequence[Laid]) -> Table:
    rows = [
        [laid.player, laid.card, laid.count, laid.points or "", calls(laid.combinations)]
        for laid in plays
    ]
    return Table(["player", "card", "count", "points", ""], rows, left=(0, 1, 4))


def advice_blocks(
    ranked: RankedCards, against_an_expert: str | None, notes: Sequence[str] = ()
) -> list[Block]:
    best, tied = ranked.advice[0], ranked.tied_for_best
    lay = "Lay" if ranked.by == USUAL_BY else f"For {unit_of(ranked.by)}, lay"
    opening = f"{lay} {one_of(tied)}." + " They tie." * (len(tied) > 1)
    if close := all_but_tied(ranked):
        opening += f" {listed(close)} all but tie{'s' * (len(close) == 1)}."
    if best.win is not None:
        opening += f" {your_chances(best, skunks_shown(ranked.advice, ranked.by))}"
    if against_an_expert:
        opening += f" Against an expert, lay {against_an_expert} instead."
    return [opening, card_table(ranked), " ".join([*_key(ranked), *notes])]


def card_table(ranked: RankedCards) -> Table:
    scored = ranked.position is not None
    skunks = skunks_shown(ranked.advice, ranked.by)
    chances = [chance_cells(card, ranked.by, skunks) if scored else {} for card in ranked.advice]
    rows = [
        [advice.card, *cells.values(), f"{advice.value:+z.2f}", percent(advice.probability, 0)]
        for advice, cells in zip(ranked.advice, chances, strict=True)
    ]
    who = "an expert lays it" + " for points" * scored
    if scored and ranked.opponent.plays_to_score:
        who = "a champion lays it"
    return Table(["card", *chances[0], "value", who], rows)


def _key(ranked: RankedCards) -> Iterator[str]:
    opponent = ranked.opponent
    if opponent.rules.players > 2:
        yield "Value is an estimate that looks one reply ahead. With three or four players the"
        yield "cards that you have laid are not graded, and there is nothing more to explain."
        return
    yield "Value is your pegging less theirs from here on (modelled)."
    yield from chances_key(ranked.by, skunks_shown(ranked.advice, ranked.by))
    mixture = opponent.mixture
    if mixture.fit:
        yield f"Opponent: {mixture.name}. The nearest built-in styles are"
        yield f"{styles_text(mixture.weights)}. {mixture.fit}"
    elif len(mixture.weights) > 1:
        yield f"Opponent: a {mixture.name}, who may peg in any style until their cards say which."
    else:
        yield f"Opponent: keeps and pegs as {mixture.name} does."
    if ranked.advice[0].probability < 0.005 and not ranked.position:
        yield "An expert never lays that card, since it plays safe against every opponent."


def calls(combinations: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{name} for {points}" for name, points in combinations)
