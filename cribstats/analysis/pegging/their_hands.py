"""What the opponent may be holding now, from how they throw and how they have played so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.lines import Lines, Strategy, first_lead, step
from cribstats.analysis.pegging.turn import Turn
from cribstats.cards import ranks_of
from cribstats.combinatorics import rank_counts, set_number, ways
from cribstats.errors import PlayError
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import FIRST, play_hands
from cribstats.models.play_policy import TREMBLE, PlayPolicy
from cribstats.position import by_seat, own_first
from cribstats.rules import TWO_SEATS


class Holds(NamedTuple):
    """Each is [rank]: the chance that they hold at least one."""

    believed: list[float]
    by_the_cards: list[float]  # from the unseen cards and their gos alone


def their_hands(
    turn: Turn, opponent: Opponent, moves: Sequence[int], evidence: np.ndarray | float = 1
) -> Beliefs:
    """For one who pegs by the solved strategy. A line's `pair` is their keep.

    `evidence` is how much likelier each keep has been made by anything besides their `moves`.
    """
    before, keeps = expert_keeps(turn, opponent) * evidence, turn.their_possible_keeps
    front, doubt, *_ = after_moves(
        opponent.play_policy, turn, moves, keeps, before[keeps], any_keep(turn)[keeps]
    )
    by_keep = front._replace(lines=front.lines._replace(pair=keeps.take(front.lines.pair)))
    return Beliefs(by_keep, np.bincount(keeps, doubt, len(before)))


def expert_keeps(turn: Turn, opponent: Opponent) -> np.ndarray:
    """[keep]: its chance before the play, for one who throws for points."""
    usual = thrown_for(opponent, 1 - turn.seat, tuple(turn.unseen.tolist()))
    return np.asarray(usual + TREMBLE * any_keep(turn))


def thinned(beliefs: Beliefs, most: int) -> Beliefs:
    """No more than so many holdings, taken at even steps through their chances.

    The rare ones are mostly gone, so there is then no doubt to allow for.
    """
    front = beliefs.front
    if len(front.state) <= most:
        return beliefs
    times = np.diff(np.rint(front.lines.chance.cumsum() * most), prepend=0)
    front = front._replace(lines=front.lines._replace(chance=times / most))
    taken = front.pick(np.flatnonzero(times))
    return beliefs._replace(front=taken, doubt=np.ones_like(beliefs.doubt))


def ranks_held(beliefs: Beliefs, turn: Turn) -> Holds:
    front = beliefs.front
    _, hands = own_first(front.pone_hand, front.dealer_hand, TWO_SEATS[turn.seat])
    hands, hand = np.unique(hands, return_inverse=True)
    held = (play_hands().ranks[hands, :, None] == np.arange(13)).any(axis=1)
    laid = [rank for seat, rank in turn.laid if seat != turn.seat]
    hidden, unseen = len(turn.keep) - len(laid), turn.unseen - rank_counts(1)[laid].sum(axis=0)
    deals = ways(hidden, unseen).take(hands - FIRST[hidden]) if hidden else np.ones(1)
    believed = np.bincount(hand, front.lines.chance)
    return Holds((believed @ held).tolist(), (deals / deals.sum() @ held).tolist())


def any_keep(turn: Turn) -> np.ndarray:
    """[keep]: its chance, if they had kept any of the cards that I have not seen."""
    keeps = ways(len(turn.keep), turn.unseen)
    return np.asarray(keeps / keeps.sum())


def after_moves(
    policy: PlayPolicy,
    turn: Turn,
    moves: Sequence[int],
    keeps: np.ndarray,
    before: np.ndarray,
    anything: np.ndarray,
    strategy: Strategy | None = None,
    tremble: float = TREMBLE,
) -> Beliefs:
    """Weighs each of their possible `keeps` by how likely it was to make their part of `moves`.

    `before` is the chance of each before the play, and `anything` what it would be for a
    player who threw at random. A line's `pair` is its place in `keeps`.
    """
    mine = np.array([set_number(ranks_of(turn.keep))])
    front = first_lead(policy, *by_seat(mine, keeps, TWO_SEATS[turn.seat]))
    for move in moves:
        front = step(policy, front, strategy, free=turn.seat, tremble=tremble, only=move).front
    chance = front.lines.chance * before.take(front.lines.pair)
    possible = np.flatnonzero(chance)
    if not len(possible):
        raise PlayError("No cards that the opponent could hold fit this play.")
    likelihood = float(chance.sum())
    pair, chance = front.lines.pair.take(possible), chance.take(possible) / likelihood
    doubt = np.zeros(len(keeps))
    doubt[pair] = anything.take(pair) / anything.take(pair).sum() / chance
    nothing = np.zeros(len(pair), np.int8)
    front = front.pick(possible)._replace(lines=Lines(pair, chance, nothing, nothing))
    return Beliefs(front, doubt, likelihood=likelihood)


@kept_with_model(most=4)  # each card of a deal asks again
def thrown_for(opponent: Opponent, seat: int, unseen: tuple[int, ...]) -> np.ndarray:
    """[keep]: how often the opponent's own throws leave it."""
    return their_cards(opponent, TWO_SEATS[seat], np.array(unseen)).keeps()
