"""`odds`: my chances before a deal, and whether to play on or play off."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cribstats.analysis.odds import Odds, odds_at
from cribstats.api.arguments import Score, for_each, list_of, position_and_roles, stakes_for
from cribstats.errors import InputError, either_role
from cribstats.formats.records import columns_of, frame_of
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.rules import DEFAULT_OPPONENT, rules_for

if TYPE_CHECKING:
    import pandas as pd

ODDS_COLUMNS = [name for name in Odds._fields if not name.endswith("_holes")]


def odds(
    score: Score,
    role: str | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
) -> Odds:
    """Returns my chances of winning and of skunks from this score before a deal, with what a point
    is worth and whether to play on or play off. It assumes that I follow the advice from now on.

    `by` is what is played for: win, game-points or net-games.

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


def odds_many(
    scores: Iterable[Score],
    role: str | Iterable[str | None] | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
) -> "pd.DataFrame":
    """Returns a DataFrame with a row of `odds` (my chances before a deal) for each score, in order.
    `role` is one for all, or a list with one for each.

    The columns are `score`, `role`, `opponent` and `variant`; the chances `win`, `skunk` and
    `skunked`, with `game_points` and `net_games`; what a point is worth, in `own_point` and
    `their_point`, and at the stakes `by` in `by_own_point` and `by_their_point`; the `stance`;
    and `own_need`, `their_need`, `own_to_par` and `their_to_par`.

    >>> odds_many(["0*-0", (96, 104)], "dealer")["stance"].tolist()
    ['balanced', 'offence']
    """
    given = list_of("scores", scores.to_numpy() if hasattr(scores, "to_numpy") else scores)
    rival, rows = opponent_from(opponent, rules_for(variant), scored=True), []
    for score, seat in zip(given, for_each("roles", role, len(given)), strict=True):
        try:
            rows.append(odds(score, seat, opponent=rival, variant=variant, by=by))
        except InputError as error:
            raise InputError(f"Score {len(rows) + 1}: {error}") from None
    return frame_of([columns_of(rows, ODDS_COLUMNS)])
