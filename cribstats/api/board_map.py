"""`board_map`: the best discard from one deal at every score."""

import pandas as pd

from cribstats.analysis.discard.values import appraise
from cribstats.analysis.ranking import order_by
from cribstats.analysis.winning.after_throw import discard_races, win_chances
from cribstats.errors import InputError
from cribstats.models.opponents import opponent_for
from cribstats.notation import Cards, parse_deal
from cribstats.position import Position, require_two_players
from cribstats.progress import Progress, quietly
from cribstats.rules import DEFAULT_OPPONENT, rules_for


def board_map(
    cards: Cards,
    role: str,
    *,
    opponent: str = DEFAULT_OPPONENT,
    variant: str = "standard",
    progress: Progress = quietly,
) -> pd.DataFrame:
    """A row a position. `gain` is the win chance gained over the best discard for points."""
    rules = rules_for(variant)
    require_two_players(rules)
    hand = parse_deal(cards, rules)
    if len(rules.roles_for(role)) > 1:
        raise InputError("A map is for one role: add --dealer or --pone.")
    appraisal = appraise(hand, role, opponent_for(opponent, rules))
    races, totals = discard_races(appraisal), appraisal.values["total"]
    names = [hand.text(throw) for throw in appraisal.throws]
    for_points = order_by([totals])[0][0]
    rows = []
    for own in range(rules.target):
        for theirs in range(rules.target):
            chances = win_chances(races, role, Position(own, theirs), rules)
            win = chances["win"]
            best = order_by([win, chances["game_points"], totals])[0][0]
            rows.append((own, theirs, names[best], win[best], max(win[best] - win[for_points], 0)))
        progress(own + 1, rules.target)
    frame = pd.DataFrame(rows, columns=["own_score", "opponent_score", "discard", "win", "gain"])
    frame.attrs = {
        "table": "map",
        "cards": str(hand),
        "role": role,
        "opponent": opponent,
        "variant": variant,
        "for_points": names[for_points],
    }
    return frame
