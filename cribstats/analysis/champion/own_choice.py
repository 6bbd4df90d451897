"""What the champion would do in my place, with one hand or at one turn.

In the play it has two opinions of each card. One is a search against an expert, which is exact
but takes the opponent to peg for points. The other is its network's, which is rougher but has
been tried against a player who pegs to win. The network is heard only in the endgame.
"""

from collections.abc import Sequence

import numpy as np

from cribstats.analysis.champion.beliefs import scores_so_far, usual_cribs
from cribstats.analysis.champion.cards import ChampionPlay, Table
from cribstats.analysis.champion.deals import hands_of, mean_cribs
from cribstats.analysis.champion.throws import champion_throws
from cribstats.analysis.pegging.best_reply import BestReply, NetPoints
from cribstats.analysis.pegging.lines import Front, Lines
from cribstats.analysis.pegging.their_hands import their_hands, thinned
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.after_play import (
    WinChance,
    each_keep,
    my_hand_scores,
    possible_starters,
)
from cribstats.cards import Card, rank_of, ranks_of, unseen_by_rank
from cribstats.combinatorics import rank_counts, set_number
from cribstats.models.champion import Champion
from cribstats.models.network import softmax
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import hand_number
from cribstats.models.play_machine import GO, MOVES, seat_of
from cribstats.position import Position, by_seat
from cribstats.rules import TWO_SEATS, Role, Rules

_NETWORKS_SAY = 0.3  # its share of the two opinions, in a close endgame
_TEMPERATURE = 0.01  # as for the network, but the two opinions together are surer
_FOR_POINTS = 1e-4  # what a point counts for in the search, besides what it does to win
_DOUBT = 0.02  # the weight, in the search, of an opponent who might hold anything
_HOLDINGS = 500  # the most that are searched. Only pone's lead has more


def how_it_throws(
    champion: Champion,
    rules: Rules,
    cards: tuple[Card, ...],
    role: Role,
    position: Position,
    totals: np.ndarray,
) -> np.ndarray:
    """[throw]: its chance. `totals` is each one's points against an expert."""
    hands = hands_of(np.array([cards], np.uint8), seat_of(role), totals[None], rules)
    own, theirs = np.array(position)[:, None]
    return np.asarray(champion_throws(champion, rules, hands, own, theirs)[0])


def how_it_lays(
    champion: Champion, opponent: Opponent, turn: Turn, position: Position, moves: Sequence[int]
) -> np.ndarray:
    """[rank that I may lay, lowest first]: its chance."""
    if len(turn.playable) == 1:
        return np.ones(1)
    learnt, point = network_opinion(champion, opponent, turn, position, moves)
    searched = search_opinion(opponent, turn, position, moves) / point
    before_deal = scores_so_far(opponent.play_policy, turn, position, moves).before_deal
    share = _NETWORKS_SAY * champion.endgame_weight(*before_deal)
    return softmax((share * learnt + (1 - share) * searched) / _TEMPERATURE)


def network_opinion(
    champion: Champion, opponent: Opponent, turn: Turn, position: Position, moves: Sequence[int]
) -> tuple[np.ndarray, float]:
    """[rank that I may lay]: its worth in points; and a point's worth in the chance of winning.

    If the starter is not known, both are averaged over it.
    """
    weights, policy = possible_starters(turn), opponent.play_policy
    starters = np.flatnonzero(weights)
    table = seen_from_my_seat(champion, turn, position, starters)

    # Their cards are just those that they have laid, since I know of no others.
    count, role = len(starters), TWO_SEATS[turn.seat]
    lines = Lines(np.arange(count), weights[starters], *np.zeros((2, count), np.int8))
    here = (*policy.history(moves), *by_seat(hand_number(turn.held), hand_number([]), role))
    front = Front(lines, *(np.full(count, number) for number in here))
    choices = ChampionPlay(champion, policy, table).choices(front)
    stakes = lines.chance * choices.point
    worth = stakes @ champion.cards(choices.inputs).reshape(count, -1) / stakes.sum()
    return worth, float(stakes.sum() / lines.chance.sum())


def seen_from_my_seat(
    champion: Champion, turn: Turn, position: Position, starters: np.ndarray
) -> Table:
    """A deal for each of the `starters`. Their side of it has only the cards that they laid."""
    role, cuts = TWO_SEATS[turn.seat], rank_of(starters)
    unseen = np.zeros((len(cuts), MOVES), np.uint8)
    unseen[:, :GO] = np.maximum(unseen_by_rank(turn.keep + turn.throw) - rank_counts(1)[cuts], 0)
    cribs = usual_cribs(champion)
    if turn.throw:
        cribs = mean_cribs(champion)[turn.seat, set_number(ranks_of(turn.throw))]
    theirs = hand_number(rank for seat, rank in turn.laid if seat != turn.seat)

    def in_each_deal(own: int, their: int) -> np.ndarray:
        return np.array(by_seat(own, their, role))[:, None].repeat(len(cuts), axis=1)

    return Table(
        keeps=in_each_deal(hand_number(ranks_of(turn.keep)), theirs),
        unseen=np.array([unseen] * 2),
        shows=np.array([my_hand_scores(turn).take(starters)] * 2),
        cribs=np.array([cribs.take(cuts)] * 2),
        scores=in_each_deal(*position),
        starters=cuts,
    )


class _WinThenPoints(WinChance):
    """Points count for a little, so that it plays sensibly when the game is decided."""

    def __call__(self, ends: Lines) -> np.ndarray:
        return np.asarray(super().__call__(ends) + _FOR_POINTS * NetPoints(self.role)(ends))


def search_opinion(
    opponent: Opponent, turn: Turn, position: Position, moves: Sequence[int]
) -> np.ndarray:
    """[rank that I may lay]: my chance of winning against an expert."""
    suits = turn.their_suits(opponent)
    beliefs = thinned(their_hands(turn, opponent, moves, suits.evidence), _HOLDINGS)
    payoff = _WinThenPoints(turn, opponent, position, each_keep(turn), suits.extras)
    values = BestReply(opponent.play_policy, beliefs, payoff.role, payoff)
    return np.asarray(values.believed + _DOUBT * (values.against_anything - values.believed))
