"""My chance of winning once the play is over, and only the show is left."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.beliefs.their_suits import ANY_SUITS, suit_extras
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import hand_scores, holdings_of, starter_chances
from cribstats.analysis.pegging.lines import Lines
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.race import OWN_SPAN, THEIR_SPAN, win_after_show
from cribstats.analysis.winning.shows import after_scoring, own_shows
from cribstats.cards import JACK, Card, Hand, rank_of, ranks_of, unseen_by_rank
from cribstats.combinatorics import rank_counts, set_number
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.position import Position, own_first
from cribstats.rules import Role
from cribstats.scoring.tables import SCORES, hand_points

_MOST_FROM_SUITS = 6  # a flush of five, with nobs


class Worlds(NamedTuple):
    """What may be hidden from me. A line's `pair` picks one."""

    keeps: np.ndarray  # [world]: theirs
    starters: np.ndarray  # [starter's rank, world]: its chance, given the world


def each_keep(turn: Turn) -> Worlds:
    """A world for each keep, with every starter that could have been cut beside it."""
    return _each_keep(len(turn.keep), turn.keep + turn.throw, turn.starter)


@lru_cache(4)  # each card of a deal asks again
def _each_keep(kept: int, dealt: tuple[Card, ...], starter: Card | None) -> Worlds:
    unseen, copies = unseen_by_rank(dealt), rank_counts(kept)
    spare = np.zeros((13, len(copies)))
    for rank in range(13) if starter is None else [rank_of(starter)]:
        spare[rank] = np.maximum(unseen[rank] - copies[:, rank], 0)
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
    """The payoff for the game: my chance of winning, plus `for_points` for each point that I net.

    `position` is the score now. With `averaged` it is quicker: the crib is the usual one for my
    throw, whatever I have kept, and their flush and nobs are as usual, whatever they have shown.
    """

    def __init__(
        self,
        turn: Turn,
        opponent: Opponent,
        position: Position,
        worlds: Worlds,
        averaged: bool = False,
        for_points: float = 0,
    ) -> None:
        rules = opponent.rules
        self.role, self._kept = rules.role_at(turn.seat), rules.kept
        self.needs, self.for_points, self._worlds = position.needs(rules), for_points, worlds
        their_role = rules.role_at(1 - turn.seat)
        self._extras = (
            suit_extras(opponent, their_role, ANY_SUITS)
            if averaged
            else turn.their_suits(opponent).extras
        )
        board = win_after_show(opponent.board, self.role)[position.own :, position.opponent :]
        self._board, self._shows = board, _my_shows(opponent, turn.at_the_lead(), averaged)
        self._wins = self._tables(board)

    def is_decided(self, lines: Lines) -> np.ndarray:
        """Somebody has pegged out."""
        own, theirs = own_first(lines.pone, lines.dealer, self.role)
        return np.asarray((own >= np.intp(self.needs[0])) | (theirs >= np.intp(self.needs[1])))

    def __call__(self, ends: Lines) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        return np.asarray(self.wins(ends) + self.for_points * (own - theirs))

    def wins(self, ends: Lines) -> np.ndarray:
        """The chance of winning alone."""
        return self._looked_up(self._wins, ends)

    def out_in_this_deal(self, ends: Lines) -> tuple[np.ndarray, np.ndarray]:
        """The chances that I am out first by the end of the show, and that they are."""
        me, them = np.indices(self._board.shape) >= np.reshape(self.needs, (2, 1, 1))
        firsts = (me, them & ~me) if self.role == "pone" else (me & ~them, them)
        won, lost = (self._tables(first.astype(float)) for first in firsts)
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        in_the_show = self._looked_up(lost, ends) * (own < np.intp(self.needs[0]))
        return self._looked_up(won, ends), in_the_show + (theirs >= np.intp(self.needs[1]))

    def _tables(self, board: np.ndarray) -> dict[int, np.ndarray]:
        """By the starter's rank."""
        return {rank: _after_my_show(each, board, self.role) for rank, each in self._shows.items()}

    def _looked_up(self, tables: dict[int, np.ndarray], ends: Lines) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        pegged_out = self.is_decided(ends)
        win = (own >= np.intp(self.needs[0])).astype(float)
        for rank, wins in tables.items():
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

    @property
    def knows_the_starter(self) -> bool:
        return len(self._wins) == 1

    def as_tables(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chance of winning for compiled code, if it `knows_the_starter`: for each of these
        worlds, rows of (their hand's points, chance); and [my pegging, all their points]."""
        ((rank, wins),), keeps = self._wins.items(), self._worlds.keeps.take(pairs)
        shows = np.empty((len(pairs), len(self._extras), 2))
        shows[..., 0] = hand_points(self._kept)[keeps, rank, None] + [n for n, _ in self._extras]
        for way, (_, odds) in enumerate(self._extras):
            shows[:, way, 1] = odds[rank].take(keeps)
        return shows, wins


def _after_my_show(shows: np.ndarray, board: np.ndarray, role: Role) -> np.ndarray:
    """[what I peg, what they peg and show]: my chance, over my hand and the crib."""
    wins = np.zeros((OWN_SPAN, THEIR_SPAN + _MOST_FROM_SUITS))
    for hand in np.flatnonzero(shows.any(axis=1)).tolist():
        if role == "dealer":
            ahead = board[hand : hand + OWN_SPAN + SCORES, : wins.shape[1]]
            wins += after_scoring(shows[hand], OWN_SPAN) @ ahead
        else:
            ahead = board[hand : hand + OWN_SPAN, : wins.shape[1] + SCORES]
            wins += ahead @ after_scoring(shows[hand], wins.shape[1]).T
    return wins


@kept_with_model(most=4)  # each card of a deal asks again
def _my_shows(opponent: Opponent, turn: Turn, averaged: bool) -> dict[int, np.ndarray]:
    """For each rank that the starter may have, the chance of [my hand's points, the crib's]."""
    starters = possible_starters(turn)
    shows = own_shows(starters, my_hand_scores(turn), _cribs(turn, opponent, averaged))
    return {rank: shows[rank] for rank in range(13) if starters[4 * rank :][:4].any()}


def _cribs(turn: Turn, opponent: Opponent, averaged: bool) -> np.ndarray:
    """[starter, points]: with my throw if I know it, or else an average crib."""
    if not turn.throw:
        return opponent.board.cribs.repeat(4, axis=0)
    if averaged and (champion := opponent.champion):
        usual = champion.averages.cribs[turn.seat, set_number(ranks_of(turn.throw))]
        return np.asarray(usual.repeat(4, axis=0), float)
    dealt = Hand(turn.keep + turn.throw, turn.knows_suits(turn.keep + turn.throw))
    unseen = np.array(unseen_by_rank(dealt.cards))
    rest = rest_of_deal(opponent, opponent.rules.role_at(turn.seat), unseen).crib
    cribs = crib_chances(holdings_of([turn.throw], dealt.suited), dealt, unseen, rest).by_starter()
    if dealt.suited:
        return np.asarray(cribs[0])
    return np.asarray(cribs.reshape(13, 4, -1).mean(axis=1).repeat(4, axis=0))
