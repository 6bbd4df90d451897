"""How each kind of player lays in a two-player game.

A style takes some nodes at which the player is on turn with so many cards, and returns the chance
of [option, node, hand] for every hand of that size. A hand's options are its different ranks,
lowest first. What it returns for a hand with no card that fits is never used.

To add a style, write such a function and name it in STYLES; or if it always lays its favourite
rank, name a `Liking` in LIKINGS. For the advice to allow for it, give it a share of the weights of
STRANGER, in `models/opponents.py`. A style alone is no choice of `--opponent`, and users' own
players are not fitted to it: both need a built-in player too, in `game/players.py`.
"""

from collections.abc import Callable
from functools import cache, partial
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np

from cribstats.analysis.champion.cards import ChampionPlay, Knowledge
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging import Lines, LinesInPlay, Turn
from cribstats.analysis.search.tree import Nodes, PlayRules, pegging_in
from cribstats.analysis.winning.after_play import starters_beside
from cribstats.cards import JACK, rank_of, ranks_of
from cribstats.models.memory import kept_with_model
from cribstats.models.play import FIRST, GO, NO_MOVE, PlayPolicy, hand_number, play_hands
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import HEELS, TWO_SEATS
from cribstats.scoring.combinatorics import rank_sets, unions
from cribstats.scoring.tables import hand_points

Style: TypeAlias = Callable[[PlayPolicy, Nodes, int], np.ndarray]
# For players who rank the cards without regard to the rest of their hand: how much they like each
# [state, rank]. The most liked of those that fit is laid.
Liking: TypeAlias = Callable[[PlayPolicy, np.ndarray], np.ndarray]

# [cards held, ranks]: the chance that they hold none of so many ranks, if each has all four cards.
_HOLDS_NONE = np.array([[comb(52 - 4 * n, k) / comb(52, k) for n in range(14)] for k in range(5)])


def random(policy: PlayPolicy, nodes: Nodes, cards: int) -> np.ndarray:
    """Returns the chance of laying each rank held (an option), as [option, node, hand], for a
    player who lays any card that fits at random. It is one of the search's models of an
    opponent."""
    return np.asarray(_any_card(cards).take(policy.machine.limit.take(nodes.state), axis=1))


def expert(policy: PlayPolicy, nodes: Nodes, cards: int) -> np.ndarray:
    """Returns the chance of laying each rank held (an option), as [option, node, hand], for a
    player who follows the solved strategy. It is one of the search's models of an opponent."""
    return policy.chances_of_every_hand(nodes.state, nodes.offset, cards)


def points_at_once(policy: PlayPolicy, states: np.ndarray) -> np.ndarray:
    """Returns what a card of each rank would score for the player on turn, as [..., rank]. The
    built-in player `casual` lays whichever scores most."""
    return np.asarray(np.abs(policy.machine.points.take(states, axis=0)[..., :GO]))


def one_reply_ahead(policy: PlayPolicy, states: np.ndarray) -> np.ndarray:
    """Returns a rough value for laying each rank, as [state, rank]: its points, less the other
    player's expected best reply, plus the chance of a go.

    The built-in player `book` lays by this. It takes the other hand to be any cards of a whole
    pack.
    """
    machine = policy.machine
    after = machine.following[states, :GO]
    other = 1 - machine.turn[states, None]
    holds_none = _HOLDS_NONE[machine.left[after, other] * (machine.turn.take(after) == other)]
    # A reply is the best that they have if they hold its rank, and none that scores more.
    replies = np.sort(points_at_once(policy, after).astype(np.int32), axis=-1)[..., ::-1]
    best_reply = np.einsum("srn,srn->sr", replies, -np.diff(holds_none))
    fitting = machine.limit.take(after)
    go = np.take_along_axis(holds_none, fitting[..., None], axis=-1)[..., 0] * (fitting < 13)
    return np.asarray(points_at_once(policy, states) - best_reply + go)


