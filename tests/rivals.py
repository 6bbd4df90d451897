"""Deals real cards, one deal at a time, to players who follow a throw policy."""

import numpy as np

from cribstats.models.opponents import throw_chances
from cribstats.scoring.combinatorics import rank_sets, set_numbers


def deal_around(dealt, opponent, role, deals, seed):
    """The others' throws with any card from the pack, the next player's keep, and the starter."""
    rules, random = opponent.rules, np.random.default_rng(seed)
    rest = np.array([card for card in range(52) if card not in dealt], np.int8)
    packs = random.permuted(np.tile(rest, (deals, 1)), axis=1).astype(np.int64)
    rows, thrown, keeps = np.arange(deals), [], []
    for seat, other in enumerate(rules.others(role)):
        hand = packs[:, seat * rules.dealt : (seat + 1) * rules.dealt].copy()
        chances = throw_chances(opponent.throws[other], rules).cumsum(axis=1)
        chances = chances[set_numbers(np.sort(hand // 4, axis=1))]
        ranks = rank_sets(rules.thrown)[(chances <= random.random((deals, 1))).sum(axis=1)]
        for rank in ranks.T:  # the hand is in shuffled order, so the first match is any match
            place = (hand // 4 == rank[:, None]).argmax(axis=1)
            thrown.append(hand[rows, place])
            hand[rows, place] = 99
        keeps.append(np.sort(hand, axis=1)[:, : rules.kept])
    return np.array(thrown + [packs[:, -2]] * rules.from_pack).T, keeps[0], packs[:, -1]
