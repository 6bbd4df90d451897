"""A board's results, which are the dealer's, as the figures of my own side."""

import numpy as np

from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, WIN
from cribstats.position import own_first
from cribstats.rules import Role

Chances = dict[str, np.ndarray]  # by column name: win, game_points, skunk and skunked


def own_chances(results: np.ndarray, role: Role) -> Chances:
    """From [..., result]."""
    win, _ = own_first(1 - results[..., WIN], results[..., WIN], role)
    skunk, skunked = own_first(results[..., PONE_SKUNKS], results[..., DEALER_SKUNKS], role)
    return {"win": win, "game_points": 2 * win + skunk, "skunk": skunk, "skunked": skunked}
