"""What the opponent may be holding now, from how they throw and how they have played so far."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_keeps_from
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.lines import Front, Lines, Strategy
from cribstats.analysis.pegging.turn import Turn
from cribstats.cards import ranks_of
from cribstats.combinatorics import rank_counts, ways
from cribstats.errors import PlayError
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import FIRST, hand_number, play_hands
from cribstats.models.play_machine import GO
from cribstats.models.play_policy import TREMBLE, PlayPolicy
from cribstats.position import by_seat, own_first
from cribstats.rules import TWO_SEATS

# A model's certainty grows with each card that it sees, and a person's reasons may be quite other.
# So each card that they have laid, after the first, adds this to the chance of any holding at all.
ANY_HOLDING = 0.015


class Holds(NamedTuple):
    """Each is [rank]: the chance that they hold at least one."""

    believed: list[float]
    by_the_cards: list[float]  # from the unseen cards and their gos alone


def their_hands(turn: Turn, opponent: Opponent, evidence: np.ndarray | float = 1) -> Beliefs:
    """What one who pegs by the solved strategy may be holding. A line's `pair` is their keep.

    `evidence` is how much likelier each keep has been made by anything besides their play.
    """
    before, keeps = expert_keeps(turn, opponent) * evidence, turn.their_possible_keeps
    front = after_moves(opponent.play_policy, turn, keeps, before[keeps]).front
    by_keep = front._replace(lines=front.lines._replace(pair=keeps.take(front.lines.pair)))
    return Beliefs(with_any_holding(by_keep, turn, any_keep(turn)))


def with_any_holding(front: Front, turn: Turn, anything: np.ndarray) -> Front:
    """With some of the chance moved to `anything[pair]`: what the unseen cards alone would give."""
    share = ANY_HOLDING * (len(turn.keep) - turn.their_cards_left - 1)
    if share <= 0:
        return front
    by_the_cards = anything.take(front.lines.pair)
    return front.with_chances(
        (1 - share) * front.lines.chance + share * by_the_cards / by_the_cards.sum()
    )


def expert_keeps(turn: Turn, opponent: Opponent) -> np.ndarray:
    """[keep]: its chance before the play, for one who throws for points."""
    usual = thrown_for(opponent, 1 - turn.seat, tuple(turn.unseen.tolist()))
    return np.asarray(usual + TREMBLE * any_keep(turn))


def ranks_held(beliefs: Beliefs, turn: Turn) -> Holds:
    front = beliefs.front
    _, hands = own_first(front.pone_hand, front.dealer_hand, TWO_SEATS[turn.seat])
    hands, hand = np.unique(hands, return_inverse=True)
    held = (play_hands().ranks[hands, :, None] == np.arange(13)).any(axis=1)
    laid = [rank for seat, rank in turn.laid if seat != turn.seat]
    hidden, unseen = len(turn.keep) - len(laid), turn.unseen - rank_counts(1)[laid].sum(axis=0)
    deals = ways(hidden, unseen).take(hands - FIRST[hidden]) if hidden else np.ones(1)
    believed = np.bincount(hand, front.lines.chance)
    chances = np.array([believed, deals / deals.sum()]) @ held
    return Holds(*chances.round(12).tolist())  # so that certainties are exact


def any_keep(turn: Turn) -> np.ndarray:
    """[keep]: its chance, if they had kept any of the cards that I have not seen."""
    return _any_of(len(turn.keep), tuple(turn.unseen.tolist()))


@lru_cache(4)  # each card of a deal asks again
def _any_of(kept: int, unseen: tuple[int, ...]) -> np.ndarray:
    keeps = ways(kept, unseen)
    return np.asarray(keeps / keeps.sum())


def after_moves(
    policy: PlayPolicy,
    turn: Turn,
    keeps: np.ndarray,
    before: np.ndarray,
    strategy: Strategy | None = None,
    tremble: float = TREMBLE,
) -> Beliefs:
    """Weighs each of their possible `keeps` by how likely it was to make their moves so far.

    `before` is the chance of each before the play. A line's `pair` is its place in `keeps`.
    """
    front = _holdings_after(policy, turn, keeps, strategy, tremble)
    chance = front.lines.chance * before.take(front.lines.pair)
    possible = np.flatnonzero(chance)
    if not len(possible):
        raise PlayError("No cards that the opponent could hold fit this play.")
    likelihood = float(chance.sum())
    pair, chance = front.lines.pair.take(possible), chance.take(possible) / likelihood
    nothing = np.zeros(len(pair), np.int8)
    front = front.pick(possible)._replace(lines=Lines(pair, chance, nothing, nothing))
    return Beliefs(front, likelihood)


def _holdings_after(
    policy: PlayPolicy,
    turn: Turn,
    keeps: np.ndarray,
    strategy: Strategy | None,
    tremble: float,
) -> Front:
    """A line for each keep that allows the moves, with the chance that it would make them."""
    machine, hands, role = policy.machine, play_hands(), TWO_SEATS[turn.seat]
    pair, chance, theirs = np.arange(len(keeps)), np.ones(len(keeps)), keeps + FIRST[len(turn.keep)]
    mine, moves = ranks_of(turn.keep), turn.moves(policy)

    def front_after(done: int) -> Front:
        so_far = moves[:done]
        shared = np.array([*policy.history(so_far), hand_number(mine), *policy.pegged(so_far)])
        state, offset, own, pone, dealer = shared[:, None].repeat(len(pair), axis=1)
        lines = Lines(pair, chance, pone.astype(np.int8), dealer.astype(np.int8))
        return Front(lines, state, offset, *by_seat(own, theirs, role))

    state = 0
    for done, move in enumerate(moves):
        if machine.turn.item(state) != turn.seat:
            options = hands.choices[machine.limit.item(state)].take(theirs)
            holds = hands.ranks.take(theirs, axis=0) == move
            able, option = np.nonzero(options[:, None] == 0 if move == GO else holds)
            pair, chance, theirs = pair.take(able), chance.take(able), theirs.take(able)
            if move != GO:
                options = options.take(able)
                if strategy is None:
                    usual = policy.chance_of(option, *policy.history(moves[:done]), theirs)
                else:
                    usual = strategy(front_after(done), options > 1)[np.arange(len(able)), option]
                chance *= usual * (1 - tremble * options) + tremble
                theirs = hands.after[theirs, option]
        elif move != GO:
            mine.remove(move)
        state = machine.following.item(state, move)
    return front_after(len(moves))


@kept_with_model(most=4)  # each card of a deal asks again
def thrown_for(opponent: Opponent, seat: int, unseen: tuple[int, ...]) -> np.ndarray:
    """[keep]: how often the opponent's own throws leave it."""
    return their_keeps_from(opponent, TWO_SEATS[seat], np.array(unseen))
