"""Tabulates how each keep pegs: exactly for two players, and by sampling for more.

`keep_races` sums over every keep of the opponent's and every line of play. Against an expert, I lay
by the solved strategy too, and against anyone else as `peg` advises. `keep_values` samples.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from cribstats.analysis import pegging
from cribstats.analysis.deals import sort_cards
from cribstats.analysis.pegging import Lines, Turn, look_ahead
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.analysis.search.tree import Stage, Tree, pegging_in, tally_of
from cribstats.analysis.their_cards import their_keeps_from
from cribstats.cards import PIPS, rank_of
from cribstats.models.opponents import Opponent, throw_chances
from cribstats.models.play import DEALER, PONE, play_hands
from cribstats.models.races import PEGGED, KeepRaces, Race
from cribstats.notation import as_hand
from cribstats.position import by_seat
from cribstats.rules import MAX_COUNT, TWO_SEATS
from cribstats.scoring import play
from cribstats.scoring.combinatorics import (
    FULL_PACK,
    rank_counts,
    rank_sets,
    set_count,
    set_numbers,
    ways,
)
from cribstats.solver.compiling import compiled, let_compiled_code_call
from cribstats.solver.lines import PlayedOut, dealer_out_by, ends_of, join_lines, play_out
from cribstats.system.cores import side_by_side


def keep_races(opponent: Opponent, advance: Callable[[int], None]) -> KeepRaces:
    """Returns how every keep pegs against this opponent in each seat: the chances of both players'
    points, and of who scores them first. A throw's chance of winning is worked out from these.

    It calls `advance` after each keep, to report progress.
    """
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
    """Returns every way that the play can go if I hold `keep` and both of us lay by the solved
    strategy. The chances allow for how often an expert holds each keep beside mine."""
    unseen = FULL_PACK - rank_counts(expert.rules.kept)[keep]
    their_range = their_keeps_from(expert, TWO_SEATS[1 - seat], unseen)
    theirs = np.flatnonzero(their_range)
    played = play_out(expert.play_policy, *by_seat(np.array([keep]), theirs, TWO_SEATS[seat]))
    for lines in (played.ends, played.scores):
        lines.chance[:] *= their_range[theirs].take(lines.pair)
    return played


def advised_lines(opponent: Opponent, seat: int, keep: int) -> PlayedOut:
    """Returns every way that the play can go, with its chance, if I hold the rank set numbered
    `keep` and follow the advice for points. The table of how each keep pegs is summed from
    these."""
    ranks = rank_sets(opponent.rules.kept)[keep].tolist()
    cards = as_hand([(rank, None) for rank in ranks]).cards
    search = Search(Beliefs(opponent, Turn.before_the_play(seat, cards, (), suited=False), None))
    plan, tree = search.for_points, search.tree
    first_cards, _ = plan.followed
    # The plan follows every lead. As pone, I make only the best.
    is_reached = first_cards == plan.values.argmax() if seat == PONE else first_cards >= 0

    # The tree has each move up to its leaves. After those, the cards lay themselves.
    moves, ends = list(_moves_in(tree, plan.node_reach * is_reached)), []
    for stage, reach in zip(tree.stages, search.reach, strict=True):
        leaves = np.flatnonzero(is_reached.take(stage.leaves.numbers))
        moves += _last_moves(tree, stage, leaves, reach[leaves].ravel())
        ends.append(_lines(reach[leaves].ravel(), stage.pegged[leaves].ravel()))
    scores, scored = zip(*moves, strict=True)
    return PlayedOut(join_lines(ends), join_lines(scores), np.concatenate(scored))


def _moves_in(tree: Tree, chances: np.ndarray) -> Iterator[tuple[Lines, np.ndarray]]:
    """Yields the pegging after each move in a search tree, to work out who would peg out first.

    For each depth it gives the lines of play, with their chances and both players' points so far,
    and the points of each line's last move, which are negative if they are pone's.
    """
    tallies = np.zeros(len(tree.states), np.intp)
    for level in tree.levels:
        points = tree.play_rules.policy.machine.points[tree.states[level.parent], level.move]
        tallies[level.numbers] = tallies[level.parent] + tally_of(points)
        yield _lines(chances[level.numbers], tallies[level.numbers]), points


def _last_moves(
    tree: Tree, stage: Stage, leaves: np.ndarray, chances: np.ndarray
) -> Iterator[tuple[Lines, np.ndarray]]:
    """Yields the pegging after each forced move past a search's `leaves`, to tell who pegs out.

    For each move it gives the lines of play, one for each leaf and hand that the opponent may hold,
    and the dealer's points for that move.
    """
    nodes = stage.leaves.nodes.pick(leaves)
    tallies, my_ranks = nodes.pegged[:, None], play_hands().ranks[nodes.hand, 0]
    for gains in tree.play_rules.forced_gains(nodes.state, my_ranks, stage.cards):
        tallies = tallies + gains
        yield _lines(chances, tallies.ravel()), pegging_in(gains.ravel())[DEALER]


def _lines(chances: np.ndarray, tallies: np.ndarray) -> Lines:
    """Packs chances and pegging totals from the search as `Lines`, the ways that a play may go.

    Each of the `tallies` is both players' points in one integer, as the search stores them.
    """
    return Lines(np.zeros_like(tallies), chances, *pegging_in(tallies))


# With three or four players, `peg_out` calls these. Each player looks one reply ahead.
let_compiled_code_call(
    play.playable_ranks,
    play.pair_points,
    play.run_points,
    play.play_points,
    pegging.misses_all,
    pegging.card_worth,
    pegging.look_ahead,
)


def keep_values(opponent: Opponent, samples: int, seed: int) -> np.ndarray:
    """Returns each [role, keep]'s mean pegging less the rivals', among three or four players.

    These are the pegging values of throws in those games. Every keep meets the same sampled hands,
    weighted by the ways that it can be dealt beside them, so the differences between keeps are
    surer than the values themselves.
    """
    rules = opponent.rules
    random = np.random.default_rng(seed)
    keeps = rank_counts(rules.kept)
    sums, weights = np.zeros((2, len(rules.roles), len(keeps)))
    for seat, role in enumerate(rules.seats):
        held, unseen = _tables(opponent, seat, samples // rules.seats.count(role), random)
        chances = ways(rules.kept, unseen) / ways(rules.kept, FULL_PACK)
        net_pegging = partial(_net_pegging, keeps=keeps, seat=seat, sides=rules.sides)
        nets = np.concatenate(side_by_side(net_pegging, np.array_split(held, 16)))
        sums[rules.roles.index(role)] += (nets * chances).sum(axis=0)
        weights[rules.roles.index(role)] += chances.sum(axis=0)
    values: np.ndarray = sums / np.maximum(weights, 1e-9)
    return values


def _tables(
    opponent: Opponent, own_seat: int, samples: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Deals `samples` random sets of rivals for my keeps to peg against, among three or four
    players.

    It returns counts of the cards that they keep, [sample, seat, rank], and of the cards that they
    were not dealt, [sample, rank].
    """
    rules = opponent.rules
    packs = random.permuted(np.tile(np.arange(52), (samples, 1)), axis=1)
    held = np.zeros((samples, rules.players, 13), np.int64)
    unseen = np.tile(FULL_PACK, (samples, 1))
    for seat, role in enumerate(rules.seats):
        if seat != own_seat:
            cards = sort_cards(packs[:, seat * rules.dealt :][:, : rules.dealt])
            dealt = set_numbers(rank_of(cards))
            counts = rank_counts(rules.dealt)[dealt]
            policy = opponent.throws.get(role)
            chances = throw_chances(policy, rules)[dealt] if policy else counts / rules.dealt
            thrown = (chances.cumsum(axis=1) <= random.random((samples, 1))).sum(axis=1)
            held[:, seat] = counts - rank_counts(1)[thrown]
            unseen -= counts
    return held, unseen


