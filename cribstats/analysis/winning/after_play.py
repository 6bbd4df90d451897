"""My chance of winning once the play is over, and only the show is left."""

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.beliefs.their_suits import suit_extras
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import hand_scores, holdings_of, starter_chances
from cribstats.analysis.pegging.best_reply import I_AM_OUT, NOBODY_OUT
from cribstats.analysis.pegging.lines import Lines
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.race import OWN_SPAN, THEIR_SPAN, win_after_show
from cribstats.analysis.winning.shows import own_shows
from cribstats.cards import Hand, rank_of, unseen_by_rank
from cribstats.combinatorics import rank_counts
from cribstats.models.opponents import Opponent
from cribstats.position import Position, own_first
from cribstats.scoring.tables import hand_points


class WinChance:
    """The payoff for the game. `position` is the score now, and a line's `pair` is their keep."""

    def __init__(self, turn: Turn, opponent: Opponent, position: Position) -> None:
        rules = opponent.rules
        self._role, self._kept = rules.role_at(turn.seat), rules.kept
        self._extras = suit_extras(opponent, rules.role_at(1 - turn.seat))
        dealt = Hand(turn.keep + turn.throw, turn.suited)
        unseen = np.array(unseen_by_rank(dealt.cards))
        starters = _possible_starters(turn, dealt, unseen)
        self._starters = _starter_given_keep(starters, unseen, rules.kept)

        hands = hand_scores(holdings_of([turn.keep], turn.suited))[0]
        shows = own_shows(starters, hands, _cribs(turn, opponent, dealt, unseen))
        board = win_after_show(opponent.board, self._role)[position.own :, position.opponent :]
        self._wins = {
            rank: self._after_my_show(shows[rank], board)
            for rank in np.flatnonzero(self._starters.any(axis=1)).tolist()
        }

    def __call__(self, ends: Lines, first_out: np.ndarray) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self._role)
        keep = ends.pair.astype(np.intp)
        win = np.zeros(len(keep))
        for rank, wins in self._wins.items():
            their_points = theirs + hand_points(self._kept)[:, rank].take(keep)
            cell = own * np.intp(wins.shape[1]) + their_points
            for points, chance in self._extras:
                win += (chance[rank] * self._starters[rank]).take(keep) * wins.take(cell + points)
        return np.where(first_out == NOBODY_OUT, win, first_out == I_AM_OUT)

    def _after_my_show(self, shows: np.ndarray, board: np.ndarray) -> np.ndarray:
        """[what I peg, what they peg and show]: my chance, over my hand and the crib."""
        wins = np.zeros((OWN_SPAN, THEIR_SPAN + self._kept + 1))
        for hand, crib in zip(*np.nonzero(shows), strict=True):
            own, theirs = (hand + crib, 0) if self._role == "dealer" else (hand, crib)
            wins += shows[hand, crib] * board[own:, theirs:][: wins.shape[0], : wins.shape[1]]
        return wins


def _possible_starters(turn: Turn, dealt: Hand, unseen: np.ndarray) -> np.ndarray:
    """[starter]: its chance before the cut, or 0 if I know that it was not cut."""
    chances, cards = starter_chances(dealt, unseen), np.arange(52)
    if turn.starter is not None:
        chances *= cards == turn.starter if turn.suited else rank_of(cards) == rank_of(turn.starter)
    return chances


def _starter_given_keep(starters: np.ndarray, unseen: np.ndarray, kept: int) -> np.ndarray:
    """[starter's rank, their keep]: the chance of that rank, given the keep."""
    possible = starters.reshape(13, 4).sum(axis=1) > 0
    spare = np.maximum(unseen - rank_counts(kept), 0).T * possible[:, None]
    return np.asarray(spare / np.maximum(spare.sum(axis=0), 1))


def _cribs(turn: Turn, opponent: Opponent, dealt: Hand, unseen: np.ndarray) -> np.ndarray:
    """[starter, points]: with my throw if I know it, or else an average crib."""
    if not turn.throw:
        return opponent.board.cribs.repeat(4, axis=0)
    rest = rest_of_deal(opponent, opponent.rules.role_at(turn.seat), unseen).crib
    throw = holdings_of([turn.throw], turn.suited)
    return np.asarray(crib_chances(throw, dealt, unseen, rest).by_starter()[0])
