"""The count: what each player may score in a deal, and from that who gets home first.

It has four parts, which it takes to be independent given the starter: my keep's pegging, which is
a stored `Race`; their hand; my hand; and the crib. None of them depends on the score, so one count
serves every score. `dealer_wins` turns it into chances.

It works backward through the deal. A board says what each score is worth after the show. The mean
over the show gives the worth of each score after the play, and the mean over the play gives the
worth before the deal. Everything here is by seat, so pone comes first and the dealer second.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cribstats.analysis.discard import ThrowValues
from cribstats.analysis.outcome import unproven
from cribstats.analysis.their_cards import their_cards
from cribstats.analysis.their_suits import suit_extras
from cribstats.cards import JACK, Card
from cribstats.models.play import DEALER, PONE, seat_of
from cribstats.models.races import PEGGED, Race
from cribstats.rules import HEELS
from cribstats.scoring.combinatorics import rank_counts
from cribstats.scoring.tables import SCORES, hand_points

# A cut is the starters of one rank that give my keep the same show. Each rank has two, since a
# starter's suit may add to my hand or not.
CUT_RANKS = np.arange(13).repeat(2)
CUT_HEELS = HEELS * (CUT_RANKS == JACK)
DEALER_SCORES = HEELS + 2 * SCORES  # more than his heels, a hand and a crib can come to


class Count(NamedTuple):
    """What each player may score in a deal, after each of some throws and on each cut. A cut is the
    starters of one rank that give my keep the same show."""

    seat: int  # mine
    keeps: np.ndarray  # [throw]: the number of the rank set that is kept
    kept: np.ndarray  # [throw, rank]: the copies
    thrown: np.ndarray
    chances: np.ndarray  # [throw, cut]: of that cut
    shows: np.ndarray  # [throw, cut]: my hand's points
    pegging: Race  # [throw]
    # [row, points]: the chance. Many cuts share a row: if I am pone, all that give me one show, and
    # otherwise all of one rank.
    pone_hands: np.ndarray
    pone_rows: np.ndarray  # [throw, cut]: the row of `pone_hands` that applies
    dealer_shows: np.ndarray  # [throw, cut, points]: the chance, for heels, hand and crib together


def count_deal(
    values: ThrowValues, places: Sequence[int] | None = None, only: Sequence[Card] | None = None
) -> Count:
    """Gathers the chances of what each player pegs and shows after each throw, from which the
    chance of winning is found.

    It covers every throw, or those at `places`, on any starter or on `only` those cards.
    """
    chosen, seat = list(places or range(len(values.throws))), seat_of(values.role)
    starters = values.starters * (1 if only is None else np.bincount(only, minlength=52))
    by_suit = values.hands[chosen].reshape(-1, 13, 4)
    shows = np.stack([by_suit.min(axis=2), by_suit.max(axis=2)], axis=2)
    adds = by_suit > shows[..., :1]
    in_cut = np.stack([~adds, adds], axis=2) * starters.reshape(13, 1, 4) / starters.sum()
    chances = in_cut.sum(axis=3)  # [throw, rank, whether its suit adds]
    cribs = in_cut @ values.cribs.by_starter()[chosen].reshape(-1, 13, 4, SCORES)
    cribs /= np.maximum(chances, 1e-300)[..., None]
    chances, shows = chances.reshape(len(chosen), -1), shows.reshape(len(chosen), -1)

    if seat == DEALER:
        pone_hands, pone_rows = _their_hands(values), np.broadcast_to(CUT_RANKS, shows.shape)
        dealer_shows = _with_more(cribs.reshape(*shows.shape, -1), shows + CUT_HEELS)
    else:
        pone_hands, pone_rows = np.eye(shows.max() + 1, SCORES), shows
        with_hands = cribs @ after_scoring(_their_hands(values), SCORES)
        dealer_shows = _with_more(with_hands.reshape(*shows.shape, -1), CUT_HEELS)

    # The race is stored for the keep alone. Its mean is known for these very cards.
    keeps = np.take(values.keep_sets, chosen)
    dealer_nets = values.figures["pegging"][chosen] * (1 if seat == DEALER else -1)
    pegging = values.opponent.races.races(seat, keeps).reweighted(dealer_nets)
    kept = rank_counts(values.opponent.rules.kept)[keeps]
    thrown = 4 - values.unseen - kept
    return Count(
        seat, keeps, kept, thrown, chances, shows, pegging, pone_hands, pone_rows, dealer_shows
    )


def after_scoring(chances: np.ndarray, size: int) -> np.ndarray:
    """Returns the transition matrix [..., score before, score after] for a show whose points have
    these `chances`. Multiplying by it averages a table of winning chances over that show. It has
    `size` rows and `size + SCORES` columns."""
    shape = chances.shape[:-1]
    rows = np.zeros((*shape, size, size + SCORES + 1))
    rows[..., :SCORES] = chances[..., None, :]
    # Read with rows one shorter, each starts a place further on.
    return rows.reshape(*shape, -1)[..., :-size].reshape(*shape, size, size + SCORES)


def _their_hands(values: ThrowValues) -> np.ndarray:
    """Returns the chance of each score in the opponent's hand, given my cards and the starter's
    rank, as [starter's rank, points]. Flushes and nobs are included."""
    opponent = values.opponent
    their_role = opponent.rules.others(values.role)[0]
    keeps = their_cards(opponent, their_role, values.unseen).keeps_by_starter()
    cells = (hand_points(opponent.rules.kept) + np.arange(13) * SCORES).T.ravel()
    hands = np.zeros((13, SCORES))
    for points, chances in suit_extras(opponent, their_role):
        by_ranks = np.bincount(cells, (keeps * chances).ravel(), hands.size).reshape(hands.shape)
        hands[:, points:] += by_ranks[:, : SCORES - points]
    return hands


def _with_more(shows: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Returns the distributions of points in `shows[throw, cut, points]`, each moved up by some
    `points` that are certain, such as his heels or my own hand. It builds the dealer's total
    show."""
    moved = np.zeros((*shows.shape[:2], DEALER_SCORES))
    np.put_along_axis(moved, np.atleast_2d(points)[..., None] + np.arange(shows.shape[2]), shows, 2)
    return moved


WINS_LATER = 2  # the ways to win are to peg out, to count out, and to win in a later deal
_BEYOND_PEGGING = 36  # more than anyone can peg, with his heels


class Scores(NamedTuple):
    """A grid of scores: some of pone's, each with some of the dealer's. Both are rising."""

    pone: np.ndarray
    dealer: np.ndarray


def dealer_wins(
    count: Count, scores: Scores, later: np.ndarray, goals: tuple[int, int]
) -> np.ndarray:
    """Returns the chance that the dealer reaches a goal before pone does, after each throw in
    `count`, as [pone's score, dealer's score, throw]. That is the chance of a win, or with other
    goals of a skunk or an escape from one.

    `goals` are the scores that pone and the dealer must reach. `later` is the same chance at each
    score that the deal may end on, if neither has got there.
    """
    pone_needs, dealer_needs = goals[PONE] - scores.pone[:, None], goals[DEALER] - scores.dealer
    if pone_needs.max() <= 0 or dealer_needs.max() <= 0:  # it is settled already
        shape = len(pone_needs), len(dealer_needs), len(count.chances)
        return np.full(shape, float(pone_needs.max() > 0))
    deal = _Backward(count, scores, goals)
    after_play = deal.before_the_show(deal.after_the_show(unproven(later)))
    over_cuts = np.einsum("tc,tcdp->tdp", count.chances, after_play)
    wins = deal.before_the_play(over_cuts[:, None])[..., 0]
    wins += (deal.pegs_out()[DEALER] * count.chances).sum(axis=-1)

    # A stored race leaves out the rarest pegging. So a result stays certain only if the loser is
    # too far off to peg out, or the winner is there before a card is laid.
    sure_heels = CUT_HEELS[count.chances.any(axis=0)].min()
    dealer_is_there = (dealer_needs <= sure_heels) & (pone_needs > 0)
    can_prove_a_loss = (dealer_needs >= _BEYOND_PEGGING) | (pone_needs <= 0)
    can_prove_a_win = (pone_needs >= _BEYOND_PEGGING) | dealer_is_there
    wins = wins.round(11)
    is_proven = (wins == 0) & can_prove_a_loss[..., None]
    is_proven |= (wins == 1) & can_prove_a_win[..., None]
    return np.where(is_proven, np.abs(wins), unproven(wins))


def endings(count: Count, scores: Scores, later: np.ndarray) -> np.ndarray:
    """Returns each seat's chance to win by pegging out, by counting out and in a later deal.

    It is [seat, way to win, pone's score, dealer's score, throw, cut], given the cut. `later` is
    the dealer's chance of winning at each score that the deal may end on.
    """
    deal = _Backward(count, scores, goals=(len(later), len(later)))
    # The dealer's chance after the show, and what it would be if every later deal were lost or won.
    boards = unproven(later), np.zeros_like(later), np.ones_like(later)
    wins, at_worst, at_best = map(deal.after_the_show, boards)
    counts_out, wins_later = (1 - at_best, at_worst), (at_best - wins, wins - at_worst)
    found = [
        [pegs_out, *(deal.before_the_play(deal.before_the_show(way)) for way in ways)]
        for pegs_out, *ways in zip(deal.pegs_out(), counts_out, wins_later, strict=True)
    ]
    return np.maximum(found, 0)


def after_the_show(
    later: np.ndarray, pone: np.ndarray, dealer: np.ndarray, goals: tuple[int, int]
) -> np.ndarray:
    """Returns the chance that the dealer is first to the goal, once a deal has been counted.

    `pone` and `dealer` are the scores, which broadcast together and may pass the `goals`. Pone
    counts first, and so wins if both do. If neither does, the chance is `later[pone, dealer]`.
    """
    last = len(later) - 1
    if_nobody_is_out = later[np.minimum(pone, last), np.minimum(dealer, last)]
    return np.where(pone >= goals[PONE], 0, np.where(dealer >= goals[DEALER], 1, if_nobody_is_out))


class _Backward:
    """Backward induction through a deal that starts at any of the `scores`."""

    def __init__(self, count: Count, scores: Scores, goals: tuple[int, int]) -> None:
        self._count, self._scores, self._goals = count, scores, goals
        # The scores that the play may end on, if nobody pegs out.
        self._pone, self._dealer = (
            np.arange(each[0], min(each[-1] + PEGGED, goal))
            for each, goal in zip(scores, goals, strict=True)
        )
        # Any show that is sure to be enough for the dealer is as good as another.
        self._enough = min(goals[DEALER] - scores.dealer[0], DEALER_SCORES - 1)
        self._dealer_shows = count.dealer_shows[..., : self._enough + 1].copy()
        self._dealer_shows[..., -1] = count.dealer_shows[..., self._enough :].sum(axis=-1)

    def after_the_show(self, later: np.ndarray) -> np.ndarray:
        """Returns the dealer's chance of winning at each [pone's score, dealer's score] that this
        deal's show may end on. Backward induction through the deal starts from this table. `later`
        is the chance at scores where the game goes on."""
        pone = np.arange(self._pone[0], self._pone[-1] + 1 + SCORES)
        dealer = np.arange(self._dealer[0], self._dealer[-1] + 1 + self._enough)
        return after_the_show(later, pone[:, None], dealer, self._goals)

    def before_the_show(self, board: np.ndarray) -> np.ndarray:
        """Returns the chance at each score that the play may end on, by averaging the chances after
        the show (`board`) over both hands and the crib. It is one step of backward induction
        through the deal. The result is [throw, cut, dealer's score, pone's score]."""
        count, shape = self._count, (len(self._dealer), len(self._pone))
        # For each row of pone's hands: [dealer's show, dealer's score before it, pone's score].
        after_hands = board.T @ after_scoring(count.pone_hands, len(self._pone)).swapaxes(1, 2)
        by_show = sliding_window_view(after_hands, len(self._dealer), axis=1).swapaxes(2, 3)
        means, is_possible = np.zeros((*count.chances.shape, *shape)), count.chances > 0
        for row in set(count.pone_rows[is_possible].tolist()):
            cuts = is_possible & (count.pone_rows == row)
            found = self._dealer_shows[cuts] @ by_show[row].reshape(self._enough + 1, -1)
            means[cuts] = found.reshape(-1, *shape)
        # With his heels, the dealer has pegged out at the last two of those scores.
        means[:, self._dealer + CUT_HEELS[:, None] >= self._goals[DEALER]] = 0
        return means

    def before_the_play(self, after_play: np.ndarray) -> np.ndarray:
        """Steps back over the play: turns a chance at each score that the play may end on into that
        chance before it, as [pone's score, dealer's score, throw, cut].

        Plays in which somebody pegs out are left out, since `pegs_out` has those.
        """
        throws, cuts, _, width = after_play.shape
        pone_starts, dealer_starts = (each - each[0] for each in self._scores)
        # The chance of [throw, dealer's pegging, pone's score after the play, and before it].
        moves = np.zeros((throws, PEGGED, pone_starts[-1] + PEGGED, len(pone_starts)))
        for at, start in enumerate(pone_starts):
            moves[:, :, start : start + PEGGED, at] = self._count.pegging.ends.swapaxes(1, 2)
        moves = moves[:, :, :width].reshape(throws, PEGGED * width, -1)
        means = []
        for start in dealer_starts:
            reached = after_play[:, :, start : start + PEGGED].reshape(throws, cuts, -1)
            means.append(reached @ moves[:, : reached.shape[2]])
        return np.array(means).transpose(3, 0, 1, 2)

    def pegs_out(self) -> np.ndarray:
        """Returns each seat's chance of going out in the play, or by his heels, as [seat, pone's
        score, dealer's score, throw, cut]."""
        pone_needs = self._goals[PONE] - self._scores.pone[:, None, None]
        dealer_needs = self._goals[DEALER] - self._scores.dealer[:, None] - (0, HEELS)
        by_heels = np.moveaxis(self._count.pegging.outs(pone_needs, dealer_needs), 1, 3)
        return np.asarray(by_heels.take(CUT_HEELS // HEELS, axis=-1))
