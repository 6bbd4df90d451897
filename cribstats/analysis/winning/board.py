"""The chances before a deal, and the par holes that follow from them.

The chances are worked back from the last hole, with the race of an average deal. A par hole is
where a player should stand to count out first.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from cribstats.analysis.deals import even_sample
from cribstats.analysis.discard import value_throws
from cribstats.analysis.outcome import unproven
from cribstats.analysis.ranking import best_of
from cribstats.analysis.winning.count import CUT_HEELS, DEALER_SCORES, count_deal
from cribstats.cards import Hand
from cribstats.models.board import DEALER_SKUNKS, PONE_SKUNKS, Board
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER
from cribstats.models.races import PEGGED, Race
from cribstats.position import Position
from cribstats.rules import HEELS, TWO_SEATS, Role
from cribstats.scoring.tables import SCORES

SPAN = 96  # more than either player can score in a deal


def dealer_wins_before_deal(
    deals: Sequence[Race], target: int, blend: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """Returns the dealer's chance of winning the game from every score before a deal, as [deal,
    pone's score, dealer's score], by working back from the last hole.

    Each of the `deals` is a distribution of what both players score in a deal, and they apply in
    turn. One is enough for players who are alike. `blend` is a weight for each score and another
    estimate, which is mixed in by that weight.
    """
    needs = target - np.arange(target)
    wins = np.array([race.outs(needs[:, None], needs)[DEALER] for race in deals])
    # Somebody scores in every deal, so each score needs only those with a higher sum.
    for pone, dealer in sorted(product(range(target), repeat=2), key=sum, reverse=True):
        for at, race in enumerate(deals):
            going_on = race.ends[: target - pone, : target - dealer]
            next_dealer_wins = wins[at - 1, dealer : dealer + SPAN, pone : pone + SPAN].T
            wins[at, pone, dealer] += (going_on * (1 - next_dealer_wins)).sum()
        if blend and 0 < wins[0, pone, dealer].round(11) < 1:
            weight, chance = (each[pone, dealer] for each in blend)
            wins[:, pone, dealer] += weight * (chance - wins[:, pone, dealer])
    return np.asarray(np.abs(wins.round(11)))


def match_up_boards(opponent: Opponent, sample: int) -> dict[Role, Board]:
    """Returns, for each role of mine, a table of the chances of winning and of skunks at every
    score before a deal, if I always play for the most points against this opponent.

    The points in an average deal are estimated from a `sample` of so many hands of mine.
    """
    rules = opponent.rules
    hands = [Hand(tuple(cards)) for cards in even_sample(rules, sample).tolist()]
    deals, cribs = zip(*(_average_deal(opponent, role, hands) for role in TWO_SEATS), strict=True)
    wins = unproven(dealer_wins_before_deal(deals, rules.target))
    return {
        role: Board.of_wins(wins[seat], deals[seat].ends, cribs[seat], rules)
        for seat, role in enumerate(TWO_SEATS)
    }


def _average_deal(opponent: Opponent, role: Role, hands: list[Hand]) -> tuple[Race, np.ndarray]:
    """Returns what an average deal scores, if I make the best throw from each of these hands.

    That is a `Race`, which has both players' points and who scores first, and the crib's chances of
    [starter's rank, points]. A board of winning chances is built from those.
    """
    shows, cribs, races = np.zeros((2, SCORES, DEALER_SCORES)), np.zeros((52, SCORES)), []
    for hand in hands:
        values = value_throws(hand, role, opponent)
        best = int(best_of(values.figures["total"]))
        count = count_deal(values, [best])
        pone_hands = count.pone_hands[count.pone_rows[0]] * count.chances.T / len(hands)
        for heels, cuts in enumerate((CUT_HEELS == 0, CUT_HEELS > 0)):
            shows[heels] += pone_hands[cuts].T @ count.dealer_shows[0, cuts]
        cribs += values.starters[:, None] * values.cribs.by_starter()[best].clip(0)
        races.append(count.pegging)
    pegging = Race(*map(np.concatenate, zip(*races, strict=True))).mean()
    cribs = cribs.reshape(13, 4, SCORES).sum(axis=1)
    return _whole_deal(pegging, shows), cribs / cribs.sum(axis=1, keepdims=True)


def _whole_deal(pegging: Race, shows: np.ndarray) -> Race:
    """Joins the pegging and the show into one `Race`: the chances of both players' points in a
    whole deal, and of who scores them first.

    `shows` is the chance of [whether his heels, pone's hand, the dealer's heels and show].
    """
    ends, pone_shown, dealer_out = np.zeros((3, SPAN, SPAN))
    needs = np.arange(SPAN)
    for heels, show in zip((0, HEELS), shows, strict=True):
        dealer_out += show.sum() * pegging.outs(needs[:, None], needs - heels)[DEALER]
        for pone, dealer in np.ndindex(PEGGED, PEGGED):
            joint = pegging.ends[pone, dealer] * show
            ends[pone : pone + SCORES, dealer : dealer + DEALER_SCORES] += joint
            pone_shown[pone : pone + SCORES, dealer + heels] += joint.sum(axis=1)
    # The dealer counts out if nobody is out after pone's hand, and somebody is in the end.
    is_less = np.tri(SPAN, k=-1)  # [need, points]
    return Race.of(ends, dealer_out + is_less @ (pone_shown - ends) @ is_less.T)


def par_holes(board: Board, role: Role = "dealer") -> list[int]:
    """Returns a role's par holes, lowest first. A player who starts a deal on one is likelier than
    not to count out first, if all deals are average."""
    return [hole for hole in _pars(board, role) if hole > 0]


def to_par(board: Board, role: Role, score: int) -> int:
    """Returns how many holes a player is past the nearest par: a negative number if short of it."""
    return min((score - hole for hole in _pars(board, role)), key=abs)


def skunk_holes(opponent: Opponent, position: Position) -> tuple[int, int]:
    """Returns the lowest scores from which the player who is behind, as dealer and as pone, is
    likelier than not to escape a skunk, given the leader's score. `odds` reports them."""
    lead = max(position)
    my_roles = TWO_SEATS if position.own >= position.opponent else TWO_SEATS[::-1]
    pone_leads, dealer_leads = (opponent.board_as(role).chances for role in my_roles)
    skunked = pone_leads[lead, :, PONE_SKUNKS], dealer_leads[:, lead, DEALER_SKUNKS]
    dealer, pone = (int(np.argmax(chances < 0.5)) for chances in skunked)
    return dealer, pone


def _pars(board: Board, role: Role) -> list[int]:
    """Returns a role's par holes, lowest first, including one that comes before the first hole.

    A dealer's is the lowest hole from which that player is likelier than not to be out on counting
    first as pone: in the next deal, or two deals later, and so on. Pone deals next, so is at par if
    an average hand and pegging will reach one of those, or the last hole.
    """
    both_deals = np.convolve(board.gains.sum(axis=0), board.gains.sum(axis=1))
    target, scored = len(board.chances), both_deals
    holes = [target]
    while holes[0] > 0:
        holes.insert(0, target - int(np.searchsorted(scored.cumsum(), 0.5)))
        scored = np.convolve(scored, both_deals)
    if role == "dealer":
        return holes[:-1]
    average = round(board.gains.sum(axis=1) @ np.arange(len(board.gains)))
    return [hole - average for hole in holes]
