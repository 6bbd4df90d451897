"""What the other players throw and keep, given the cards that I can see.

Start with `their_cards`, which gives one player's range, and `rest_of_deal`, which gives what all
of them put in the crib. Both go by ranks. `suit_extras` and `suits_in_play` add flushes and nobs.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple

import numpy as np

from cribstats.cards import JACK, Card, card_of, rank_of, ranks_of, suit_of
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import WHOLE, Opponent, throw_chances
from cribstats.rules import CRIB_SIZE, TWO_SEATS, Role, Rules
from cribstats.scoring.combinatorics import (
    FULL_PACK,
    rank_counts,
    rank_sets,
    set_count,
    set_number,
    unions,
    ways,
    without_card,
)

# Card removal, for every deal of mine at once


def disjoint_sums(
    values: np.ndarray, theirs: int, mine: int, only: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """Sums a table over every hand that the opponent could hold beside each hand of mine, which
    allows for card removal in all my deals at once.

    `values` is [their set, column], and the result is [my set, column]. `theirs` and `mine` are the
    sizes of the hands. By inclusion and exclusion it takes one pass down through the smaller sets
    and one up, rather than a pass over their hands for each of mine. With `only` (my sets,
    columns), just those cells are returned, which spares the widest step.
    """
    # containing[n][set]: the sum over all their hands that hold n given cards of those ranks.
    containing = {theirs: values}
    for size in reversed(range(theirs)):
        spare = np.maximum(4 - rank_counts(size), 0) / (theirs - size)
        containing[size] = weighted_rows(containing[size + 1], unions(size, 1), spare)

    sums = containing[0]
    for size in range(1, mine + 1):
        smaller = without_card(size)
        own = containing.get(size)
        if size == mine and only is not None:
            rows, columns = only
            sums = sums.take(smaller.take(rows, axis=0).T * sums.shape[1] + columns).sum(axis=0)
            own = None if own is None else own[only]
        else:
            sums = weighted_rows(sums, smaller, np.full(smaller.shape, 1 / (mine - size + 1)))
        if own is not None:
            (np.subtract if size % 2 else np.add)(sums, own, out=sums)
    return sums


def weighted_rows(values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Averages a table over the few rank sets that each of n sets can lead to, such as the keeps
    from a deal.

    The result is [n, column]: the sum over k of `weights[n, k] * values[rows[n, k], column]`.
    """
    result = np.empty((len(rows), 1, values.shape[1]))
    step = max(1, 60_000 // (rows.shape[1] * values.shape[1]))  # stays in the processor's cache
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        np.matmul(weights[part, None, :], values.take(rows[part], axis=0), out=result[part])
    return result[:, 0]


# The crib among three or four

_SAME = np.eye(13, dtype=np.intp)


def joined_throws(throws: Sequence[np.ndarray], unseen: np.ndarray) -> Iterator[np.ndarray]:
    """Yields for each starter rank the chance of [..., set of the crib's other three cards].

    `throws` has [..., starter's rank, rank thrown] for each other player, and the pack makes up any
    card that they do not throw. `unseen` is [..., rank]. Each throw is exact given my cards and the
    starter. What one hand says about another is allowed for a pair at a time: two hands must share
    no card, and a player who throws a king is unlikely to be keeping one.
    """
    kept = [_kept_given_throw(player, unseen) for player in throws]
    kept += [np.zeros_like(kept[0])] * (3 - len(throws))
    apart = {
        pair: _apart(kept[pair[0]], kept[pair[1]], unseen) for pair in combinations(range(3), 2)
    }
    orders = [rank_sets(3).T[list(order)] for order in permutations(range(3))]
    together = [
        np.prod(
            [both.take(ranks[i] * 13 + ranks[j], axis=-1) for (i, j), both in apart.items()], axis=0
        )
        for ranks in orders
    ]
    for starter in range(13):
        left = np.maximum(unseen - _SAME[starter], 0)
        per_card = [player[..., starter, :] / np.maximum(left, 1) for player in throws]
        chances = np.zeros_like(together[0])
        for ranks, weights in zip(orders, together, strict=True):
            for rates, thrown in zip(per_card, ranks, strict=False):
                weights = weights * rates.take(thrown, axis=-1)
            chances += weights
        chances *= ways(3, left)
        yield chances / np.maximum(chances.sum(axis=-1, keepdims=True), 1e-300)


def _kept_given_throw(throws: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that a player keeps one given card of each rank, if that player makes each
    throw, as [..., rank, rank thrown]. It tells how one hand of three or four bears on another.

    It follows by Bayes' rule, from how much likelier the throw is when that card is the starter.
    """
    of_rank, pack = unseen[..., None], unseen.sum(axis=-1)[..., None, None]
    overall = (throws * of_rank).sum(axis=-2, keepdims=True) / pack
    not_held = throws / np.maximum(overall, 1e-300) * (pack - 5) / pack
    not_kept = not_held * of_rank / np.maximum(of_rank - _SAME, 1)
    return np.asarray(np.where((of_rank > _SAME) & (overall > 1e-12), 1 - not_kept, 0))


def _apart(one: np.ndarray, other: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that two players' hands share no card, given what each throws, as [...,
    one's throw * 13 + other's throw]. It corrects for treating their throws as independent."""
    one = np.swapaxes(one, -1, -2)
    chance = (1 - one) * (1 - other) * np.exp(-(one * unseen[..., None, :]) @ other)
    return np.asarray(chance.reshape(*chance.shape[:-2], -1))


# Their ranks

_ROUNDING = 1e-14  # the error that subtraction may leave


class TheirCards(NamedTuple):
    """One other player's cards, as a chance for each rank set that they may keep or throw."""

    rules: Rules
    unseen: np.ndarray
    joint: np.ndarray | None  # the chance of [keep, throw], unless the throw is at random

    def keeps(self) -> np.ndarray:
        """Returns the player's range: the chance of keeping each set of ranks."""
        if self.joint is None:
            return _any_cards(self.rules.kept, self.unseen)
        return np.asarray(self.joint @ np.ones(self.joint.shape[1]))

    def throws(self) -> np.ndarray:
        """Returns the chance that the player throws each set of ranks to the crib."""
        if self.joint is None:
            return _any_cards(self.rules.thrown, self.unseen)
        return np.asarray(np.ones(len(self.joint)) @ self.joint)

    def keeps_by_starter(self) -> np.ndarray:
        """Returns the chance of each keep once the starter is known, as [starter's rank, keep]."""
        thrown = 0 if self.joint is None else _copies_held(self.rules.thrown) @ self.joint.T
        return _given_starter(self.keeps(), self.rules.kept, self.unseen, thrown)

    def throws_by_starter(self) -> np.ndarray:
        """Returns the chance of each throw once the starter is known, as [starter's rank,
        throw]."""
        if self.joint is None:
            return _given_starter(self.throws(), self.rules.thrown, self.unseen)
        kept = _copies_held(self.rules.kept) @ self.joint
        throws = kept.sum(axis=0) / self.rules.kept  # which spares a second pass over the table
        return _given_starter(throws, self.rules.thrown, self.unseen, kept)


class RestOfDeal(NamedTuple):
    crib: np.ndarray  # [starter's rank, rank set of the crib's other cards], given that rank
    keeps: np.ndarray  # [keep]: the chance that the next player round holds it


def rest_of_deal(opponent: Opponent, role: Role, unseen: np.ndarray) -> RestOfDeal:
    """Returns the chances of what the others put in the crib and keep, when I have this role.
    `unseen` counts the cards of each rank that they may be dealt.

    It is exact for two players. For more, see `joined_throws`.
    """
    rules = opponent.rules
    if not opponent.throws:
        rest = CRIB_SIZE - rules.thrown
        crib = _given_starter(ways(rest, unseen), rest, unseen)
        return RestOfDeal(crib, _any_cards(rules.kept, unseen))
    others = [their_cards(opponent, other, unseen) for other in rules.others(role)]
    throws = [other.throws_by_starter() for other in others]
    crib = throws[0] if rules.players == 2 else np.array(list(joined_throws(throws, unseen)))
    return RestOfDeal(crib, others[0].keeps())


def throws_beside(opponent: Opponent, role: Role) -> np.ndarray:
    """Returns the chance of each throw by the player in this role, given the cards that that player
    cannot have, as [my dealt ranks with the starter's, throw]. Tables of the crib are built from
    it."""
    dealt = opponent.rules.dealt
    chances = throw_chances(opponent.throws[role], opponent.rules) / comb(51 - dealt, dealt)
    return disjoint_sums(chances, dealt, dealt + 1)


@kept_with_model(most=4)  # each card of a deal asks again
def thrown_for(opponent: Opponent, seat: int, counts: tuple[int, ...]) -> np.ndarray:
    """Returns the opponent's range in that seat: the chance of holding each keep, when dealt from
    the unseen `counts` of each rank. The latest few answers are remembered."""
    return their_keeps_from(opponent, TWO_SEATS[seat], np.array(counts))


def their_keeps_from(opponent: Opponent, role: Role, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that the opponent holds each keep, in that role. It is a quicker
    `their_cards(...).keeps()`, for callers who do not need the throw."""
    if not opponent.throws:
        return _any_cards(opponent.rules.kept, unseen)
    keeps, chances = _entries(opponent, role).keeps, _chances(opponent, role, unseen)
    return np.bincount(keeps, chances, set_count(opponent.rules.kept))


def their_cards(opponent: Opponent, role: Role, unseen: np.ndarray) -> TheirCards:
    """Returns the chances of what the opponent keeps and throws in that role, when dealt from the
    unseen cards."""
    return _their_cards(opponent, role, tuple(np.asarray(unseen).tolist()))


@kept_with_model(most=1)  # a throw's points and its chances both ask
def _their_cards(opponent: Opponent, role: Role, counts: tuple[int, ...]) -> TheirCards:
    rules, unseen = opponent.rules, np.array(counts)
    if not opponent.throws:
        return TheirCards(rules, unseen, None)
    shape, cells = (set_count(rules.kept), set_count(rules.thrown)), _entries(opponent, role).cells
    joint = np.bincount(cells, _chances(opponent, role, unseen), shape[0] * shape[1])
    return TheirCards(rules, unseen, joint.reshape(shape))


class _Entries(NamedTuple):
    """A throw policy in the wide types that numpy indexes with fastest. Each is [entry]."""

    keeps: np.ndarray
    cells: np.ndarray  # in a table of [keep, throw]
    shares: np.ndarray
    deals: np.ndarray


@kept_with_model()
def _entries(opponent: Opponent, role: Role) -> _Entries:
    policy, rules = opponent.throws[role], opponent.rules
    keeps = policy.keep.astype(np.intp)
    cells = keeps * set_count(rules.thrown) + policy.throw
    return _Entries(keeps, cells, policy.share / WHOLE, policy.deal.astype(np.intp))


def _chances(opponent: Opponent, role: Role, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance of each (deal, throw) in the opponent's policy: of being dealt those ranks
    from the `unseen` cards, and then making that throw."""
    dealt, entries = opponent.rules.dealt, _entries(opponent, role)
    chances: np.ndarray = _any_cards(dealt, unseen)[entries.deals]
    chances *= entries.shares
    return chances


def _any_cards(size: int, unseen: np.ndarray) -> np.ndarray:
    return np.asarray(ways(size, unseen) / comb(int(unseen.sum()), size))


def _given_starter(
    chances: np.ndarray, size: int, unseen: np.ndarray, also_held: np.ndarray | int = 0
) -> np.ndarray:
    """Updates the `chances` of a player's keep or throw for each rank of starter, which is a card
    that the player cannot hold. The result is [starter's rank, set].

    `also_held` is the chance of the set times the copies of that rank held beside it.
    """
    weights: np.ndarray = (unseen[:, None] - _copies_held(size)) * chances - also_held
    weights *= weights > _ROUNDING
    weights *= ((unseen > 0) / np.maximum(weights.sum(axis=1), 1e-300))[:, None]
    return weights


@cache
def _copies_held(size: int) -> np.ndarray:
    return np.ascontiguousarray(rank_counts(size).T, float)


# Their suits

Extras = list[tuple[int, np.ndarray]]  # some points, and their chance for [starter's rank, keep]

_NO_JACK = np.arange(13)[:, None] != JACK  # [starter's rank]: whether nobs is possible
# In the play, this share of their keeps is taken to be any cards, in any suits. A model keeps some
# ranks only as a flush, and others never as one, but a person may not.
ANY_SUITS = 0.05


class TheirSuits(NamedTuple):
    extras: Extras
    evidence: np.ndarray  # [keep]: how much likelier the suits that they have shown make it


@kept_with_model()
def suit_extras(opponent: Opponent, role: Role, any_suits: float = 0) -> Extras:
    """Returns what nobs and flushes may add to the opponent's hand, before any card is shown: each
    number of points, with its chance for [starter's rank, keep]."""
    kept, flush = opponent.rules.kept, _flush_rate(opponent, role, any_suits)
    copies = np.ascontiguousarray(rank_counts(kept).T)  # [rank, keep]
    with_starter = flush * (copies == 0) / 4
    nobs = (1 - flush) * copies[JACK] / 4 * _NO_JACK
    return [
        (0, 1 - flush - nobs),
        (1, nobs),
        (kept, flush - with_starter),
        (kept + 1, with_starter),
    ]


@kept_with_model(most=2)  # each turn asks more than once
def suits_in_play(
    opponent: Opponent,
    role: Role,
    shown: tuple[Card, ...],
    elsewhere: tuple[Card, ...],
    starter: Card | None,
) -> TheirSuits:
    """Returns what nobs and flushes may add to the opponent's hand, and how much likelier each keep
    is, given the suits seen in the play.

    `shown` are their cards and `elsewhere` cannot be, each listed only if its suit is known. A nobs
    or flush that is shown is certain, and one that is broken is impossible.
    """
    kept = opponent.rules.kept
    nobs_gone = starter is not None and card_of(JACK, suit_of(starter)) in elsewhere
    if not shown and not nobs_gone:
        return TheirSuits(suit_extras(opponent, role, ANY_SUITS), np.ones(len(rank_counts(kept))))

    in_pack = np.ones((13, 4))  # [rank, suit]: 1 if it may be among their hidden cards
    in_pack.put([*shown, *elsewhere], 0)
    copies = rank_counts(kept).T
    one_suit, jacks = _one_suit(kept, shown, in_pack), _jacks(kept, shown, in_pack)
    sought, usual = _seeking_flushes(opponent, role)
    weight = 1 + (sought - 1) * one_suit.sum(axis=0)
    flush = sought * one_suit / weight
    jack_without_flush = np.maximum(jacks - one_suit * copies[JACK], 0) / weight

    # [starter's rank, suit]: the chance of the suit, given the rank
    cut = in_pack + 1e-12 if starter is None else np.eye(4)[[suit_of(starter)]]
    cut /= cut.sum(axis=1, keepdims=True)
    # Where the starter is known, its row stands for them all.
    ranks = slice(None) if starter is None else [rank_of(starter)]
    any_flush, with_starter = flush.sum(axis=0), cut @ flush * (copies[ranks] == 0)
    nobs, with_nobs = cut @ jack_without_flush * _NO_JACK[ranks], with_starter * copies[JACK]
    extras = [
        (0, 1 - any_flush - nobs),
        (1, nobs),
        (kept, any_flush - with_starter),
        (kept + 1, with_starter - with_nobs),
        (kept + 2, with_nobs),
    ]
    extras = [(points, np.broadcast_to(chance, copies.shape)) for points, chance in extras]
    return TheirSuits(extras, weight / usual)


@kept_with_model()
def _seeking_flushes(opponent: Opponent, role: Role) -> tuple[np.ndarray, np.ndarray]:
    """Returns two weights for each keep: that of holding it as a flush, and the mean over all the
    ways to suit it. With them, the suits that are shown can update the chance of a flush.

    Players seek flushes, so each way to hold one counts for more than another way to suit the keep:
    by just as much as gives the keep its average rate of flushes.
    """
    kept = opponent.rules.kept
    rate = _flush_rate(opponent, role, ANY_SUITS)
    by_luck = 4 / 4**kept
    sought = rate / (1 - rate) * (1 - by_luck) / by_luck
    return sought, 1 + (sought - 1) * by_luck * _all_different(kept)


@cache
def _all_different(kept: int) -> np.ndarray:
    return np.asarray(rank_counts(kept).max(axis=1) == 1)


def _flush_rate(opponent: Opponent, role: Role, any_suits: float) -> np.ndarray:
    """Returns how often each keep is a flush in the opponent's hand. `any_suits` is the share of
    keeps that are taken to be random cards, not chosen by the opponent's policy."""
    kept = opponent.rules.kept
    dealt = ways(kept, FULL_PACK)
    by_luck = _all_different(kept) * 4 / dealt
    if not opponent.throws:
        return np.asarray(by_luck)
    rate = opponent.throws[role].flush_rate.astype(float)
    if any_suits:
        by_chance = any_suits * dealt / dealt.sum()
        chosen = (1 - any_suits) * their_cards(opponent, role, FULL_PACK).keeps()
        rate += (by_luck - rate) * by_chance / (by_chance + chosen)
    return rate


def _one_suit(kept: int, shown: Sequence[Card], in_pack: np.ndarray) -> np.ndarray:
    """Returns the chance that each keep is a flush in each suit, as [suit, keep], given the cards
    `shown` and those still in the pack."""
    hidden, keeps = _hidden_ranks(kept, shown)
    share = in_pack / np.maximum(in_pack.sum(axis=1, keepdims=True), 1)
    one_suit = np.zeros((4, len(rank_counts(kept))))
    for suit in range(4):
        if all(suit_of(card) == suit for card in shown):
            one_suit[suit, keeps] = share[hidden.T, suit].prod(axis=0)
    return np.asarray(one_suit * _all_different(kept))


def _jacks(kept: int, shown: Sequence[Card], in_pack: np.ndarray) -> np.ndarray:
    """Returns the chance that each keep holds each suit's jack, which may be nobs, as [suit, keep],
    given the cards `shown` and those still in the pack."""
    hidden, keeps = _hidden_ranks(kept, shown)
    share = in_pack[JACK] / max(in_pack[JACK].sum(), 1)
    jacks = np.zeros((4, len(rank_counts(kept))))
    jacks[:, keeps] = np.minimum(np.outer(share, (hidden == JACK).sum(axis=1)), 1)
    jacks[[suit_of(card) for card in shown if rank_of(card) == JACK]] = 1
    return jacks


def _hidden_ranks(kept: int, shown: Sequence[Card]) -> tuple[np.ndarray, np.ndarray]:
    """Lists what the opponent may still hold beside the cards shown: each set of hidden ranks, and
    the number of the whole keep that it makes."""
    hidden = kept - len(shown)
    return rank_sets(hidden), unions(len(shown), hidden)[set_number(ranks_of(shown))]
