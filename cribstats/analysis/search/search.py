"""What each card that I may lay is worth, if I answer perfectly from here on."""

import numpy as np

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.best_reply import Beliefs, BestReply, NetPoints, Payoff
from cribstats.analysis.pegging.lines import hands_on_turn, moved
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.rivals import their_holdings
from cribstats.analysis.search.settings import SearchSettings
from cribstats.analysis.winning.after_play import WinChance
from cribstats.position import Position, own_first


class Search:
    """From one turn of mine: for the game at `position`, the score now, or else for points."""

    def __init__(
        self,
        forecaster: Forecaster,
        turn: Turn,
        position: Position | None,
        settings: SearchSettings,
    ) -> None:
        self._engine, self._policy = forecaster.engine, forecaster.opponent.play_policy
        self._seat, self._role = turn.seat, forecaster.opponent.rules.role_at(turn.seat)
        worlds, beliefs = their_holdings(forecaster, turn, position, settings)
        self._beliefs = sample_holdings(beliefs, settings)
        self._payoff: Payoff = NetPoints(self._role)
        if position is not None:
            averaged = settings.suits != "counted"
            self._payoff = forecaster.after_play(
                turn, position, worlds, averaged, settings.for_points
            )

    def tree(self) -> BestReply:
        """The whole search, with their replies and my answers. It is always done in numpy."""
        return BestReply(self._policy, self._beliefs, self._role, self._payoff)

    def values(self) -> np.ndarray:
        """[rank that I may lay, lowest first]: its worth, by the forecaster's engine."""
        beliefs, payoff = self._beliefs, self._payoff
        mostly_solved = beliefs.strategy is None or beliefs.reply_only
        can_compile = mostly_solved and self._engine.compiled
        if can_compile and isinstance(payoff, WinChance) and payoff.knows_the_starter:
            return self._compiled_values(payoff)
        return np.asarray(self.tree().believed)

    def _compiled_values(self, payoff: WinChance) -> np.ndarray:
        from cribstats.analysis.pegging import compiled_lines

        front, scratch = self._beliefs.front, compiled_lines.scratch()
        mine, theirs = own_first(front.pone_hand, front.dealer_hand, self._role)
        options = compiled_lines.best_reply(
            compiled_lines.play_arrays(self._policy),
            scratch,
            (self._seat, int(mine[0]), int(front.state[0]), int(front.offset[0])),
            payoff.needs,
            theirs,
            front.lines.chance,
            self._their_replies(),
            *payoff.as_tables(front.lines.pair),
            float(payoff.for_points),
        )
        return scratch.shares[:options].copy()

    def _their_replies(self) -> np.ndarray:
        """[my option, holding, their option]: its chance. It is empty for the solved strategy."""
        policy, front, strategy = self._policy, self._beliefs.front, self._beliefs.strategy
        if strategy is None:
            return np.zeros((0, 0, 0))
        hand, holdings = hands_on_turn(policy, front), len(front.state)
        options = int(policy.choices(front.state[:1], hand[:1])[0])
        option, line = np.indices((options, holdings)).reshape(2, -1)
        ahead = moved(policy, front.pick(line), hand.take(line), option).front
        replying = policy.machine.turn.take(ahead.state) == 1 - self._seat
        chances = strategy(ahead, replying & ~np.asarray(self._payoff.is_decided(ahead.lines)))
        return np.ascontiguousarray(chances.reshape(options, holdings, -1), float)


def sample_holdings(beliefs: Beliefs, settings: SearchSettings) -> Beliefs:
    """The hands that they may hold, cut down to those that are to be searched.

    If there are more than `most_holdings`, that many are drawn in proportion to their chances.
    """
    lines, most, any_holding = beliefs.front.lines, settings.most_holdings, settings.any_holding
    if most is None:
        return beliefs
    chances = lines.chance
    if any_holding:
        chances = chances * (1 - any_holding + any_holding * beliefs.to_anything.take(lines.pair))
    chances = chances * (chances * len(chances) > settings.rare_holding)
    if np.count_nonzero(chances) > most:  # at even steps, so that no chance is needed
        chances = np.diff(np.rint(chances.cumsum() * most), prepend=0) / most
    return beliefs._replace(front=beliefs.front.with_chances(chances).pick(np.flatnonzero(chances)))
