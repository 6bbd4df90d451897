"""`table`: the reference tables, as DataFrames."""

from itertools import combinations

import numpy as np
import pandas as pd

from cribstats.analysis.beliefs.their_cards import holding, outlook, pegging_values
from cribstats.analysis.bulk.deals import every_deal, every_rank_deal
from cribstats.analysis.discard.crib import crib_scores, hand_scores, holdings_of, starter_chances
from cribstats.api.many import POINT_COLUMNS, discard_rows
from cribstats.cards import RANKS, Hand, rank_text, unseen_by_rank
from cribstats.combinatorics import FULL_PACK, rank_sets
from cribstats.errors import InputError, one_of, quoted
from cribstats.models.board import board_for
from cribstats.models.opponents import Opponent, opponent_for
from cribstats.notation import as_hand
from cribstats.position import require_two_players
from cribstats.progress import Progress, quietly
from cribstats.rules import DEFAULT_OPPONENT, TABLES, Rules, rules_for
from cribstats.scoring.tables import SCORES, score_table, show_scores

_CHUNK = 20_000


def table(
    name: str,
    *,
    opponent: str = DEFAULT_OPPONENT,
    variant: str = "standard",
    ranks: bool = False,
    progress: Progress = quietly,
) -> pd.DataFrame:
    """One of scores, crib, keeps, hands and win. `ranks` lists hands with suits unknown."""
    rules = rules_for(variant)
    if name not in TABLES:
        raise InputError(f"Unknown table {quoted(name)}: choose {one_of(TABLES)}.")
    if ranks and name != "hands":
        raise InputError("Only the table of hands has a form by ranks.")
    model = opponent_for(opponent, rules)
    if name == "scores":
        frame = _scores(rules)
    elif name == "hands":
        frame = _hands(model, ranks, progress)
    else:
        frame = {"crib": _crib, "keeps": _keeps, "win": _win}[name](model)
    frame.attrs = {"table": name, "opponent": opponent, "variant": variant}
    return frame


def par_holes(rules: Rules) -> list[int]:
    """The lowest holes from which a dealer is likelier than not to be out on counting first as
    pone: in the next deal, or two deals later, and so on."""
    gains = board_for(rules).gains
    both_deals = np.convolve(gains.sum(axis=0), gains.sum(axis=1))
    holes, scored = [], both_deals
    while (hole := rules.target - int(np.searchsorted(scored.cumsum(), 0.5))) > 0:
        holes.append(hole)
        scored = np.convolve(scored, both_deals)
    return holes[::-1]


def _scores(rules: Rules) -> pd.DataFrame:
    if rules.kept == 4:
        hands = score_table().ravel()
    else:
        held = np.array(list(combinations(range(52), rules.kept))).repeat(52, axis=0)
        starters = np.arange(len(held)) % 52
        hands = show_scores(held, starters, crib=False)[(held != starters[:, None]).all(axis=1)]
    counts = [np.bincount(s, minlength=SCORES)[:SCORES] for s in (hands, score_table(True).ravel())]
    return pd.DataFrame({"score": np.arange(SCORES), "hand": counts[0], "crib": counts[1]})


def _crib(opponent: Opponent) -> pd.DataFrame:
    rules, rows = opponent.rules, []
    for role in rules.roles:
        frequency = holding(opponent, role, FULL_PACK).throws()
        for number, ranks in _in_reading_order(rules.thrown):
            unseen = FULL_PACK - np.bincount(ranks, minlength=13)
            rest = outlook(opponent, role, unseen).crib
            means = []
            for suits_apart in (1, 0):
                throw = tuple(rank * 4 + at * suits_apart for at, rank in enumerate(ranks))
                cribs = crib_scores(
                    holdings_of([throw], True), Hand(throw), unseen, rest
                ).by_starter()[0]
                means.append(starter_chances(Hand(throw), unseen) @ cribs @ np.arange(SCORES))
            high = RANKS[ranks[1]] if len(ranks) == 2 else None
            unsuited, suited = means[0], means[1] if len(set(ranks)) == 2 else np.nan
            # Two different ranks share a suit one time in four.
            crib = unsuited if np.isnan(suited) else (3 * unsuited + suited) / 4
            rows.append((role, RANKS[ranks[0]], high, crib, suited, frequency[number], unsuited))
    names = ["role", "low", "high", "crib", "crib_suited", "frequency", "crib_unsuited"]
    return pd.DataFrame(rows, columns=names)


def _keeps(opponent: Opponent) -> pd.DataFrame:
    rules, rows = opponent.rules, []
    frequencies = {role: holding(opponent, role, FULL_PACK).keeps() for role in rules.roles}
    for number, ranks in _in_reading_order(rules.kept):
        keep = as_hand([(rank, None) for rank in ranks])
        unseen = np.array(unseen_by_rank(keep.cards))
        hand = hand_scores(holdings_of([keep.cards], suited=False))[0] @ starter_chances(
            keep, unseen
        )
        row = {"keep": rank_text(ranks), "hand": hand}
        for role in rules.roles:
            theirs = holding(opponent, rules.others(role)[0], unseen).keeps()
            row[f"{role}_pegging"] = pegging_values(opponent, role, [number], theirs)[0]
        rows.append(row | {f"{role}_frequency": kept[number] for role, kept in frequencies.items()})
    return pd.DataFrame(rows)


def _hands(opponent: Opponent, ranks: bool, progress: Progress) -> pd.DataFrame:
    rules = opponent.rules
    deals, counts = every_rank_deal(rules) if ranks else every_deal(rules)
    parts = []
    for start in range(0, len(counts), _CHUNK):
        progress(start, len(counts))
        rows = slice(start, start + _CHUNK)
        best = {
            role: discard_rows(deals.part(rows), opponent, role, "total", every=False, few=False)
            for role in rules.roles
        }
        columns = {"cards": best["dealer"]["cards"][:, 0], "deals": counts[rows]}
        for names in (("discard", "total"), POINT_COLUMNS[:-1]):
            columns |= {f"{role}_{name}": best[role][name][:, 0] for role in best for name in names}
        parts.append(pd.DataFrame(columns))
    progress(len(counts), len(counts))
    return pd.concat(parts, ignore_index=True)


def _win(opponent: Opponent) -> pd.DataFrame:
    rules = opponent.rules
    require_two_players(rules)
    if opponent.name != "expert":
        raise InputError("The table of win chances is for two experts. Leave out --opponent.")
    dealer, pone = np.indices((rules.target, rules.target)).reshape(2, -1)
    chances = board_for(rules).chances[pone, dealer]
    columns = dict(zip(("dealer_win", "dealer_skunk", "pone_skunk"), chances.T, strict=True))
    return pd.DataFrame({"dealer_score": dealer, "pone_score": pone, **columns})


def _in_reading_order(size: int) -> list[tuple[int, list[int]]]:
    return sorted(enumerate(rank_sets(size).tolist()), key=lambda numbered: numbered[1])
