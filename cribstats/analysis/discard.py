"""What each throw from one deal is worth in points: its hand, its crib and its pegging.

This is the core of the analysis. Each of the three has a section below, and `value_throws` puts
them together. Ranks carry the work: a starter's suit changes the crib in only four ways, so each
throw needs four cases for each rank of starter. See `PLAIN` and its neighbours.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cribstats.analysis.their_cards import rest_of_deal
from cribstats.cards import JACK, Card, Hand, Suit, rank_of, ranks_of, suit_of, unseen_by_rank
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import PEGGING_UNIT, Opponent
from cribstats.rules import CRIB_SIZE, Role
from cribstats.scoring.combinatorics import rank_counts, rank_sets, set_number, unions, ways
from cribstats.scoring.tables import SCORES, crib_points, hand_points, rank_parts

# The hand

MIXED = 4  # in place of a suit, for cards of several
_STARTERS = np.arange(52)
# [set of jacks, a bit a suit; starter]: the point for his nobs
NOBS = (np.arange(16)[:, None] >> suit_of(_STARTERS) & 1) * (rank_of(_STARTERS) != JACK)
_FOLLOWS_SUIT = np.arange(4)[:, None] == suit_of(_STARTERS)  # [suit, starter]
# Added up, the keys of some cards count each rank and each suit in three bits, and mark the jacks.
_SUITS_AT, _JACKS_AT = 39, 51
_RANK_BITS = (1 << _SUITS_AT) - 1
_KEYS = [
    8 ** rank_of(card)
    + (8 ** suit_of(card) << _SUITS_AT)
    + ((rank_of(card) == JACK) << _JACKS_AT + suit_of(card))
    for card in range(52)
]


class Holdings(NamedTuple):
    """Some keeps or throws, reduced to what the show depends on: ranks, jacks and suit."""

    size: int
    ranks: list[int]  # the number of the rank set
    jacks: list[int]  # a bit a suit
    suits: list[int]  # of all its cards, or MIXED

    def nobs(self) -> np.ndarray:
        """[holding, starter]: 1 where it has the jack of the starter's suit."""
        return np.asarray(NOBS.take(self.jacks, axis=0))


def holdings_of(card_sets: Sequence[Sequence[Card]], suited: bool) -> Holdings:
    """Some keeps or throws of one size, as the arrays that the score tables take. If not `suited`,
    none counts as a flush."""
    keys = [sum(map(_KEYS.__getitem__, cards)) for cards in card_sets]
    return _holdings(keys, len(card_sets[0]), suited)


def every_split(hand: Hand, thrown: int) -> tuple[Holdings, Holdings]:
    """Every keep and every throw from a deal, in the order of `combinatorics.splits`."""
    keys = [_KEYS[card] for card in hand.cards]
    whole, throws = sum(keys), list(map(sum, combinations(keys, thrown)))
    keeps = _holdings([whole - throw for throw in throws], len(keys) - thrown, hand.suited)
    return keeps, _holdings(throws, thrown, hand.suited)


def _holdings(keys: list[int], size: int, suited: bool) -> Holdings:
    suits = [_one_suit(key >> _SUITS_AT & 0o7777) if suited else MIXED for key in keys]
    ranks = [_set_number(key & _RANK_BITS) for key in keys]
    return Holdings(size, ranks, [key >> _JACKS_AT for key in keys], suits)


def starter_chances(seen: Hand, unseen: np.ndarray) -> np.ndarray:
    """[starter]: the chance that each of the 52 cards is cut. If my suits are unknown, what is left
    of a rank is spread over all four."""
    left = 52 - len(seen.cards)
    if not seen.suited:
        return np.asarray(unseen.repeat(4) / (4 * left))
    chances = np.full(52, 1 / left)
    chances.put(seen.cards, 0)
    return chances


def hand_scores(keeps: Holdings) -> np.ndarray:
    """[keep, starter]: the points in the show, flush and nobs included."""
    points = keeps.nobs()
    points += hand_points(keeps.size).take(keeps.ranks, axis=0).repeat(4, axis=1)
    for at, suit in enumerate(keeps.suits):
        if suit != MIXED:
            points[at] += keeps.size + _FOLLOWS_SUIT[suit]
    return points


