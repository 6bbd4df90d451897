"""Each throw's chance of winning the game, of giving a skunk and of taking one.

The sum over every line of a deal between experts serves until the endgame. There, against a
champion, its own forecast takes over by degrees.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cribstats.analysis.champion.estimate import Hands
from cribstats.analysis.champion.throws import throw_wins
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.warming import SCORED_THROWS
from cribstats.analysis.winning.race import blended, race_result
from cribstats.analysis.winning.results import Chances, own_chances
from cribstats.analysis.winning.throw_races import throw_races
from cribstats.cards import JACK, Card, cards_of_rank, ranks_of
from cribstats.combinatorics import set_number
from cribstats.models.champion import Champion
from cribstats.models.play_machine import seat_of
from cribstats.position import Position, by_seat
from cribstats.scoring.tables import SCORES

# The champion cannot tell apart chances that are nearer than this to a certainty. So they tie,
# and points decide.
_FINEST = 2e-4


def chances_after_throw(
    values: ThrowValues, position: Position, places: Sequence[int] | None = None
) -> Chances:
    """Each is [throw], for every throw or for those at `places`."""
    results = _between_experts(values, position, places)[None]
    results = _against(values, results, position.own, np.array([position.opponent]), places)
    return own_chances(results[0], values.role)


def chances_at_scores(values: ThrowValues, scores: Sequence[int]) -> Iterator[Chances]:
    """For each of the `scores` as mine, in turn. Each is [one of them as theirs, throw]."""
    races, onward, rules = throw_races(values), values.opponent.board.onward, values.opponent.rules
    for own in scores:
        seats = [by_seat(own, theirs, values.role) for theirs in scores]
        results = np.array([race_result(races, onward, *each, rules) for each in seats])
        yield own_chances(_against(values, results, own, np.array(scores), None), values.role)


def win_after_cut(
    values: ThrowValues, place: int, position: Position, starters: Sequence[Card], win: float
) -> float:
    """A throw's chance, which was `win`, once the starter is known to be one of these.

    It goes as far toward certain victory, or defeat, as the sum over lines does.
    """
    chances = np.zeros(52)
    chances[starters] = values.starters[starters]

    def summed(known: ThrowValues) -> float:
        results = _between_experts(known, position, [place])
        return float(own_chances(results, values.role)["win"][0])

    before, after = summed(values), summed(values._replace(starters=chances / chances.sum()))
    if after > before:
        return win + (1 - win) * (after - before) / (1 - before)
    return win * after / before if before else win


def _between_experts(
    values: ThrowValues, position: Position, places: Sequence[int] | None
) -> np.ndarray:
    """[throw, result], summed over every line."""
    places = list(places or range(len(values.throws)))
    if SCORED_THROWS.is_warm(len(places) / len(values.throws)):
        from cribstats.analysis.winning.many_races import throw_results

        return throw_results(values, position, places)
    opponent, scores = values.opponent, by_seat(*position, values.role)
    races = throw_races(values, places, position)
    return race_result(races, opponent.board.onward, *scores, opponent.rules)


def _against(
    values: ThrowValues,
    results: np.ndarray,
    own: int,
    theirs: np.ndarray,
    places: Sequence[int] | None,
) -> np.ndarray:
    """The `results[their score, throw, result]` between experts, as they are for this opponent."""
    champion = values.opponent.champion
    if champion is None:
        return results
    weights = champion.endgame_weight(own, theirs)
    if len(late := np.flatnonzero(weights)):
        wins = _forecasts(champion, values, own, theirs[late])
        wins = wins if places is None else wins.take(places, axis=1)
        _, dealer_wins = by_seat(wins, 1 - wins, values.role)
        results[late] = blended(results[late], dealer_wins, weights[late, None])
    return results


def _forecasts(champion: Champion, values: ThrowValues, own: int, theirs: np.ndarray) -> np.ndarray:
    """[their score, throw]: my chance, as the champion sees it."""
    # In double precision, so that throws which are alike come out as ties.
    dealt = np.array([set_number(ranks_of(values.hand.cards))])
    shows, totals = values.joint.sum(axis=2), values.figures["total"]
    jacks = cards_of_rank(JACK)
    on_heels = values.starters[jacks] @ np.eye(SCORES)[values.hands[:, jacks]]
    hand = Hands(seat_of(values.role), dealt, shows[None], on_heels[None], totals[None])
    hands, scores = hand.part(np.zeros_like(theirs)), np.full_like(theirs, own)
    wins = throw_wins(champion, values.opponent.rules, hands, scores, theirs)
    return np.asarray(np.clip(wins, _FINEST, 1 - _FINEST))
