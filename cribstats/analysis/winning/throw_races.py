"""The race that follows each throw, if both sides then peg by the solved strategy.

The opponent's keep, the line of play, both hands and the crib are summed over together, starter
by starter. Given the starter, the crib is taken as independent of the opponent's keep.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.beliefs.their_suits import Extras, suit_extras
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.pegging.lines import Lines, PlayedOut, lines_of_keep
from cribstats.analysis.winning.race import OWN_SPAN, PLANE, SPAN, THEIR_SPAN, Flows, Race, spread
from cribstats.analysis.winning.shows import own_shows
from cribstats.cards import JACK
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import HEELS, Role
from cribstats.scoring.tables import SCORES, hand_points

_CELLS = OWN_SPAN * THEIR_SPAN  # a cell is my pegging * THEIR_SPAN + their points so far


def throw_races(
    values: ThrowValues, places: Iterable[int] | None = None, position: Position | None = None
) -> Race:
    """A race for each throw, or for those at `places`. Given a position, it holds only there."""
    opponent, role = values.opponent, values.role
    keeps = their_keeps(values)
    their_role = opponent.rules.others(role)[0]
    extras = [(points, keeps * chance) for points, chance in suit_extras(opponent, their_role)]
    cribs = values.cribs.by_starter()
    races = []
    for place in range(len(cribs)) if places is None else places:
        played = lines_of_keep(opponent.play_policy, role, values.keep_sets[place])
        flows = Flows()
        if position is None or _within_reach(played.ends, position, opponent.rules.target):
            _add_play(flows, played, keeps)
        pegged, shown = _pegged_and_shown(played.ends, keeps, extras, role, opponent.rules.kept)
        own = own_shows(values.starters, values.hands[place], cribs[place])
        _add_show(flows, pegged, shown, own, role)
        races.append(flows.race())
    return Race(*map(np.array, zip(*races, strict=True)))


def pegging_race(values: ThrowValues, place: int) -> Race:
    """One throw's race as far as the end of the play, with his heels."""
    flows = Flows()
    played = lines_of_keep(values.opponent.play_policy, values.role, values.keep_sets[place])
    _add_play(flows, played, their_keeps(values))
    return flows.race()


def their_keeps(values: ThrowValues) -> np.ndarray:
    """How likely each starter and each keep of theirs is, given the cards that I was dealt.

    Indexed [starter's rank, keep]; the whole array sums to 1.
    """
    opponent = values.opponent
    theirs = their_cards(opponent, opponent.rules.others(values.role)[0], values.unseen)
    return np.asarray(theirs.keeps_by_starter() * values.starter_ranks[:, None])


def _within_reach(ends: Lines, position: Position, target: int) -> bool:
    """Whether anyone could peg out. If not, the order of the pegged points cannot matter."""
    most_pegged = int(max(ends.pone.max(), ends.dealer.max()))
    return max(position) + HEELS + most_pegged >= target


def _add_play(flows: Flows, played: PlayedOut, keeps: np.ndarray) -> None:
    flows.add_play(played, keeps.sum(axis=0) - keeps[JACK], keeps[JACK])


def _pegged_and_shown(
    ends: Lines, keeps: np.ndarray, extras: Extras, role: Role, kept: int
) -> tuple[np.ndarray, np.ndarray]:
    """The chance of [starter's rank, cell] after the play, and with their hand counted too."""
    keep = ends.pair.astype(np.intp)
    mine, theirs = own_first(ends.pone, ends.dealer, role)
    cells = np.arange(13)[:, None] * _CELLS + (mine * np.intp(THEIR_SPAN) + theirs)
    cells[JACK] += HEELS * (THEIR_SPAN if role == "dealer" else 1)

    def tally(chances: np.ndarray) -> np.ndarray:
        weights = chances.take(keep, axis=1) * ends.chance
        return np.bincount(cells.ravel(), weights.ravel(), 13 * _CELLS).reshape(13, _CELLS)

    pegged, shown = tally(keeps), np.zeros((13, _CELLS))
    cells += hand_points(kept).T.take(keep, axis=1)
    for points, chances in extras:
        shown[:, points:] += tally(chances)[:, : _CELLS - points]
    return pegged, shown


def _add_show(
    flows: Flows, pegged: np.ndarray, shown: np.ndarray, own: np.ndarray, role: Role
) -> None:
    """Counts the hands in their true order: pone's first. `own` is as `own_shows` gives it."""
    places, show_steps = _places_in_plane(role)
    if role == "dealer":
        pone_shown = spread(places, shown.sum(axis=0))
    else:
        pone_shown = _scoring_more(pegged, places, own.sum(axis=2), np.arange(SCORES) * SPAN)
    ends = _scoring_more(shown, places, own.reshape(13, -1), show_steps)
    flows.add_show(spread(places, pegged.sum(axis=0)), pone_shown, ends)


def _scoring_more(
    before: np.ndarray, places: np.ndarray, scores: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """The chance of each place in the plane, once some more points have been counted.

    `before` is the chance of [starter's rank, cell], and `places` says where each cell lies.
    `scores` is the chance of [starter's rank, score] given that rank, and `steps` says how far
    each score moves the pegs. Only the starter ties the one to the other.
    """
    cells, possible = np.flatnonzero(before.any(axis=0)), np.flatnonzero(scores.any(axis=0))
    joined = before.take(cells, axis=1).T @ scores.take(possible, axis=1)
    # Lines and shows that cannot go together may pass the plane's edge, with no chance.
    return spread(places[cells, None] + steps[possible], joined)[:PLANE]


@cache
def _places_in_plane(role: Role) -> tuple[np.ndarray, np.ndarray]:
    """Where each cell lies, and how far each [my hand's points, crib's points] moves from it."""
    mine, theirs = np.indices((OWN_SPAN, THEIR_SPAN)).reshape(2, -1)
    pone, dealer = by_seat(mine, theirs, role)
    hand, crib = np.indices((SCORES, SCORES)).reshape(2, -1)
    return pone * SPAN + dealer, hand * (1 if role == "dealer" else SPAN) + crib
