"""Slow, plain versions of the rules, which share no code with the package."""

from itertools import combinations

import numpy as np
from numba import njit


@njit
def show(cards, crib):
    """The last card is the starter. Every subset is looked at."""
    size = len(cards)
    points = longest = runs = 0
    for subset in range(1, 1 << size):
        members = pips = ranks_seen = 0
        low, high, repeated = 13, -1, False
        for at in range(size):
            if subset >> at & 1:
                rank = cards[at] // 4
                members, pips = members + 1, pips + min(rank + 1, 10)
                repeated = repeated or ranks_seen >> rank & 1 == 1
                ranks_seen |= 1 << rank
                low, high = min(low, rank), max(high, rank)
        points += 2 * (pips == 15) + 2 * (members == 2 and repeated)
        if members >= max(3, longest) and not repeated and high - low == members - 1:
            runs = runs + 1 if members == longest else 1
            longest = members
    same_as_first = 0
    for at in range(size - 1):
        same_as_first += cards[at] % 4 == cards[0] % 4
        points += cards[at] == 40 + cards[-1] % 4
    if same_as_first == size - 1:
        points += size if cards[-1] % 4 == cards[0] % 4 else 0 if crib else size - 1
    return points + longest * runs


@njit
def shows(rows, crib):
    return np.array([show(row, crib) for row in rows])


@njit
def _count_outcomes(keep, throw, others, rest):
    counts = np.zeros((30, 30))
    hand, crib = np.append(keep, 0), np.append(np.append(throw, others[0]), 0)
    for starter in rest:
        hand[-1] = crib[-1] = starter
        points = show(hand, False)
        for cards in others:
            clash = False
            for at in range(len(cards)):
                crib[len(throw) + at] = cards[at]
                clash = clash or cards[at] == starter
            if not clash:
                counts[points, show(crib, True)] += 1
    return counts


def joint(dealt, throw):
    """[hand, crib] against random throws, by dealing out every crib and starter."""
    rest = [card for card in range(52) if card not in dealt]
    keep = [card for card in dealt if card not in throw]
    others = np.array(list(combinations(rest, 4 - len(throw))))
    counts = _count_outcomes(np.array(keep), np.array(throw), others, np.array(rest))
    return counts / counts.sum()


def pips(rank):
    return min(rank + 1, 10)


def pegged(pile):
    """What the last rank of the pile scores, apart from a go."""
    points = 2 * (sum(map(pips, pile)) in (15, 31))
    points += next((n * (n - 1) for n in (4, 3, 2) if list(pile[-n:]) == [pile[-1]] * n), 0)
    for size in range(len(pile), 2, -1):
        tail = sorted(pile[-size:])
        if tail == list(range(tail[0], tail[0] + size)):
            return points + size
    return points


def play_tree(hands, single_count=False, pile=(), turn=0, last=0, history=(), pegs=(), payoff=sum):
    """The two-player play of known ranks, as nested choices.

    A leaf is the `payoff` of all that was pegged, in order, with the dealer's points positive.
    Anything else is (seat, what both have seen, {rank: tree}).
    """
    count = sum(map(pips, pile))
    legal = [sorted({rank for rank in hand if count + pips(rank) <= 31}) for hand in hands]
    if not any(legal):
        pegs = (*pegs, (count < 31) * (1 if last else -1))
        if single_count or not any(hands):
            return payoff(pegs)
        return play_tree(
            hands, single_count, (), 1 - last, last, (*history, "restart"), pegs, payoff
        )
    seat = turn if legal[turn] else 1 - turn
    choices = {}
    for rank in legal[seat]:
        left = [list(hand) for hand in hands]
        left[seat].remove(rank)
        after = (*pegs, pegged((*pile, rank)) * (1 if seat else -1))
        seen = (*history, (seat, rank))
        choices[rank] = play_tree(
            left, single_count, (*pile, rank), 1 - seat, seat, seen, after, payoff
        )
    return seat, history, choices
