"""The screen for the play: the card to lay, and why."""

from cribstats.render.blocks import Remarks
from cribstats.web.address import Address, question_in
from cribstats.web.records import Record, records_of


def card(address: Address) -> Record:
    """The advice and its reasons come `first`, and the rest of `peg --explain` is `more`."""
    # Imported here so that the first throw is answered sooner.
    from cribstats.api.peg import peg_report
    from cribstats.render.text.peg import peg_blocks

    question = question_in(address, hand=None, played="", seen="")
    report = peg_report(**question, explain=question["hand"] is not None)
    opening, *blocks = peg_blocks(report.facts, report.assumed)
    table = blocks[:1] if report.facts.cards else []
    reasons = [block for block in blocks if isinstance(block, Remarks)]
    more = [block for block in blocks if block not in table + reasons]
    return {
        "headline": opening,
        "role": report.result.player,
        "first": records_of([*report.notes, *reasons[:1], *table, *reasons[1:]]),
        "more": records_of(more),
    }
