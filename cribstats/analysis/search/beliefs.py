"""What the opponent may be holding, and in which style they may be playing, given the cards so far.

Both are one array, the `reach`: for [style, node, their hand], the chance that they have that style
and that hand, and make their moves on the way to that node. The same step multiplies it by the
chance of a card, whether the card has been laid already or lies ahead in the tree.
"""

from collections.abc import Iterable
from functools import cache, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.tables import endgame_range
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging import Turn
from cribstats.analysis.search.styles import (
    STYLES,
    Endgame,
    EndgameStyle,
    Style,
    endgame_of,
    options_of,
    points_at_once,
    random,
)
from cribstats.analysis.search.tree import NEVER_OUT, Nodes, PlayRules, pegging_in
from cribstats.analysis.their_cards import range_in_seat
from cribstats.cards import ranks_of
from cribstats.errors import PlayError
from cribstats.models.opponents import Opponent
from cribstats.models.play import GO, hand_number
from cribstats.position import Position, by_seat
from cribstats.rules import TWO_SEATS
from cribstats.scoring.combinatorics import rank_counts, set_count, unions, ways

_MOST_FOR_A_CARD = 14  # four of a kind, with 15 or 31


class Holds(NamedTuple):
    """For each rank, the chance that the opponent holds at least one."""

    believed: list[float]
    by_the_cards: list[float]  # from the unseen cards and their gos alone


