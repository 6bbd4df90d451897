"""A throw's chance between experts the slow way, to check the count against.

It sums over every starter, every keep of theirs and every line of play together. Only the crib is
taken as independent of their keep.
"""

import numpy as np

from cribstats.analysis.their_cards import their_cards
from cribstats.analysis.their_suits import suit_extras
from cribstats.cards import JACK, rank_of
from cribstats.position import by_seat
from cribstats.scoring.combinatorics import rank_counts
from cribstats.scoring.tables import hand_points
from cribstats.solver.lines import play_out


def lines_of_keep(opponent, role, keep):
    """Every line against each keep that can be dealt beside mine. A line's `pair` is that keep."""
    counts = rank_counts(opponent.rules.kept)
    theirs = np.flatnonzero((counts + counts[keep]).max(axis=1) <= 4)
    ends, scores, scored = play_out(opponent.play_policy, *by_seat(np.array([keep]), theirs, role))
    return ends._replace(pair=theirs[ends.pair]), scores._replace(pair=theirs[scores.pair]), scored


def summed_win(values, place, position):
    opponent, role, target = values.opponent, values.role, values.opponent.rules.target
    their_role = opponent.rules.others(role)[0]
    ends, scores, scored = lines_of_keep(opponent, role, values.keep_sets[place])
    keeps = their_cards(opponent, their_role, values.unseen).keeps_by_starter()
    cribs = values.cribs.by_starter()[place]
    after_show = np.ones((target + 70, target + 110))  # the dealer's chance
    after_show[:target, :target] = 1 - opponent.board.chances[..., 0].T
    after_show[target:] = 0
    after_show = np.lib.stride_tricks.sliding_window_view(after_show, 30, axis=1)

    dealer_wins = 0
    for starter in np.flatnonzero(values.starters):
        rank, (pone, dealer) = rank_of(starter), by_seat(*position, role)
        dealer += 2 * (rank == JACK)
        if dealer >= target:
            dealer_wins += values.starters[starter]
            continue
        after = dealer + scores.dealer.astype(int)
        pegs_out = (after >= target) & (after - scored < target)
        pegs_out &= (scored > 0) & (pone + scores.pone.astype(int) < target)
        wins = (scores.chance * keeps[rank, scores.pair]) @ pegs_out

        pegged = np.array([pone + ends.pone.astype(int), dealer + ends.dealer.astype(int)])
        chances = ends.chance * keeps[rank, ends.pair] * (pegged.max(axis=0) < target)
        before_crib = after_show[pone:, dealer:][:70, :70] @ cribs[starter]
        for more, by_suits in suit_extras(opponent, their_role):
            theirs = hand_points(opponent.rules.kept)[ends.pair, rank].astype(int) + more
            hands = by_seat(values.hands[place, starter], theirs, role)
            shown = pegged[0] - pone + hands[0], pegged[1] - dealer + hands[1]
            wins += (chances * by_suits[rank, ends.pair]) @ before_crib[shown]
        dealer_wins += values.starters[starter] * wins
    return dealer_wins if role == "dealer" else 1 - dealer_wins
