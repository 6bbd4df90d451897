"""What the rival of a search may be holding, and how they will go on."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_suits import suit_evidence
from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.ranges import keeps_to_score
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.lines import Front, hands_on_turn, moved, solved_chances, ways_out
from cribstats.analysis.pegging.their_hands import (
    any_keep,
    expert_keeps,
    holdings_left,
    their_hands,
    with_any_holding,
)
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.hidden import hidden_from_me
from cribstats.analysis.search.settings import LIGHT_LINE, RARE_CARD, TREMBLE, SearchSettings
from cribstats.analysis.winning.after_play import Worlds, each_keep
from cribstats.cards import JACK, rank_of
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import HEELS, TWO_SEATS

REMEMBERED_RIVALS = 24  # the same one serves every search of a turn, and its reasons


class Expert(NamedTuple):
    """A rival who plays for points, as everyone does before the endgame."""

    worlds: Worlds  # what may be hidden from me
    beliefs: Beliefs  # how likely each is, after the play so far


class Stranger:
    """A rival in the endgame, who may be an expert or a champion. It has an `Expert`'s fields.

    As a champion it fights one `contest`, and so sees every score with that head start. As either,
    it pegs out when it can, as any person would.
    """

    def __init__(self, forecaster: Forecaster, turn: Turn, position: Position) -> None:
        opponent, policy = forecaster.opponent, forecaster.opponent.play_policy
        role = TWO_SEATS[turn.seat]
        self._forecaster, self._turn, self._role = forecaster, turn, role
        self.contest = forecaster.contest(position, role)
        self._needs = by_seat(*position.needs(opponent.rules), role)
        position, at_lead, before_deal = _scores_in_contest(forecaster, turn, position)
        self.network_share = forecaster.source(before_deal, role).champion
        hidden = hidden_from_me(forecaster.champion, opponent, turn)
        self.worlds, self._hidden, self._position = hidden.worlds, hidden, position

        holdings = holdings_left(policy, turn, hidden.worlds.keeps)
        needs_at_lead = np.add(self._needs, policy.pegged(turn.moves(policy)))
        able, out = ways_out(policy, holdings.then, *needs_at_lead)

        def believed(keeps: np.ndarray, cards: np.ndarray) -> Beliefs:
            before = hidden.spread(keeps * turn.their_suits(opponent).evidence)
            cards[able] = out
            return holdings.believed(policy, before, cards, TREMBLE)

        unseen = tuple(turn.unseen.tolist())
        keeps = keeps_to_score(opponent, before_deal, role, unseen, self.network_share)
        cards = self._to_score(at_lead, holdings.then, np.ones(len(holdings.taken)))
        as_champion = believed(keeps + TREMBLE * any_keep(turn), cards)
        as_expert = believed(expert_keeps(turn, opponent), solved_chances(policy, holdings.then))

        front, anything = as_champion.front, hidden.spread(any_keep(turn))
        champion, expert = (b.front.lines.chance * b.likelihood for b in (as_champion, as_expert))
        either = front.with_chances((champion + expert) / (champion + expert).sum())
        self._is_champion = np.bincount(
            front.lines.pair, champion / (champion + expert), len(anything)
        )
        their_need = self._needs[1 - turn.seat]
        self.beliefs = Beliefs(with_any_holding(either, turn, anything), their_need=their_need)
        # What a champion in their place would hold. It reads too much into the cards that they have
        # laid, so once there are any it is given the stranger's holdings.
        self.as_champion = self.beliefs.front if len(holdings.taken) else front

    @cached_property
    def replies(self) -> np.ndarray:
        """As in `Beliefs`. Their next card has nearly all of the network's bearing on my choice."""
        policy, front = self._forecaster.opponent.play_policy, self.beliefs.front
        options, holdings = len(self._turn.playable), len(front.state)
        option, line = np.indices((options, holdings)).reshape(2, -1)
        ahead = moved(
            policy, front.pick(line), hands_on_turn(policy, front).take(line), option
        ).front
        replying = policy.machine.turn.take(ahead.state) == 1 - self._turn.seat
        return self.cards(ahead, replying, self._is_champion).reshape(options, holdings, -1)

    def cards(self, front: Front, wanted: np.ndarray, is_champion: np.ndarray) -> np.ndarray:
        """[line, option]: how either side goes on, if a champion with these chances, by [world]."""
        is_champion = is_champion.take(front.lines.pair)
        bears = self.network_share * is_champion * front.lines.chance > LIGHT_LINE
        chances = self._to_score(self._position, front, is_champion * (wanted & bears))
        able, out = ways_out(self._forecaster.opponent.play_policy, front, *self._needs)
        chances[able] = out
        chances[chances < RARE_CARD] = 0
        return np.ascontiguousarray(chances / chances.sum(axis=1, keepdims=True))

    def _to_score(self, position: Position, front: Front, is_champion: np.ndarray) -> np.ndarray:
        """[line, option]: an expert's chances, moved toward a champion's by `is_champion[line]`.

        The lines count their pegging from this score. Near the solved scores, the first cards of
        the nearest count too.
        """
        champion, policy = self._forecaster.champion, self._forecaster.opponent.play_policy
        chances = solved_chances(policy, front)
        has_a_choice = policy.choices(front.state, hands_on_turn(policy, front)) > 1
        asked = np.flatnonzero(is_champion * has_a_choice)
        if not len(asked):
            return chances
        front, known, role = front.pick(asked), self._hidden.known_at(position), self._role
        to_score = ChampionPlay(champion, policy, known).chances_on_every_core(front)
        nearest, solved_share = self._forecaster.nearest_solution(position, role)
        if 0 < solved_share < 1:
            there = known.moved_to(np.array(by_seat(*nearest, role))[:, None])
            lines, solved = ChampionPlay(champion, policy, there).solved_first_cards(front)
            to_score[lines] += solved_share * (solved - to_score[lines])
        shares = self.network_share * is_champion.take(asked)
        chances[asked] += shares[:, None] * (to_score - chances[asked])
        return chances


