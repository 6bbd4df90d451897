"""`board_map`: the best discard from one deal at every score."""

import pandas as pd

from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.throw_advice import best_at_every_score, best_for_points
from cribstats.api.opponents import OpponentGiven, about, opponent_from
from cribstats.errors import InputError, either_role
from cribstats.notation import Cards, parse_deal
from cribstats.position import require_two_players
from cribstats.progress import ProgressGiven, reporting
from cribstats.rules import DEFAULT_OPPONENT, rules_for


def board_map(
    cards: Cards,
    role: str,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    progress: ProgressGiven = None,
) -> pd.DataFrame:
    """A row a position. `gain` is the win chance gained over the best discard for points."""
    rules = rules_for(variant)
    require_two_players(rules)
    hand, roles = parse_deal(cards, rules), rules.roles_for(role)
    if len(roles) > 1:
        raise InputError(f"A map is for one role: add {either_role()}.")
    with reporting(progress, "scores") as report:
        values = value_throws(hand, roles[0], opponent_from(opponent, rules, True, report))
        names, rows = [hand.text(throw) for throw in values.throws], []
        for done, bests in enumerate(best_at_every_score(values), 1):
            rows += [(*best.position, names[best.place], best.win, best.gain) for best in bests]
            report(done, rules.target)
    frame = pd.DataFrame(rows, columns=["own_score", "opponent_score", "discard", "win", "gain"])
    frame.attrs = {
        "table": "map",
        "cards": str(hand),
        "role": roles[0],
        **about(values.opponent),
        "for_points": names[best_for_points(values)],
    }
    return frame
