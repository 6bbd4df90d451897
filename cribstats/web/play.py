"""The screen for the play: the card to lay, and why."""

from typing import Any

from cribstats.position import parse_position
from cribstats.render.blocks import Remarks
from cribstats.rules import rules_for
from cribstats.web.address import Address, question_in
from cribstats.web.records import Record, records_of


def card(address: Address, scored_at: str | None = None) -> Record:
    """The advice and its reasons come `first`, and the rest of `peg --explain` is `more`.

    The address's score is as it stands, or as it stood when the play was `scored_at`.
    """
    # Imported here so that the first throw is answered sooner.
    from cribstats.api.peg import peg_report
    from cribstats.render.text.peg import peg_blocks

    question = question_in(address, hand=None, played="", seen="")
    if scored_at is not None and question["score"] and question["hand"]:
        question["score"] = _score_now(question, scored_at)
    report = peg_report(**question, explain=question["hand"] is not None)
    opening, *blocks = peg_blocks(report.facts, report.assumed)
    table = blocks[:1] if report.facts.cards else []
    reasons = [block for block in blocks if isinstance(block, Remarks)]
    more = [block for block in blocks if block not in table + reasons]
    return {
        "headline": opening,
        "role": report.result.player,
        "score": question["score"],
        "first": records_of([*report.notes, *reasons[:1], *table, *reasons[1:]]),
        "more": records_of(more),
    }


def _score_now(question: dict[str, Any], scored_at: str) -> str:
    from cribstats.api.peg import pegged_in

    rules = rules_for(question["variant"])
    position, role = parse_position(question["score"], question["role"], rules)
    then, now = (
        pegged_in(played, question["hand"], role, question["seen"], rules)
        for played in (scored_at, question["played"])
    )
    position = position.after(*now).before(*then)
    return position.text(role) if role and "*" in question["score"] else "{}-{}".format(*position)
