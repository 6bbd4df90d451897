"""What each end of a game is worth. Rankings, results and matches all take it from here."""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    import numpy as np

Chance = TypeVar("Chance", float, "np.ndarray")


class Stakes(NamedTuple):
    """What I get for each of the four ends. A double skunk counts as a skunk."""

    win: int
    skunk: int
    loss: int
    skunked: int

    def of_game(self, won: bool, by_a_skunk: bool) -> int:
        if won:
            return self.skunk if by_a_skunk else self.win
        return self.skunked if by_a_skunk else self.loss

    def worth(self, win: Chance, skunk: Chance, skunked: Chance) -> Chance:
        """What I can expect, from my chances. That of a `win` includes wins by a skunk.

        >>> GAME_POINTS.worth(win=0.5, skunk=0.25, skunked=0.1)
        1.25
        """
        plain: Chance = self.loss + (self.win - self.loss) * win
        worth: Chance = (
            plain + (self.skunk - self.win) * skunk + (self.skunked - self.loss) * skunked
        )
        return worth


WINS = Stakes(win=1, skunk=1, loss=0, skunked=0)
GAME_POINTS = Stakes(win=2, skunk=3, loss=0, skunked=0)  # as in a tournament
STAKES = {"win": WINS, "game_points": GAME_POINTS}  # by the column that each gives

# What one point is worth to the champion in a throw, in games, beyond what it does to win this one.
# It is too little to sway an open game, and keeps the champion throwing sensibly in a decided one.
A_POINT = 1e-4
