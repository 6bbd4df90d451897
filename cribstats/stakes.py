"""What each end of a game is worth. Rankings, results and matches all take it from here."""

from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    import numpy as np

Chance = TypeVar("Chance", float, "np.ndarray")


class Stakes(NamedTuple):
    """What I get for each of the four ways a game can end. A double skunk counts as a skunk."""

    win: float
    skunk: float
    loss: float
    skunked: float
    spread: float = 0  # and for each point that I score more than they do

    def of_game(self, won: bool, by_a_skunk: bool) -> float:
        if won:
            return self.skunk if by_a_skunk else self.win
        return self.skunked if by_a_skunk else self.loss

    @property
    def prizes(self) -> tuple[float, float, float]:
        """The extra reward for winning, for skunking them as well, and for escaping a skunk.

        They weight the chances of those three outcomes in an expected reward.
        """
        return self.win - self.loss, self.skunk - self.win, self.loss - self.skunked

    def worth(self, win: Chance, skunk: Chance, skunked: Chance) -> Chance:
        """My expected reward, given my chances. The chance of a `win` includes wins by a skunk.

        >>> GAME_POINTS.worth(win=0.5, skunk=0.25, skunked=0.1)
        1.25
        """
        for_a_win, for_a_skunk, for_escaping = self.prizes
        worth: Chance = self.loss + for_a_win * win + for_a_skunk * skunk - for_escaping * skunked
        return worth


WINS = Stakes(win=1, skunk=1, loss=0, skunked=0)
GAME_POINTS = Stakes(win=2, skunk=3, loss=0, skunked=0)  # as in a tournament
NET_GAMES = Stakes(win=1, skunk=2, loss=-1, skunked=-2)  # as in a match
COLUMNS = {"win": WINS, "game_points": GAME_POINTS, "net_games": NET_GAMES}

# What `--by` plays for. Where a column gives nothing for a skunk, it weighs a hundredth of a win,
# so that a decided game is still played for something. Spread breaks ties in a tournament.
PLAYED_FOR = {
    "win": Stakes(win=1, skunk=1.01, loss=0, skunked=-0.01),
    "game_points": GAME_POINTS._replace(skunked=-0.02, spread=1e-5),
    "net_games": NET_GAMES,
}
USUAL_BY = "win"
# Per cent of games. Above this, the coach stops a player like `book` about twice a game.
COACH_ABOVE = 1.5
USUAL_STAKES = PLAYED_FOR[USUAL_BY]

# What one point is worth to the champion in a throw, in games, beyond what it does to win this one.
# It is too little to sway an open game, and keeps the champion throwing sensibly in a decided one.
A_POINT = 1e-4
