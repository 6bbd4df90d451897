"""The play so far, advice on the next card, and the grades of those that I have laid."""

from collections.abc import Iterator, Sequence

from cribstats.analysis.card_advice import RankedCards
from cribstats.coaching.card_explanation import styles_text
from cribstats.coaching.cards import all_but_tied
from cribstats.coaching.figures import gap
from cribstats.coaching.grades import Grade
from cribstats.coaching.skunks import chance_columns, chances_key, your_chances
from cribstats.errors import one_of
from cribstats.formats.blocks import Block, Remarks, Table
from cribstats.formats.written_play import Laid, WrittenPlay
from cribstats.position import Position
from cribstats.rules import Rules
from cribstats.stakes import USUAL_BY
from cribstats.words import listed, percent, unit_of, with_a_skunk

_MIXED = 0.95  # an expert who lays no card more often than this is mixing them


def what_to_lay(ranked: RankedCards, against_an_expert: str | None = None) -> str:
    tied, close = ranked.tied_for_best, all_but_tied(ranked)
    lay = "Lay" if ranked.by == USUAL_BY else f"For {unit_of(ranked.by)}, lay"
    sentences = [f"{lay} {one_of(tied)}.", *(["They tie."] if len(tied) > 1 else [])]
    if close:
        values = {advice.card: advice.value for advice in ranked.advice}
        within = max(0.01, *(abs(gap(values[tied[0]], values[card])) for card in close))
        sentences.append(
            f"{listed(close)} {'are' if close[1:] else 'is'} within {within:.2f} points."
        )
    if ranked.position:
        sentences.append(your_chances(ranked.advice, ranked.by))
    if against_an_expert:
        sentences.append(f"Against an expert, lay {against_an_expert} instead.")
    return " ".join(sentences)


def card_table(ranked: RankedCards) -> Table:
    """Returns the table of the legal cards, best first, with their values and any chances of
    winning. With no score it also shows how often an expert lays each, if the expert varies."""
    cards = ranked.advice
    columns = {"card": [card.card for card in cards]}
    columns |= chance_columns(cards, ranked.by) if ranked.position else {}
    columns["value"] = [f"{card.value:+z.2f}" for card in cards]
    copies = map(ranked.ranks.count, ranked.ranks)  # which share the chance of their rank
    most = max(card.probability * times for card, times in zip(cards, copies, strict=True))
    if most < _MIXED and cards[0].probability and not ranked.position:
        columns["an expert lays it"] = [percent(card.probability, 0) for card in cards]
    return Table(list(columns), list(zip(*columns.values(), strict=True)))


def key_to_cards(ranked: RankedCards) -> Iterator[str]:
    mixture = ranked.opponent.mixture
    if ranked.opponent.rules.players > 2:
        yield "Value is an estimate that looks one reply ahead. With three or four players the"
        yield "cards that you have laid are not graded, and there is nothing more to explain."
        return
    yield "Value is your pegging less theirs from here on (modelled)."
    yield from chances_key(ranked.advice, ranked.by) if ranked.position else ()
    if mixture.fit:
        yield f"Opponent: {mixture.name}. The nearest built-in styles are"
        yield f"{styles_text(mixture.weights)}. {mixture.fit}"
    elif len(mixture.weights) > 1:
        yield f"Opponent: a {mixture.name}, who may peg in any style until their cards say which."
    else:
        yield f"Opponent: keeps and pegs as {mixture.name} does."


def whose_turn(play: WrittenPlay) -> str:
    """Returns the sentence that `peg` prints in place of advice when I have no card to choose, such
    as that I must say go, or whose turn it is."""
    count = play.state.play.count
    if play.cards_left_out:
        return f"The count is {count}, and the next card is forgotten."
    if play.is_my_turn:
        return f"Say go: none of your cards fits the count of {count}."
    if not play.turn:
        return "The play is over."
    return f"The count is {count}, and it is {play.turn}'s turn."


def play_blocks(play: WrittenPlay, grades: Sequence[Grade]) -> list[Block]:
    # At a larger table a name may end in a number, as "pone 2" does.
    pegged = [f"{name}{':' if name[-1].isdigit() else ''} {n}" for name, n in play.points.items()]
    blocks: list[Block] = [plays_table(play.plays), f"Pegged: {', '.join(pegged)}."]
    blocks += [Remarks("Your cards so far", list(map(_verdict, grades)))] if grades else []
    return blocks if play.plays else []


def standing(play: WrittenPlay, position: Position | None) -> str:
    """Returns the status line of the site's Play screen: the last two moves with what they scored,
    the count, and the game's score if there is one."""
    told = []
    for laid in play.plays[-2:]:
        who = {play.player: "You"}.get(laid.player, "They") if play.player else laid.player.title()
        move = "said go" if laid.card == "go" else f"laid {laid.card}"
        told.append(
            f"{who} {move}: {calls(laid.combinations)}." if laid.points else f"{who} {move}."
        )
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


def calls(combinations: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{name} for {points}" for name, points in combinations)


def _verdict(grade: Grade) -> str:
    if grade.habit:
        return f"{grade.choice} cost {grade.cost}. {grade.reason}"
    if grade.choice == grade.best or not grade.loss:
        return f"{grade.choice} was best. {grade.reason or ''}".strip()
    why = grade.reason or f"{grade.best} is better by only {grade.cost}."
    return f"{grade.choice} was sound. {why}"
