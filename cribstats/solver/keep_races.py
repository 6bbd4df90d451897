"""Tabulates how the play goes with each keep: the sum over every keep of theirs and every line.

Against an expert, I lay by the solved strategy too. Against anyone else, I lay as `peg` advises.
"""

from collections.abc import Callable, Iterator

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_keeps_from
from cribstats.analysis.pegging.lines import Lines
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.analysis.search.tree import Stage, Tree, pegging_in, tally_of
from cribstats.combinatorics import FULL_PACK, rank_counts, rank_sets, set_count
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import play_hands
from cribstats.models.play_machine import DEALER, PONE
from cribstats.models.races import PEGGED, KeepRaces, Race
from cribstats.notation import as_hand
from cribstats.rules import TWO_SEATS
from cribstats.solver.lines import PlayedOut, dealer_out_by, ends_of, join_lines, lines_of_keep


def keep_races(opponent: Opponent, advance: Callable[[int], None]) -> KeepRaces:
    """`advance` is told of each keep that is done, in each seat."""
    keeps = set_count(opponent.rules.kept)
    dealer_nets = np.zeros((2, keeps))
    ends, dealer_out = np.zeros((2, 2, keeps, PEGGED, PEGGED))
    lines_with = solved_lines if opponent.name == "expert" else advised_lines
    for seat, keep in np.ndindex(2, keeps):
        last, scores, scored = lines_with(opponent, seat, keep)
        dealer_nets[seat, keep] = last.chance @ (last.dealer - last.pone)
        ends[seat, keep] = ends_of(last, PEGGED)
        dealer_out[seat, keep] = dealer_out_by(scores, scored, PEGGED)
        advance(1)
    pegging = np.array([-dealer_nets[PONE], dealer_nets[DEALER]])
    return KeepRaces.packed(pegging, Race.of(ends, dealer_out))


def solved_lines(expert: Opponent, seat: int, keep: int) -> PlayedOut:
    """Every line of the solved strategy, with its chance given my keep."""
    unseen = np.array(FULL_PACK) - rank_counts(expert.rules.kept)[keep]
    theirs = their_keeps_from(expert, TWO_SEATS[1 - seat], unseen)
    ends, scores, scored = lines_of_keep(expert.play_policy, TWO_SEATS[seat], keep)
    ends, scores = (
        lines._replace(chance=lines.chance * theirs.take(lines.pair)) for lines in (ends, scores)
    )
    return PlayedOut(ends, scores, scored)


def advised_lines(opponent: Opponent, seat: int, keep: int) -> PlayedOut:
    """Every line of my best response for points, with its chance given my keep."""
    ranks = rank_sets(opponent.rules.kept)[keep].tolist()
    cards = as_hand([(rank, None) for rank in ranks]).cards
    search = Search(Beliefs(opponent, Turn.before_the_play(seat, cards, (), suited=False), None))
    plan, tree = search.for_points, search.tree
    first_cards, _ = plan.followed
    # The plan follows every lead. As pone, I make only the best.
    is_reached = first_cards == plan.values.argmax() if seat == PONE else first_cards >= 0

    # The tree has each move up to its leaves. After those, the cards lay themselves.
    moves, ends = list(_moves_in(tree, plan.masses * is_reached)), []
    for stage, reach in zip(tree.stages, search.reach, strict=True):
        leaves = np.flatnonzero(is_reached.take(stage.leaves.numbers))
        moves += _last_moves(tree, stage, leaves, reach[leaves].ravel())
        ends.append(_lines(reach[leaves].ravel(), stage.pegged[leaves].ravel()))
    scores, scored = zip(*moves, strict=True)
    return PlayedOut(join_lines(ends), join_lines(scores), np.concatenate(scored))


def _moves_in(tree: Tree, chances: np.ndarray) -> Iterator[tuple[Lines, np.ndarray]]:
    """The moves that lead to the nodes, which have these `chances`, and the points of each."""
    tallies = np.zeros(len(tree.states), np.intp)
    for level in tree.levels:
        points = tree.table.policy.machine.points[tree.states[level.parent], level.move]
        tallies[level.numbers] = tallies[level.parent] + tally_of(points)
        yield _lines(chances[level.numbers], tallies[level.numbers]), points


def _last_moves(
    tree: Tree, stage: Stage, leaves: np.ndarray, chances: np.ndarray
) -> Iterator[tuple[Lines, np.ndarray]]:
    """The same after some `leaves`, for each hand that they may have left."""
    nodes = stage.leaves.nodes.pick(leaves)
    tallies, my_ranks = nodes.pegged[:, None], play_hands().ranks[nodes.hand, 0]
    for gains in tree.table.forced_gains(nodes.state, my_ranks, stage.cards):
        tallies = tallies + gains
        pone, dealer = pegging_in(gains.ravel())
        yield _lines(chances, tallies.ravel()), dealer - pone


def _lines(chances: np.ndarray, tallies: np.ndarray) -> Lines:
    return Lines(np.zeros_like(tallies), chances, *pegging_in(tallies))