def rival_for(
    opponent: Opponent, turn: Turn, position: Position | None, settings: SearchSettings
) -> Expert | Stranger:
    """It need not be my turn."""
    forecaster = Forecaster(opponent)
    turn.moves(opponent.play_policy)  # first, since it refuses a play that cannot be
    if position and settings.rival == "stranger":
        *_, before_deal = _scores_in_contest(forecaster, turn, position)
        if forecaster.source(before_deal, TWO_SEATS[turn.seat]).champion:
            return _stranger(opponent, turn, position)
    return _expert(opponent, turn, settings.suits)


@kept_with_model(most=REMEMBERED_RIVALS)
def _stranger(opponent: Opponent, turn: Turn, position: Position) -> Stranger:
    return Stranger(Forecaster(opponent), turn, position)


@kept_with_model(most=REMEMBERED_RIVALS)
def _expert(opponent: Opponent, turn: Turn, suits: str) -> Expert:
    evidence: np.ndarray | float = 1
    if suits == "counted":
        evidence = turn.their_suits(opponent).evidence
    elif suits == "averaged":
        evidence = suit_evidence(opponent, TWO_SEATS[1 - turn.seat], turn.shown, turn.suited)
    return Expert(each_keep(turn), their_hands(turn, opponent, evidence))


def _scores_in_contest(
    forecaster: Forecaster, turn: Turn, position: Position
) -> tuple[Position, Position, Position]:
    """The score now, at the lead and before the deal, as a champion fights for it."""
    opponent, role = forecaster.opponent, TWO_SEATS[turn.seat]
    now = position.after(*opponent.rules.head_starts[forecaster.contest(position, role)])
    pegged = opponent.play_policy.pegged(turn.moves(opponent.play_policy))
    at_lead = now.before(*own_first(*pegged, role))
    heels = HEELS if turn.starter is not None and rank_of(turn.starter) == JACK else 0
    return now, at_lead, at_lead.before(*own_first(0, heels, role))
