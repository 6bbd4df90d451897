"""Finds the mixture of styles that best describes how a player of the user's own lays its cards."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from cribstats.analysis.ranking import ties_for_best
from cribstats.analysis.search.styles import STYLES
from cribstats.analysis.search.tree import Nodes
from cribstats.cards import rank_of, ranks_of
from cribstats.combinatorics import set_number
from cribstats.game.moves import Lay
from cribstats.game.players import RandomPlayer, faults_blamed_on_players
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import Player, ranks_laid
from cribstats.models.opponents import LEAST_SLIPS, Mixture, Opponent
from cribstats.models.play_hands import MOST_CHOICES
from cribstats.words import percent

DEALS = 400  # half of them in each role
_FITTED = tuple(name for name in STYLES if name != "champion")  # the deals are all at 0-0
_SLIPS = LEAST_SLIPS, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5  # the rates that are tried
_ROUNDS = 100


class _Choice(NamedTuple):
    """One card that the player chose."""

    deal: int
    cards: int  # that it held
    hand: int  # their set's number
    option: int
    state: int
    offset: int


def fitted_mixture(player: Player, name: str, expert: Opponent) -> Mixture:
    """The weights and the rate of slips that make its cards likeliest in seeded deals."""
    with faults_blamed_on_players():
        choices = [choice for deal in range(DEALS) for choice in _choices_in(deal, player, expert)]
    by_style = _chances(choices, expert)
    deals, options = np.array([(choice.deal, choice.option) for choice in choices]).T
    taken = by_style[:, np.arange(len(choices)), options]  # [style, choice]

    fits, at_random = [], _FITTED.index("random")
    for slips in _SLIPS:
        chances = (1 - slips) * taken + slips * taken[at_random]
        by_deal = np.exp([np.bincount(deals, np.log(row), DEALS) for row in chances])
        by_deal = (1 - slips) * by_deal + slips * by_deal[at_random]  # a whole deal may slip
        weights = _likeliest_weights(by_deal)
        fits.append((np.log(weights @ by_deal).sum(), slips, weights.round(2)))
    _, slips, weights = max(fits, key=lambda fit: fit[0])

    # Where several cards are likeliest, they share the credit.
    likeliest = ties_for_best(np.tensordot(weights, by_style, 1))
    foretold = likeliest[np.arange(len(choices)), options] / likeliest.sum(axis=1)
    share = percent(foretold.mean().item(), 0)
    fit = f"Those weights foretell {share} of its {len(choices):,} choices in seeded deals."
    shares = zip(_FITTED, (weights / weights.sum()).tolist(), strict=True)
    return Mixture(name, {style: share for style, share in shares if share}, slips, fit)


def _choices_in(deal: int, player: Player, expert: Opponent) -> Iterator[_Choice]:
    """Its rival lays at random, which sets it every kind of problem."""
    state, policy = GameState(expert.rules, first_dealer=deal % 2), expert.play_policy
    referee = Referee(state, [player, RandomPlayer()], deal)
    state.apply(referee.next_move())
    while state.phase in ("throw", "play"):
        move, options = referee.next_move(), sorted(set(ranks_of(state.legal)))
        if isinstance(move, Lay) and state.player == 0 and len(options) > 1:
            view = state.view(Random(0))
            history = policy.history(policy.moves(ranks_laid(view), view.seat, options[0]))
            hand, option = set_number(ranks_of(view.hand)), options.index(rank_of(move.card))
            yield _Choice(deal, len(view.hand), hand, option, *history)
        state.apply(move)


def _chances(choices: list[_Choice], expert: Opponent) -> np.ndarray:
    """[style, choice, option]: how often that style would take it."""
    _, cards, hands, _, states, offsets = np.array(choices).T
    chances = np.zeros((len(_FITTED), len(cards), MOST_CHOICES))
    for size in np.unique(cards).tolist():
        at = np.flatnonzero(cards == size)
        # A style goes by the state and the offset alone.
        nodes = Nodes(states[at], offsets[at], *np.zeros((5, len(at)), np.intp))
        for row, name in zip(chances, _FITTED, strict=True):
            by_hand = STYLES[name](expert.play_policy, nodes, size)
            row[at, :size] = by_hand[:, np.arange(len(at)), hands[at]].T
    return chances


def _likeliest_weights(by_deal: np.ndarray) -> np.ndarray:
    """[style], by expectation-maximisation. `by_deal` is the chance of [style, a deal's cards]."""
    weights = np.full(len(by_deal), 1 / len(by_deal))
    for _ in range(_ROUNDS):
        weights = weights * (by_deal / (weights @ by_deal)).mean(axis=1)
    return weights
