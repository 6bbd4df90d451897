"""Deals hands to practise on."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.ranking import losses, ties_for_best
from cribstats.cards import Hand
from cribstats.coaching.review import Decision
from cribstats.formats.reading.entries import Entry
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Role, Rules
from cribstats.stakes import USUAL_BY

CLOSE = 0.25  # points between the best throw and the next
INSTRUCTIVE = 0.25  # points lost by just keeping the best hand


class Wanted(NamedTuple):
    """What kind of drills to set."""

    roles: Sequence[Role]
    positions: Callable[[], Position | None]  # gives the score for each
    close: bool
    instructive: bool
    by: str = USUAL_BY


def throw_drills(random: Random, opponent: Opponent, wanted: Wanted) -> Iterator[Entry]:
    """Endless hands."""
    while True:
        hand = Hand(tuple(sorted(random.sample(range(52), opponent.rules.dealt))))
        role = random.choice(wanted.roles)
        figures = value_throws(hand, role, opponent).figures
        lost = losses(figures["total"])
        if wanted.close and lost[lost > 0].min(initial=99) > CLOSE:
            continue
        if not wanted.instructive or lost[ties_for_best(figures["hand"])].min() >= INSTRUCTIVE:
            yield Entry(0, opponent.rules, hand, role, wanted.positions())


def throw_drills_from(mistakes: Sequence[Decision]) -> list[Entry]:
    """The hands that were thrown from wrongly, each once."""
    entries = (mistake.deal.entry for mistake in mistakes if mistake.part == "throw")
    drills = (
        Entry(0, e.rules, e.hand, e.role, e.position, opponent=e.opponent, by=e.by) for e in entries
    )
    return list(dict.fromkeys(drills))


def late_position(random: Random, rules: Rules) -> Position:
    """A close game on its last street, where the score is likeliest to change the throw."""
    own = random.randrange(rules.target - 30, rules.target)
    return Position(own, random.randrange(max(own - 15, 0), min(own + 16, rules.target)))