def preferences(policy: PlayPolicy, liking: Liking, states: np.ndarray) -> np.ndarray:
    """Returns the order in which a simple player prefers the ranks in each state of the play, as
    [state, move], from 1 for the least liked. `liking` gives that player's value for each rank.

    A tie goes to the higher rank. Each state is worked out when it is first met.
    """
    known = _preferences_so_far(policy, liking)
    if len(new := np.flatnonzero(np.bincount(states[known[states, 0] == 0]))):
        fits = policy.machine.following[new, :GO] != NO_MOVE
        order = np.where(fits, liking(policy, new).round(9), -np.inf).argsort(axis=1, kind="stable")
        known[new, :GO] = order.argsort(axis=1) + 1
    return np.asarray(known.take(states, axis=0))


def lays_its_favourite(liking: Liking, policy: PlayPolicy, nodes: Nodes, cards: int) -> np.ndarray:
    """Returns whether each rank held (an option) is the one laid, as [option, node, hand], by a
    player who always lays the rank that `liking` values most. The search models the built-in
    players `casual` and `book` so."""
    liked = preferences(policy, liking, nodes.state).T[options_of(cards)]
    return np.ascontiguousarray((liked == liked.max(axis=0)).swapaxes(1, 2))


def options_of(cards: int) -> np.ndarray:
    """Returns the different ranks in every hand of so many cards, lowest first and padded with GO,
    as [option, hand]. These are the choices to which a model of the opponent gives chances."""
    return np.asarray(play_hands().ranks[FIRST[cards] : FIRST[cards + 1], :cards].T)


@kept_with_model()
def _preferences_so_far(policy: PlayPolicy, liking: Liking) -> np.ndarray:
    """Returns the table in which `preferences` remembers how a player orders the ranks in each
    state of the play. A state's row is 0 until it is first met."""
    return np.zeros((len(policy.machine.turn), GO + 1), np.int8)


@cache
def _any_card(cards: int) -> np.ndarray:
    """Returns the chance of laying each rank, for a player who picks any card that fits, as
    [option, how many ranks fit, hand]."""
    ranks = options_of(cards)
    copies = (ranks[..., None] == rank_sets(cards)).sum(axis=-1)
    fitting = copies[:, None] * (ranks[:, None] < np.arange(14)[:, None])
    return np.asarray(fitting / np.maximum(fitting.sum(axis=0), 1))


LIKINGS: dict[str, Liking] = {"casual": points_at_once, "book": one_reply_ahead}
STYLES: dict[str, Style] = {
    "random": random,
    **{name: partial(lays_its_favourite, liking) for name, liking in LIKINGS.items()},
    "expert": expert,
    "champion": expert,  # until the endgame, when it is an `EndgameStyle`
}


# Pone's lead has half a million of their decisions after it, at some microseconds each. So for each
# of their cards the network is asked about only this many, the likeliest.
MOST_ASKED = 2500


class Endgame(NamedTuple):
    """The scores that a champion plays by in a late deal. If it is playing for a skunk, or to
    escape one, they include the head start that turns that result into a win."""

    share: float  # how far the champion's models count in this deal, from 0 to 1
    before_deal: Position
    at_lead: Position


def endgame_of(forecaster: Forecaster, turn: Turn, position: Position | None) -> Endgame | None:
    """Returns what is needed to model an opponent who plays to the score late in a game: the scores
    before the deal and at the lead, and the weight to give the champion's endgame models.

    It returns None if there is no score, the opponent ignores it, or the deal began too early in
    the game.
    """
    opponent, role = forecaster.opponent, TWO_SEATS[turn.seat]
    if position is None or not opponent.plays_to_score:
        return None
    policy, rules = opponent.play_policy, opponent.rules
    at_lead = position.before(*own_first(*policy.pegged(turn.moves(policy)), role))
    heels = HEELS if turn.starter is not None and rank_of(turn.starter) == JACK else 0
    before_deal = at_lead.before(*own_first(0, heels, role))
    head_start = rules.head_starts[forecaster.contest_played_for(before_deal, role)]
    before_deal = before_deal.after(*head_start)
    at_lead = Position(*(min(score, rules.target - 1) for score in at_lead.after(*head_start)))
    share = forecaster.endgame_weight(before_deal)
    return Endgame(share, before_deal, at_lead) if share else None


