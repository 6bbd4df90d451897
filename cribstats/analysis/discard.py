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
from cribstats.cards import (
    JACK,
    Card,
    Hand,
    Suit,
    cards_of_rank,
    rank_of,
    ranks_of,
    suit_of,
    unseen_by_rank,
)
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import PEGGING_UNIT, Opponent
from cribstats.rules import CRIB_SIZE, Role
from cribstats.scoring.combinatorics import (
    rank_counts,
    rank_sets,
    set_number,
    ways,
)
from cribstats.scoring.tables import SCORES, crib_points, hand_points

# The hand

MIXED = 4  # in place of a suit, for cards of several
_PACK = np.arange(52)
_FOLLOWS_SUIT = np.arange(4)[:, None] == suit_of(_PACK)  # [suit, starter]
_HAS_JACK = np.arange(16)[:, None] >> suit_of(_PACK) & 1  # [jacks held, a bit a suit; starter]
_NOBS = _HAS_JACK * (rank_of(_PACK) != JACK)  # the point for his nobs, in the same shape


class Holdings(NamedTuple):
    """Some keeps or throws, reduced to what the show depends on: ranks, nobs and suit."""

    size: int
    ranks: list[int]  # the number of each one's rank set
    nobs: np.ndarray  # [holding, starter]: 1 where it has the jack of the starter's suit
    suits: list[int]  # of all its cards, or MIXED

    def reversed(self) -> "Holdings":
        return Holdings(self.size, self.ranks[::-1], self.nobs[::-1], self.suits[::-1])


def holdings_of(hand: Hand, size: int | None = None) -> Holdings:
    """Describes each way to choose `size` cards of a hand, or else the whole of it, by all that the
    score depends on: the ranks, the jacks and any one suit that the cards share.

    The order is that of `itertools.combinations`. Without known suits, none counts as a flush.
    """
    size = size or len(hand.cards)
    suits = [suit_of(card) if hand.suited else MIXED for card in hand.cards]
    jacks = [1 << suit_of(card) if rank_of(card) == JACK else 0 for card in hand.cards]
    return Holdings(
        size,
        ranks=list(map(_set_number, combinations(ranks_of(hand.cards), size))),
        nobs=_NOBS.take(list(map(sum, combinations(jacks, size))), axis=0),
        suits=list(map(_shared_suit, combinations(suits, size))),
    )


_set_number = cache(set_number)


@cache
def _shared_suit(suits: tuple[int, ...]) -> int:
    return suits[0] if len(set(suits)) == 1 else MIXED


