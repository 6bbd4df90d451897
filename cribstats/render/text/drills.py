"""What a coach asks, and says of the answer, for a terminal."""

from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.coaching.card_drills import CardDrill
from cribstats.coaching.card_grades import GradedCard
from cribstats.coaching.explanation import Verdict
from cribstats.coaching.grades import GradedThrow
from cribstats.coaching.play_explanation import PlayExplanation
from cribstats.notation import card_name
from cribstats.render.card_words import card_cost, card_reason, why_better
from cribstats.render.terminal import role_phrase, wrapped
from cribstats.render.text.discard import option_table
from cribstats.render.text.explanation import why_best
from cribstats.render.text.peg import card_table, plays_table
from cribstats.render.throw_words import reason_for
from cribstats.words import counted, loss_with_unit


def throw_verdict_lines(
    ranked: RankedThrows, choice: Option, verdict: Verdict | None, reason: str | None
) -> list[str]:
    """A best throw has a `verdict`, and a mistake has a `reason`."""
    ranked = ranked.distinct()
    choice = next(option for option in ranked.options if option.discard == choice.discard)
    if verdict:
        text = f"Best! {why_best(verdict)}"
    else:
        rank, cost = f"{choice.rank} of {len(ranked.options)}", ranked.cost_of(choice)
        why = reason or "That is next to nothing."
        text = f"Rank {rank}, which costs {loss_with_unit(cost, ranked.by)}. {why}"
    shown = [option for at, option in enumerate(ranked.options) if at < 3 or option == choice]
    return [*wrapped(text), *option_table(ranked, shown).lines()]


def throw_warning_lines(graded: GradedThrow) -> list[str]:
    """None, unless it is a mistake."""
    cost = loss_with_unit(graded.standing.loss, graded.measure)
    return _warning(cost, reason_for(graded)) if graded.kind else []


def card_warning_lines(graded: GradedCard) -> list[str]:
    """None, unless it is a mistake."""
    return _warning(card_cost(graded), card_reason(graded)) if graded.is_mistake else []


def _warning(cost: str, reason: str | None) -> list[str]:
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
        text = f"Sound: {best} is better by only {cost}."
    else:
        text = " ".join(["Best!", *(why_better(graded.best, r) for r in explanation.rivals[:1])])
    return [*wrapped(text), *card_table(drill.ranked).lines()]


def card_drill_summary(graded: list[GradedCard]) -> list[str]:
    mistakes = [card for card in graded if card.is_mistake]
    text = f"{counted(len(graded), 'card')}, with {counted(len(mistakes), 'mistake')}."
    for measure in dict.fromkeys(card.measure for card in graded):
        lost = sum(card.grade.by_loss for card in graded if card.measure == measure)
        text += f" Your choices cost {loss_with_unit(lost, measure)}."
    if mistakes:
        text += f" Watch for {', '.join(dict.fromkeys(str(card.kind) for card in mistakes))}."
    return wrapped(text)
