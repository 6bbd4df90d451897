"""My chance of winning once the play is over, and only the show is left."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.beliefs.their_suits import Extras
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import hand_scores, holdings_of, starter_chances
from cribstats.analysis.pegging.lines import Lines
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.race import OWN_SPAN, THEIR_SPAN, win_after_show
from cribstats.analysis.winning.shows import own_shows
from cribstats.cards import JACK, Card, Hand, rank_of, unseen_by_rank
from cribstats.combinatorics import rank_counts
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.position import Position, own_first
from cribstats.rules import Role
from cribstats.scoring.tables import hand_points

_MOST_FROM_SUITS = 6  # a flush of five, with nobs


class Worlds(NamedTuple):
    """What may be hidden from me. A line's `pair` picks one."""

    keeps: np.ndarray  # [world]: theirs
    starters: np.ndarray  # [starter's rank, world]: its chance, given the world


def each_keep(turn: Turn) -> Worlds:
    """A world for each keep, with every starter that could have been cut beside it."""
    unseen, copies = np.array(unseen_by_rank(turn.keep + turn.throw)), rank_counts(len(turn.keep))
    spare = np.maximum(unseen - copies, 0).T
    if turn.starter is not None:
        spare = spare * (np.arange(13)[:, None] == rank_of(turn.starter))
    return Worlds(np.arange(len(copies)), spare / np.maximum(spare.sum(axis=0), 1))


def possible_starters(turn: Turn) -> np.ndarray:
    """[starter]: its chance before the cut, or 0 if I know that it was not cut."""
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
    """[starter]: what my keep shows."""
    return np.asarray(hand_scores(holdings_of([turn.keep], turn.knows_suits(turn.keep)))[0])


class WinChance:
    """The payoff for the game. `position` is the score now."""

    def __init__(
        self, turn: Turn, opponent: Opponent, position: Position, worlds: Worlds, extras: Extras
    ) -> None:
        rules = opponent.rules
        self.role, self._kept = rules.role_at(turn.seat), rules.kept
        self._needs, self._worlds, self._extras = position.needs(rules), worlds, extras
        shows = own_shows(possible_starters(turn), my_hand_scores(turn), _cribs(turn, opponent))
        board = win_after_show(opponent.board, self.role)[position.own :, position.opponent :]
        self._wins = {
            rank: self._after_my_show(shows[rank], board)
            for rank in np.flatnonzero(worlds.starters.any(axis=1)).tolist()
        }

    def is_decided(self, lines: Lines) -> np.ndarray:
        """Somebody has pegged out."""
        own, theirs = own_first(lines.pone, lines.dealer, self.role)
        return np.asarray((own >= np.intp(self._needs[0])) | (theirs >= np.intp(self._needs[1])))

    def __call__(self, ends: Lines) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        pegged_out = self.is_decided(ends)
        win = (own >= np.intp(self._needs[0])).astype(float)
        for rank, wins in self._wins.items():
            starter = self._worlds.starters[rank].take(ends.pair)
            shown = np.flatnonzero((starter > 0) & ~pegged_out)
            keep = self._worlds.keeps.take(ends.pair.take(shown))
            their_points = theirs.take(shown) + hand_points(self._kept)[:, rank].take(keep)
            cell = own.take(shown) * np.intp(wins.shape[1]) + their_points
            by_suits = (
                odds[rank].take(keep) * wins.take(cell + more) for more, odds in self._extras
            )
            win[shown] += starter.take(shown) * sum(by_suits)
        return win

    def _after_my_show(self, shows: np.ndarray, board: np.ndarray) -> np.ndarray:
        """[what I peg, what they peg and show]: my chance, over my hand and the crib."""
        wins = np.zeros((OWN_SPAN, THEIR_SPAN + _MOST_FROM_SUITS))
        for hand, crib in zip(*np.nonzero(shows), strict=True):
            own, theirs = (hand + crib, 0) if self.role == "dealer" else (hand, crib)
            wins += shows[hand, crib] * board[own:, theirs:][: wins.shape[0], : wins.shape[1]]
        return wins


def _cribs(turn: Turn, opponent: Opponent) -> np.ndarray:
    """[starter, points]: with my throw if I know it, or else an average crib."""
    if not turn.throw:
        return opponent.board.cribs.repeat(4, axis=0)
    dealt = Hand(turn.keep + turn.throw, turn.knows_suits(turn.keep + turn.throw))
    return _cribs_after(opponent, opponent.rules.role_at(turn.seat), dealt, turn.throw)


@kept_with_model(most=4)  # each card of a deal asks again
def _cribs_after(
    opponent: Opponent, role: Role, dealt: Hand, throw: tuple[Card, ...]
) -> np.ndarray:
    unseen = np.array(unseen_by_rank(dealt.cards))
    rest = rest_of_deal(opponent, role, unseen).crib
    cribs = crib_chances(holdings_of([throw], dealt.suited), dealt, unseen, rest).by_starter()
    if dealt.suited:
        return np.asarray(cribs[0])
    return np.asarray(cribs.reshape(13, 4, -1).mean(axis=1).repeat(4, axis=0))
