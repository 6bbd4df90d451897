"""Forecasts the chance of winning, before a deal or after a throw.

A throw's chances come from the count, in `winning/`. Against a champion, its solved last deals and
its throw network take over by degrees in the endgame, with the weight from `network_weights_at`.

A game is three contests, as `Rules.head_starts` says: to win, to skunk, and to escape a skunk.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.tables import attention_by_contest
from cribstats.analysis.champion.throws import endings_by_count_and_network, wins_by_network
from cribstats.analysis.discard import ThrowValues
from cribstats.analysis.outcome import Endings, Outcome, unproven
from cribstats.analysis.winning.count import Count, Scores, count_deal, dealer_wins, endings
from cribstats.cards import Card
from cribstats.models.champion import Champion
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, PONE, seat_of
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import Role, Rules

Score = np.ndarray | int  # one, or many

# The champion cannot tell apart chances that are nearer than this to a certainty. So they tie, and
# points decide.
SUREST_THROW = 2e-4
_ROWS_AT_ONCE = 8  # of a map's scores, which the network is asked about together


class Forecaster(NamedTuple):
    """Forecasts against one opponent. Each is from my side, and `position` has my score first."""

    opponent: Opponent

    def before_deal(self, position: Position, role: Role) -> Outcome:
        results = self.opponent.board_as(role).chances[by_seat(*position, role)]
        return Outcome.of_dealer(results).seen_by(role)

    def after_throw(
        self,
        values: ThrowValues,
        position: Position,
        places: Sequence[int] | None = None,
        cut: Sequence[Card] | None = None,
    ) -> Outcome:
        """Returns my chances of a win and of each skunk after each throw (or those at `places`), on
        any starter or one in `cut`."""
        count = count_deal(values, places, cut)
        chances = self.contests(count, _one_score(position, values.role), values.role)
        return Outcome.of_contests("dealer", chances[:, 0, 0]).seen_by(values.role)

    def after_throw_everywhere(self, values: ThrowValues) -> Outcome:
        """Returns my chances to win, to skunk and to be skunked after each throw at every score, as
        [my score, their score, throw]. The `map` command picks each score's best throw from
        them."""
        holes = np.arange(self.opponent.rules.target)
        chances = self.contests(count_deal(values), Scores(holes, holes), values.role)
        chances = chances if values.role == "pone" else chances.swapaxes(1, 2)
        return Outcome.of_contests("dealer", chances).seen_by(values.role)

    def endings(self, values: ThrowValues, place: int, position: Position, win: float) -> Endings:
        """Returns the chance of each way that the game may end after one throw, such as pegging
        out. The ways to win add up to the throw's chance, `win`."""
        count, scores = count_deal(values, [place]), _one_score(position, values.role)
        if weight := self.endgame_weight(position):
            counted, judged = endings_by_count_and_network(self.champion, count, scores)
            chances = counted + weight * (judged - counted)
        else:
            later = Outcome.of_dealer(self.opponent.board_after(values.role)).win
            chances = endings(count, scores, later)[:, :, 0, 0, 0] @ count.chances[0]
        # The network's `win` ties with others near a certainty, so each side is scaled to it.
        sides = np.array(own_first(chances[PONE], chances[DEALER], values.role))
        sides *= [[win], [1 - win]] / np.maximum(sides.sum(axis=1, keepdims=True), 1e-300)
        return Endings(*sides.ravel().round(11).tolist())

    def contests(self, count: Count, scores: Scores, role: Role) -> np.ndarray:
        """Returns the dealer's chance to win, to skunk and to escape a skunk (the three contests)
        after each throw, as [contest, pone's score, dealer's score, throw].

        Each is worked out from the distributions of points in `count`, and in the endgame is
        blended with the throw network's forecast.
        """
        rules = self.opponent.rules
        later = Outcome.of_dealer(self.opponent.board_after(role)).contests()
        # Like the results, the weights and the head starts are from the dealer's side.
        weights = self.network_weights(scores.dealer, scores.pone[:, None], "dealer")

        @cache  # on a map, the three contests meet the same scores
        def judged(pone: tuple[int, ...], dealer: tuple[int, ...]) -> np.ndarray:
            bands = np.split(np.array(pone), range(_ROWS_AT_ONCE, len(pone), _ROWS_AT_ONCE))
            wins = np.concatenate(
                [wins_by_network(self.champion, count, Scores(b, np.array(dealer))) for b in bands]
            )
            return unproven(np.where(abs(wins - 0.5) > 0.5 - SUREST_THROW, wins.round(), wins))

        chances = []
        for contest, (dealer_start, pone_start) in enumerate(rules.head_starts):
            goals = rules.target - pone_start, rules.target - dealer_start
            wins = dealer_wins(count, scores, later[contest], goals)
            if (weight := weights[contest]).any():
                rows, columns = (np.flatnonzero(weight.any(axis=other)) for other in (1, 0))
                pone, dealer = scores.pone[rows] + pone_start, scores.dealer[columns] + dealer_start
                late = np.ix_(rows, columns)
                wins[late] = _blended(wins[late], judged(tuple(pone), tuple(dealer)), weight[late])
            chances.append(wins)
        return np.array(chances)

    def chance_of_last_deal(self, position: Position, role: Role) -> float:
        """Returns the chance that an average deal from this score ends the game. Coaching uses it
        to tell whether a choice was made late in the game."""
        pone, dealer = by_seat(*position.needs(self.opponent.rules), role)
        return float(1 - self.opponent.board_as(role).gains[:pone, :dealer].sum())

    def contest_played_for(self, position: Position, role: Role) -> int:
        """Which result a champion plays for here: 0 to win, 1 to skunk, 2 to escape a skunk. It is
        the one in which a point is worth most."""
        if not self.opponent.plays_to_score:
            return 0
        attention = attention_by_contest(self.champion, self.opponent.rules)
        return int(attention[:, seat_of(role), *position].argmax())

    @property
    def champion(self) -> Champion:
        champion = self.opponent.champion
        assert champion, "only an opponent who plays to the score has an endgame"
        return champion

    def network_weights(self, own: Score, theirs: Score, role: Role) -> np.ndarray:
        """Returns how far the champion's neural networks replace the plain calculation at these
        scores, from 0 to 1, in the forecasts of a win, a skunk and an escape from one. All three
        are 0 if the opponent does not play to the score."""
        if not self.opponent.plays_to_score:
            return np.zeros((3, *np.broadcast(own, theirs).shape))
        return network_weights_at(self.champion, self.opponent.rules, own, theirs, role)

    def endgame_weight(self, position: Position) -> float:
        """Returns how far the champion's neural networks replace the plain calculation of the
        chance of winning at this score: 0 before the endgame, rising to 1 near the end. It is 0 if
        the opponent does not play to the score."""
        return float(self.champion.weight_at(*position)) if self.opponent.plays_to_score else 0


