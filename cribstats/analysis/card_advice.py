"""Every card that I may lay, best first: for points, or with a score for the game."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.beliefs import champion_hands
from cribstats.analysis.champion.own_choice import how_it_lays
from cribstats.analysis.pegging.best_reply import CardValues, NetPoints, best_reply_values
from cribstats.analysis.pegging.one_reply import card_worth
from cribstats.analysis.pegging.their_hands import their_hands
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.ranking import (
    CARD_TIE_BREAKS,
    losses,
    rank_choices,
    ties_for_best,
    ties_with,
)
from cribstats.analysis.winning.after_play import WinChance, each_keep
from cribstats.models.opponents import Opponent
from cribstats.notation import Written, card_name
from cribstats.position import Position
from cribstats.rules import Rules

Figures = dict[str, np.ndarray]  # by name, each [rank that I may lay]


class Advice(NamedTuple):
    card: str
    value: float  # own pegging less the opponent's, from this card to the end of the play
    probability: float  # how often the champion lays this card, or else an expert, for points
    win: float | None  # with a score


class RankedCards(NamedTuple):
    """The cards that I may lay, best first."""

    opponent: Opponent
    advice: list[Advice]
    point_losses: list[float]  # how far each is behind the best for points
    win_losses: list[float] | None  # the same for the game, with a score
    tied_for_best: list[str]  # the cards that no figure but `probability` tells from the first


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
    worth = [values for name, values in figures.items() if name != "probability"]
    alike = ties_with(order[0], worth)
    names = [card_name(cards[at]) for at in order]
    return RankedCards(
        opponent,
        advice=list(map(Advice, names, *columns)),
        point_losses=losses(figures["value"]).take(order).tolist(),
        win_losses=None if position is None else ranking.losses.take(order).tolist(),
        tied_for_best=[name for name, at in zip(names, order, strict=True) if alike[at]],
    )


def _best_reply_figures(turn: Turn, opponent: Opponent, position: Position | None) -> Figures:
    """I answer perfectly from here on. For `value`, they always peg for points."""
    policy, role = opponent.play_policy, opponent.rules.role_at(turn.seat)
    moves = policy.moves(turn.laid, turn.seat, turn.held[0])
    points = best_reply_values(policy, their_hands(turn, opponent, moves), role, NetPoints(role))
    figures = {"value": points.believed, "value_if_anything": points.against_anything}
    figures["probability"] = np.array(list(policy.strategy(moves, turn.held).values()))
    if position is None:
        return figures
    wins = _win_values(turn, opponent, position, moves)
    figures["win"] = np.abs(wins.believed.round(11))  # so that certainties are exact
    figures["win_if_anything"] = wins.against_anything
    if champion := opponent.champion:
        figures["probability"] = how_it_lays(champion, opponent, turn, position, moves)
    return figures


def _win_values(turn: Turn, opponent: Opponent, position: Position, moves: list[int]) -> CardValues:
    suits = turn.their_suits(opponent)
    if champion := opponent.champion:
        worlds, beliefs = champion_hands(turn, opponent, champion, position, moves, suits)
    else:
        worlds, beliefs = each_keep(turn), their_hands(turn, opponent, moves, suits.evidence)
    payoff = WinChance(turn, opponent, position, worlds, suits.extras)
    return best_reply_values(opponent.play_policy, beliefs, payoff.role, payoff)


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
