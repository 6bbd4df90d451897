"""What the game is worth to me once the play is over, and only the show is left."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard import crib_chances, hand_scores, holdings_of, starter_chances
from cribstats.analysis.outcome import Outcome, unproven
from cribstats.analysis.pegging import Turn
from cribstats.analysis.their_cards import rest_of_deal
from cribstats.analysis.winning.count import after_scoring, after_the_show
from cribstats.cards import JACK, Card, Hand, rank_of, unseen_by_rank
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.position import Position, by_seat
from cribstats.rules import Role
from cribstats.scoring.combinatorics import rank_counts
from cribstats.scoring.tables import SCORES, hand_points
from cribstats.stakes import Stakes

# What a point pegged is worth to the champion, in games, beyond what it does to win this one. It
# settles ties, and so keeps it pegging sensibly in a game that is decided.
FOR_A_POINT = 1e-6

# Bounds on what I can peg, and on what they can peg and show.
_OWN_POINTS, _THEIR_POINTS = 36, 70
_MOST_POINTS = _THEIR_POINTS + SCORES  # more than either can score in the rest of a deal


def starters_beside(turn: Turn) -> np.ndarray:
    """Returns the chance of the starter's rank, given each keep that the opponent may hold, as
    [starter's rank, keep]. A keep leaves fewer of its own ranks to be cut."""
    unseen, copies = unseen_by_rank(turn.keep + turn.throw), rank_counts(len(turn.keep))
    spare = np.zeros((13, len(copies)))
    for rank in range(13) if turn.starter is None else [rank_of(turn.starter)]:
        spare[rank] = np.maximum(unseen[rank] - copies[:, rank], 0)
    return np.asarray(spare / np.maximum(spare.sum(axis=0), 1))


def possible_starters(turn: Turn) -> np.ndarray:
    """Returns a weight for each of the 52 cards as the starter: its chance before the cut, or 0 if
    I know that it was not cut."""
    dealt, cards = turn.keep + turn.throw, np.arange(52)
    # A placeholder's suit must not make my jack nobs, or stop it from being so.
    jacks_known = turn.knows_suits([card for card in turn.keep if rank_of(card) == JACK])
    if turn.starter is not None and turn.starter in turn.suited and jacks_known:
        return np.asarray(cards == turn.starter, float)
    chances = starter_chances(Hand(dealt, turn.knows_suits(dealt)), np.array(unseen_by_rank(dealt)))
    if turn.knows_suits(turn.keep):
        chances.put(turn.keep, 0)
    return chances if turn.starter is None else chances * (rank_of(cards) == rank_of(turn.starter))


def my_hand_scores(turn: Turn) -> np.ndarray:
    """Returns the points that my keep shows with each of the 52 cards as the starter."""
    return np.asarray(hand_scores(holdings_of(Hand(turn.keep, turn.knows_suits(turn.keep))))[0])


class LineChances(NamedTuple):
    """My chances of each result, at each of some ways that the play may end. The arrays are of one
    shape."""

    win: np.ndarray
    skunk: np.ndarray
    skunked: np.ndarray
    i_am_out: np.ndarray  # first, by the end of the show
    they_are_out: np.ndarray


class GameWorth:
    """Values the ends of a play for the search, by what the game is then worth to me.

    `position` is the score now. Each table that it returns is [the opponent's keep, end], where an
    end is one entry of `own` and `theirs`: what each of us pegs from now on, until somebody is out.
    """

    def __init__(self, turn: Turn, opponent: Opponent, position: Position, stakes: Stakes) -> None:
        rules, self._opponent, self._position = opponent.rules, opponent, position
        self._turn, self._role, self._stakes = turn, rules.role_at(turn.seat), stakes
        self._needs = position.needs(rules)
        # What the dealer must peg, so as not to be skunked if pone counts out.
        self._to_safety = rules.skunk_line + 1 - by_seat(*position, self._role)[1]

    def worths(self, keeps: np.ndarray, own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        """Returns my expected reward from the game for each [opponent's keep, end of the play],
        where at each end I have pegged `own` more points and the opponent `theirs`. The search
        maximises it. A tiny bonus for each net point pegged breaks ties."""
        board = _worth_after_show(self._opponent, self._role, self._stakes)
        ahead = board[None, :, self._position.own :, self._position.opponent :]
        (worths,) = self._after_the_show(ahead, keeps, own, theirs)
        return np.asarray(worths + (FOR_A_POINT + self._stakes.spread) * (own - theirs))

    def chances(self, keeps: np.ndarray, own: np.ndarray, theirs: np.ndarray) -> LineChances:
        """Returns my chances to win, to skunk and to be skunked, and each player's chance of going
        out in this deal. Each is [opponent's keep, end of the play], where at each end I have
        pegged `own` more points and the opponent `theirs`."""
        scores = (score + np.arange(_MOST_POINTS) for score in self._position)
        outcome = outcome_after_show(self._opponent, self._role, *scores)
        me, them = np.indices((_MOST_POINTS, _MOST_POINTS)) >= np.reshape(self._needs, (2, 1, 1))
        firsts = (me, them & ~me) if self._role == "pone" else (me & ~them, them)
        boards = np.array(np.broadcast_arrays(*outcome[1:], *firsts))
        # Without the rounding errors of long sums, certainties are exactly 0 and 1.
        return LineChances(*np.abs(self._after_the_show(boards, keeps, own, theirs).round(11)))

    def _after_the_show(
        self, boards: np.ndarray, keeps: np.ndarray, own: np.ndarray, theirs: np.ndarray
    ) -> np.ndarray:
        """Turns figures that are known after the show, such as the chance of winning, into their
        expected values at each end of the play, by averaging over the starter, both hands and the
        crib. The result is [figure, opponent's keep, end].

        `boards` has the figures after the show, as [figure, whether the dealer is past the skunk
        line, my further points, theirs].
        """
        pegged_out = (own >= self._needs[0]) | (theirs >= self._needs[1])
        safe = (by_seat(own, theirs, self._role)[1] >= self._to_safety).astype(int)
        # Only a line with a fifth card of some rank, which has no chance, goes beyond the tables.
        own, theirs = np.minimum(own, _OWN_POINTS - 1), np.minimum(theirs, _THEIR_POINTS - 1)
        found = np.zeros((len(boards), len(keeps), len(own)))
        found[..., pegged_out] = boards[:, safe, own, theirs][:, None, pegged_out]

        safe, own, theirs = safe[~pegged_out], own[~pegged_out], theirs[~pegged_out]
        my_shows = _my_shows(self._opponent, self._turn.at_the_lead())
        their_shows = self._their_shows(keeps, list(my_shows))
        possible = np.asarray(their_shows.any(axis=1))  # [starter's rank, their hand's points]
        means = []  # for each of those that is possible
        for mine, by_points in zip(my_shows.values(), possible, strict=True):
            in_all = np.minimum(theirs + np.flatnonzero(by_points)[:, None], _THEIR_POINTS - 1)
            means.append(_after_my_show(mine, boards, self._role)[:, safe, own, in_all])
        found[..., ~pegged_out] = their_shows.swapaxes(0, 1)[:, possible] @ np.hstack(means)
        return found

    def _their_shows(self, keeps: np.ndarray, ranks: list[int]) -> np.ndarray:
        """Returns the joint chance of the starter's rank and the points in the opponent's hand, for
        each keep that the opponent may hold, as [index in `ranks`, keep, points]. The ends of a
        play are valued by averaging over it."""
        turn, cells = self._turn, np.ix_(np.array(ranks), keeps)
        starters, points = starters_beside(turn)[cells], hand_points(len(turn.keep)).T[cells]
        shows = np.zeros((*points.shape, SCORES + 6))
        rank, keep = np.indices(points.shape, sparse=True)
        for more, chances in turn.their_suits(self._opponent).extras:
            shows[rank, keep, points + more] += starters * chances[cells]
        return shows


def outcome_after_show(
    opponent: Opponent, role: Role, own: np.ndarray, theirs: np.ndarray
) -> Outcome:
    """Returns my chances to win, to skunk and to be skunked when a deal's show ends on these
    scores, as [whether the dealer is safe, my score, theirs]. The ends of a play are valued by
    them.

    Scores may pass the last hole. The count stops when pone is out, so the dealer is then skunked
    unless already safe: past the skunk line when the play ended. If the game goes on, nothing is
    certain but that a player who is past the skunk line will not be skunked.
    """
    target, line = opponent.rules.target, opponent.rules.skunk_line
    later = Outcome.of_dealer(unproven(opponent.board_after(role).astype(float)))
    pone, dealer = by_seat(own[:, None], theirs[None, :], role)
    win = after_the_show(later.win, pone, dealer, goals=(target, target))
    skunk = after_the_show(later.skunk, pone, dealer, goals=(line + 1, target))
    # With the seats swapped, this is pone's chance to be out before the dealer passes the line.
    skunked_later = after_the_show(later.skunked.T, dealer, pone, goals=(line + 1, target))
    is_unsafe = np.array([1, 0])[:, None, None]
    skunked = np.where(pone >= target, is_unsafe, skunked_later)
    return Outcome("dealer", *np.broadcast_arrays(win, skunk, skunked)).seen_by(role)


@kept_with_model()
def _worth_after_show(opponent: Opponent, role: Role, stakes: Stakes) -> np.ndarray:
    """Returns what the game is worth to me at these stakes once a deal is counted, at every score.
    The search values the ends of the play by it."""
    scores = np.arange(opponent.rules.target + _MOST_POINTS)
    return outcome_after_show(opponent, role, scores, scores).worth(stakes)


def _after_my_show(shows: np.ndarray, boards: np.ndarray, role: Role) -> np.ndarray:
    """Averages the figures in `boards`, such as the chance of winning at each score after the show,
    over the chances in `shows[my hand's points, the crib's]`. That gives their values before my
    hand and the crib are counted, as [..., what I peg, what the opponent pegs and shows]."""
    means = np.zeros((*boards.shape[:-2], _OWN_POINTS, _THEIR_POINTS))
    for hand in np.flatnonzero(shows.any(axis=1)).tolist():
        if role == "dealer":
            ahead = boards[..., hand : hand + _OWN_POINTS + SCORES, :_THEIR_POINTS]
            means += after_scoring(shows[hand], _OWN_POINTS) @ ahead
        else:
            ahead = boards[..., hand : hand + _OWN_POINTS, : _THEIR_POINTS + SCORES]
            means += ahead @ after_scoring(shows[hand], _THEIR_POINTS).T
    return means


@kept_with_model(most=4)  # each card of a deal asks again
def _my_shows(opponent: Opponent, turn: Turn) -> dict[int, np.ndarray]:
    """Maps each rank that the starter may have to the joint chance of [my hand's points, the crib's
    points]. The chance of winning at the end of the play is averaged over these."""
    starters = possible_starters(turn).reshape(13, 4)
    by_suit = starters / np.maximum(starters.sum(axis=1, keepdims=True), 1e-300)
    # [starter's rank, my hand's points, starter's suit]: whether that starter gives those points
    hands = my_hand_scores(turn).reshape(13, 1, 4) == np.arange(SCORES)[:, None]
    shows = (hands * by_suit[:, None, :]) @ _cribs(turn, opponent).reshape(13, 4, SCORES)
    shows[shows < 1e-15] = 0
    return {rank: shows[rank] for rank in range(13) if starters[rank].any()}


def _cribs(turn: Turn, opponent: Opponent) -> np.ndarray:
    """Returns the chance of each score in the crib given each of the 52 starters, as [starter,
    points], for valuing the end of a play. If my throw is not known, the crib is an average one."""
    role, dealt = opponent.rules.role_at(turn.seat), turn.keep + turn.throw
    if not turn.throw:
        return opponent.board_as(role).cribs.repeat(4, axis=0)
    return cribs_after(opponent, role, Hand(dealt, turn.knows_suits(dealt)), turn.throw)


def cribs_after(opponent: Opponent, role: Role, seen: Hand, throw: tuple[Card, ...]) -> np.ndarray:
    """Returns the chance of each score in the crib given each of the 52 starters, as [starter,
    points], when I make this throw and the other players cannot hold the cards `seen`."""
    unseen = np.array(unseen_by_rank(seen.cards))
    rest = rest_of_deal(opponent, role, unseen).crib
    cribs = crib_chances(holdings_of(Hand(throw, seen.suited)), seen, unseen, rest).by_starter()
    if seen.suited:
        return np.asarray(cribs[0])
    return np.asarray(cribs.reshape(13, 4, -1).mean(axis=1).repeat(4, axis=0))
