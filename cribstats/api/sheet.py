"""`sheet`: one page to take to the club."""

from collections.abc import Iterator
from itertools import chain, combinations_with_replacement
from typing import TYPE_CHECKING, Any

from cribstats.cards import RANKS, rank_text
from cribstats.coaching.sheet import SheetFacts, sheet_facts
from cribstats.errors import InputError
from cribstats.formats.blocks import Document
from cribstats.formats.records import columns_from, frame_of
from cribstats.game.opponents import opponent_from
from cribstats.render.sheet import (
    STANCE_WORDS,
    rule_words,
    sheet_sections,
    sheet_title,
)
from cribstats.rules import rules_for

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("part", "role", "name", "value", "applies", "right")


class Sheet(Document):
    """The result of `sheet`. It prints as the command does, and shows itself in a notebook."""

    def __init__(self, facts: SheetFacts) -> None:
        self._title, self._sections = sheet_title(facts), sheet_sections(facts)
        sections = ([heading, *blocks] for heading, blocks in self._sections.items())
        self.blocks = [self._title, *chain.from_iterable(sections)]
        self.columns = columns_from(_figures(facts), _COLUMNS)

    def page(self) -> str:
        """The HTML that `cribstats sheet -o sheet.html` writes."""
        from cribstats.render.pages import sheet_page

        return sheet_page(self._title, self._sections)

    def to_frame(self) -> "pd.DataFrame":
        """Returns the reference sheet's figures as a DataFrame, with a row for each: its `part`
        (such as crib, rule or lead), `role`, `name` and `value`. Some also say how often the advice
        `applies`, and how often it is then `right`."""
        return frame_of([self.columns])


def sheet(*, variant: str = "standard") -> Sheet:
    """Returns a one-page reference sheet to print: the crib's value for each throw, rules of thumb,
    when to play on or play off, the par holes and the best leads."""
    rules = rules_for(variant)
    if rules.players > 2:
        raise InputError("The sheet needs par holes and leads, which only two players have.")
    stranger, champion = opponent_from("stranger", rules), opponent_from("champion", rules, True)
    return Sheet(sheet_facts(stranger, champion))


def _figures(facts: SheetFacts) -> Iterator[tuple[Any, ...]]:
    for role, cribs in facts.cribs.items():
        for throw in combinations_with_replacement(range(len(RANKS)), 2):
            yield "crib", role, rank_text(throw), float(cribs[throw])
    for rule, role, applies, right, cost in facts.rules:
        yield "rule", role, rule_words(rule, role), cost, applies, right
    for role, holes in facts.par_holes.items():
        yield from (("par", role, None, hole) for hole in holes)
    for role, stance, first, last, right in facts.board_rule:
        yield "board from", role, STANCE_WORDS[stance], first, None, right
        yield "board to", role, STANCE_WORDS[stance], last, None, right
    for lead, best, cost in facts.leads:
        yield "lead", "pone", lead, cost, None, best
    for keep, lead in facts.common_leads.items():
        yield "best lead", "pone", f"{lead} from {keep}"
