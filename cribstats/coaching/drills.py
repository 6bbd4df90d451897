"""Deals hands to practise on."""

from collections.abc import Iterator, Sequence
from random import Random

from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.ranking import losses, ties_for_best
from cribstats.cards import Hand
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Role, Rules

CLOSE = 0.25  # points between the best throw and the next
INSTRUCTIVE = 0.25  # points lost by just keeping the best hand


def drill_hands(
    random: Random, opponent: Opponent, roles: Sequence[Role], close: bool, instructive: bool
) -> Iterator[tuple[Hand, Role]]:
    """Endless hands, each with a role."""
    while True:
        hand = Hand(tuple(sorted(random.sample(range(52), opponent.rules.dealt))))
        role = random.choice(roles)
        figures = value_throws(hand, role, opponent).figures
        lost = losses(figures["total"])
        if close and lost[lost > 0].min(initial=99) > CLOSE:
            continue
        if not instructive or lost[ties_for_best(figures["hand"])].min() >= INSTRUCTIVE:
            yield hand, role


def late_position(random: Random, rules: Rules) -> Position:
    """A close game on its last street, where the score is likeliest to change the throw."""
    own = random.randrange(rules.target - 30, rules.target)
    return Position(own, random.randrange(max(own - 15, 0), min(own + 16, rules.target)))