@cache
def _set_number(counts: int) -> int:
    return set_number(rank for rank in range(13) for _ in range(counts >> 3 * rank & 7))


@cache
def _one_suit(counts: int) -> int:
    present = [suit for suit in range(4) if counts >> 3 * suit & 7]
    return present[0] if len(present) == 1 else MIXED


# The crib

PLAIN = 0  # the jack of the starter's suit cannot be in the crib
THEIR_JACK = 1  # somebody else may have thrown it
MY_JACK = 2  # I threw it
SUITED = 3  # the starter matches the suit of my whole throw, and may make a flush
_CASE = 13 * SCORES  # the cells that each of those takes: [starter's rank, points]
_SUITED_ROWS = 13 * SUITED + np.arange(13)
FLUSH = CRIB_SIZE + 1


class Cribs(NamedTuple):
    distributions: np.ndarray  # [throw, case * 13 + starter's rank, points]: the chance
    row: np.ndarray  # [throw, starter]: which of those distributions applies

    def by_starter(self) -> np.ndarray:
        """[throw, starter, points]: the chance of that crib, given the starter."""
        return np.asarray(self.distributions[np.arange(len(self.row))[:, None], self.row])


def crib_chances(throws: Holdings, seen: Hand, unseen: np.ndarray, rest: np.ndarray) -> Cribs:
    """What the crib may score after each throw, when I have `seen` these cards.

    `rest[starter's rank, rank set]` is the chance of the crib's other cards.
    """
    held = _ranks_held_by_suit(seen)
    cribs = Cribs(_without_flushes(throws, unseen, rest), _rows_by_jack(throws, held))
    if suits := set(throws.suits) - {MIXED}:
        one_suit = _chance_in_one_suit(rest, CRIB_SIZE - throws.size, unseen)
        for suit in suits:
            _add_flushes(cribs, throws, suit, one_suit, held[suit])
    return cribs


def _ranks_held_by_suit(seen: Hand) -> list[int]:
    """For each suit, a bit for each rank of it that I hold."""
    held = [0] * 4
    for card in seen.cards:
        held[suit_of(card)] |= 1 << rank_of(card)
    return held


