"""Par holes: where a player should stand to count out first, or to escape a skunk."""

import numpy as np

from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, Board
from cribstats.models.opponents import Opponent
from cribstats.position import Position
from cribstats.rules import TWO_SEATS, Role


def par_holes(board: Board, role: Role = "dealer") -> list[int]:
    """Those that are on the board, lowest first."""
    return [hole for hole in _pars(board, role) if hole > 0]


def to_par(board: Board, role: Role, score: int) -> int:
    """How many holes a player is past the nearest par: a negative number if short of it."""
    return min((score - hole for hole in _pars(board, role)), key=abs)


def skunk_holes(opponent: Opponent, position: Position) -> tuple[int, int]:
    """The lowest holes from which the one behind, as dealer and as pone, is likelier than not to
    escape a skunk."""
    lead = max(position)
    my_roles = TWO_SEATS if position.own >= position.opponent else TWO_SEATS[::-1]
    pone_leads, dealer_leads = (opponent.board_as(role).chances for role in my_roles)
    skunked = pone_leads[lead, :, PONE_SKUNKS], dealer_leads[:, lead, DEALER_SKUNKS]
    dealer, pone = (int(np.argmax(chances < 0.5)) for chances in skunked)
    return dealer, pone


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
