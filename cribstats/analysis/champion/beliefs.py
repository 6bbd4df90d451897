"""What a champion across the table may be holding, and how it will go on."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_suits import Extras
from cribstats.analysis.champion.cards import ChampionPlay, Table
from cribstats.analysis.champion.replies import hand_tables
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.lines import Front, Strategy, hands_on_turn
from cribstats.analysis.pegging.their_hands import (
    after_moves,
    any_keep,
    expert_keeps,
    their_hands,
    thrown_for,
)
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.after_play import Worlds, each_keep
from cribstats.cards import JACK, rank_of, ranks_of
from cribstats.combinatorics import FULL_PACK, rank_counts, set_number, ways
from cribstats.cores import side_by_side
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import DEALER, GO, MOVES, PONE
from cribstats.models.play_policy import STEPS, PlayPolicy
from cribstats.position import Position, by_seat
from cribstats.rules import HEELS, TWO_SEATS
from cribstats.scoring.tables import SCORES, hand_points

# A real opponent is less sure-footed than the model. This is the chance allowed for any keep at
# all, and for each card that the model would not lay.
_DOUBT = 0.005
_RARE = 0.03  # looking ahead, a card that is laid less often than this is left out
_LIGHT = 2e-4  # for a holding with less chance than this, the player spares itself the network
_LIGHTEST, _MANY_LINES = 2e-5, 2000  # advice does so only for these lines, and among so many
_MOST_WORLDS = 2000, 4000  # by my seat. The starter bears more on pone's play than on the dealer's
_LINES_AT_ONCE = 2500  # for the network, so that its inputs stay in the cache


class Scores(NamedTuple):
    """Each is pone's and the dealer's."""

    before_deal: list[int]
    at_lead: list[int]
    now: list[int]


class _Endgame(NamedTuple):
    worlds: Worlds
    shares: np.ndarray  # [world]: of its keep's chance
    beliefs: Beliefs  # about a champion, but without its strategy
    network: ChampionPlay  # from the score as it is now
    weight: float  # of the network, against an expert's strategy


def champion_keeps(
    opponent: Opponent, champion: Champion, seat: int, scores: Sequence[int], unseen: np.ndarray
) -> np.ndarray:
    """[keep]: the chance that the champion in `seat` holds it, when dealt from the `unseen` cards.

    `scores` is pone's and the dealer's, before the deal.
    """
    as_expert = thrown_for(opponent, seat, tuple(unseen.tolist()))
    ranges, kept = champion.ranges, opponent.rules.kept
    # How near each of the ranges' steps is to each player's need.
    steps = np.eye(len(ranges.needs))
    pone, dealer = (
        np.array([np.interp(opponent.rules.target - score, ranges.needs, step) for step in steps])
        for score in scores
    )
    rows, columns = np.flatnonzero(pone), np.flatnonzero(dealer)
    nearby = ranges.keeps[seat][np.ix_(rows, columns)].astype(float)
    late = np.einsum("p,d,pdk->k", pone[rows], dealer[columns], nearby)
    late *= ways(kept, unseen) / ways(kept, FULL_PACK)
    weight = champion.endgame_weight(*scores)
    return np.asarray((1 - weight) * as_expert + weight * late / late.sum())


def champion_hands(turn: Turn, opponent: Opponent, position: Position) -> tuple[Worlds, Beliefs]:
    """What may be hidden from me, and how likely each such world is after the play so far.

    An opponent who does not play to the score is an expert.
    """
    if not (endgame := _in_the_endgame(opponent, turn, position)):
        return _expert_hands(turn, opponent)

    def strategy(front: Front, lines: np.ndarray) -> np.ndarray:
        if len(lines) > _MANY_LINES:
            lines = lines & (front.lines.chance > _LIGHTEST)
        return _mixed_with_expert(
            endgame.network, endgame.weight, opponent.play_policy, front, lines
        )

    return endgame.worlds, endgame.beliefs._replace(strategy=partial(_without_rare_cards, strategy))


def either_hands(turn: Turn, opponent: Opponent, position: Position) -> tuple[Worlds, Beliefs]:
    """The same for a stranger, who is as likely to be an expert as a champion.

    Their cards so far tell which is the likelier. The strategy is for their reply to my card
    alone: that has nearly all of the network's bearing on my choice, for a fraction of the work.
    """
    if not (endgame := _in_the_endgame(opponent, turn, position)):
        return _expert_hands(turn, opponent)
    policy, (worlds, shares, as_champion, network, weight) = opponent.play_policy, endgame
    before = expert_keeps(turn, opponent) * turn.their_suits(opponent).evidence
    before, anything = (each.take(worlds.keeps) * shares for each in (before, any_keep(turn)))
    as_expert = after_moves(policy, turn, turn.moves(policy), worlds.keeps, before, anything)

    # Neither rules out a holding that the cards allow, so their lines are the same.
    front, pair = as_champion.front, as_champion.front.lines.pair
    champion, expert = (b.front.lines.chance * b.likelihood for b in (as_champion, as_expert))
    chance = (champion + expert) / (champion + expert).sum()
    doubt, weights = np.zeros((2, len(worlds.keeps)))
    doubt[pair] = as_champion.doubt.take(pair) * front.lines.chance / chance
    weights[pair] = weight * champion / (champion + expert)

    def next_card(ahead: Front, lines: np.ndarray) -> np.ndarray:
        heard = weights.take(ahead.lines.pair)
        lines = lines & (heard * ahead.lines.chance > _LIGHT)
        return _mixed_with_expert(network, heard, policy, ahead, lines)

    front = front._replace(lines=front.lines._replace(chance=chance))
    return worlds, Beliefs(front, doubt, partial(_without_rare_cards, next_card))


def _expert_hands(turn: Turn, opponent: Opponent) -> tuple[Worlds, Beliefs]:
    moves, suits = turn.moves(opponent.play_policy), turn.their_suits(opponent)
    return each_keep(turn), their_hands(turn, opponent, moves, suits.evidence)


@kept_with_model(most=2)  # advice asks about one turn in both ways
def _in_the_endgame(opponent: Opponent, turn: Turn, position: Position) -> _Endgame | None:
    policy, champion = opponent.play_policy, opponent.champion
    moves = turn.moves(policy)
    before_deal, at_lead, now = scores_so_far(policy, turn, position, moves)
    if not champion or not (weight := float(champion.endgame_weight(*before_deal))):
        return None

    worlds, shares, starters = _worlds(turn)
    anything, suits = any_keep(turn), turn.their_suits(opponent)
    keeps = champion_keeps(opponent, champion, 1 - turn.seat, before_deal, turn.unseen)
    before = ((keeps + _DOUBT * anything) * suits.evidence).take(worlds.keeps) * shares
    table = _their_table(turn, champion, worlds.keeps, starters, suits.extras)

    def playing_from(scores: Sequence[int]) -> ChampionPlay:
        each = np.array(scores)[:, None].repeat(len(starters), axis=1)
        return ChampionPlay(champion, policy, table._replace(scores=each))

    so_far = partial(_mixed_with_expert, playing_from(at_lead), weight, policy)
    anything = anything.take(worlds.keeps) * shares
    beliefs = after_moves(policy, turn, moves, worlds.keeps, before, anything, so_far, _DOUBT)
    return _Endgame(worlds, shares, beliefs, playing_from(now), weight)


def scores_so_far(
    policy: PlayPolicy, turn: Turn, position: Position, moves: Sequence[int]
) -> Scores:
    """Takes what has been pegged off `position`, the score now."""
    state, now = 0, list(by_seat(*position, TWO_SEATS[turn.seat]))
    at_lead = list(now)
    for move in moves:
        points = policy.machine.points.item(state, move)
        seat = DEALER if points > 0 else PONE
        at_lead[seat] = max(at_lead[seat] - abs(points), 0)
        state = policy.machine.following.item(state, move)
    heels = HEELS * (turn.starter is not None and rank_of(turn.starter) == JACK)
    return Scores([at_lead[PONE], max(at_lead[DEALER] - heels, 0)], at_lead, now)


def unseen_beside(keeps: np.ndarray, starters: np.ndarray) -> np.ndarray:
    """[deal, move]: what a player with each keep has not seen, leaving their throw aside."""
    unseen = np.zeros((len(keeps), MOVES), np.uint8)
    seen = hand_tables().copies[keeps, :GO] + rank_counts(1)[starters]
    unseen[:, :GO] = np.maximum(4 - seen, 0)
    return unseen


def usual_cribs(champion: Champion) -> np.ndarray:
    """[starter's rank]: the points in the crib, when neither throw is known."""
    return np.asarray(champion.board.cribs @ np.arange(SCORES))


def _worlds(turn: Turn) -> tuple[Worlds, np.ndarray, np.ndarray]:
    """The worlds, each one's share of its keep's chance, and the starter that it pegs by.

    The champion knows its hand's points, so with the starter unknown a keep is several worlds:
    from the starters that help it least to those that help it most.
    """
    kept, (_, chances) = len(turn.keep), each_keep(turn)
    keeps = turn.their_possible_keeps
    keeps = keeps[any_keep(turn).take(keeps) > 0]
    if turn.starter is not None:
        cut = np.full(len(keeps), rank_of(turn.starter))
        return Worlds(keeps, chances.take(keeps, axis=1)), np.ones(len(keeps)), cut
    groups = min(_MOST_WORLDS[turn.seat] // max(len(keeps), 1), 13)
    by_help = np.argsort(hand_points(kept)[keeps], axis=1, kind="stable")  # [keep, place]: ranks
    chances = np.take_along_axis(chances.T[keeps], by_help, axis=1)

    # [group, keep, place]
    parts = chances * (np.arange(13) * groups // 13 == np.arange(groups)[:, None, None])
    group, keep = np.nonzero(parts.any(axis=2))
    parts, ranks = parts[group, keep], by_help[keep]
    shares, worlds = parts.sum(axis=1), np.arange(len(keep))
    middle = (parts.cumsum(axis=1) < shares[:, None] / 2).sum(axis=1)
    starters = np.zeros((13, len(worlds)))
    starters[ranks, worlds[:, None]] = parts / shares[:, None]
    return Worlds(keeps[keep], starters), shares, ranks[worlds, middle]


def _their_table(
    turn: Turn, champion: Champion, keeps: np.ndarray, starters: np.ndarray, extras: Extras
) -> Table:
    """Each world as they see it, but for the scores. My own side of it is never asked for."""
    kept, role = len(turn.keep), TWO_SEATS[turn.seat]
    points, chances = zip(*extras, strict=True)
    likeliest = np.argmax([chance[starters, keeps] for chance in chances], axis=0)
    shows = hand_points(kept)[keeps, starters] + np.take(points, likeliest)
    mine = np.full(len(keeps), set_number(ranks_of(turn.keep)))
    return Table(
        keeps=FIRST[kept] + np.array(by_seat(mine, keeps, role)),
        unseen=np.array([unseen_beside(FIRST[kept] + keeps, starters)] * 2),
        shows=np.array([shows] * 2),
        cribs=np.array([usual_cribs(champion).take(starters)] * 2),
        scores=np.zeros(0),
        starters=starters,
    )


def _mixed_with_expert(
    network: ChampionPlay,
    weight: np.ndarray | float,
    expert: PlayPolicy,
    front: Front,
    lines: np.ndarray,
) -> np.ndarray:
    """A Strategy, in which the network has this `weight` in each of the `lines` picked."""
    chances = expert.chances(front.state, front.offset, hands_on_turn(expert, front)) / STEPS
    asked = np.flatnonzero(lines)
    if len(asked):
        parts = np.array_split(asked, -(-len(asked) // _LINES_AT_ONCE))
        by_network = side_by_side(lambda part: network.chances(front.pick(part)), parts)
        share = weight if np.isscalar(weight) else np.take(weight, asked)[:, None]
        chances[asked] += share * (np.concatenate(by_network) - chances[asked])
    return np.asarray(chances)


def _without_rare_cards(strategy: Strategy, front: Front, lines: np.ndarray) -> np.ndarray:
    """Every card has some chance, and following them all would take ten times as long."""
    chances = strategy(front, lines)
    chances[chances < _RARE] = 0
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
