"""Values the throws of many deals at once, with the same figures as `discard.py` gives for one.

A throw's value is a part that ranks decide, tabulated for every rank set, plus a part for flushes
and nobs, tabulated by which cards share a suit. `DiscardTables` adds the two. `Valuer`, at the end,
is the way in: it uses those tables only if a job is large enough to repay building them.
"""

from collections.abc import Iterable
from functools import cache
from math import comb, prod
from typing import NamedTuple

import numpy as np

from cribstats.analysis.deals import Deals, hand_values, suit_patterns, unseen_beside
from cribstats.analysis.discard import value_throws
from cribstats.analysis.ranking import THROW_TIE_BREAKS, best_of, losses, rank_choices
from cribstats.analysis.their_cards import (
    disjoint_sums,
    joined_throws,
    throws_beside,
    weighted_rows,
)
from cribstats.cards import JACK, Card, Hand, ranks_of, suit_of
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import PEGGING_UNIT, WHOLE, Opponent, ThrowPolicy
from cribstats.rules import CRIB_SIZE, Role, Rules
from cribstats.scoring.combinatorics import (
    rank_counts,
    rank_sets,
    set_count,
    set_number,
    split_sets,
    splits,
    unions,
)
from cribstats.scoring.tables import crib_points, rank_parts

# What ranks decide

# Few enough for the sums to stay in the processor's cache.
_KEEPS_AT_ONCE, _DEALS_AT_ONCE = 91, 256


class CribValues(NamedTuple):
    """The parts of the crib's mean. A group is my cards of one suit, as a bit a position."""

    by_rank: np.ndarray  # [dealt set, discard]: fifteens, pairs and runs
    flush: np.ndarray  # [dealt set, group]: points, if my whole throw is of that suit
    nobs: np.ndarray  # [dealt set, group]: from another's jack of that suit
    unsuited_nobs: np.ndarray  # [dealt set]: from others' jacks, when my suits are unknown


def crib_values(opponent: Opponent, role: Role) -> CribValues:
    """Returns tables of the crib's mean points after every throw from every set of dealt ranks, so
    that many deals can be valued by look-up. Fifteens, pairs and runs are in one table, and flushes
    and nobs, which depend on suits, are in others."""
    rules = opponent.rules
    if not opponent.throws:
        return _random_crib_values(rules)
    unseen, left = unseen_beside(rules), 52 - rules.dealt
    points, jacks, all_different = _sum_over_starters(opponent, role)
    throws = split_sets(rules.dealt, rules.thrown)[0]

    # The chance of particular cards: one starter with the jack of its suit, or one flush.
    one_nobs = jacks * (np.arange(13) != JACK) / (np.maximum(unseen[:, JACK, None], 1) * left)
    flush_ranks = rank_sets(CRIB_SIZE + 1 - rules.thrown)[_flush_sets(rules)]
    suitings = prod(unseen.astype(np.int16).take(ranks, axis=1) for ranks in flush_ranks.T)
    one_flush = all_different / np.maximum(suitings, 1) / left
    return CribValues(
        by_rank=np.take_along_axis(points, throws, axis=1) / left,
        flush=5 * _avoiding(one_flush, flush_ranks, rules),
        nobs=_avoiding(one_nobs, rank_sets(1), rules) * _without_jack(rules),
        unsuited_nobs=(one_nobs * unseen).sum(axis=1) * unseen[:, JACK] / 4,
    )