@compiled
def _net_pegging(tables: np.ndarray, keeps: np.ndarray, seat: int, sides: int) -> np.ndarray:
    """Plays each keep against each sampled set of rivals' keeps in `tables`, and returns the seat's
    pegging less the other sides' mean, as [sample, keep]. It is 0 if the cards cannot all be
    dealt."""
    nets = np.zeros((len(tables), len(keeps)))
    for table in range(len(tables)):
        for keep in range(len(keeps)):
            held = tables[table].copy()
            held[seat] = keeps[keep]
            if held.sum(axis=0).max() <= 4:
                pegged = peg_out(held, sides)
                own = pegged[seat % sides]
                nets[table, keep] = own - (pegged.sum() - own) / (sides - 1)
    return nets


@compiled
def peg_out(held: np.ndarray, sides: int) -> np.ndarray:
    """Plays out the cards `held[seat, rank]`, using them up, and returns each side's points.

    This is the one other copy of the rules in `scoring/play.py`, and a test holds it to them. It is
    compiled, since a solve plays some hundred million deals with it.
    """
    players = len(held)
    unseen, left = 4 - held, held.sum(axis=1)
    live, pile, pegged = left.copy(), np.zeros(17, np.int64), np.zeros(sides, np.int64)
    seat = last = size = count = 0
    while left.sum():
        if live[seat]:
            rank = look_ahead(pile, size, count, held[seat], unseen[seat], live, seat, sides)  # type: ignore[arg-type]
            if rank < 0:
                live[seat] = 0
            else:
                count += PIPS[rank]
                pegged[seat % sides] += play.play_points(pile, size, rank, count)  # type: ignore[arg-type]
                pile[size], size, last = rank, size + 1, seat
                held[seat, rank] -= 1
                left[seat] -= 1
                live[seat] -= 1
                for other in range(players):
                    unseen[other, rank] -= other != seat
        if count == MAX_COUNT or not live.sum():
            pegged[last % sides] += count < MAX_COUNT
            live[:] = left
            seat, size, count = last, 0, 0
        seat = (seat + 1) % players
    return pegged