def starter_chances(seen: Hand, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that each of the 52 cards is cut, when I have `seen` these. If my suits
    are unknown, what is left of a rank is spread over all four."""
    left = 52 - len(seen.cards)
    if not seen.suited:
        return np.asarray(unseen.repeat(4) / (4 * left))
    chances = np.full(52, 1 / left)
    chances.put(seen.cards, 0)
    return chances


def hand_scores(keeps: Holdings) -> np.ndarray:
    """Returns what each keep scores in the show with each of the 52 starters, flush and nobs
    included, as [keep, starter]."""
    by_rank = hand_points(keeps.size).take(keeps.ranks, axis=0)
    points: np.ndarray = by_rank.repeat(4, axis=1) + keeps.nobs
    for at, suit in enumerate(keeps.suits):
        if suit != MIXED:
            points[at] += keeps.size + _FOLLOWS_SUIT[suit]
    return points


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
        """Returns the chance of each score in the crib, as [throw, starter, points]."""
        return np.asarray(self.distributions[np.arange(len(self.row))[:, None], self.row])


def crib_chances(throws: Holdings, seen: Hand, unseen: np.ndarray, rest: np.ndarray) -> Cribs:
    """Returns the chance of each score in the crib, for each throw and starter, when I have `seen`
    these cards.

    `rest[starter's rank, rank set]` is the chance of the crib's other cards.
    """
    cribs = Cribs(_without_flushes(throws, unseen, rest), _rows_by_jack(throws, seen))
    if suits := set(throws.suits) - {MIXED}:
        one_suit = _chance_in_one_suit(rest, CRIB_SIZE - throws.size, unseen)
        for suit in suits:
            _add_flushes(cribs, throws, suit, one_suit, seen)
    return cribs


def _without_flushes(throws: Holdings, unseen: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Returns the chance of each score in the crib after each throw, with flushes left for
    `_add_flushes`. The result is [throw, case * 13 + starter's rank, points].

    The cases are that the crib cannot have nobs, that another player may have thrown that jack, and
    that I threw it. A fourth case is left empty for flushes.
    """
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


def _rows_by_jack(throws: Holdings, seen: Hand) -> np.ndarray:
    """Returns which of the crib's distributions applies to each [throw, starter]. That depends on
    the starter's rank, and on whether the jack of its suit may be in the crib as nobs."""
    unseen_jacks = [card for card in cards_of_rank(JACK) if card not in seen.cards]
    may_be_theirs = _NOBS[sum([1 << suit_of(card) for card in unseen_jacks])]
    return np.asarray(13 * (MY_JACK * throws.nobs + THEIR_JACK * may_be_theirs) + rank_of(_PACK))


def _chance_in_one_suit(rest: np.ndarray, size: int, unseen: np.ndarray) -> np.ndarray:
    """Returns the chance that the crib's other cards have each set of ranks and are all of one
    given suit, as a flush needs. The result is [starter's rank, set].

    Of the ways to deal some different ranks, just one is all of that suit.
    """
    return np.asarray(rest * _other_cards(size).all_different / np.maximum(ways(size, unseen), 1))


def _add_flushes(
    cribs: Cribs, throws: Holdings, suit: Suit, one_suit: np.ndarray, seen: Hand
) -> None:
    """Adds the chance of a flush to `cribs`, for each throw that is all of this suit and each
    starter that matches it. `one_suit` is from `_chance_in_one_suit`."""
    ranks_held = sum([1 << rank_of(card) for card in seen.cards if suit_of(card) == suit])
    still_in_pack = (_other_cards(CRIB_SIZE - throws.size).rank_bits & ranks_held) == 0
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


def _plain_cells(size: int, throw: int) -> np.ndarray:
    """Returns what each possible crib scores by ranks after this throw, as an index into a flat
    table of [starter's rank, points]. `numpy.bincount` can then add up the chance of each score."""
    return np.asarray(crib_points(size)[throw] + np.arange(0, _CASE, SCORES)[:, None])


@cache
def _cells(size: int, throw: int) -> np.ndarray:
    """Returns the bins in which `numpy.bincount` adds up the chance of each crib score after this
    throw, for `_without_flushes`.

    Three lists of indices are joined: the score of every possible crib, that of each crib to which
    another player adds a jack, and the latter plus one. The last two move the chance of nobs up a
    point.
    """
    plain = _plain_cells(size, throw)
    jack = plain[:, _other_cards(CRIB_SIZE - size).with_jack].ravel() + THEIR_JACK * _CASE
    return np.concatenate([plain.ravel(), jack, jack + 1])


@cache
def _flush_cells(size: int, throw: int) -> np.ndarray:
    """Returns what each possible crib of one suit scores after this throw, apart from its flush, as
    an index into a flat table of [starter's rank, points]. `_add_flushes` moves the chance of a
    flush from there to five points higher. Any jack in such a crib counts as nobs."""
    nobs = rank_counts(CRIB_SIZE - size)[:, JACK] + rank_counts(size)[throw, JACK] > 0
    return np.asarray(_plain_cells(size, throw) + nobs).ravel()


# The pegging


def mean_pegging(
    opponent: Opponent, role: Role, keeps: Sequence[int], their_keeps: np.ndarray
) -> np.ndarray:
    """Returns my mean pegging less the opponent's with each of my `keeps`, given the chance that
    the opponent holds each keep."""
    if not opponent.pegs_by_pairs:
        units = opponent.pegging[opponent.rules.roles.index(role)].take(keeps)
    elif role == "dealer":
        units = np.array([_as_dealer(opponent, keep) for keep in keeps], float) @ their_keeps
    else:
        units = -(opponent.pegging.take(keeps, axis=0).astype(float) @ their_keeps)
    return np.asarray(units * PEGGING_UNIT)


@kept_with_model()
def _as_dealer(opponent: Opponent, keep: int) -> np.ndarray:
    """Returns the dealer's net pegging with this keep, against each of pone's. It is a remembered
    copy, since a column of the model is slow to read."""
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
        """The chance that the starter is of each rank."""
        return np.asarray(self.starters.reshape(13, 4).sum(axis=1))

    @property
    def crib_share(self) -> float:
        """Returns the weight of the crib's points in a throw's value: 1 if the crib is my side's,
        and otherwise -1, or -1/2 among three players."""
        return self.opponent.rules.crib_share(self.role)

    def crib_by_starter(self, place: int) -> np.ndarray:
        """Returns the crib's mean points with each of the 52 starters, after the throw at
        `place`."""
        means = self.cribs.distributions[place] @ np.arange(SCORES)
        return np.asarray(means[self.cribs.row[place]])

    def on_a_cut(self, by_starter: np.ndarray, cut: Sequence[Card]) -> float:
        """Averages a figure that is known for each of the 52 starters over just those in `cut`,
        such as the four fives."""
        return float(np.average(by_starter.take(cut), weights=self.starters.take(cut)))

    def net_spread(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns each total that hand and crib can net me, lowest first, and the chance of at
        least that much after the throw at `place`. A chart draws them."""
        hand, crib = np.indices((SCORES, SCORES))
        nets, cell = np.unique(hand + self.crib_share * crib, return_inverse=True)
        chances = np.bincount(cell.ravel(), self.joint[place].ravel())
        return nets, chances[::-1].cumsum()[::-1]


def value_throws(hand: Hand, role: Role, opponent: Opponent) -> ThrowValues:
    """Values every throw from a sorted deal in points: it counts hand and crib on every starter,
    and adds the mean pegging."""
    rules = opponent.rules
    throws = list(combinations(hand.cards, rules.thrown))
    keeps = list(combinations(hand.cards, rules.kept))[::-1]
    kept, thrown = holdings_of(hand, rules.kept).reversed(), holdings_of(hand, rules.thrown)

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
        hand,
        role,
        opponent,
        throws,
        keeps,
        keep_sets=kept.ranks,
        unseen=unseen,
        starters=starters,
        rest_of_crib=rest.crib,
        hands=hands,
        cribs=cribs,
        joint=joint,
        figures=figures,
    )


def _hand_and_crib(starters: np.ndarray, hands: np.ndarray, cribs: Cribs) -> np.ndarray:
    """Returns the joint chance of each score in hand and crib, which share a starter, as [throw,
    hand's points, crib's points]."""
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
    """Returns each throw's mean, standard deviation and extremes for hand and crib, by column name,
    from their `joint` chances."""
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
    """Returns the hand, crib and net points at each cell of a flattened table of [hand's points,
    crib's points], and then their squares, as six rows. Multiplying them by the cells' chances
    gives the moments from which a throw's means and standard deviations come."""
    hand, crib = np.indices((SCORES, SCORES), float).reshape(2, -1)
    firsts = np.array([hand, crib, hand + crib_share * crib])
    return np.concatenate([firsts, firsts * firsts])
