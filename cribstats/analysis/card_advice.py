"""Every card that I may lay, best first: for points, or with a score for the game."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.pegging.best_reply import NetPoints, Payoff, best_reply_values
from cribstats.analysis.pegging.one_reply import card_worth
from cribstats.analysis.pegging.their_hands import their_hands
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.ranking import CARD_TIE_BREAKS, TIE, losses, rank_choices, ties_for_best
from cribstats.analysis.winning.after_play import WinChance
from cribstats.cards import Rank
from cribstats.models.opponents import Opponent
from cribstats.notation import Written, card_name
from cribstats.position import Position
from cribstats.rules import Rules

Figures = dict[str, np.ndarray]  # by a field of Advice, each [rank that I may lay]


class Advice(NamedTuple):
    card: str
    value: float  # own pegging less the opponent's, from this card to the end of the play
    probability: float  # how often the solved strategy, playing for points, lays this card
    win: float | None  # with a score


class RankedCards(NamedTuple):
    """The cards that I may lay, best first."""

    opponent: Opponent
    advice: list[Advice]
    ranks: list[Rank]  # of each card
    point_losses: list[float]  # how far each is behind the best for points
    win_losses: list[float] | None  # the same for the game, with a score

    @property
    def tied_for_best(self) -> list[str]:
        """The cards that are as good as the first, both for the game and for points."""
        behind = np.array([self.point_losses, self.win_losses or self.point_losses])
        alike = np.isclose(behind, behind[:, :1], rtol=0, atol=TIE).all(axis=0)
        return [advice.card for advice, tied in zip(self.advice, alike, strict=True) if tied]


def rank_cards(
    turn: Turn, legal: Sequence[Written], opponent: Opponent, position: Position | None
) -> RankedCards:
    """Values and orders the `legal` cards. `position` is the score as it stands now."""
    if opponent.rules.players > 2:
        by_rank = _one_reply_figures(turn, opponent.rules)
    else:
        by_rank = _best_reply_figures(turn, opponent, position)
    cards = list(dict.fromkeys(sorted(legal, key=lambda card: (card[0], card[1] or 0))))
    ranks = [rank for rank, _ in cards]
    places = [turn.playable.index(rank) for rank in ranks]
    figures = {name: values.take(places) for name, values in by_rank.items()}
    # Cards of one rank peg alike, so they share the strategy's chance.
    figures["probability"] /= [ranks.count(rank) for rank in ranks]

    ranking = rank_choices(figures, "value" if position is None else "win", CARD_TIE_BREAKS)
    order = ranking.order.tolist()
    columns = [
        figures[name].take(order).tolist() if name in figures else [None] * len(order)
        for name in Advice._fields[1:]
    ]
    names = [card_name(cards[at]) for at in order]
    return RankedCards(
        opponent,
        advice=list(map(Advice, names, *columns)),
        ranks=[ranks[at] for at in order],
        point_losses=losses(figures["value"]).take(order).tolist(),
        win_losses=None if position is None else ranking.losses.take(order).tolist(),
    )


def _best_reply_figures(turn: Turn, opponent: Opponent, position: Position | None) -> Figures:
    """They peg by the solved strategy, and I answer perfectly from here on."""
    policy, role = opponent.play_policy, opponent.rules.role_at(turn.seat)
    moves = policy.moves(turn.laid, turn.seat, turn.held[0])
    payoffs: dict[str, Payoff] = {"value": NetPoints(role)}
    if position is not None:
        payoffs["win"] = WinChance(turn, opponent, position)
    needs = None if position is None else position.needs(opponent.rules)
    hands = their_hands(turn, opponent, moves)
    values = best_reply_values(policy, hands, role, needs, list(payoffs.values()))
    figures = dict(zip(payoffs, values, strict=True))
    if position is not None:
        figures["win"] = np.abs(figures["win"].round(11))  # so that certainties are exact
    return figures | {"probability": np.array(list(policy.strategy(moves, turn.held).values()))}


def _one_reply_figures(turn: Turn, rules: Rules) -> Figures:
    """Among three or four there is no solved strategy, and players look one reply ahead."""
    known = turn.held + [rank for _, rank in turn.laid]
    unseen = [4 - known.count(rank) for rank in range(13)]
    pile, size = [*turn.pile, 0], len(turn.pile)
    values = np.array(
        [
            card_worth(pile, size, turn.count, rank, unseen, turn.live, turn.seat, rules.sides)
            for rank in turn.playable
        ]
    )
    chosen = np.zeros(len(values))
    chosen[np.flatnonzero(ties_for_best(values))[-1]] = 1  # a tie goes to the higher card
    return {"value": values, "probability": chosen}
