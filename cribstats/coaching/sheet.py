"""The figures of the sheet to take to the club."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.opening_book import book_losses, book_values
from cribstats.analysis.reference_tables import average_cribs
from cribstats.analysis.winning.par import par_holes
from cribstats.cards import RANKS, rank_text
from cribstats.coaching.board_rule import Stretch, board_rule
from cribstats.coaching.rules_of_thumb import RuleOfThumb, rules_of_thumb
from cribstats.combinatorics import FULL_PACK, rank_sets
from cribstats.models.opponents import Opponent
from cribstats.progress import quietly
from cribstats.rules import Role

_COMMON_KEEPS = 24


class Lead(NamedTuple):
    """Over pone's keeps that hold this rank, as often as they are held."""

    lead: str
    best: float  # how often it is the best lead
    cost: float  # points behind the best, on average


class SheetFacts(NamedTuple):
    variant: str
    cribs: dict[Role, np.ndarray]  # [rank, rank]
    par_holes: dict[Role, list[int]]
    board_rule: list[Stretch]
    leads: list[Lead]  # the soundest first
    common_leads: dict[str, str]  # the best lead from each of pone's commonest keeps
    rules: list[RuleOfThumb]


def sheet_facts(stranger: Opponent, champion: Opponent) -> SheetFacts:
    """Points are against the first, and the board is played by the second, as in every command."""
    roles = stranger.rules.roles
    cribs = {role: _crib_table(stranger, role) for role in roles}
    # Rounded, since a player has only the printed figures to go by.
    rules = [one for role in roles for one in rules_of_thumb(stranger, role, cribs[role].round(1))]
    pars = {role: par_holes(champion.board, role) for role in roles}
    board = [stretch for role in roles for stretch in board_rule(champion, role)]
    return SheetFacts(stranger.rules.name, cribs, pars, board, *_leads(stranger), rules)


def _crib_table(opponent: Opponent, role: Role) -> np.ndarray:
    table = np.zeros((13, 13))
    for (low, high), crib, *_ in average_cribs(opponent, role):
        table[low, high] = table[high, low] = crib
    return table


def _leads(opponent: Opponent) -> tuple[list[Lead], dict[str, str]]:
    lost = book_losses(book_values(opponent, "leads", quietly))
    held = their_cards(opponent, "pone", FULL_PACK).keeps()
    weights = held[:, None] * ~np.isnan(lost)
    best, cost = (np.average(each, 0, weights) for each in (lost == 0, np.nan_to_num(lost)))
    leads = sorted(map(Lead, RANKS, best.tolist(), cost.tolist()), key=lambda lead: lead.cost)

    keeps = rank_sets(opponent.rules.kept).tolist()
    common = sorted(np.argsort(-held, kind="stable")[:_COMMON_KEEPS], key=keeps.__getitem__)
    return leads, {rank_text(keeps[at]): RANKS[np.nanargmin(lost[at])] for at in common}
