"""Each throw's results at one score by compiled code, for when there are many deals to weigh."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_suits import suit_extras
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.pegging import compiled_lines
from cribstats.analysis.winning import compiled_races
from cribstats.analysis.winning.compiled_races import WHOLE, WIDE, Rows, Ways
from cribstats.analysis.winning.race import OWN_SPAN, SPAN, rounded_off
from cribstats.analysis.winning.throw_races import their_keeps
from cribstats.cards import JACK
from cribstats.combinatorics import rank_counts
from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, WIN
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import seat_of
from cribstats.models.play_policy import PlayPolicy
from cribstats.position import Position, by_seat
from cribstats.rules import HEELS, Role
from cribstats.scoring.tables import SCORES, hand_points


class _KeepLines(NamedTuple):
    ends: Rows
    scores: Rows
    most: int  # that either side pegs


def throw_results(values: ThrowValues, position: Position, places: list[int]) -> np.ndarray:
    """[throw, result]: what `race_result` gives for the `throw_races` at these places."""
    opponent, role, rules = values.opponent, values.role, values.opponent.rules
    pone, dealer = by_seat(*position, role)
    needs = rules.target - pone, rules.target - dealer
    skunk_lines = rules.skunk_line - pone, rules.skunk_line - dealer
    keeps, cribs, dealing = their_keeps(values), values.cribs.by_starter(), role == "dealer"
    by_heels = np.array([keeps.sum(axis=0) - keeps[JACK], keeps[JACK]])
    ways, cells = _ways(opponent, role)
    ways = ways._replace(chances=ways.chances * keeps.take(cells))
    starters = values.starters / np.maximum(values.starter_ranks, 1e-300).repeat(4)
    worth = _worth_after_the_show(opponent, pone, dealer)
    worth = worth.swapaxes(0, 1).reshape(-1, 3) if dealing else worth.reshape(-1, 3)

    results = np.zeros((len(places), 3))
    for keep in {values.keep_sets[place] for place in places}:
        ends, scores, most = _lines(opponent.play_policy, role, keep)
        shown = compiled_races.reaching_the_show(ends, ways, dealing, needs)
        in_the_play = np.zeros(3)
        if most + HEELS >= min(needs):
            in_the_play = compiled_races.pegging_out(scores, by_heels, needs, skunk_lines)
        in_the_lurch = None  # the lines after which pone's hand could skunk the dealer
        if skunk_lines[1] >= 0 and needs[0] < most + SCORES:
            behind = needs[0], skunk_lines[1] + 1
            in_the_lurch = compiled_races.reaching_the_show(ends, ways, dealing, behind)
        for at, place in enumerate(places):
            if values.keep_sets[place] == keep:
                hands = values.hands[place]
                counted = compiled_races.counted(shown, starters, hands, cribs[place], dealing)
                results[at] = in_the_play + counted.ravel() @ worth
                if in_the_lurch is not None:
                    out = _pone_counts_out(in_the_lurch, starters, hands, needs[0], dealing)
                    results[at, PONE_SKUNKS] += out
    return rounded_off(results)


def _worth_after_the_show(opponent: Opponent, pone: int, dealer: int) -> np.ndarray:
    """[pone's points, dealer's points, result]. It is all 0 where pone has counted out."""
    rules, worth = opponent.rules, np.zeros((SPAN, SPAN, 3))
    later = opponent.board.onward[pone : pone + SPAN, dealer : dealer + SPAN]
    rows, columns, _ = later.shape
    worth[:rows, :columns] = later
    worth[:rows, columns:, WIN] = 1
    worth[: max(rules.skunk_line + 1 - pone, 0), columns:, DEALER_SKUNKS] = 1
    return worth


def _pone_counts_out(
    shown: np.ndarray, starters: np.ndarray, hands: np.ndarray, need: int, dealing: bool
) -> float:
    if dealing:
        return float(shown[..., need:].sum())
    pegged = shown.sum(axis=2).repeat(4, axis=0)  # [starter, my pegging]
    return float(starters @ (pegged * (hands[:, None] + np.arange(OWN_SPAN) >= need)).sum(axis=1))


@kept_with_model()
def _ways(opponent: Opponent, role: Role) -> tuple[Ways, np.ndarray]:
    """With their chances given the starter's rank and the keep, and where each has those two."""
    rules, ranks = opponent.rules, np.roll(np.arange(13), 12 - JACK)
    points, odds = map(np.array, zip(*suit_extras(opponent, rules.others(role)[0]), strict=True))
    keep, at, extra = np.nonzero(odds.T[:, ranks])
    rank, keeps = ranks[at], odds.shape[2]
    starts = (2 * keep + (rank == JACK)).searchsorted(np.arange(2 * keeps + 1))
    places = rank * OWN_SPAN * WIDE + hand_points(rules.kept)[keep, rank] + points[extra]
    ways = Ways(starts.astype(np.uint64), places.astype(np.uint16), odds[extra, rank, keep])
    return ways, rank * keeps + keep


@kept_with_model()  # about 400 MB when full
def _lines(policy: PlayPolicy, role: Role, keep: int) -> _KeepLines:
    kept = policy.machine.left.item(0, 0)
    counts = rank_counts(kept)
    theirs = np.flatnonzero((counts + counts[keep]).max(axis=1) <= 4)
    arrays, scratch, first = (
        compiled_lines.play_arrays(policy),
        compiled_lines.scratch(),
        FIRST[kept],
    )
    found = compiled_lines.lines_against(
        arrays, scratch, seat_of(role), first + keep, first + theirs
    )
    rows, chances = scratch.rows[:found], scratch.chances[:found]
    keeps, points = theirs.astype(np.uint16).take(rows[:, 0]), rows[:, 1:].astype(np.int8)
    parts = np.rint(chances * WHOLE).astype(np.uint32)
    ends, scores = (
        (keeps.take(chosen), points.take(chosen, axis=0), parts.take(chosen))
        for chosen in (np.flatnonzero(points[:, 2] == 0), np.flatnonzero(points[:, 2]))
    )
    return _KeepLines(ends, scores, int(ends[1].max()))
