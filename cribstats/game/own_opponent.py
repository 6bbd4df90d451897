"""Turns any player into an opponent for the analysis, by watching it throw and lay.

Its throws are tabulated from sampled deals. Its pegging is fitted as a mixture of built-in styles.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from cribstats.analysis.deals import every_rank_deal, suited_at_random
from cribstats.analysis.ranking import ties_for_best
from cribstats.analysis.search.styles import STYLES
from cribstats.analysis.search.tree import Nodes
from cribstats.analysis.winning.board import match_up_boards
from cribstats.cards import rank_of, ranks_of, suit_of
from cribstats.game.events import Lay
from cribstats.game.players import RandomPlayer, faults_blamed_on_players
from cribstats.game.referee import Referee, throw_by
from cribstats.game.state import GameState
from cribstats.game.view import Player, View, ranks_laid
from cribstats.models.board import Board
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import LEAST_SLIPS, MatchUp, Mixture, Opponent, Throws, matched_with
from cribstats.models.play import MOST_CHOICES
from cribstats.models.races import KeepRaces
from cribstats.rules import PLAYERS, Role, Rules
from cribstats.scoring.combinatorics import set_count, set_number, splits
from cribstats.system.progress import Progress
from cribstats.words import percent

DEALS = 50_000  # for each role, shared out by how common each set of ranks is
SAMPLING = (
    "Its throws are sampled, at the start of a game: for each role, every set of ranks with suits "
    f"at random, and the common sets more often, in about {DEALS:,} deals."
)
_HANDS_FOR_BOARDS = 1500  # which leaves an error of about half a point at the first hole
_BETWEEN_REPORTS = 500  # deals

PLAYED_DEALS = 400  # half of them in each role
# Only a built-in player's style has the races that a match-up needs. The deals are all at 0-0,
# where a champion lays as an expert does.
_FITTED = tuple(name for name in STYLES if name in PLAYERS and name != "champion")
_SLIPS = LEAST_SLIPS, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5  # the rates that are tried
_ROUNDS = 100  # of expectation-maximisation


def tabulated(player: Player, name: str, expert: Opponent, progress: Progress) -> Opponent:
    """Builds a model of a user's player for the analysis, by watching it throw and peg.

    The deals are seeded, and what is not measured is copied from `expert`. The model's throws are
    exact if the player ignores suits and does not choose at random.
    """
    rules = expert.rules
    deals, counts = every_rank_deal(rules)
    times = np.maximum(np.rint(DEALS * counts / counts.sum()), 1).astype(np.intp)
    cards = suited_at_random(deals.cards.repeat(times, axis=0), np.random.default_rng(0))
    sets, shares = deals.ranks.repeat(times), (1 / times).repeat(times)
    keeps, throws = splits(rules.dealt, rules.thrown)[1], {}
    for done, role in enumerate(rules.roles):
        chosen = []
        for start in range(0, len(cards), _BETWEEN_REPORTS):
            progress(done * len(cards) + start, len(rules.roles) * len(cards))
            chosen += _throws_by(
                player, rules, role, cards[start : start + _BETWEEN_REPORTS], start
            )
        cells = sets, np.array(chosen)
        suits = suit_of(np.take_along_axis(cards, keeps[chosen], axis=1))
        chances, flushes = np.zeros((2, set_count(rules.dealt), len(keeps)))
        np.add.at(chances, cells, shares)
        np.add.at(flushes, cells, shares * (suits == suits[:, :1]).all(axis=1))
        throws[role] = Throws(chances, flushes).policy(rules)
    progress(len(rules.roles) * len(cards), len(rules.roles) * len(cards))
    opponent = replace(expert, name=name, throws=throws, habit="", sampling=SAMPLING)
    if rules.players > 2:
        return opponent
    return _with_match_up(replace(opponent, mixture=fitted_mixture(player, name, expert)))


def _throws_by(player: Player, rules: Rules, role: Role, cards: np.ndarray, seed: int) -> list[int]:
    """Asks a user's player to throw from each hand in `cards`, in order to model its discards.

    It returns each throw as an index into `combinatorics.splits`.
    """
    ways = [tuple(positions) for positions in splits(rules.dealt, rules.thrown)[0].tolist()]
    view = View(rules.name, role, rules.seats.index(role), (0,) * rules.sides, (), Random(seed))
    with faults_blamed_on_players():
        return [
            ways.index(tuple(map(hand.index, throw_by(player, view._replace(hand=hand)))))
            for hand in map(tuple, cards.tolist())
        ]


def _with_match_up(opponent: Opponent) -> Opponent:
    """Returns a user's modelled player with the tables that advice at a board score needs.

    They give how each keep pegs against it, and my chances of winning from every score. The first
    are a weighted mix of the tables of the built-in players that it pegs like. The chances take
    some seconds, so they are computed on first use.
    """
    mixture = opponent.mixture
    styles = [*mixture.weights, "random"]
    weights = [*((1 - mixture.slips) * each for each in mixture.weights.values()), mixture.slips]
    races = KeepRaces.mixed([opponent.built_in(name, False).races for name in styles], weights)
    return matched_with(opponent, MatchUp(races, partial(_boards, opponent)))


@kept_with_model()
def _boards(opponent: Opponent) -> dict[Role, Board]:
    return match_up_boards(_with_match_up(opponent), _HANDS_FOR_BOARDS)


class _Choice(NamedTuple):
    """One card that the player chose."""

    deal: int
    cards: int  # that it held
    hand: int  # their set's number
    option: int
    state: int
    offset: int


def fitted_mixture(player: Player, name: str, expert: Opponent) -> Mixture:
    """Models a user's player's pegging as a weighted mix of the built-in players' styles.

    The weights, and the rate at which it slips to a random card, are fitted by maximum likelihood
    to the cards that it lays in seeded deals.
    """
    with faults_blamed_on_players():
        choices = [
            choice for deal in range(PLAYED_DEALS) for choice in _choices_in(deal, player, expert)
        ]
    by_style = _chances(choices, expert)
    deals, options = np.array([(choice.deal, choice.option) for choice in choices]).T
    taken = by_style[:, np.arange(len(choices)), options]  # [style, choice]

    fits, at_random = [], _FITTED.index("random")
    for slips in _SLIPS:
        chances = (1 - slips) * taken + slips * taken[at_random]
        by_deal = np.exp([np.bincount(deals, np.log(row), PLAYED_DEALS) for row in chances])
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
    """Plays one seeded deal, and yields each pegging choice that the player made in it.

    These are the data to which its style is fitted. Its opponent plays at random, for variety.
    """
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
    """Returns the chance that each built-in pegging style lays each legal rank at these choices.

    The array is [style, choice, option], and gives the likelihoods for fitting a player's style.
    """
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
    """Returns the mix of built-in pegging styles that best explains the cards a player laid.

    The weights are fitted by expectation-maximisation, from the [style, deal] likelihoods.
    """
    weights = np.full(len(by_deal), 1 / len(by_deal))
    for _ in range(_ROUNDS):
        weights = weights * (by_deal / (weights @ by_deal)).mean(axis=1)
    return weights
