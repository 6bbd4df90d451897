"""What a champion across the table knows and I do not: its keep, and what that keep shows."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.knowledge import Knowledge, Side, side_that_keeps
from cribstats.analysis.pegging.their_hands import any_keep
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.settings import MOST_WORLDS
from cribstats.analysis.winning.after_play import (
    Worlds,
    each_keep,
    my_hand_scores,
    possible_starters,
)
from cribstats.cards import rank_of, ranks_of
from cribstats.models.champion import Champion
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import FIRST, hand_number
from cribstats.position import Position, by_seat
from cribstats.rules import TWO_SEATS
from cribstats.scoring.tables import hand_points


class Hidden(NamedTuple):
    """Each array is [world]."""

    turn: Turn
    worlds: Worlds
    shares: np.ndarray  # of its keep's chance
    starters: np.ndarray  # the rank that they peg by
    mine: Side
    theirs: Side

    def spread(self, by_keep: np.ndarray) -> np.ndarray:
        """[world]: each keep's chance, shared among its worlds."""
        return np.asarray(by_keep.take(self.worlds.keeps) * self.shares)

    def known_at(self, position: Position) -> Knowledge:
        """A deal for each world, at this score."""
        role = TWO_SEATS[self.turn.seat]
        scores = np.array(by_seat(*position, role))[:, None]
        return Knowledge.of(*by_seat(self.mine, self.theirs, role), scores, self.starters)


def hidden_from_me(champion: Champion, opponent: Opponent, turn: Turn) -> Hidden:
    """The worlds that the cards allow. In each, their hand has its likeliest flush and nobs."""
    worlds, shares, starters = _worlds(turn)
    kept, keeps = len(turn.keep), worlds.keeps
    points, chances = zip(*turn.their_suits(opponent).extras, strict=True)
    likeliest = np.argmax([chance[starters, keeps] for chance in chances], axis=0)
    shows = hand_points(kept)[keeps, starters] + np.take(points, likeliest)
    theirs = side_that_keeps(champion, FIRST[kept] + keeps, starters, shows)

    cut = possible_starters(turn).reshape(13, 4).argmax(axis=1) + np.arange(0, 52, 4)  # by rank
    my_keep = np.full(len(keeps), hand_number(ranks_of(turn.keep)))
    mine = side_that_keeps(champion, my_keep, starters, my_hand_scores(turn)[cut[starters]])
    return Hidden(turn, worlds, shares, starters, mine, theirs)


def _worlds(turn: Turn) -> tuple[Worlds, np.ndarray, np.ndarray]:
    """The worlds, each one's share of its keep's chance, and the starter that it pegs by.

    The champion knows its hand's points, so with the starter unknown a keep is several worlds:
    from the starters that help it least to those that help it most.
    """
    kept, (_, chances) = len(turn.keep), each_keep(turn)
    keeps = turn.their_possible_keeps
    keeps = keeps[any_keep(turn).take(keeps) > 0]
    if turn.starter is not None:
        cut = np.full(len(keeps), rank_of(turn.starter))
        return Worlds(keeps, chances.take(keeps, axis=1)), np.ones(len(keeps)), cut
    groups = min(MOST_WORLDS[turn.seat] // max(len(keeps), 1), 13)
    by_help = np.argsort(hand_points(kept)[keeps], axis=1, kind="stable")  # [keep, place]: ranks
    chances = np.take_along_axis(chances.T[keeps], by_help, axis=1)

    # [group, keep, place]
    parts = chances * (np.arange(13) * groups // 13 == np.arange(groups)[:, None, None])
    group, keep = np.nonzero(parts.any(axis=2))
    parts, ranks = parts[group, keep], by_help[keep]
    shares, worlds = parts.sum(axis=1), np.arange(len(keep))
    middle = (parts.cumsum(axis=1) < shares[:, None] / 2).sum(axis=1)
    starters = np.zeros((13, len(worlds)))
    starters[ranks, worlds[:, None]] = parts / shares[:, None]
    return Worlds(keeps[keep], starters), shares, ranks[worlds, middle]
