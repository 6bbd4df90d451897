"""Par holes: where a dealer should stand to count out first."""

import numpy as np

from cribstats.models.board import Board
from cribstats.rules import Role


def par_holes(board: Board) -> list[int]:
    """The lowest holes from which a dealer is likelier than not to be out on counting first as
    pone: in the next deal, or two deals later, and so on."""
    both_deals = np.convolve(board.gains.sum(axis=0), board.gains.sum(axis=1))
    holes, scored = [], both_deals
    while (hole := len(board.chances) - int(np.searchsorted(scored.cumsum(), 0.5))) > 0:
        holes.append(hole)
        scored = np.convolve(scored, both_deals)
    return holes[::-1]


def par_holes_for(board: Board, role: Role) -> list[int]:
    """Pone deals next, so is at par if an average hand and pegging will reach a dealer's par hole,
    or the last hole."""
    if role == "dealer":
        return par_holes(board)
    average = round(board.gains.sum(axis=1) @ np.arange(len(board.gains)))
    return [hole - average for hole in [*par_holes(board), len(board.chances)]]


def to_par(board: Board, role: Role, score: int) -> int:
    """How many holes a player is past the nearest par: a negative number if short of it."""
    return min((score - hole for hole in par_holes_for(board, role)), key=abs)
