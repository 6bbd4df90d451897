"""Deals hands to practise on."""

from collections.abc import Iterator
from random import Random

from cribstats.analysis.discard.values import appraise
from cribstats.analysis.ranking import TIE
from cribstats.cards import Hand
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import Rules

CLOSE = 0.25  # points between the best throw and the next
INSTRUCTIVE = 0.25  # points lost by just keeping the best hand


def drill_hands(
    random: Random, opponent: Opponent, roles: tuple[str, ...], close: bool, instructive: bool
) -> Iterator[tuple[Hand, str]]:
    """Endless hands, each with a role."""
    while True:
        hand = Hand(tuple(sorted(random.sample(range(52), opponent.rules.dealt))))
        role = random.choice(roles)
        values = appraise(hand, role, opponent).values
        losses = values["total"].max() - values["total"]
        best_hands = values["hand"] >= values["hand"].max() - TIE
        if close and losses[losses > TIE].min(initial=99) > CLOSE:
            continue
        if not instructive or losses[best_hands].min() >= INSTRUCTIVE:
            yield hand, role


def late_position(random: Random, rules: Rules) -> Position:
    """A close game on its last street, where the score is likeliest to change the throw."""
    own = random.randrange(rules.target - 30, rules.target)
    return Position(own, random.randrange(max(own - 15, 0), min(own + 16, rules.target)))
