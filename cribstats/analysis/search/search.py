"""What each card that I may lay is worth, if I answer perfectly from here on."""

from functools import cached_property

import numpy as np

from cribstats.analysis.engine import PLAIN
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Outcome, unproven
from cribstats.analysis.pegging.best_reply import Beliefs, BestReply, NetPoints
from cribstats.analysis.pegging.lines import hands_on_turn, join_fronts, moved, step
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.levelling import ByReply
from cribstats.analysis.search.rivals import Stranger, rival_for
from cribstats.analysis.search.settings import TREMBLES_WITH, SearchSettings
from cribstats.analysis.winning.after_play import GameWorth, LineChances
from cribstats.analysis.winning.race import rounded_off
from cribstats.models.play_machine import OVER
from cribstats.position import Position, own_first
from cribstats.rules import TWO_SEATS
from cribstats.stakes import USUAL_STAKES, Stakes


class Search:
    """From one turn of mine: for the game at `position`, the score now, or else for points.

    Each array that it gives is [rank that I may lay, lowest first].
    """

    def __init__(
        self,
        forecaster: Forecaster,
        turn: Turn,
        position: Position | None,
        settings: SearchSettings,
        stakes: Stakes = USUAL_STAKES,
    ) -> None:
        self._stakes = stakes
        self._forecaster, self._turn, self._position = forecaster, turn, position
        self._policy, self._role = forecaster.opponent.play_policy, TWO_SEATS[turn.seat]
        self._rival = rival = rival_for(forecaster.opponent, turn, position, settings)
        self._averaged, self._beliefs = settings.suits != "counted", rival.beliefs
        if isinstance(rival, Stranger):
            self._beliefs = self._beliefs._replace(replies=rival.replies)
        elif settings.most_holdings:
            self._beliefs = sample_holdings(
                self._beliefs, settings.most_holdings, settings.rare_holding
            )
        if turn.their_cards_left <= TREMBLES_WITH:
            self._beliefs = self._beliefs._replace(tremble=settings.tremble)

    def for_points(self) -> BestReply:
        """The whole search for my pegging less theirs, whatever the score."""
        return BestReply(self._policy, self._beliefs, self._role, NetPoints(self._role))

    def for_the_game(self) -> BestReply:
        """The whole search for what the game is worth at the stakes."""
        return BestReply(self._policy, self._beliefs, self._role, self.payoff)

    def outcome(self, tree: BestReply, by_line: LineChances) -> Outcome:
        """The chances that are to be told, from the search `for_the_game` and those at its ends.

        In a contest's endgame, with much of the play to come, they are levelled.
        """
        rival, turn = self._rival, self._turn
        chances = rounded_off(Outcome(self._role, *map(tree.ends.mean, by_line[:3])).contests())
        if self.is_complete:
            return Outcome.of_contests(self._role, chances)
        if isinstance(rival, Stranger):
            fought = Outcome(self._role, *by_line[:3]).contests()[rival.contest]
            best = chances[rival.contest].max()
            played_out = self._between_champions(rival, int(chances[rival.contest].argmax()))
            level = best + rival.network_share * (played_out - best)
            chances[rival.contest] = ByReply.of(tree.ends, fought).levelled(level)
        scored = np.array([turn.points_for(rank) for rank in turn.playable])
        needs = self.payoff.needs - np.array(self._forecaster.opponent.rules.head_starts)
        settled = (scored >= needs[:, :1]) | (needs[:, 1:] <= 0)
        return Outcome.of_contests(self._role, np.where(settled, chances, unproven(chances)))

    @property
    def is_complete(self) -> bool:
        """Whether it follows every card that they may lay, and so can prove a certainty."""
        return bool(self._beliefs.tremble) or not self._turn.their_cards_left

    def worths(self) -> np.ndarray:
        """The values of the search `for_the_game` alone, by the forecaster's engine."""
        engine = self._forecaster.engine if self.payoff.knows_the_starter else PLAIN
        return engine.either(self._compiled_worths, lambda: self.for_the_game().values)

    def _compiled_worths(self) -> np.ndarray:
        from cribstats.analysis.pegging import compiled_lines

        payoff, front, scratch = self.payoff, self._beliefs.front, compiled_lines.scratch()
        mine, theirs = own_first(front.pone_hand, front.dealer_hand, self._role)
        options = compiled_lines.best_reply(
            compiled_lines.play_arrays(self._policy),
            scratch,
            (self._turn.seat, int(mine[0]), int(front.state[0]), int(front.offset[0])),
            (*payoff.needs, payoff.to_safety),
            theirs,
            front.lines.chance,
            self._beliefs.replies,
            float(self._beliefs.tremble),
            self._beliefs.their_need,
            *payoff.as_tables(front.lines.pair),
            payoff.for_points,
        )
        return scratch.shares[:options].copy()

    @cached_property
    def payoff(self) -> GameWorth:
        assert self._position
        return self._forecaster.after_play(
            self._turn, self._position, self._rival.worlds, self._averaged, self._stakes
        )

    def _between_champions(self, rival: Stranger, option: int) -> float:
        """My chance in their contest after this card, if they are a champion and the network lays
        all the rest."""
        policy, front, ends = self._policy, rival.as_champion, []
        front = moved(
            policy, front, hands_on_turn(policy, front), np.full_like(front.state, option)
        ).front
        champions = np.ones(len(rival.worlds.keeps))
        while len(front.state):
            stops = (policy.machine.turn.take(front.state) == OVER) | self.payoff.is_decided(
                front.lines
            )
            ends.append(front.pick(np.flatnonzero(stops)))
            front = front.pick(np.flatnonzero(~stops))
            chances = rival.cards(front, np.ones(len(front.state), bool), champions)
            front = step(policy, front, chances).front
        lines = join_fronts(ends).lines
        chances = Outcome(self._role, *self.payoff.chances(lines)[:3]).contests()
        return float(lines.chance @ chances[rival.contest])


def sample_holdings(beliefs: Beliefs, most: int, rare: float) -> Beliefs:
    """At most `most` of the hands that they may hold, drawn in proportion to their chances.

    Those with less than `rare` times the average chance are left out.
    """
    chances = beliefs.front.lines.chance
    chances = chances * (chances * len(chances) > rare)
    if np.count_nonzero(chances) > most:  # at even steps, so that no chance is needed
        chances = np.diff(np.rint(chances.cumsum() * most), prepend=0) / most
    return beliefs._replace(front=beliefs.front.with_chances(chances).pick(np.flatnonzero(chances)))
