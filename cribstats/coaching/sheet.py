"""Works out the figures of the sheet, a printable reference to take to the club.

What `odds` says depends little on who is ahead, or on how either player stands to par. It depends
on how far the game has gone, so the rule goes by the two scores added together.

Suits are left out, as they are from the rules. A cost is in `total`: hand, crib and pegging.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk import Valuer
from cribstats.analysis.deals import every_rank_deal
from cribstats.analysis.odds import LAST_HOLES, Stance, point_worths, stance_of
from cribstats.analysis.reference_tables import average_cribs, book_losses, book_values
from cribstats.analysis.their_cards import their_cards
from cribstats.analysis.winning.board import par_holes
from cribstats.cards import FIVE, PIPS, RANKS, rank_of, rank_text
from cribstats.models.opponents import Opponent
from cribstats.notation import unsuited_hand
from cribstats.position import Position
from cribstats.rules import Role
from cribstats.scoring.combinatorics import FULL_PACK, rank_sets, set_numbers, splits
from cribstats.scoring.show import itemise
from cribstats.stakes import USUAL_STAKES
from cribstats.system.progress import quietly

WIDEST_LEAD = 20  # with a wider lead, the total no longer tells how to play
_COMMON_KEEPS = 24


class Stretch(NamedTuple):
    """Totals of the two scores at which one seat should lean the same way."""

    role: Role
    stance: Stance
    first: int
    last: int
    right: float  # the share of its scores at which `odds` agrees. At the rest it says balanced


def board_rule(opponent: Opponent, role: Role) -> list[Stretch]:
    stances, stretches = _stances_by_total(opponent, role), []
    for stance, run in groupby(sorted(stances), lambda total: _safe_stance(stances[total])):
        totals = list(run)
        said = [each for total in totals for each in stances[total]]
        if stance != "balanced":
            right = said.count(stance) / len(said)
            stretches.append(Stretch(role, stance, totals[0], totals[-1], right))
    return stretches


def _stances_by_total(opponent: Opponent, role: Role) -> dict[int, list[Stance]]:
    """Returns the advice of `odds` (offence, defence or balanced) at each fairly close score before
    the last deal, grouped by the sum of the two scores. The sheet's board rule sums these up."""
    stances = defaultdict(list)
    for own, theirs in product(range(opponent.rules.target - LAST_HOLES), repeat=2):
        if abs(own - theirs) <= WIDEST_LEAD:
            worths = point_worths(opponent, Position(own, theirs), role, USUAL_STAKES)
            stances[own + theirs].append(stance_of(*worths))
    return stances


def _safe_stance(stances: list[Stance]) -> Stance:
    """Returns one stance for the reference sheet to advise at a group of scores: offence or defence
    if most call for it and none for the opposite, and otherwise balanced."""
    leanings = [stance for stance in stances if stance != "balanced"]
    is_clear = len(set(leanings)) == 1 and len(leanings) > len(stances) / 2
    return leanings[0] if is_clear else "balanced"


class RuleOfThumb(NamedTuple):
    rule: str
    role: Role
    applies: float  # the share of deals in which it rules some throw out
    right: float  # the share of those in which it leads to a best throw
    cost: float  # in points a deal, over all deals


class _EveryThrow(NamedTuple):
    """Every throw from every deal of ranks. Each array but `shares` is [deal, throw]."""

    shares: np.ndarray  # [deal]: how often it is dealt
    loss: np.ndarray
    thrown: np.ndarray  # with a last axis of ranks
    kept: np.ndarray


