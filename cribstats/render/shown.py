"""How the records that `explain()` returns look, when they are printed and in a notebook."""

from cribstats.api.explanations import CardExplanation, EachRole, ThrowExplanation, facts_of
from cribstats.coaching.explanation import Explanation
from cribstats.render import blocks
from cribstats.render.text.explanation import explanation_blocks
from cribstats.render.text.peg import peg_blocks

Record = ThrowExplanation | EachRole | CardExplanation


def as_text(record: Record) -> str:
    return "\n".join(blocks.as_lines(_blocks(record)))


def as_html(record: Record) -> str:
    return blocks.as_html(_blocks(record))


def _blocks(record: Record) -> list[blocks.Block]:
    if isinstance(record, EachRole):
        return [block for each in record for block in _blocks(each)]
    facts = facts_of(record)
    return explanation_blocks(facts) if isinstance(facts, Explanation) else peg_blocks(facts)