def _sum_over_starters(opponent: Opponent, role: Role) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns three tables from which `crib_values` works out the crib's mean. Each has a row for
    every set of ranks that I may be dealt.

    The first has the crib's fifteens, pairs and runs after each [throw], summed over the unseen
    starters. The second has the mean number of jacks that the others put in the crib, given each
    [starter's rank]. The third is for flushes: the chance that the starter and the others' cards
    make each [set of different ranks], again summed over the starters.
    """
    rules = opponent.rules
    unseen, rest, flush_sets = unseen_beside(rules), CRIB_SIZE - rules.thrown, _flush_sets(rules)
    # A last, spare row takes the cribs that repeat a rank.
    flush_row = np.full(set_count(rest + 1), len(flush_sets))
    flush_row[flush_sets] = np.arange(len(flush_sets))
    points, jacks = np.zeros((len(unseen), set_count(rules.thrown))), np.zeros(unseen.shape)
    all_different = np.zeros((len(flush_sets) + 1, len(unseen)))
    cribs, their_jacks = crib_points(rules.thrown).astype(float), rank_counts(rest)[:, JACK] * 1.0
    others = {other: throws_beside(opponent, other) for other in rules.others(role)}
    for start in range(0, len(unseen), _DEALS_AT_ONCE):
        deals = slice(start, start + _DEALS_AT_ONCE)
        for starter, chances in enumerate(_rest_of_crib(others, rules, role, deals)):
            jacks[deals, starter] = chances @ their_jacks
            chances *= unseen[deals, starter, None]
            points[deals] += chances @ cribs[:, starter].T
            all_different[flush_row[unions(rest, 1)[:, starter]], deals] += chances.T
    return points, jacks, all_different[:-1].T


def _flush_sets(rules: Rules) -> np.ndarray:
    """Returns the numbers of the rank sets in which no rank repeats, among those that the starter
    and the others' throws can make. Only those can complete a flush in the crib."""
    return np.flatnonzero(rank_counts(CRIB_SIZE + 1 - rules.thrown).max(axis=1) == 1)


def pegging_by_deal(opponent: Opponent, role: Role) -> np.ndarray:
    """Returns my mean net pegging after each throw from every set of dealt ranks, as [dealt set,
    discard]. It allows for the cards that my deal takes from the opponent."""
    rules = opponent.rules
    keeps = split_sets(rules.dealt, rules.thrown)[1]
    if not opponent.pegs_by_pairs:
        return np.asarray(opponent.pegging[rules.roles.index(role)].take(keeps) * PEGGING_UNIT)
    policy = opponent.throws.get(rules.others(role)[0])
    # Any cards are as likely a keep as any others, if the throw is at random.
    theirs = rules.dealt if policy else rules.kept
    by_deal = _keeps_by_deal(policy, rules) if policy else None
    values = np.empty(keeps.shape)
    for start in range(0, set_count(rules.kept), _KEEPS_AT_ONCE):
        mine = slice(start, start + _KEEPS_AT_ONCE)
        pairs = opponent.pegging[:, mine] if role == "dealer" else -opponent.pegging[mine].T
        against = np.ascontiguousarray(pairs) * PEGGING_UNIT  # [their keep, my keep]
        if by_deal:
            against = weighted_rows(against, *by_deal)
        cells = np.flatnonzero((keeps >= mine.start) & (keeps < mine.stop))
        wanted = cells // keeps.shape[1], keeps.take(cells) - start
        values.put(cells, disjoint_sums(against, theirs, rules.dealt, wanted))
    return values / comb(52 - rules.dealt, theirs)


def _keeps_by_deal(policy: ThrowPolicy, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Lists the keeps that an opponent's policy may choose from each deal, and their chances, so
    that pegging can be averaged over them. Both are [dealt set, n], padded with chances of 0."""
    place = np.arange(len(policy.deal)) - policy.deal.searchsorted(policy.deal)
    keeps = np.zeros((set_count(rules.dealt), place.max() + 1), np.intp)
    chances = np.zeros(keeps.shape)
    keeps[policy.deal, place], chances[policy.deal, place] = policy.keep, policy.share / WHOLE
    return keeps, chances


@cache
def _random_crib_values(rules: Rules) -> CribValues:
    """Returns `crib_values` against an opponent who throws at random. That is far quicker, since
    the starter is then just one more random card."""
    left, drawn = 52 - rules.dealt, CRIB_SIZE + 1 - rules.thrown
    points = rank_parts(CRIB_SIZE + 1).sum(axis=0, dtype=float).take(unions(drawn, rules.thrown))
    throws = split_sets(rules.dealt, rules.thrown)[0]
    by_rank = np.take_along_axis(disjoint_sums(points, drawn, rules.dealt), throws, axis=1)
    by_rank /= comb(left, drawn)
    held = np.bitwise_count(np.arange(1 << rules.dealt)).tolist()
    flush = np.array([5 * comb(13 - cards, drawn) / comb(left, drawn) for cards in held])
    jack_and_starter = (drawn - 1) / (left * (left - 1))
    unseen_jacks = unseen_beside(rules)[:, JACK]
    return CribValues(
        by_rank,
        np.tile(flush, (len(by_rank), 1)),
        jack_and_starter * (12 - np.array(held)) * _without_jack(rules),
        jack_and_starter * unseen_jacks * (left - unseen_jacks) / 4,
    )


def _rest_of_crib(
    others: dict[Role, np.ndarray], rules: Rules, role: Role, deals: slice
) -> Iterable[np.ndarray]:
    """Yields, for each rank of starter, the chance of each set of ranks that the other players put
    in the crib, as [my deal, rank set]. The crib's mean is taken over these.

    `others` maps each other player's role to the chance of each throw, from `throws_beside`.
    """
    unseen, with_starter = unseen_beside(rules)[deals], unions(rules.dealt, 1)[deals]
    throws = [others[other].take(with_starter, axis=0) for other in rules.others(role)]
    for chances in throws:  # [deal, starter's rank, throw]
        chances[unseen == 0] = 0
    return throws[0].swapaxes(0, 1) if rules.players == 2 else joined_throws(throws, unseen)


def _avoiding(chances: np.ndarray, ranks: np.ndarray, rules: Rules) -> np.ndarray:
    """Adds up the `chances` of those sets of `ranks` that are still in the pack in one suit, given
    the cards that I hold in it. The crib can have a flush or nobs only with such cards.

    The result is [dealt set, group], where a group is a bit mask of the positions in my deal that
    have the suit.
    """
    sets, groups = rank_sets(rules.dealt), np.arange(1 << rules.dealt)
    places = np.zeros((len(sets), 13), np.uint8)
    for at, rank in enumerate(sets.T):
        places[np.arange(len(sets)), rank] |= 1 << at
    hit = np.bitwise_or.reduce([places.take(rank, axis=1) for rank in ranks.T])
    cells = hit + np.arange(len(sets))[:, None] * len(groups)
    by_hit = np.bincount(cells.ravel(), chances.ravel(), len(sets) * len(groups))
    sums: np.ndarray = by_hit.reshape(len(sets), -1) @ ((groups[:, None] & groups) == 0)
    return sums


def _without_jack(rules: Rules) -> np.ndarray:
    """Returns whether the jack of a suit is missing from my deal, so that another player may throw
    it to the crib for nobs. The result is [dealt set, group], where a group is a bit mask of the
    positions in my deal that have that suit."""
    jacks = (rank_sets(rules.dealt) == JACK) @ (1 << np.arange(rules.dealt))
    clear: np.ndarray = (jacks[:, None] & np.arange(1 << rules.dealt)) == 0
    return clear


# Looking up the values

Numbers = np.ndarray | int


class Means(NamedTuple):
    hand: np.ndarray
    crib: np.ndarray
    pegging: np.ndarray


class DiscardTables:
    """Tables of every throw's value for one role and opponent. They take a second to build."""

    def __init__(self, opponent: Opponent, role: Role, *, pegging: bool = True) -> None:
        rules = opponent.rules
        self.share = rules.crib_share(role)
        self._groups = 1 << rules.dealt
        self._suits = suit_patterns(rules)
        self._hand = hand_values(rules)
        crib = crib_values(opponent, role)
        self._crib = crib._replace(flush=np.where(np.arange(self._groups) > 0, crib.flush, 0))
        self._pegging = pegging_by_deal(opponent, role) if pegging else np.zeros_like(self._hand)
        discards = self._hand.shape[1]
        self._suit_hand = self._suits.hand.reshape(-1, discards)
        self._suit_crib = self._suits.crib.reshape(-1, discards)
        self._rank_total = self._hand + self.share * self._crib.by_rank + self._pegging
        self._suit_total = self._suit_hand + self.share * self._suit_crib
        self._flush_total = self.share * self._crib.flush

    def standings(self, deals: Deals, by: str = "total") -> np.ndarray:
        """Returns figures that put each deal's throws in order, as [deal, discard].

        `by` is "hand", "net" (hand and crib) or "total" (with pegging too). To save time, points
        that every discard from a deal gets alike are left out.
        """
        return self._standings(deals.ranks, deals.pattern, deals.jacks, by)

    def standings_of(self, cards: tuple[Card, ...], by: str) -> np.ndarray:
        """Returns a value in points for each throw from one sorted deal, so that a simulated player
        can pick the highest. It is a quicker `standings` for a single deal.

        `by` is "hand", "net" (hand and crib) or "total" (with pegging too).
        """
        suits = jacks = 0
        ranks = ranks_of(cards)
        for at, card in enumerate(cards):
            suits |= suit_of(card) << 2 * at
            jacks |= (ranks[at] == JACK) << at
        return self._standings(set_number(ranks), self._suits.number.item(suits), jacks, by)

    def _standings(self, ranks: Numbers, pattern: Numbers, jacks: Numbers, by: str) -> np.ndarray:
        suits = pattern * self._groups + jacks
        if by == "hand":
            return np.asarray(self._hand.take(ranks, axis=0) + self._suit_hand.take(suits, axis=0))
        values = self._rank_total.take(ranks, axis=0)
        values += self._suit_total.take(suits, axis=0)
        cells = self._suits.throw_group.take(pattern, axis=0)
        cells += np.asarray(ranks * self._groups)[..., None]
        values += self._flush_total.take(cells)
        if by == "net":
            values -= self._pegging.take(ranks, axis=0)
        return np.asarray(values)

    def means(self, deals: Deals, discards: np.ndarray) -> Means:
        """Returns the average hand, crib and pegging after some throws from each deal.
        `discards[deal, n]` has their places among the deal's throws, and each result is [deal,
        n]."""
        width = self._hand.shape[1]
        ranks, pattern = deals.ranks[:, None], deals.pattern[:, None]
        by_rank = ranks * width + discards
        by_suit = (pattern * self._groups + deals.jacks[:, None]) * width + discards
        group = self._suits.throw_group.take(pattern * width + discards)
        crib = self._crib.by_rank.take(by_rank) + self._suit_crib.take(by_suit)
        flush = self._crib.flush.take(ranks * self._groups + group)
        crib += flush + self._their_nobs(deals)[:, None]
        hand = self._hand.take(by_rank) + self._suit_hand.take(by_suit)
        return Means(hand, crib, self._pegging.take(by_rank))

    def _their_nobs(self, deals: Deals) -> np.ndarray:
        """Returns what a jack from another player adds to each deal's mean crib, whatever I
        throw."""
        first = deals.ranks * self._groups
        nobs = np.zeros(len(first))
        for group in self._suits.groups.T:
            nobs += self._crib.nobs.take(first + group.take(deals.pattern))
        unsuited = np.flatnonzero(~deals.suited)
        nobs[unsuited] = self._crib.unsuited_nobs.take(deals.ranks[unsuited])
        return nobs


MANY_DEALS = 200  # beyond about so many, the tables repay the second that they take to build


class RankedDeals(NamedTuple):
    """Many deals' throws, in order. Each array is [deal, throw], best throw first."""

    places: np.ndarray  # in the order of `combinatorics.splits`
    ranks: np.ndarray
    figures: dict[str, np.ndarray]  # hand, crib, net, pegging, total and loss


class Valuer(NamedTuple):
    """Values and ranks throws in points for one role: by tables, or else deal by deal."""

    opponent: Opponent
    role: Role
    by_tables: bool  # either way gives the same figures, but for rounding

    def tables(self) -> DiscardTables | None:
        """Returns the tables of every throw's value for this opponent and role, which are built
        once. It returns None if the deals are to be valued one by one."""
        return _tables(self.opponent, self.role) if self.by_tables else None

    def standings(self, cards: tuple[Card, ...], by: str) -> np.ndarray:
        """Returns figures that put the throws from one sorted deal in order, for a player who only
        needs the best.

        `by` is "hand", "net" (hand and crib) or "total" (with pegging too). Points that every throw
        gets alike may be left out.
        """
        if tables := self.tables():
            return tables.standings_of(cards, by)
        return value_throws(Hand(cards), self.role, self.opponent).figures[by]

    def rank(self, deals: Deals, by: str, every: bool) -> RankedDeals:
        """Values the throws from each deal, and returns the best one with its figures, or `every`
        one, best first. `by` is "hand", "net" (hand and crib) or "total" (with pegging too)."""
        tables, rules = self.tables(), self.opponent.rules
        if tables and by == "total" and not every:  # the other throws need no figures
            best = best_of(tables.standings(deals))[:, None]
            figures = self._figures(tables.means(deals, best)) | {"loss": np.zeros(best.shape)}
            return RankedDeals(best, np.ones(best.shape, np.int64), figures)

        throws = len(splits(rules.dealt, rules.thrown)[0])
        means = (
            tables.means(deals, np.arange(throws)[None]) if tables else self._singly(deals, throws)
        )
        figures = self._figures(means)
        order, ranks = rank_choices(figures, by, THROW_TIE_BREAKS)
        figures["loss"] = losses(figures[by])
        order = order if every else order[:, :1]
        in_order = {name: np.take_along_axis(cells, order, 1) for name, cells in figures.items()}
        return RankedDeals(order, np.take_along_axis(ranks, order, 1), in_order)

    def _singly(self, deals: Deals, throws: int) -> Means:
        hands = map(Hand, map(tuple, deals.cards.tolist()), deals.suited.tolist())
        each = [value_throws(hand, self.role, self.opponent).figures for hand in hands]
        columns = ([figures[name] for figures in each] for name in Means._fields)
        return Means(*(np.array(column).reshape(-1, throws) for column in columns))

    def _figures(self, means: Means) -> dict[str, np.ndarray]:
        hand, crib, pegging = means
        net = hand + self.opponent.rules.crib_share(self.role) * crib
        return {"hand": hand, "crib": crib, "net": net, "pegging": pegging, "total": net + pegging}


@kept_with_model()
def _tables(opponent: Opponent, role: Role) -> DiscardTables:
    return DiscardTables(opponent, role)