class Beliefs:
    """What I believe of the opponent's cards and style at `turn`, which need not be my move.

    `position` is the score as it stands now.
    """

    def __init__(self, opponent: Opponent, turn: Turn, position: Position | None) -> None:
        policy, forecaster = opponent.play_policy, Forecaster(opponent)
        moves = turn.moves(policy)  # first, since it refuses a play that cannot be
        needs = NEVER_OUT
        if position:
            pone, dealer = by_seat(*position.needs(opponent.rules), TWO_SEATS[turn.seat])
            pone_pegged, dealer_pegged = policy.pegged(moves)
            needs = pone + pone_pegged, dealer + dealer_pegged
        self.opponent, self.turn, self.position = opponent, turn, position
        unseen = tuple(turn.unseen.tolist())
        self.play_rules = play_rules = PlayRules(policy, turn.seat, unseen, needs)
        endgame, mixture = endgame_of(forecaster, turn, position), opponent.mixture
        self.is_endgame = endgame is not None
        self._weights = {name: (1 - mixture.slips) * w for name, w in mixture.weights.items()}
        # Styles that lay alike in this deal share a row of the reach, and are searched once.
        rows: dict[Style | EndgameStyle, list[str]] = {}
        for name in self._weights:
            style: Style | EndgameStyle = STYLES[name]
            if name == "champion" and endgame:
                style = EndgameStyle(forecaster, play_rules, turn, endgame)
            rows.setdefault(style, []).append(name)
        self._styles, self._names = [*rows, random], [*rows.values()]

        # A slip may be one card, or the throw, or the whole deal, which has the last row. Without
        # that row, each odd card would make us surer of the few hands that need no slip.
        usual, any_cards = _keeps(opponent, turn, endgame)
        keeps = (1 - mixture.slips) * usual + mixture.slips * any_cards
        weights = [sum(map(self._weights.__getitem__, names)) for names in self._names]
        self.reach = np.vstack([np.outer(weights, keeps), mixture.slips * any_cards])[:, None]
        self.node = Nodes.one(0, 0, hand_number(ranks_of(turn.keep)), 0, 0, 0, 0)  # the lead
        self.cards = play_rules.kept  # that they hold
        for move in moves:
            self._follow(np.array([move]))
        if not self.reach.any():
            raise PlayError("No cards that the opponent could hold fit this play.")
        self.reach /= self.reach.sum()

    def holds(self) -> Holds:
        """Returns the chance that the opponent holds each rank now: as I believe, and by the bare
        count of unseen cards."""
        laid = rank_counts(self.play_rules.kept - self.cards)[self.node.laid[0]]
        deals = ways(self.cards, self.turn.unseen - laid) if self.cards else np.ones(1)
        deals = after_gos(deals[None], np.zeros(1, int), self.node, self.cards)[0]
        by_hand = np.array([self.reach.sum(axis=(0, 1)), deals / deals.sum()])
        chances = by_hand @ (rank_counts(self.cards) > 0)
        return Holds(*chances.round(14).tolist())  # so that certainties are exact

    def styles(self) -> dict[str, float]:
        """Returns the chance that the opponent is playing in each style, by the style's name."""
        found = dict.fromkeys(STYLES, 0.0)
        *by_row, whole_slip = self.reach.sum(axis=(1, 2)).tolist()
        for names, chance in zip(self._names, by_row, strict=True):
            in_all = sum(self._weights[name] for name in names)
            found |= {name: chance * self._weights[name] / in_all for name in names}
        found["random"] += whole_slip
        return found

    def after_cards(
        self,
        nodes: Nodes,
        cards: int,
        reach: np.ndarray,
        at: np.ndarray,
        ranks: np.ndarray,
        by_style: bool = True,
    ) -> np.ndarray:
        """Updates the beliefs about the opponent by Bayes' rule, for each of some cards that the
        opponent may lay next. Each card is given by its rank, and by the index `at` of its node
        among the `nodes`.

        It returns the reach as [style, card, the hand that is left]: the chance that the opponent
        has that style of play and that hand, and lays those cards. If not `by_style`, the styles
        are summed into one row, which is quicker.
        """
        if cards == 1:  # the hand's number is then its rank, and there is no choice
            return reach[:, at, ranks, None]
        # A flow is the reach times the chance of each option: [option, node, hand]. Each is large,
        # so they are made one at a time and changed in place.
        flows: Iterable[np.ndarray] = (
            row * self._chances(style, nodes, cards, row)
            for style, row in zip(self._styles, reach, strict=True)
        )
        rows = reach
        if not by_style:
            flows, rows = [reduce(iadd, flows)], reach.sum(axis=0, keepdims=True)

        slips = self.opponent.mixture.slips
        node, winning, win_now = self._winning_cards(nodes, cards)
        slipped = slips * random(self.play_rules.policy, nodes, cards)
        cells = _cells_of_cards(cards, len(nodes.state), at, ranks)
        after = np.empty((len(rows), *cells.shape))
        for flow, row, row_after in zip(flows, rows, after, strict=True):
            flow[:, node, winning] = win_now * row[node, winning]
            flow *= 1 - slips
            flow += slipped * row
            flow.take(cells, out=row_after, mode="clip")  # the default mode would make a copy
        return after

    def _chances(
        self, style: Style | EndgameStyle, nodes: Nodes, cards: int, reach: np.ndarray
    ) -> np.ndarray:
        """Returns the chance that an opponent with this style of play lays each rank held (an
        option), as [option, node, hand]. It is the likelihood by which a card updates the
        beliefs."""
        if isinstance(style, EndgameStyle):
            return style.chances(nodes, cards, reach)
        return style(self.play_rules.policy, nodes, cards)

    def _winning_cards(self, nodes: Nodes, cards: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Finds where the opponent, holding so many `cards`, could peg out. One who plays to the
        score always does, so these chances replace those of its style.

        It returns the node and the hand of each such case, and the chance of laying each rank in
        that hand, as [rank held, case].
        """
        play_rules, their_seat = self.play_rules, 1 - self.play_rules.seat
        need = play_rules.needs[their_seat] - pegging_in(nodes.counted)[their_seat]
        near = np.flatnonzero((need <= _MOST_FOR_A_CARD) & self.opponent.plays_to_score)
        near = near[~play_rules.is_out(nodes.counted[near])]
        wins = np.zeros((GO + 1, len(near)), bool)
        wins[:GO] = need[near] <= points_at_once(play_rules.policy, nodes.state[near]).T
        by_option = wins[options_of(cards)]
        hand, at = np.nonzero(by_option.any(axis=0))
        chosen = by_option[:, hand, at]
        return near[at], hand, chosen / chosen.sum(axis=0)

    def _follow(self, move: np.ndarray) -> None:
        """Moves on by one card or go that has really been played, updating the beliefs."""
        play_rules, node = self.play_rules, self.node
        if play_rules.policy.machine.turn[node.state] == play_rules.seat:
            self.node = play_rules.after_mine(node, move)
        elif move.item() == GO:
            self.node = play_rules.after_their_go(node)
            self.reach = after_gos(self.reach, np.zeros_like(move), self.node, self.cards)
        else:
            self.reach = self.after_cards(node, self.cards, self.reach, np.zeros_like(move), move)
            self.node = play_rules.after_their_card(node, move, self.cards)
            self.cards -= 1


def after_gos(reach: np.ndarray, came_from: np.ndarray, nodes: Nodes, cards: int) -> np.ndarray:
    """Returns the reach at some nodes: the chance that the opponent holds each hand and has played
    so, as [..., node, hand].

    It is the `reach` of the earlier node that each `came_from`, with 0 for any hand that could have
    played when the opponent said go.
    """
    reach, gone = reach.take(came_from, axis=-2), np.flatnonzero(nodes.floor)
    if cards and len(gone):
        reach[..., gone, :] *= options_of(cards)[0] >= nodes.floor[gone, None]
    return reach


def _cells_of_cards(cards: int, nodes: int, at: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Returns indices that pick out the chance of each card that the opponent may lay, from every
    hand that holds it, for updating the beliefs by Bayes' rule.

    The opponent holds so many `cards` before laying. The indices are into a flattened array of
    [rank chosen, position in the play, hand held], and their own shape is [card laid, hand left].
    """
    (option, hand), hands = _laid_from(cards), set_count(cards)
    cells = (option * nodes * hands + hand).take(ranks, axis=0)
    cells += at[:, None] * hands
    return np.asarray(cells)


@cache
def _laid_from(cards: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns two tables of [rank laid, the hand that is left]: that rank's index among the
    different ranks of the hand that it was laid from, and that hand, which had so many `cards`.
    They carry beliefs about the opponent's hand from before a card to after it."""
    hand = unions(cards - 1, 1).T
    return (options_of(cards)[:, hand] == np.arange(13)[:, None]).argmax(axis=0), hand


def _keeps(opponent: Opponent, turn: Turn, endgame: Endgame | None) -> np.ndarray:
    """Returns two ranges as [2, keep]: the chance of each keep if the opponent throws by its own
    policy, and if it throws at random. Both are 0 for a keep that lacks a card already laid."""
    unseen = tuple(turn.unseen.tolist())
    if endgame:
        role = TWO_SEATS[turn.seat]
        usual = endgame_range(opponent, endgame.before_deal, role, unseen, endgame.share)
    else:
        usual = range_in_seat(opponent, 1 - turn.seat, unseen)
    any_cards, evidence = ways(len(turn.keep), unseen), np.zeros(len(usual))
    evidence[turn.their_possible_keeps] = 1
    if turn.shown:
        evidence *= turn.their_suits(opponent).evidence
    return np.array([usual * evidence, any_cards / any_cards.sum() * evidence])
