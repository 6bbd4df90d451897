"""What the opponent may be holding now, from how they throw and how they have played so far."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_keeps_from
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.lines import Front, Lines, hands_on_turn, solved_chances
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
    policy, before = opponent.play_policy, expert_keeps(turn, opponent) * evidence
    keeps = turn.their_possible_keeps
    keeps = keeps[before.take(keeps) > 0]
    holdings = holdings_left(policy, turn, keeps)
    usual = solved_chances(policy, holdings.then)
    front = holdings.believed(policy, before.take(keeps), usual, TREMBLE).front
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


class Holdings(NamedTuple):
    """What they may have left. A line's `pair` is its place among the keeps that were tried."""

    now: Front
    then: Front  # the same lines again for each card of theirs, as it was about to be laid
    taken: np.ndarray  # [line of `then`]: the option that the card was

    def believed(
        self, policy: PlayPolicy, before: np.ndarray, usual: np.ndarray, tremble: float
    ) -> Beliefs:
        """Weighs each by how likely it was to lay those cards.

        `before` is each keep's chance before the play, and `usual` is [line of `then`, option].
        """
        options = policy.choices(self.then.state, hands_on_turn(policy, self.then))
        by_card = usual[np.arange(len(options)), self.taken] * (1 - tremble * options) + tremble
        chances = before.take(self.now.lines.pair)
        chances *= by_card.reshape(-1, len(chances)).prod(axis=0)
        likelihood = float(chances.sum())
        return Beliefs(self.now.with_chances(chances / likelihood), likelihood)


def holdings_left(policy: PlayPolicy, turn: Turn, keeps: np.ndarray) -> Holdings:
    """Of these `keeps`, each of which has every card that they have laid, those that their gos
    allow too."""
    hands, role = play_hands(), TWO_SEATS[turn.seat]
    mine, moves = ranks_of(turn.keep), turn.moves(policy)
    theirs, allowed = keeps + FIRST[len(turn.keep)], np.ones(len(keeps), bool)
    seen, held, taken = [], [], []  # at each card of theirs
    for done, move in enumerate(moves):
        state, offset = policy.history(moves[:done])
        if policy.machine.turn.item(state) == turn.seat:
            if move != GO:
                mine.remove(move)
        elif move == GO:
            allowed &= hands.choices[policy.machine.limit.item(state)].take(theirs) == 0
        else:
            seen.append((state, offset, hand_number(mine), *policy.pegged(moves[:done])))
            held.append(theirs)
            taken.append((hands.ranks.take(theirs, axis=0) == move).argmax(axis=1))
            theirs = hands.after[theirs, taken[-1]]
    if not len(pair := np.flatnonzero(allowed)):
        raise PlayError("No cards that the opponent could hold fit this play.")

    def of_allowed(by_card: list[np.ndarray]) -> np.ndarray:
        return np.array([each.take(pair) for each in by_card], np.intp).ravel()

    def front(seen: list[tuple[int, int, int, int, int]], held: list[np.ndarray]) -> Front:
        state, offset, own, *pegged = np.array(seen, np.intp).reshape(-1, 5).T.repeat(len(pair), 1)
        lines = Lines(np.tile(pair, len(seen)), np.ones(len(state)), *np.array(pegged, np.int8))
        return Front(lines, state, offset, *by_seat(own, of_allowed(held), role))

    now = front([(*policy.history(moves), hand_number(mine), 0, 0)], [theirs])
    return Holdings(now, front(seen, held), of_allowed(taken))


@kept_with_model(most=4)  # each card of a deal asks again
def thrown_for(opponent: Opponent, seat: int, unseen: tuple[int, ...]) -> np.ndarray:
    """[keep]: how often the opponent's own throws leave it."""
    return their_keeps_from(opponent, TWO_SEATS[seat], np.array(unseen))
