"""Each discard's chance of winning the game.

The opponent's keep, the line of play, both hands and the crib are summed over together, starter
by starter. Given the starter, the crib is taken as independent of the opponent's keep.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from cribstats.analysis.beliefs.their_cards import holding
from cribstats.analysis.discard.values import Appraisal
from cribstats.analysis.pegging.lines import PlayedOut, play_out
from cribstats.analysis.winning.race import (
    DEALER_SKUNKS,
    PONE_SKUNKS,
    SPAN,
    WIN,
    Flows,
    Race,
    next_deal,
    race_result,
    spread,
)
from cribstats.cards import JACK
from cribstats.combinatorics import FULL_PACK, rank_counts, ways
from cribstats.models.board import board_for
from cribstats.models.opponents import Opponent
from cribstats.models.play_policy import PlayPolicy, play_policy_for
from cribstats.position import Position
from cribstats.rules import HEELS, Rules
from cribstats.scoring.tables import SCORES, hand_points

# Bounds on what I can peg, and on what they can peg and show, with heels.
OWN_SPAN, THEIR_SPAN = 36, 64
_BY_STARTER = np.arange(13)[:, None]


def win_chances(races: Race, role: str, position: Position, rules: Rules) -> dict[str, np.ndarray]:
    """By column name, each [discard]."""
    own, theirs = position
    if role == "dealer":
        result = race_result(races, onward_chances(rules), theirs, own, rules).T
        win, skunk, skunked = result[WIN], result[DEALER_SKUNKS], result[PONE_SKUNKS]
    else:
        result = race_result(races, onward_chances(rules), own, theirs, rules).T
        win, skunk, skunked = 1 - result[WIN], result[PONE_SKUNKS], result[DEALER_SKUNKS]
    return {"win": win, "game_points": 2 * win + skunk, "skunk": skunk, "skunked": skunked}


def discard_races(
    appraisal: Appraisal, discards: Iterable[int] | None = None, position: Position | None = None
) -> Race:
    """The race that follows each discard. Given a position, it holds for that one alone."""
    rules, role = appraisal.opponent.rules, appraisal.role
    their_keeps = _their_keeps(appraisal)
    extras = suit_extras(appraisal.opponent, rules.others(role)[0])
    theirs = their_keeps, [(points, their_keeps * chance) for points, chance in extras]
    cribs = appraisal.cribs.by_starter()
    races = []
    for discard in range(len(cribs)) if discards is None else discards:
        played = _lines(play_policy_for(rules), role, appraisal.keep_sets[discard])
        own = own_shows(appraisal.starters, appraisal.hands[discard], cribs[discard])
        races.append(_race(played, *theirs, own, role, rules, position))
    return Race(*map(np.array, zip(*races, strict=True)))


def pegging_out_chance(appraisal: Appraisal, discard: int, position: Position) -> float:
    """The chance that I reach the last hole first, by his heels or in the play."""
    rules, role = appraisal.opponent.rules, appraisal.role
    keeps = _their_keeps(appraisal)
    flows = Flows()
    played = _lines(play_policy_for(rules), role, appraisal.keep_sets[discard])
    flows.add_play(played, keeps.sum(axis=0) - keeps[JACK], keeps[JACK])
    race = flows.race()
    out = race.dealer_out.T if role == "dealer" else race.pone_out
    needs, they_need = (rules.target - score for score in position)
    return abs(round(float(out[min(needs, SPAN - 1), :they_need].sum()), 11))


def own_shows(starters: np.ndarray, hands: np.ndarray, cribs: np.ndarray) -> np.ndarray:
    """[starter's rank, my hand's points, the crib's points], given that rank."""
    by_suit = starters.reshape(13, 4)
    by_suit = by_suit / np.maximum(by_suit.sum(axis=1, keepdims=True), 1e-300)
    scores = (hands.reshape(13, 1, 4) == np.arange(SCORES)[:, None]) * by_suit[:, None, :]
    shows: np.ndarray = scores @ cribs.reshape(13, 4, SCORES)
    shows[shows < 1e-15] = 0
    return shows


@cache
def suit_extras(opponent: Opponent, role: str) -> list[tuple[int, np.ndarray]]:
    """What suits may add to their hand: the points, and the chance for [starter's rank, keep]."""
    kept = opponent.rules.kept
    counts = np.ascontiguousarray(rank_counts(kept).T)
    if opponent.throws:
        flush = opponent.throws[role].flush_rate.astype(float)
    else:
        flush = (counts.max(axis=0) == 1) * 4 / ways(kept, FULL_PACK)
    with_starter = flush * (counts == 0) / 4
    nobs = (1 - flush) * counts[JACK] / 4 * (_BY_STARTER != JACK)
    return [
        (0, 1 - flush - nobs),
        (1, nobs),
        (kept, flush - with_starter),
        (kept + 1, with_starter),
    ]


@cache
def onward_chances(rules: Rules) -> np.ndarray:
    return next_deal(board_for(rules).chances)


def _their_keeps(appraisal: Appraisal) -> np.ndarray:
    """The chance of [starter's rank, the opponent's keep] together."""
    opponent = appraisal.opponent
    theirs = holding(opponent, opponent.rules.others(appraisal.role)[0], appraisal.unseen)
    return np.asarray(theirs.keeps_by_starter() * appraisal.starter_ranks[:, None])


@lru_cache(maxsize=1200)  # about 250 MB when full
def _lines(policy: PlayPolicy, role: str, keep: int) -> PlayedOut:
    """Against every keep that can be dealt beside mine. A line's `pair` is their keep."""
    counts = rank_counts(policy.machine.left.item(0, 0))
    mine = np.array([keep])
    theirs = np.flatnonzero((counts + counts[keep]).max(axis=1) <= 4).astype(np.uint16)
    ends, scores, scored = play_out(
        policy, *((theirs, mine) if role == "dealer" else (mine, theirs))
    )
    ends, scores = (lines._replace(pair=theirs.take(lines.pair)) for lines in (ends, scores))
    # Lines that reach the same points by different cards become one.
    key = (ends.pair * np.int32(64) + ends.pone) * 64 + ends.dealer
    _, first, same = np.unique(key, return_index=True, return_inverse=True)
    return PlayedOut(
        ends.pick(first)._replace(chance=np.bincount(same, ends.chance)), scores, scored
    )


def _race(
    played: PlayedOut,
    their_keeps: np.ndarray,
    extras: list[tuple[int, np.ndarray]],
    own: np.ndarray,
    role: str,
    rules: Rules,
    position: Position | None,
) -> Race:
    dealing = role == "dealer"
    keep, chance, pone, dealer = played.ends
    keep = keep.astype(np.intp)
    mine, theirs = (dealer, pone) if dealing else (pone, dealer)

    # [starter's rank, what I have pegged, what they have pegged and then shown]
    size = OWN_SPAN * THEIR_SPAN
    cells = _BY_STARTER * size + (mine * np.intp(THEIR_SPAN) + theirs)
    cells[JACK] += HEELS * (THEIR_SPAN if dealing else 1)

    def tally(keeps: np.ndarray) -> np.ndarray:
        weights = keeps.take(keep, axis=1) * chance
        return np.bincount(cells.ravel(), weights.ravel(), 13 * size).reshape(13, size)

    pegged, shown = tally(their_keeps), np.zeros((13, size))
    cells += hand_points(rules.kept).T.take(keep, axis=1)
    for points, keeps in extras:
        shown[:, points:] += tally(keeps)[:, : size - points]

    places, own_steps = _places(dealing)
    after_play = spread(places, pegged.sum(axis=0))
    if dealing:
        pone_shown = spread(places, shown.sum(axis=0))
    else:
        pone_shown = _then(pegged, places, own.sum(axis=2), np.arange(SCORES) * SPAN)
    flows = Flows()
    flows.add_show(after_play, pone_shown, _then(shown, places, own.reshape(13, -1), own_steps))
    # Far from the last hole, the order of the pegged points cannot matter.
    if (
        position is None
        or max(position) + max(pone.max(), dealer.max()).item() + HEELS >= rules.target
    ):
        flows.add_play(played, their_keeps.sum(axis=0) - their_keeps[JACK], their_keeps[JACK])
    return flows.race()


def _then(
    before: np.ndarray, places: np.ndarray, steps: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    """The plane after one more stage, which depends on the last only through the starter."""
    here, taken = np.flatnonzero(before.any(axis=0)), np.flatnonzero(steps.any(axis=0))
    joined = before.take(here, axis=1).T @ steps.take(taken, axis=1)
    # Lines and shows that cannot go together may pass the plane's edge, with no chance.
    return spread(places[here, None] + lengths[taken], joined)[: SPAN * SPAN]


@cache
def _places(dealing: bool) -> tuple[np.ndarray, np.ndarray]:
    """In the plane: each [own, their] cell, and the step for each [hand, crib] of mine."""
    mine, theirs = np.indices((OWN_SPAN, THEIR_SPAN)).reshape(2, -1)
    hand, crib = np.indices((SCORES, SCORES)).reshape(2, -1)
    if dealing:
        return theirs * SPAN + mine, hand + crib
    return mine * SPAN + theirs, hand * SPAN + crib
