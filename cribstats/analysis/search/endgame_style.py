"""The style `champion` late in a game, where the card network takes over from the expert."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.knowledge import Knowledge, side_that_keeps
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging.lines import Front, Lines
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.search.styles import expert
from cribstats.analysis.search.tree import Nodes, Table, pegging_in
from cribstats.analysis.winning.after_play import starters_beside
from cribstats.cards import JACK, rank_of, ranks_of
from cribstats.combinatorics import unions
from cribstats.models.play_hands import FIRST, hand_number
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import HEELS, TWO_SEATS
from cribstats.scoring.tables import hand_points

# Pone's lead has half a million of their decisions after it, at some microseconds each. So for each
# of their cards the network is asked about only this many, the likeliest.
MOST_ASKED = 2500


class Endgame(NamedTuple):
    """The deal as a champion fights for it: with the head start of `Forecaster.contest`."""

    share: float  # how far the champion's models count in this deal, from 0 to 1
    before_deal: Position
    at_lead: Position


def endgame_of(forecaster: Forecaster, turn: Turn, position: Position | None) -> Endgame | None:
    """None before the endgame. It goes by the score before the deal, so it is the same all deal."""
    opponent, role = forecaster.opponent, TWO_SEATS[turn.seat]
    if position is None or not opponent.plays_to_score:
        return None
    policy, rules = opponent.play_policy, opponent.rules
    at_lead = position.before(*own_first(*policy.pegged(turn.moves(policy)), role))
    heels = HEELS if turn.starter is not None and rank_of(turn.starter) == JACK else 0
    before_deal = at_lead.before(*own_first(0, heels, role))
    head_start = rules.head_starts[forecaster.contest(before_deal, role)]
    before_deal = before_deal.after(*head_start)
    at_lead = Position(*(min(score, rules.target - 1) for score in at_lead.after(*head_start)))
    share = forecaster.endgame_weight(before_deal)
    return Endgame(share, before_deal, at_lead) if share else None


class EndgameStyle:
    """Like a style, but it is also told how likely each decision is to arise."""

    def __init__(self, forecaster: Forecaster, table: Table, turn: Turn, endgame: Endgame) -> None:
        champion, kept, role = forecaster.champion, table.kept, TWO_SEATS[turn.seat]
        starters = _typical_starters(turn)
        keeps = np.arange(len(starters))
        shows = hand_points(kept)[keeps, starters]
        theirs = side_that_keeps(champion, FIRST[kept] + keeps, starters, shows)
        # The network is shown nothing of my side but the cards that I have laid.
        mine = theirs._replace(keeps=np.full_like(keeps, hand_number(ranks_of(turn.keep))))
        scores = np.array(by_seat(*endgame.at_lead, role))[:, None]
        known = Knowledge.of(*by_seat(mine, theirs, role), scores, starters)
        self._network = ChampionPlay(champion, table.policy, known)
        self._table, self._share = table, endgame.share

    def chances(self, nodes: Nodes, cards: int, reach: np.ndarray) -> np.ndarray:
        """[option, node, hand], given the `reach` of each [node, hand]."""
        table, policy = self._table, self._table.policy
        chances = expert(policy, nodes, cards)
        hands = FIRST[cards] + np.arange(reach.shape[1])
        has_a_choice = policy.choices(nodes.state[:, None], hands) > 1
        weights = (reach * (has_a_choice & ~table.is_out(nodes.counted)[:, None])).ravel()
        asked = np.flatnonzero(weights)
        if len(asked) > MOST_ASKED:
            asked = asked[np.argpartition(-weights[asked], MOST_ASKED)[:MOST_ASKED]]
        if len(asked):
            at, hand = np.divmod(asked, len(hands))
            by_network = self._asked(nodes.pick(at), hand, cards)
            chances[:, at, hand] += self._share * (by_network - chances[:, at, hand])
        return chances

    def _asked(self, nodes: Nodes, hand: np.ndarray, cards: int) -> np.ndarray:
        """[option, decision]: the network's chances."""
        keeps = unions(self._table.kept - cards, cards)[nodes.laid, hand]
        lines = Lines(keeps, np.ones(len(keeps)), *pegging_in(nodes.pegged))
        hands = by_seat(nodes.hand, FIRST[cards] + hand, TWO_SEATS[self._table.seat])
        front = Front(lines, nodes.state, nodes.offset, *hands)
        chances = self._network.chances(front).T[:cards].astype(float)
        return np.asarray(chances / chances.sum(axis=0))


def _typical_starters(turn: Turn) -> np.ndarray:
    """[their keep]: the starter's rank, or if I do not know it, one that gives the median show."""
    by_help = hand_points(len(turn.keep)).argsort(axis=1, kind="stable")
    chances = np.take_along_axis(starters_beside(turn).T, by_help, axis=1)
    middle = (chances.cumsum(axis=1) >= 0.5).argmax(axis=1)
    return np.asarray(by_help[np.arange(len(middle)), middle])
