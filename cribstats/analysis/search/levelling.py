"""Puts the chances that a search finds level with how the play turns out between champions.

A best reply makes too much of its rival's quirks. But its order of the cards is kept, and each
card's chance stays the sum of those after their replies, which a player can see beside it.
"""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.estimate import odds_times
from cribstats.analysis.pegging.best_reply import Ends
from cribstats.analysis.winning.race import rounded_off

# No chance after a reply has its log odds moved by more. So what is all but sure stays so, though
# the network, which stands in for my later cards, may have fumbled it.
MOST_MOVED = 1


class ByReply(NamedTuple):
    """Each is [rank that I may lay, their move]."""

    shares: np.ndarray  # that they make it
    chances: np.ndarray  # mine, once they have

    @classmethod
    def of(cls, ends: Ends, by_line: np.ndarray) -> "ByReply":
        return cls(ends.by_reply(1), rounded_off(ends.mean_by_reply(by_line)))

    def summed(self, log_odds: np.ndarray | float = 0) -> np.ndarray:
        """[card]: its chance, with so much added to each reply's log odds."""
        return np.asarray((self.shares * odds_times(self.chances, np.exp(log_odds))).sum(axis=1))

    def levelled(self, level: float) -> np.ndarray:
        """[card]: its chance. All are scaled alike, to bring the best toward `level`."""
        chances = rounded_off(self.summed())
        if not 0 < chances.max() < 1:
            return chances
        least, most = (
            self.summed(moved)[chances > 0] / chances[chances > 0]
            for moved in (-MOST_MOVED, MOST_MOVED)
        )
        return np.asarray(chances * np.clip(level / chances.max(), least.max(), most.min()))

    def adding_up_to(self, told: np.ndarray) -> np.ndarray:
        """The `chances`, with each card's odds scaled together to make its own the one `told`."""
        log_odds = np.zeros((len(told), 1))
        for step in MOST_MOVED / 2 ** np.arange(1, 16):  # each halves the range that is left
            log_odds[:, 0] += step * np.sign((told - self.summed(log_odds)).round(5))
        return odds_times(self.chances, np.exp(log_odds))
