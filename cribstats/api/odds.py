"""`odds`: my chances before a deal, and whether to play on or play off."""

from cribstats.analysis.odds import Odds, odds_at
from cribstats.api.arguments import Score, position_and_roles, stakes_for
from cribstats.errors import InputError, either_role
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.rules import DEFAULT_OPPONENT, rules_for


def odds(
    score: Score,
    role: str | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
) -> Odds:
    """The position before a deal, if I follow the advice from now on. `by` is the stakes.

    >>> odds("0*-0").stance, odds((0, 0), "pone").win < 0.5
    ('balanced', True)
    """
    rules = rules_for(variant)
    position, roles = position_and_roles(score, role, rules)
    if position is None:
        raise InputError('Odds need a score, such as "96*-104".')
    if len(roles) > 1:
        raise InputError(
            f'Who deals? Star the dealer\'s score, as in "{position.text("dealer")}", or add '
            f"{either_role()}."
        )
    rival = opponent_from(opponent, rules, scored=True)
    return odds_at(position, roles[0], rival, stakes_for(by))
