"""Samples what each keep pegs at a table of three or four, who all look one reply ahead."""

from functools import partial

import numpy as np

from cribstats.analysis.bulk.deals import sort_cards
from cribstats.analysis.pegging import one_reply
from cribstats.analysis.pegging.one_reply import look_ahead
from cribstats.cards import PIPS, rank_of
from cribstats.combinatorics import FULL_PACK, rank_counts, set_numbers, ways
from cribstats.cores import side_by_side
from cribstats.models.opponents import Opponent
from cribstats.models.throw_policy import throw_chances
from cribstats.rules import MAX_COUNT
from cribstats.scoring import play
from cribstats.solver.compiling import compiled, let_compiled_code_call

let_compiled_code_call(
    play.playable_ranks,
    play.pair_points,
    play.run_points,
    play.play_points,
    one_reply.misses_all,
    one_reply.card_worth,
    one_reply.look_ahead,
)


def keep_values(opponent: Opponent, samples: int, seed: int) -> np.ndarray:
    """[role, keep]: own side's pegging less the rivals' average.

    Every keep meets the same tables of rivals, each weighted by the ways that the keep can be
    dealt beside it. So the differences between keeps are surer than the values themselves.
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
    """[sample, seat, rank]: the others' keeps. [sample, rank]: the cards not dealt to them."""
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
    """Each side's points from the whole play of `held[seat, rank]`, which is used up.

    This is the one other copy of the rules in `scoring/turns.py`, and a test holds it to them. It
    is compiled, since a solve plays some hundred million deals with it.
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
