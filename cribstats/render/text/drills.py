"""What a coach asks, and says of the answer, for a terminal."""

from collections.abc import Sequence

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.card_drills import CardDrill
from cribstats.coaching.card_grades import GradedCard
from cribstats.coaching.explanation import verdict_on
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.play_explanation import PlayExplanation
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name
from cribstats.render.blocks import Table
from cribstats.render.card_words import card_cost, card_reason, why_better, why_sound
from cribstats.render.figures import PrintedCost, total_cost
from cribstats.render.terminal import role_phrase, wrapped
from cribstats.render.text.discard import option_table
from cribstats.render.text.explanation import why_best
from cribstats.render.text.peg import card_table, plays_table
from cribstats.render.throw_words import reason_for, throw_cost
from cribstats.words import counted, listed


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
    shown = [option for at, option in enumerate(ranked.options) if at < 3 or option == choice]
    return text, option_table(ranked, shown)


def throw_warning_lines(graded: GradedThrow) -> list[str]:
    """None, unless it is a mistake."""
    return _warning(throw_cost(graded), reason_for(graded)) if graded.kind else []


def card_warning_lines(graded: GradedCard) -> list[str]:
    """None, unless it is a mistake."""
    return _warning(card_cost(graded), card_reason(graded)) if graded.is_mistake else []


def _warning(cost: PrintedCost, reason: str | None) -> list[str]:
    return wrapped(f"That is a mistake: it costs {cost}. {reason}", "  ", "  ")


def card_question_lines(drill: CardDrill) -> list[str]:
    keep, throw, starter = drill.own
    role, position = drill.moment.view.role, drill.ranked.position
    text = role_phrase(role) + (f" at {position.text(role)}" if position else "")
    text += (
        f" you kept {' '.join(map(card_name, keep))} and threw {' '.join(map(card_name, throw))}."
    )
    text += f" The starter is {card_name(starter)}." if starter else ""
    return [
        *wrapped(text),
        *(plays_table(drill.plays).lines() if drill.plays else ["It is your lead."]),
    ]


def card_verdict_lines(
    drill: CardDrill, graded: GradedCard, explanation: PlayExplanation
) -> list[str]:
    card, best, cost = graded.grade.card, graded.grade.best, card_cost(graded)
    if graded.is_mistake:
        text = f"That costs {cost}. {card_reason(graded)}"
    elif card != best:
        text = f"Sound: {why_sound(graded)}"
    else:
        text = " ".join(["Best!", *(why_better(graded.best, r) for r in explanation.rivals[:1])])
    return [*wrapped(text), *card_table(drill.ranked).lines()]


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
