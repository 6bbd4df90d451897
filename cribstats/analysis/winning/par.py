"""Par holes: where a dealer should stand to count out first."""

import numpy as np

from cribstats.models.board import Board


def par_holes(board: Board) -> list[int]:
    """The lowest holes from which a dealer is likelier than not to be out on counting first as
    pone: in the next deal, or two deals later, and so on."""
    both_deals = np.convolve(board.gains.sum(axis=0), board.gains.sum(axis=1))
    holes, scored = [], both_deals
    while (hole := len(board.chances) - int(np.searchsorted(scored.cumsum(), 0.5))) > 0:
        holes.append(hole)
        scored = np.convolve(scored, both_deals)
    return holes[::-1]