def network_weights_at(
    champion: Champion, rules: Rules, own: Score, theirs: Score, role: Role
) -> np.ndarray:
    """Returns how far the champion's neural networks replace the plain calculation at these scores,
    from 0 to 1. The first axis is the result that is forecast: a win, a skunk or an escape from
    one.

    The networks assume that both sides play for the result that they forecast. Nobody plays for a
    skunk while the game itself is in doubt, so there their weight is scaled down.
    """
    scores = [(own + mine, theirs + other) for mine, other in rules.head_starts]
    weights = np.array(
        [champion.weight_at(*at) * (np.maximum(*at) < rules.target) for at in scores]
    )
    if weights[1:].any():
        weights[1:] *= attention_by_contest(champion, rules)[1:, seat_of(role), own, theirs]
    return np.asarray(weights)


def _blended(counted: np.ndarray, judged: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Returns each throw's chance of winning, moved from the plain calculation (`counted`) toward
    the neural network's forecast (`judged`) by a `weight` from 0 to 1. A result that the
    calculation proves certain stays so."""
    in_doubt = (counted > 0) & (counted < 1)
    return np.asarray(counted + in_doubt * weight[..., None] * (judged - counted))


def _one_score(position: Position, role: Role) -> Scores:
    return Scores(*(np.array([score]) for score in by_seat(*position, role)))
