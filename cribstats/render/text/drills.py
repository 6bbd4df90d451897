"""What a coach asks, and says of the answer, for a terminal."""

from collections.abc import Sequence

from cribstats.analysis.card_advice import RankedCards
from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.card_drills import CardDrill
from cribstats.coaching.card_grades import GradedCard
from cribstats.coaching.explanation import verdict_on
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.play_explanation import explain_cards
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name
from cribstats.render.blocks import Block, Table
from cribstats.render.card_words import card_cost, card_reason, why_better, why_sound
from cribstats.render.figures import PrintedCost, total_cost
from cribstats.render.terminal import role_phrase, wrapped
from cribstats.render.text.discard import option_table
from cribstats.render.text.explanation import why_best
from cribstats.render.text.peg import advice_blocks, card_table, plays_table
from cribstats.render.throw_words import reason_for, throw_cost
from cribstats.words import counted, listed

_SHOWN = 3  # of the best throws


def throw_question(entry: Entry) -> str:
    assert entry.role
    at = f" at {entry.position.text(entry.role)}" if entry.position else ""
    return f"{role_phrase(entry.role)}{at} you hold {entry.hand}."


def throw_verdict(ranked: RankedThrows, graded: GradedThrow) -> tuple[str, Table]:
    """How good a throw was, and the best few beside it."""
    choice, reason = graded.standing.choice, reason_for(graded)
    verdict = verdict_on(ranked, choice) if choice.rank == 1 else None
    ranked = ranked.distinct()
    choice = next(option for option in ranked.options if option.discard == choice.discard)
    if verdict:
        text = f"Best! {reason or why_best(verdict)}"
    else:
        rank, cost = f"{choice.rank} of {len(ranked.options)}", throw_cost(graded)
        why = reason or "That is next to nothing."
        text = f"Rank {rank}, which costs {cost}. {why}"
    shown = [option for at, option in enumerate(ranked.options) if at < _SHOWN or option == choice]
    return text, option_table(ranked, shown)


def for_a_phone(throws: Table) -> Table:
    """What it has room for: the rank, the throw and the keep, then its worth and its loss."""
    header, *rows = [[*cells[:3], *cells[-2:]] for cells in (throws.header, *throws.rows)]
    return throws._replace(header=list(map(str, header)), rows=rows)


def to_share(day: str, graded: GradedThrow) -> str:
    """A result that names no card."""
    result = "I found the best throw"
    if graded.standing.choice.rank > 1:
        result = f"my throw was {throw_cost(graded)} behind the best"
    return f"The cribstats hand for {day}: {result}. What would you throw?"


def throw_hint(ranked: RankedThrows) -> list[Block]:
    best = ranked.best
    why = why_best(verdict_on(ranked, best))
    table = for_a_phone(option_table(ranked, ranked.options[:_SHOWN]))
    return [f"Throw {best.discard} and keep {best.keep}. {why}", table]


def card_hint(ranked: RankedCards) -> list[Block]:
    opening, table, _ = advice_blocks(ranked, None)
    assert isinstance(table, Table)
    table = Table(table.header[:-1], [row[:-1] for row in table.rows])  # not who would lay each
    cards, rivals = explain_cards(ranked)
    return [" ".join([str(opening), *(why_better(cards[0], one) for one in rivals[:1])]), table]


def warning_of(graded: GradedThrow | GradedCard | None) -> str | None:
    """What the coach says of a choice, if it is a mistake."""
    if graded is None or graded.kind is None:
        return None
    if isinstance(graded, GradedThrow):
        return f"That is a mistake: it costs {throw_cost(graded)}. {reason_for(graded)}"
    return f"That is a mistake: it costs {card_cost(graded)}. {card_reason(graded)}"


def card_question(drill: CardDrill) -> list[Block]:
    keep, throw, starter = drill.own
    role, position = drill.moment.view.role, drill.ranked.position
    text = role_phrase(role) + (f" at {position.text(role)}" if position else "")
    text += (
        f" you kept {' '.join(map(card_name, keep))} and threw {' '.join(map(card_name, throw))}."
    )
    text += f" The starter is {card_name(starter)}." if starter else ""
    return [text, plays_table(drill.plays)] if drill.plays else [f"{text} It is your lead."]


def card_verdict(graded: GradedCard) -> tuple[str, Table]:
    """How good a card was, and all the others beside it."""
    card, best, ranked = graded.grade.card, graded.grade.best, graded.chosen.ranked
    if graded.is_mistake:
        text = f"That costs {card_cost(graded)}. {card_reason(graded)}"
    elif card != best:
        text = f"Sound: {why_sound(graded)}"
    else:
        rivals = explain_cards(ranked).rivals
        text = " ".join(["Best!", *(why_better(graded.best, rival) for rival in rivals[:1])])
    return text, card_table(ranked)


def card_drill_summary(graded: list[GradedCard]) -> list[str]:
    mistakes = [card for card in graded if card.is_mistake]
    text = drill_summary("card", list(map(card_cost, graded)), len(mistakes))
    if mistakes:
        text += f" Watch for {', '.join(dict.fromkeys(str(card.kind) for card in mistakes))}."
    return wrapped(text)


def drill_summary(noun: str, costs: Sequence[PrintedCost], mistakes: int) -> str:
    """From the cost of each choice."""
    text = f"{counted(len(costs), noun)}, with {counted(mistakes, 'mistake')}."
    totals = [
        str(total_cost([cost for cost in costs if cost.by == by], by))
        for by in dict.fromkeys(cost.by for cost in costs)
    ]
    return f"{text} Your choices cost {listed(totals)}."
