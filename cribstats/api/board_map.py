"""`board_map`: the best discard from one deal at every score."""

import numpy as np
import pandas as pd

from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.throw_map import throw_map
from cribstats.api.arguments import stakes_for
from cribstats.errors import InputError, either_role
from cribstats.game.opponents import OpponentGiven, about, opponent_from
from cribstats.notation import Cards, parse_deal
from cribstats.position import require_two_players
from cribstats.progress import ProgressGiven, reporting
from cribstats.rules import DEFAULT_OPPONENT, WIN_COLUMNS, rules_for


def board_map(
    cards: Cards,
    role: str,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    progress: ProgressGiven = None,
    by: str | None = None,
) -> pd.DataFrame:
    """The best throw from one hand, with a row for each `own_score` and `opponent_score`.

    The other columns are the `discard`; its `win`, `game_points`, `skunk`, `skunked` and
    `net_games`; and its `gain` over the best throw for points, in the column that `by` names.
    """
    rules, by = rules_for(variant), stakes_for(by)
    require_two_players(rules)
    hand, roles = parse_deal(cards, rules), rules.roles_for(role)
    if len(roles) > 1:
        raise InputError(f"A map is for one role: add {either_role()}.")
    with reporting(progress, "scores") as report:
        values = value_throws(hand, roles[0], opponent_from(opponent, rules, True, report))
        places, figures, gains, for_points = throw_map(values, by)
        report(places.size, places.size)
    names = np.array([hand.text(throw) for throw in values.throws], object)
    own, theirs = np.indices(places.shape)
    columns = {
        "own_score": own,
        "opponent_score": theirs,
        "discard": names[places],
        "win": figures["win"],
        "gain": gains,
        **{name: figures[name] for name in WIN_COLUMNS[1:]},
    }
    frame = pd.DataFrame({name: cells.ravel() for name, cells in columns.items()})
    frame.attrs = {
        "table": "map",
        "cards": str(hand),
        "role": roles[0],
        **about(values.opponent),
        "for_points": names[for_points],
        "by": by,
    }
    return frame
