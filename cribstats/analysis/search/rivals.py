"""What the rival of a search may be holding, and how they will go on."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_suits import suit_evidence
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.lines import Front, Strategy
from cribstats.analysis.pegging.their_hands import after_moves, any_keep, expert_keeps, their_hands
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.hidden import Hidden, hidden_from_me
from cribstats.analysis.search.settings import NETWORK_TREMBLE, RARE_CARD, SearchSettings
from cribstats.analysis.winning.after_play import Worlds, each_keep
from cribstats.cards import JACK, rank_of
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.position import Position, own_first
from cribstats.rules import HEELS, TWO_SEATS


class _AsChampion(NamedTuple):
    """What their cards so far say, if they are a champion in an endgame."""

    hidden: Hidden
    before_deal: Position
    beliefs: Beliefs  # with no strategy yet


def their_holdings(
    forecaster: Forecaster, turn: Turn, position: Position | None, settings: SearchSettings
) -> tuple[Worlds, Beliefs]:
    """What may be hidden from me, and how likely each such world is after the play so far.

    Before the endgame every rival is an expert, and so is an opponent who plays for points.
    """
    opponent = forecaster.opponent
    turn.moves(opponent.play_policy)  # first, since it refuses a play that cannot be
    if position and settings.rival != "expert":
        as_champion = _as_champion(opponent, turn, position)
        if as_champion:
            beliefs = _in_the_endgame(forecaster, turn, position, settings, as_champion)
            return as_champion.hidden.worlds, beliefs
    evidence: np.ndarray | float = 1
    if settings.suits == "counted":
        evidence = turn.their_suits(opponent).evidence
    elif settings.suits == "averaged":
        evidence = suit_evidence(opponent, TWO_SEATS[1 - turn.seat], turn.shown, turn.suited)
    return each_keep(turn), their_hands(turn, opponent, evidence)


@kept_with_model(most=2)  # `peg` asks for its advice, and then for the champion's own choice
def _as_champion(opponent: Opponent, turn: Turn, position: Position) -> _AsChampion | None:
    forecaster, policy, role = Forecaster(opponent), opponent.play_policy, TWO_SEATS[turn.seat]
    at_lead = position.before(*own_first(*policy.pegged(turn.moves(policy)), role))
    heels = HEELS if turn.starter is not None and rank_of(turn.starter) == JACK else 0
    before_deal = at_lead.before(*own_first(0, heels, role))
    if not forecaster.source(before_deal, role).champion:
        return None

    hidden = hidden_from_me(forecaster.champion, opponent, turn)
    keeps = forecaster.their_keeps(before_deal, role, turn.unseen) + NETWORK_TREMBLE * any_keep(
        turn
    )
    before = hidden.spread(keeps * turn.their_suits(opponent).evidence)
    so_far = forecaster.their_cards(before_deal, hidden.known_at(at_lead), np.ones(len(before)))
    anything, keeps = hidden.spread(any_keep(turn)), hidden.worlds.keeps
    beliefs = after_moves(policy, turn, keeps, before, anything, so_far, NETWORK_TREMBLE)
    return _AsChampion(hidden, before_deal, beliefs)


def _in_the_endgame(
    forecaster: Forecaster, turn: Turn, position: Position, settings: SearchSettings,
    as_champion: _AsChampion,
) -> Beliefs:  # fmt: skip
    """With a strategy that asks the network wherever it bears enough on a line."""
    hidden, before_deal, beliefs = as_champion
    is_champion = bearing = np.ones(len(hidden.worlds.keeps))
    if settings.rival == "stranger":
        beliefs, is_champion = _or_an_expert(forecaster.opponent, turn, hidden, beliefs)
        bearing = is_champion * forecaster.source(before_deal, TWO_SEATS[turn.seat]).champion
    their_cards = forecaster.their_cards(before_deal, hidden.known_at(position), is_champion)
    strategy = _pruned(their_cards, bearing, settings)
    return beliefs._replace(strategy=strategy, reply_only=settings.reply_only)


def _or_an_expert(
    opponent: Opponent, turn: Turn, hidden: Hidden, as_champion: Beliefs
) -> tuple[Beliefs, np.ndarray]:
    """Beliefs about a stranger, and for each world the chance that they are a champion."""
    before = hidden.spread(expert_keeps(turn, opponent) * turn.their_suits(opponent).evidence)
    anything = hidden.spread(any_keep(turn))
    as_expert = after_moves(opponent.play_policy, turn, hidden.worlds.keeps, before, anything)

    # Neither rules out a holding that the cards allow, so their lines are the same.
    front, world = as_champion.front, as_champion.front.lines.pair
    champion, expert = (b.front.lines.chance * b.likelihood for b in (as_champion, as_expert))
    chance = (champion + expert) / (champion + expert).sum()
    to_anything, is_champion = np.zeros((2, len(before)))
    to_anything[world] = as_champion.to_anything.take(world) * front.lines.chance / chance
    is_champion[world] = champion / (champion + expert)
    return Beliefs(front.with_chances(chance), to_anything), is_champion


def _pruned(strategy: Strategy, bearing: np.ndarray, settings: SearchSettings) -> Strategy:
    """Without its rare cards, and with an expert in light lines. `bearing[world]` weighs a line."""

    def pruned(front: Front, wanted: np.ndarray) -> np.ndarray:
        if len(wanted) > settings.many_lines:
            weight = bearing.take(front.lines.pair) * front.lines.chance
            wanted = wanted & (weight > settings.light_line)
        chances = strategy(front, wanted)
        chances[chances < RARE_CARD] = 0
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    return pruned
