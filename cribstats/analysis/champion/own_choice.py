"""What the champion would do in my place, with one hand or at one turn.

In the play it searches for the best reply to a stranger, who may peg for points or for the game.
"""

import numpy as np

from cribstats.analysis.beliefs.their_suits import suit_evidence, suit_extras
from cribstats.analysis.champion.beliefs import either_hands, usual_cribs
from cribstats.analysis.champion.cards import Table
from cribstats.analysis.champion.deals import hands_of, mean_cribs
from cribstats.analysis.champion.quick_reply import quick_reply
from cribstats.analysis.champion.stakes import stakes_of
from cribstats.analysis.champion.throws import champion_throws
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.their_hands import their_hands
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.after_play import (
    WinChance,
    each_keep,
    my_hand_scores,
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

# A card that is behind by this many points' worth of winning is laid 1/e times as often.
_TEMPERATURE = 0.005
_FOR_POINTS = 1e-4  # what a point counts for in the search, besides what it does to win
_DOUBT = 0.01  # the weight, in the search, of an opponent who might hold anything
# It takes more care once somebody needs so few, unless a point is worth so little.
_CLOSE_TO_HOME, _DECIDED = 24, 0.001
_RARE = 0.04  # as a share of the average chance of a holding
_HOLDINGS = 1000  # the most that are searched. Only pone's lead has more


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
    champion: Champion, opponent: Opponent, turn: Turn, position: Position
) -> np.ndarray:
    """[rank that I may lay, lowest first]: its chance."""
    if len(turn.playable) == 1:
        return np.ones(1)
    point = abs(stakes_of(champion).point[turn.seat, position.own, position.opponent]) + _FOR_POINTS
    careful = point > _DECIDED and min(position.needs(opponent.rules)) <= _CLOSE_TO_HOME
    wins = (_careful_search if careful else _usual_search)(opponent, turn, position)
    return softmax(wins / (_TEMPERATURE * point))


def _usual_search(opponent: Opponent, turn: Turn, position: Position) -> np.ndarray:
    """Against an expert, with averages for the crib and for what suits add to their hand."""
    policy, their_role = opponent.play_policy, TWO_SEATS[1 - turn.seat]
    moves = turn.moves(policy)
    evidence = suit_evidence(opponent, their_role, turn.shown, turn.suited)
    beliefs = their_hands(turn, opponent, moves, evidence)
    extras = suit_extras(opponent, their_role)
    payoff = WinChance(turn, opponent, position, each_keep(turn), extras, averaged=True)

    chances = beliefs.front.lines.chance
    beliefs = _thinned(beliefs, chances * (chances * len(chances) > _RARE), _HOLDINGS)
    return quick_reply(policy, beliefs, payoff, _FOR_POINTS)


def _careful_search(opponent: Opponent, turn: Turn, position: Position) -> np.ndarray:
    """Against a stranger, with some weight for a player who might hold anything."""
    worlds, beliefs = either_hands(turn, opponent, position)
    payoff = WinChance(turn, opponent, position, worlds, turn.their_suits(opponent).extras)
    lines = beliefs.front.lines
    chances = lines.chance * (1 - _DOUBT + _DOUBT * beliefs.doubt.take(lines.pair))
    beliefs = _thinned(beliefs, chances, _HOLDINGS // 2)  # the network makes each cost more
    return quick_reply(opponent.play_policy, beliefs, payoff, _FOR_POINTS)


def _thinned(beliefs: Beliefs, chances: np.ndarray, most: int) -> Beliefs:
    """With these chances. Too many holdings are taken at even steps through them."""
    if np.count_nonzero(chances) > most:
        chances = np.diff(np.rint(chances.cumsum() * most), prepend=0) / most
    front = beliefs.front._replace(lines=beliefs.front.lines._replace(chance=chances))
    return beliefs._replace(front=front.pick(np.flatnonzero(chances)))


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