def _without_flushes(throws: Holdings, unseen: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """The chances of a crib's points where it cannot be a flush, in the three cases that nobs
    makes. `_add_flushes` fills in the fourth case."""
    sets = _other_cards(CRIB_SIZE - throws.size)
    right_jack = sets.jacks / max(unseen[JACK], 1)  # that a set's jacks include a given one
    nobs = (rest.take(sets.with_jack, axis=1) * right_jack).ravel()
    # One tally serves two cases: every crib, then the chance that nobs moves up a point.
    chances = np.concatenate([rest.ravel(), -nobs, nobs])
    flat = np.empty((len(throws.ranks), 4 * _CASE))
    for at, ranks in enumerate(throws.ranks):
        if (first := throws.ranks.index(ranks)) < at:
            flat[at] = flat[first]
        else:
            flat[at] = np.bincount(_cells(throws.size, ranks), chances, 4 * _CASE)
    cases = flat.reshape(-1, 4, _CASE)
    cases[:, THEIR_JACK] += cases[:, PLAIN]
    # No show passes 29, so a shift never spills from one starter's row into the next.
    cases[:, MY_JACK, 1:] = cases[:, PLAIN, :-1]
    return cases.reshape(-1, 4 * 13, SCORES)


def _rows_by_jack(throws: Holdings, held: list[int]) -> np.ndarray:
    """[throw, starter]: which of the crib's distributions applies, according to where the jack of
    the starter's suit may be."""
    unseen_jacks = sum([1 << suit for suit in range(4) if not held[suit] >> JACK & 1])
    return np.asarray(throws.nobs() * (13 * MY_JACK) + _rows_without_my_jack(unseen_jacks))


def _chance_in_one_suit(rest: np.ndarray, size: int, unseen: np.ndarray) -> np.ndarray:
    """[starter's rank, set]: the chance that the other cards are that set, all of a given suit.

    Of the ways to deal some different ranks, just one is all of that suit.
    """
    return np.asarray(rest * _other_cards(size).all_different / np.maximum(ways(size, unseen), 1))


def _add_flushes(
    cribs: Cribs, throws: Holdings, suit: Suit, one_suit: np.ndarray, held: int
) -> None:
    """Adds the crib's distribution for a starter of this suit, where a flush is possible, to each
    throw of this suit. `held` is my ranks in the suit."""
    still_in_pack = _other_cards(CRIB_SIZE - throws.size).rank_bits & held == 0
    flushes = (one_suit * still_in_pack).ravel()
    for at, throw_suit in enumerate(throws.suits):
        if throw_suit == suit:
            suited = cribs.distributions[at, 13 * SUITED :]
            cribs.distributions[at].take(cribs.row[at, suit::4], axis=0, out=suited)
            moved = np.bincount(_flush_cells(throws.size, throws.ranks[at]), flushes, _CASE)
            cells = suited.reshape(-1)
            cells -= moved
            cells[FLUSH:] += moved[:-FLUSH]
            cribs.row[at, suit::4] = _SUITED_ROWS


class _OtherCards(NamedTuple):
    """About the rank sets that the crib's other cards can be."""

    with_jack: np.ndarray  # the sets that hold any
    jacks: np.ndarray  # how many each of those holds
    rank_bits: np.ndarray  # [set]: a bit for each rank in it
    all_different: np.ndarray  # [starter's rank, set]: 1 if no rank repeats


@cache
def _other_cards(size: int) -> _OtherCards:
    counts = rank_counts(size)
    with_jack = np.flatnonzero(counts[:, JACK])
    rank_bits = np.bitwise_or.reduce(1 << rank_sets(size), axis=1)
    all_different = (counts.T == 0) & (counts.max(axis=1) == 1)
    return _OtherCards(with_jack, counts[with_jack, JACK], rank_bits, all_different.astype(float))


@cache
def _rows_without_my_jack(unseen_jacks: int) -> np.ndarray:
    return np.asarray(NOBS[unseen_jacks] * (13 * THEIR_JACK) + rank_of(np.arange(52)))


def _plain_cells(size: int, throw: int) -> np.ndarray:
    """[starter's rank, set]: each crib's place in a table of [starter's rank, points]."""
    return np.asarray(crib_points(size)[throw] + np.arange(0, _CASE, SCORES)[:, None])


@cache
def _cells(size: int, throw: int) -> np.ndarray:
    """Where each possible crib is tallied in a flat table of [starter's rank, points]: for every
    crib, for those with a jack, and for those again with nobs added."""
    plain = _plain_cells(size, throw)
    jack = plain[:, _other_cards(CRIB_SIZE - size).with_jack].ravel() + THEIR_JACK * _CASE
    return np.concatenate([plain.ravel(), jack, jack + 1])


@cache
def _flush_cells(size: int, throw: int) -> np.ndarray:
    """Where each crib of one suit is tallied in a flat table of [starter's rank, points], before
    its flush is counted. Any jack in it is nobs."""
    nobs = rank_counts(CRIB_SIZE - size)[:, JACK] + rank_counts(size)[throw, JACK] > 0
    return np.asarray(_plain_cells(size, throw) + nobs).ravel()


# The pegging


def mean_pegging(
    opponent: Opponent, role: Role, keeps: Sequence[int], their_keeps: np.ndarray
) -> np.ndarray:
    """My pegging less theirs for each of my `keeps`, given their chance of holding each keep."""
    if not opponent.pegs_by_pairs:
        units = opponent.pegging[opponent.rules.roles.index(role)].take(keeps)
    elif role == "dealer":
        units = np.array([_as_dealer(opponent, keep) for keep in keeps], float) @ their_keeps
    else:
        units = -(opponent.pegging.take(keeps, axis=0).astype(float) @ their_keeps)
    return np.asarray(units * PEGGING_UNIT)


@kept_with_model()
def _as_dealer(opponent: Opponent, keep: int) -> np.ndarray:
    """The dealer's net pegging against each keep: a copy, since a column is slow to read."""
    return opponent.pegging[:, keep].copy()


# The three together

_ROUNDING = 1e-15


class ThrowValues(NamedTuple):
    """Every throw from one deal, valued in points. A throw's *place* is its index in `throws` and
    in each array, in the order of `combinatorics.splits`."""

    hand: Hand
    role: Role
    opponent: Opponent
    throws: list[tuple[Card, ...]]
    keeps: list[tuple[Card, ...]]
    keep_sets: list[int]  # the number of each keep's rank set
    unseen: np.ndarray  # [rank]: how many cards
    starters: np.ndarray  # [starter]: its chance
    rest_of_crib: np.ndarray  # as in RestOfDeal
    hands: np.ndarray  # [throw, starter]: points
    cribs: Cribs
    joint: np.ndarray  # [throw, hand's points, crib's points]: the chance
    figures: dict[str, np.ndarray]  # by column name, each [throw]

    @property
    def starter_ranks(self) -> np.ndarray:
        """[starter's rank]: its chance."""
        return np.asarray(self.starters.reshape(13, 4).sum(axis=1))

    def net_spread(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """Each net of hand and crib, lowest first, and one throw's chance of at least that."""
        hand, crib = np.indices((SCORES, SCORES))
        share = self.opponent.rules.crib_share(self.role)
        nets, cell = np.unique(hand + share * crib, return_inverse=True)
        chances = np.bincount(cell.ravel(), self.joint[place].ravel())
        return nets, chances[::-1].cumsum()[::-1]


def value_throws(hand: Hand, role: Role, opponent: Opponent) -> ThrowValues:
    """Counts hand and crib on every starter, and adds the pegging. `hand` is a sorted deal."""
    rules = opponent.rules
    throws = list(combinations(hand.cards, rules.thrown))
    keeps = list(combinations(hand.cards, rules.kept))[::-1]
    kept, thrown = every_split(hand, rules.thrown)

    unseen = np.array(unseen_by_rank(hand.cards))
    rest = rest_of_deal(opponent, role, unseen)
    starters = starter_chances(hand, unseen)

    hands = hand_scores(kept)
    cribs = crib_chances(thrown, hand, unseen, rest.crib)
    joint = _hand_and_crib(starters, hands, cribs)

    figures = _show_figures(joint, rules.crib_share(role))
    figures["pegging"] = mean_pegging(opponent, role, kept.ranks, rest.keeps)
    figures["total"] = figures["net"] + figures["pegging"]
    return ThrowValues(
        hand, role, opponent, throws, keeps, kept.ranks, unseen, starters, rest.crib,
        hands, cribs, joint, figures,
    )  # fmt: skip


def _hand_and_crib(starters: np.ndarray, hands: np.ndarray, cribs: Cribs) -> np.ndarray:
    """The chance of [throw, hand's points, crib's points], both counted on the same starter."""
    throws, rows, scores = *cribs.distributions.shape[:2], hands.max() + 1
    # For each score of the hand, the chance that the starter picks each row of the crib's.
    cells = (hands + np.arange(0, throws * scores, scores)[:, None]) * rows + cribs.row
    weights = np.bincount(cells.T.ravel(), starters.repeat(throws), throws * scores * rows)
    found = weights.reshape(throws, scores, rows) @ cribs.distributions
    joint = np.zeros((throws, SCORES, SCORES))
    # The rounding error that subtraction leaves would pass for a possible score.
    np.multiply(found, found > _ROUNDING, out=joint[:, :scores])
    return joint


def _show_figures(joint: np.ndarray, crib_share: float) -> dict[str, np.ndarray]:
    """Each throw's mean, spread and extremes, by column name, from `_hand_and_crib`."""
    ones = np.ones(SCORES)
    possible = np.array([joint @ ones, ones @ joint]) > 0  # [hand or crib, throw, points]
    least, most = possible.argmax(axis=2), SCORES - 1 - possible[..., ::-1].argmax(axis=2)
    moments = _powers(crib_share) @ joint.reshape(len(joint), -1).T
    means = moments[:3]
    deviations = np.sqrt(np.maximum(moments[3:] - means * means, 0))
    return {
        "hand": means[0], "hand_min": least[0], "hand_max": most[0], "hand_sd": deviations[0],
        "crib": means[1], "crib_min": least[1], "crib_max": most[1], "crib_sd": deviations[1],
        "net": means[2], "net_sd": deviations[2],
    }  # fmt: skip


@cache
def _powers(crib_share: float) -> np.ndarray:
    """The hand, crib and net points at each cell of the joint distribution, and their squares. One
    product with them gives all the means and variances."""
    hand, crib = np.indices((SCORES, SCORES), float).reshape(2, -1)
    firsts = np.array([hand, crib, hand + crib_share * crib])
    return np.concatenate([firsts, firsts * firsts])


# One throw's points, by kind of combination and by starter


class Sources(NamedTuple):
    """The average points of a hand or crib, by the kind of combination that scores them."""

    fifteens: float
    pairs: float
    runs: float
    flush: float
    nobs: float


def hand_sources(values: ThrowValues, place: int) -> Sources:
    keep = holdings_of([values.keeps[place]], values.hand.suited)
    with_starter = unions(keep.size, 1)[keep.ranks[0]]
    by_rank = rank_parts(keep.size + 1)[:, with_starter] @ values.starter_ranks
    suit = keep.suits[0]
    flush = 0 if suit == MIXED else keep.size + values.starters[suit::4].sum()
    return Sources(*map(float, [*by_rank, flush, keep.nobs()[0] @ values.starters]))


def crib_sources(values: ThrowValues, place: int) -> Sources:
    throw = values.throws[place]
    cribs = unions(len(throw), CRIB_SIZE - len(throw))[set_number(ranks_of(throw))]
    parts = rank_parts(CRIB_SIZE + 1)[:, unions(CRIB_SIZE, 1)[cribs]]
    by_rank = np.einsum("pts,st,s->p", parts, values.rest_of_crib, values.starter_ranks)
    return Sources(*map(float, [*by_rank, _crib_flush(values, place), _crib_nobs(values, place)]))


def crib_by_starter(values: ThrowValues, place: int) -> np.ndarray:
    """[starter]: the crib's mean points after the throw at `place`."""
    means = values.cribs.distributions[place] @ np.arange(SCORES)
    return np.asarray(means[values.cribs.row[place]])


def _crib_flush(values: ThrowValues, place: int) -> float:
    """The crib's mean points for a flush: five cards of my throw's suit, none of them kept."""
    throw = holdings_of([values.throws[place]], values.hand.suited)
    suit, others = throw.suits[0], CRIB_SIZE - throw.size
    if suit == MIXED:
        return 0
    in_pack = np.ones(13, int)
    in_pack[ranks_of(card for card in values.hand.cards if suit_of(card) == suit)] = 0
    beside_starter = in_pack * (1 - np.eye(13, dtype=int))
    all_of_suit = ways(others, beside_starter) / np.maximum(ways(others, values.unseen), 1)
    chance = (values.rest_of_crib * all_of_suit).sum(axis=1) @ values.starters[suit::4]
    return float(FLUSH * chance)


def _crib_nobs(values: ThrowValues, place: int) -> float:
    throw = values.throws[place]
    thrown, held = holdings_of([throw, values.hand.cards], True).nobs()
    jacks_from_others = values.rest_of_crib @ rank_counts(CRIB_SIZE - len(throw))[:, JACK]
    one_jack = jacks_from_others / max(values.unseen[JACK], 1)
    one_jack[JACK] = 0
    return float((thrown + (1 - held) * one_jack.repeat(4)) @ values.starters)