class EndgameStyle:
    """The style `champion` in the endgame, where the card network replaces the expert."""

    def __init__(
        self, forecaster: Forecaster, play_rules: PlayRules, turn: Turn, endgame: Endgame
    ) -> None:
        champion, kept, role = forecaster.champion, play_rules.kept, TWO_SEATS[turn.seat]
        starters = _typical_starters(turn)
        keeps = np.arange(len(starters))
        shows = hand_points(kept)[keeps, starters]
        # The network is shown nothing of my side but the cards that I have laid.
        mine = np.full_like(keeps, hand_number(ranks_of(turn.keep)))
        both_keeps = np.array(by_seat(mine, FIRST[kept] + keeps, role))
        scores = np.array(by_seat(*endgame.at_lead, role))[:, None]
        known = Knowledge.of(champion, both_keeps, shows, scores, starters)
        self._network = ChampionPlay(champion, play_rules.policy, known)
        self._play_rules, self._share = play_rules, endgame.share

    def chances(self, nodes: Nodes, cards: int, reach: np.ndarray) -> np.ndarray:
        """Returns the chance that a champion in the endgame lays each rank held (an option), as
        [option, node, hand], for the search's model of the opponent.

        To save time, the card network is asked only about the likeliest decisions, by their chances
        in `reach[node, hand]`. The solved strategy for points stands in for the rest.
        """
        play_rules, policy = self._play_rules, self._play_rules.policy
        chances = expert(policy, nodes, cards)
        hands = FIRST[cards] + np.arange(reach.shape[1])
        has_a_choice = policy.choices(nodes.state[:, None], hands) > 1
        weights = (reach * (has_a_choice & ~play_rules.is_out(nodes.counted)[:, None])).ravel()
        asked = np.flatnonzero(weights)
        if len(asked) > MOST_ASKED:
            asked = asked[np.argpartition(-weights[asked], MOST_ASKED)[:MOST_ASKED]]
        if len(asked):
            at, hand = np.divmod(asked, len(hands))
            by_network = self._asked(nodes.pick(at), hand, cards)
            chances[:, at, hand] += self._share * (by_network - chances[:, at, hand])
        return chances

    def _asked(self, nodes: Nodes, hand: np.ndarray, cards: int) -> np.ndarray:
        """Runs the card network for an opponent who holds each `hand` at the matching node, and
        returns the chance of laying each rank held (an option), as [option, decision]."""
        keeps = unions(self._play_rules.kept - cards, cards)[nodes.laid, hand]
        lines = Lines(keeps, np.ones(len(keeps)), *pegging_in(nodes.pegged))
        hands = by_seat(nodes.hand, FIRST[cards] + hand, TWO_SEATS[self._play_rules.seat])
        in_play = LinesInPlay(lines, nodes.state, nodes.offset, *hands)
        chances = self._network.chances(in_play).T[:cards].astype(float)
        return np.asarray(chances / chances.sum(axis=0))


def _typical_starters(turn: Turn) -> np.ndarray:
    """Returns a starter's rank for each keep that the opponent may hold, since the card network
    needs one. It is the real rank, or if I do not know it, one that gives that keep its median
    show."""
    by_help = hand_points(len(turn.keep)).argsort(axis=1, kind="stable")
    chances = np.take_along_axis(starters_beside(turn).T, by_help, axis=1)
    middle = (chances.cumsum(axis=1) >= 0.5).argmax(axis=1)
    return np.asarray(by_help[np.arange(len(middle)), middle])
