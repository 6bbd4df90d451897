"""Par holes: where a player should stand to count out first."""

import numpy as np

from cribstats.models.board import Board
from cribstats.rules import Role


def par_holes(board: Board, role: Role = "dealer") -> list[int]:
    """Those that are on the board, lowest first."""
    return [hole for hole in _pars(board, role) if hole > 0]


def to_par(board: Board, role: Role, score: int) -> int:
    """How many holes a player is past the nearest par: a negative number if short of it."""
    return min((score - hole for hole in _pars(board, role)), key=abs)


def _pars(board: Board, role: Role) -> list[int]:
    """The lowest holes from which a dealer is likelier than not to be out on counting first as
    pone: in the next deal, or two deals later, and so on back to before the first hole.

    Pone deals next, so is at par if an average hand and pegging will reach one, or the last hole.
    """
    both_deals = np.convolve(board.gains.sum(axis=0), board.gains.sum(axis=1))
    target, scored = len(board.chances), both_deals
    holes = [target]
    while holes[0] > 0:
        holes.insert(0, target - int(np.searchsorted(scored.cumsum(), 0.5)))
        scored = np.convolve(scored, both_deals)
    if role == "dealer":
        return holes[:-1]
    average = round(board.gains.sum(axis=1) @ np.arange(len(board.gains)))
    return [hole - average for hole in holes]
