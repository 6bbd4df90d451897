"""`table` and `board_map`: the reference tables, and the best throw at every score."""

import numpy as np
import pandas as pd

from cribstats.analysis.bulk import Valuer
from cribstats.analysis.deals import every_deal, every_rank_deal
from cribstats.analysis.discard import value_throws
from cribstats.analysis.reference_tables import (
    average_cribs,
    average_keeps,
    average_losses,
    book_losses,
    book_values,
    score_counts,
)
from cribstats.analysis.throw_map import throw_map
from cribstats.analysis.winning.board import par_holes
from cribstats.api.arguments import stakes_for
from cribstats.api.many import POINT_COLUMNS, deal_texts, discard_rows
from cribstats.cards import RANKS, rank_text
from cribstats.errors import InputError, argument, either_role, one_of, quoted
from cribstats.game.opponents import OpponentGiven, about, opponent_from
from cribstats.models.opponents import Opponent
from cribstats.notation import Cards, parse_deal
from cribstats.position import require_two_players
from cribstats.rules import DEFAULT_OPPONENT, TABLES, plain_name, rules_for
from cribstats.scoring.combinatorics import rank_sets
from cribstats.system.progress import Progress, ProgressGiven, reporting

_CHUNK = 20_000


def table(
    name: str,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    ranks: bool = False,
    progress: ProgressGiven = None,
) -> pd.DataFrame:
    """Returns the reference table of this name as a DataFrame. The names and their columns are:

    - scores: each `score`, and how many hands and starters make it as a `hand` and as a `crib`.
    - crib: the `role`, the `low` and `high` ranks thrown, the average `crib`, the same as
      `crib_suited` and `crib_unsuited`, and the throw's `frequency`.
    - keeps: the `keep`, its average `hand`, and each role's `_pegging` and `_frequency`.
    - hands: the `cards`, how many `deals` they stand for, and each role's `_discard`, `_total`,
      `_hand`, `_crib`, `_net` and `_pegging`. With `ranks`, suits are unknown.
    - win: `dealer_score`, `pone_score`, `dealer_win`, `dealer_skunk` and `pone_skunk`.
    - leads: the `keep`, the `lead`, its `value` and its `loss`. replies adds your `reply`.
    """
    rules = rules_for(variant)
    if plain_name(name) not in TABLES:
        raise InputError(f"Unknown table {quoted(name)}: choose {one_of(TABLES)}.")
    name = plain_name(name)
    if ranks and name != "hands":
        raise InputError("Only the table of hands has a form by ranks.")
    with reporting(progress, "hands") as report:
        rival = opponent_from(opponent, rules, name == "win", report)
        if name == "hands":
            frame = _hands(rival, ranks, report)
        elif name in ("leads", "replies"):
            frame = _book(rival, name, report)
        else:
            frame = {"scores": _scores, "crib": _crib, "keeps": _keeps, "win": _win}[name](rival)
    frame.attrs = {"table": name, **about(rival), **frame.attrs}
    return frame


def _scores(opponent: Opponent) -> pd.DataFrame:
    hands, cribs = score_counts(opponent.rules)
    return pd.DataFrame({"score": np.arange(len(hands)), "hand": hands, "crib": cribs})


def _crib(opponent: Opponent) -> pd.DataFrame:
    roles = opponent.rules.roles
    frame = pd.DataFrame([row for role in roles for row in average_cribs(opponent, role)])
    frame.attrs["basis"] = opponent.crib_basis
    return frame


def _keeps(opponent: Opponent) -> pd.DataFrame:
    return pd.DataFrame(average_keeps(opponent))


def _hands(opponent: Opponent, ranks: bool, progress: Progress) -> pd.DataFrame:
    rules = opponent.rules
    deals, counts = every_rank_deal(rules) if ranks else every_deal(rules)
    parts = []
    for start in range(0, len(counts), _CHUNK):
        progress(start, len(counts))
        rows = slice(start, start + _CHUNK)
        best = {
            role: discard_rows(deals.part(rows), Valuer(opponent, role, by_tables=True))
            for role in rules.roles
        }
        columns = {"cards": deal_texts(deals.part(rows))[:, 0], "deals": counts[rows]}
        for names in (("discard", "total"), POINT_COLUMNS[:-1]):
            columns |= {f"{role}_{name}": best[role][name][:, 0] for role in best for name in names}
        parts.append(pd.DataFrame(columns))
    progress(len(counts), len(counts))
    return pd.concat(parts, ignore_index=True)


def _win(opponent: Opponent) -> pd.DataFrame:
    rules = opponent.rules
    require_two_players(rules)
    if opponent.match_up:
        raise InputError(
            f"This table is for two players who are alike. Leave out {argument('opponent')}, or "
            "name champion or expert. For your chances against anyone else, use odds."
        )
    dealer, pone = np.indices((rules.target, rules.target)).reshape(2, -1)
    chances = opponent.board.chances[pone, dealer]
    columns = dict(zip(("dealer_win", "dealer_skunk", "pone_skunk"), chances.T, strict=True))
    frame = pd.DataFrame({"dealer_score": dealer, "pone_score": pone, **columns})
    frame.attrs["par_holes"] = par_holes(opponent.board)
    return frame


def _book(opponent: Opponent, name: str, progress: Progress) -> pd.DataFrame:
    """Returns the table "leads" or "replies": the net pegging of each first card that I may lay
    from each keep, and its loss against the best one. The rows are in order of rank."""
    if opponent.rules.players > 2:
        raise InputError("Pegging is solved only for two players, so only they have a book.")
    values = book_values(opponent, name, progress)
    sets = rank_sets(opponent.rules.kept)
    order = np.lexsort(sets.T[::-1])
    keep, *cards = cells = np.nonzero(~np.isnan(values[order]))
    keeps = np.array([rank_text(ranks) for ranks in sets[order].tolist()], object)
    columns = dict(zip(("lead", "reply"), np.array(list(RANKS), object)[cards], strict=False))
    figures = {"value": values[order][cells], "loss": book_losses(values)[order][cells]}
    frame = pd.DataFrame({"keep": keeps[keep], **columns, **figures})
    frame.attrs["losses"] = average_losses(opponent, values).tolist()
    frame.attrs["opponent"] = opponent.mixture.name
    return frame


def board_map(
    cards: Cards,
    role: str,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    progress: ProgressGiven = None,
    by: str | None = None,
) -> pd.DataFrame:
    """Returns a DataFrame of the best throw from one hand at every score, which shows where the
    score changes the choice. It has a row for each `own_score` and `opponent_score`.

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
        columns, for_points = throw_map(values, by)
        report(rules.target**2, rules.target**2)
    frame = pd.DataFrame({name: cells.ravel() for name, cells in columns.items()})
    frame.attrs = {
        "table": "map",
        "cards": str(hand),
        "role": roles[0],
        **about(values.opponent),
        "for_points": for_points,
        "by": by,
    }
    return frame
