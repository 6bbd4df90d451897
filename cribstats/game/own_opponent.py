"""Turns any player into an opponent for the analysis, by watching it throw and lay."""

from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from cribstats.analysis.bulk.deals import every_rank_deal, suited_at_random
from cribstats.analysis.winning.board import match_up_boards
from cribstats.cards import suit_of
from cribstats.combinatorics import set_count, splits
from cribstats.game.own_styles import fitted_mixture
from cribstats.game.players import faults_blamed_on_players
from cribstats.game.referee import throw_by
from cribstats.game.view import Player, View
from cribstats.models.board import Board
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import MatchUp, Mixture, Opponent, matched_with
from cribstats.models.races import KeepRaces
from cribstats.models.throw_policy import Throws
from cribstats.progress import Progress
from cribstats.rules import Role, Rules

DEALS = 50_000  # for each role, shared out by how common each set of ranks is
SAMPLING = (
    "Its throws are sampled, at the start of a game: for each role, every set of ranks with suits "
    f"at random, and the common sets more often, in about {DEALS:,} deals."
)
_HANDS_FOR_BOARDS = 1500  # which leaves an error of about half a point at the first hole
_BETWEEN_REPORTS = 500  # deals


def tabulated(player: Player, name: str, expert: Opponent, progress: Progress) -> Opponent:
    """It is seeded. For a player who goes by ranks alone, and not by chance, it is exact."""
    rules = expert.rules
    deals, counts = every_rank_deal(rules)
    times = np.maximum(np.rint(DEALS * counts / counts.sum()), 1).astype(np.intp)
    cards = suited_at_random(deals.cards.repeat(times, axis=0), np.random.default_rng(0))
    sets, shares = deals.ranks.repeat(times), (1 / times).repeat(times)
    keeps, throws = splits(rules.dealt, rules.thrown)[1], {}
    for done, role in enumerate(rules.roles):
        places = []
        for start in range(0, len(cards), _BETWEEN_REPORTS):
            progress(done * len(cards) + start, len(rules.roles) * len(cards))
            places += _places(player, rules, role, cards[start : start + _BETWEEN_REPORTS], start)
        cells = sets, np.array(places)
        suits = suit_of(np.take_along_axis(cards, keeps[places], axis=1))
        chances, flushes = np.zeros((2, set_count(rules.dealt), len(keeps)))
        np.add.at(chances, cells, shares)
        np.add.at(flushes, cells, shares * (suits == suits[:, :1]).all(axis=1))
        throws[role] = Throws(chances, flushes).policy(rules)
    progress(len(rules.roles) * len(cards), len(rules.roles) * len(cards))
    opponent = replace(expert, name=name, throws=throws, habit="", sampling=SAMPLING)
    if rules.players > 2:
        return opponent
    return _with_mixture(opponent, fitted_mixture(player, name, expert))


def _with_mixture(opponent: Opponent, mixture: Mixture) -> Opponent:
    """It pegs as the built-in players of its styles do, each by its weight, and as `random` does by
    its rate of slips. Its boards take some seconds, so they wait until a score calls for them."""
    styles = [*mixture.weights, "random"]
    weights = [*((1 - mixture.slips) * each for each in mixture.weights.values()), mixture.slips]
    races = KeepRaces.mixed([opponent.built_in(name, False).races for name in styles], weights)
    for_points = matched_with(replace(opponent, mixture=mixture), MatchUp(races, boards=dict))
    return replace(for_points, match_up=MatchUp(races, partial(_boards, for_points)))


@kept_with_model()
def _boards(opponent: Opponent) -> dict[Role, Board]:
    return match_up_boards(opponent, _HANDS_FOR_BOARDS)


def _places(player: Player, rules: Rules, role: Role, cards: np.ndarray, seed: int) -> list[int]:
    """Which of the ways to split each deal the player chooses."""
    ways = [tuple(positions) for positions in splits(rules.dealt, rules.thrown)[0].tolist()]
    view = View(rules.name, role, rules.seats.index(role), (0,) * rules.sides, (), Random(seed))
    with faults_blamed_on_players():
        return [
            ways.index(tuple(map(hand.index, throw_by(player, view._replace(hand=hand)))))
            for hand in map(tuple, cards.tolist())
        ]