def rules_of_thumb(opponent: Opponent, role: Role, cribs: np.ndarray) -> Iterator[RuleOfThumb]:
    """Yields each of the reference sheet's rules of thumb for the throw, with what it costs.

    `cribs[rank, rank]` is the average crib for each throw. The first rules, such as "keep the most
    points", pick the throw by themselves. The rest, such as "never throw a five", only rule throws
    out, and the player is taken to choose the best that is left.
    """
    throws = _every_throw(opponent, role)
    low, high = np.moveaxis(throws.thrown, 2, 0)
    held = _points_held(opponent.rules.kept)[set_numbers(throws.kept)]
    crib = opponent.rules.crib_share(role) * cribs[low, high]
    for name, worth in (("most_points", held), ("points_and_crib", held + crib)):
        chosen = worth >= worth.max(axis=1, keepdims=True) - 1e-9
        yield _measured(name, role, throws, chosen, chooses_well=False)

    pips = np.array(PIPS)
    avoided = {"keep_a_run": _has_run(throws.kept).any(1, keepdims=True) & ~_has_run(throws.kept)}
    if role == "pone":
        avoided["no_five"] = (low == FIVE) | (high == FIVE)
        avoided["no_points"] = (low == high) | (pips[low] + pips[high] == 15)
    else:
        avoided["give_up_little"] = held < held.max(axis=1, keepdims=True) - 2
    for name, avoid in avoided.items():
        left = ~avoid | avoid.all(axis=1, keepdims=True)
        yield _measured(name, role, throws, left, chooses_well=True)


def _measured(
    rule: str, role: Role, throws: _EveryThrow, left: np.ndarray, chooses_well: bool
) -> RuleOfThumb:
    """Measures a rule of thumb for the throw: how often it applies and is right, and its cost.

    `left[deal, throw]` is True for the throws that it allows. The player takes the best of those if
    `chooses_well`, and otherwise one at random.
    """
    if chooses_well:
        lost = np.where(left, throws.loss, np.inf).min(axis=1)
        right = lost == 0
    else:
        lost, right = (np.average(each, 1, left) for each in (throws.loss, throws.loss == 0))
    applies = throws.shares * ~left.all(axis=1)
    figures = applies.sum(), np.average(right, weights=applies), throws.shares @ lost
    return RuleOfThumb(rule, role, *map(float, figures))


def _every_throw(opponent: Opponent, role: Role) -> _EveryThrow:
    rules = opponent.rules
    deals, counts = every_rank_deal(rules)
    ranked = Valuer(opponent, role, by_tables=True).rank(deals, "total", every=True)
    ranks = rank_of(deals.cards).astype(int)[:, None]
    thrown, kept = (
        np.take_along_axis(ranks, np.asarray(places)[ranked.places], axis=2)
        for places in splits(rules.dealt, rules.thrown)
    )
    return _EveryThrow(counts / counts.sum(), ranked.figures["loss"], thrown, kept)


def _points_held(size: int) -> np.ndarray:
    """Returns the points in each set of `size` ranks without a starter, as [keep]. Rules of thumb
    such as "keep the most points" go by these."""
    keeps = (unsuited_hand(ranks) for ranks in rank_sets(size).tolist())
    return np.array([itemise(keep, crib=False).total for keep in keeps])


def _has_run(kept: np.ndarray) -> np.ndarray:
    ranks_held = np.bitwise_or.reduce(1 << kept, axis=-1)  # a bit for each
    starts_a_run = ranks_held & (ranks_held >> 1) & (ranks_held >> 2)
    return np.asarray(starts_a_run > 0)


class Lead(NamedTuple):
    """How well one rank leads, on average over pone's keeps that hold it."""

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
    """Works out the figures of the printable reference sheet. Cribs, leads and rules of thumb are
    against `stranger`; par holes and when to play on or off are against `champion`."""
    roles = stranger.rules.roles
    cribs = {role: _crib_table(stranger, role) for role in roles}
    # Rounded, since a player has only the printed figures to go by.
    rules = [one for role in roles for one in rules_of_thumb(stranger, role, cribs[role].round(1))]
    pars = {role: par_holes(champion.board, role) for role in roles}
    board = [stretch for role in roles for stretch in board_rule(champion, role)]
    return SheetFacts(stranger.rules.name, cribs, pars, board, *_leads(stranger), rules)


def _crib_table(opponent: Opponent, role: Role) -> np.ndarray:
    table = np.zeros((13, 13))
    for throw in average_cribs(opponent, role):
        low, high = RANKS.index(throw.low), RANKS.index(str(throw.high))
        table[low, high] = table[high, low] = throw.crib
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
