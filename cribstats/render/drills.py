"""Words the questions, hints, verdicts and summaries of drills."""

from collections.abc import Mapping, Sequence

from cribstats.analysis.card_advice import RankedCards
from cribstats.analysis.throw_advice import RankedThrows
from cribstats.coaching.card_explanation import why_best_card
from cribstats.coaching.drills import CardDrill
from cribstats.coaching.figures import total_cost
from cribstats.coaching.grades import Grade
from cribstats.coaching.throw_explanation import why_best
from cribstats.formats.blocks import Block, Table
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name, card_names
from cribstats.render.discard import option_table
from cribstats.render.peg import card_table, plays_table, what_to_lay
from cribstats.scoring.show import Score
from cribstats.words import ROLE_PHRASES, counted, listed

_SHOWN = 3  # of the best throws
_PLURALS = {"flush": "flushes", "nobs": "nobs"}


def throw_question(entry: Entry) -> str:
    assert entry.role
    at = f" at {entry.position.text(entry.role)}" if entry.position else ""
    return f"{ROLE_PHRASES[entry.role]}{at} you hold {entry.hand}."


def card_question(drill: CardDrill) -> list[Block]:
    keep, throw = card_names(drill.play.own.keep), card_names(drill.play.own.throw)
    role, position = drill.moment.view.role, drill.ranked.position
    at = f" at {position.text(role)}" if position else ""
    text = f"{ROLE_PHRASES[role]}{at} you kept {keep} and threw {throw}."
    if starter := drill.play.own.starter:
        text += f" The starter is {card_name(starter)}."
    plays = drill.play.plays
    return [text, plays_table(plays)] if plays else [f"{text} It is your lead."]


def count_question(score: Score) -> str:
    return f"Count this {'crib' if score.crib else 'hand'}: {score.hand}, starter {score.starter}."


def throw_hint(ranked: RankedThrows) -> tuple[str, Table]:
    ranked = ranked.distinct()
    table = option_table(ranked, ranked.options[:_SHOWN])
    return why_best(ranked, ranked.best, ranked.runner_up), table


def card_hint(ranked: RankedCards) -> tuple[str, Table]:
    """Returns a hint for a drill or a game: text that names the best card to lay, with the reason
    if there is one, and the table of all legal cards."""
    has_a_reason = ranked.prospects and len(ranked.tied_for_best) < len(ranked.advice)
    return why_best_card(ranked)[0] if has_a_reason else what_to_lay(ranked), card_table(ranked)


def count_hint(score: Score) -> str:
    kinds = [found.kind for found in score.combinations]
    names = {"flush": "a flush", "nobs": "his nobs"}
    found = [names.get(kind) or counted(kinds.count(kind), kind) for kind in dict.fromkeys(kinds)]
    return f"Look for {listed(found)}." if found else "Do not look too hard."


def throw_verdict(ranked: RankedThrows, grade: Grade) -> tuple[str, str, Table]:
    """Returns the feedback on a throw in a drill: a short verdict, the reason, and a table of the
    best few throws with the player's own."""
    ranked = ranked.distinct()
    choice = next(option for option in ranked.options if option.discard == grade.choice)
    shown = [option for at, option in enumerate(ranked.options) if at < _SHOWN or option == choice]
    table = option_table(ranked, shown)
    if choice.rank == 1:
        return "Best!", grade.reason or why_best(ranked, choice, ranked.runner_up), table
    verdict = f"Rank {choice.rank} of {len(ranked.options)}, which costs {grade.cost}."
    return verdict, grade.reason or "That is next to nothing.", table


def card_verdict(ranked: RankedCards, grade: Grade) -> tuple[str, str, Table]:
    """Returns the feedback on a card laid in a drill: a short verdict, the reason, and a table of
    all the legal cards."""
    table = card_table(ranked)
    if grade.habit:
        return f"That costs {grade.cost}.", grade.reason or "", table
    if grade.choice == grade.best:
        return "Best!", why_best_card(ranked)[0], table
    return "Sound.", grade.reason or f"{grade.best} is better by only {grade.cost}.", table


def to_share(day: str, grade: Grade) -> str:
    """Returns a message for the player to share with friends, on how they did at the site's hand of
    the day. It does not give the best throw away."""
    behind = f"my throw was {grade.cost} behind the best"
    result = behind if grade.loss else "I found the best throw"
    return f"The cribstats hand for {day}: {result}. What would you throw?"


def cards_summary(grades: Sequence[Grade]) -> str:
    habits = [grade.habit for grade in grades if grade.habit]
    costs = [grade.cost for grade in grades]
    totals = [
        str(total_cost([cost for cost in costs if cost.by == by], by))
        for by in dict.fromkeys(cost.by for cost in costs)
    ]
    text = f"{counted(len(grades), 'card')}, with {counted(len(habits), 'mistake')}."
    advice = f" Watch for {listed(list(dict.fromkeys(habits)))}." if habits else ""
    return f"{text} Your choices cost {listed(totals)}.{advice}"


def counts_summary(rights: Sequence[bool], slips: Mapping[str, int]) -> str:
    """Sums up a counting session, with the kinds of score that are still going wrong."""
    kinds = [_PLURALS.get(kind, f"{kind}s") for kind in sorted(slips, key=lambda k: -slips[k])]
    advice = f" Watch for {listed(kinds)}." if kinds else ""
    return f"{sum(rights)} of {len(rights)} right.{advice}"
