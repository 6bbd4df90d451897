"""Plays several throws from each hand against the same cards, for the network to learn from."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.deals import leads_at
from cribstats.analysis.champion.estimate import Estimate, Hands, chance_of, open_log_odds
from cribstats.analysis.champion.throws import MOST_ADDED, shortfall_of, throw_chances
from cribstats.models.champion import Champion
from cribstats.models.network import Inputs, draw_from, softmax
from cribstats.models.play_machine import DEALER, PONE
from cribstats.solver.champion.learning import Examples, join_examples
from cribstats.solver.champion.self_play import Deals, SelfPlay

_TRIED = 4  # throws from each hand
# [seat, pair of throws]: which try each makes. A try meets the throw that the other would make.
_PAIRS = np.array([[0, 1, 2, 3, 0, 0, 0], [0, 0, 0, 0, 1, 2, 3]])
_PAIRS_OF_TRIES = np.array([[0, 1, 2, 3], [0, 4, 5, 6]])  # [seat, try]
_COMMON_LUCK = 0.8  # the share of their common error that is taken from the throws of one hand
_PAST_THE_BOUND = 0.01  # the weight of a number's squared excess over what may be added


class _Weighed(NamedTuple):
    """One seat's hands, as the champion sees them."""

    hands: Hands
    estimate: Estimate
    inputs: Inputs
    chances: np.ndarray  # [deal, throw]: how often it makes each
    tried: np.ndarray  # [try, deal]


def throw_examples(
    champion: Champion, game: SelfPlay, deals: Deals, random: np.random.Generator
) -> tuple[Examples, np.ndarray]:
    """The examples, and for [seat, deal, throw] how often the champion makes each throw."""
    seats = [_weigh(champion, game, deals, seat, random) for seat in (PONE, DEALER)]
    places = np.array([seats[seat].tried[_PAIRS[seat]] for seat in (PONE, DEALER)])
    again = deals.pick(np.tile(np.arange(len(deals.starters)), _PAIRS.shape[1]))
    thrown = game.throw(champion, again, places.reshape(2, -1))
    results = game.finish(champion, again, thrown, leads_at(game.policy, thrown.known))

    dealer_wins = results.dealer_wins.reshape(places.shape[1:])
    wins, shows = (1 - dealer_wins, dealer_wins), thrown.known.shows.reshape(places.shape)
    examples = [
        _examples(
            seats[seat],
            game.rules.target - deals.scores[seat],
            ~deals.rich[1 - seat],
            wins[seat][pairs],
            shows[seat, pairs],
        )
        for seat, pairs in enumerate(_PAIRS_OF_TRIES)
    ]
    return join_examples(examples), np.array([seat.chances for seat in seats])


def throw_loss_gradient(examples: Examples, numbers: np.ndarray) -> np.ndarray:
    """Of the cross-entropy, less most of the error that the throws of one hand have in common.

    A throw shares in that as far as its result is in doubt. One that is sure has no error to push
    back with, and its number would drift without end.
    """
    log_odds, shortfalls, results, weights = examples.about.T
    used = np.arange(len(numbers)), shortfalls.astype(np.intp)
    chances = chance_of(log_odds + numbers[used]).reshape(-1, _TRIED)
    errors, doubts = chances - results.reshape(-1, _TRIED), np.sqrt(chances * (1 - chances)) + 1e-6
    common = (doubts * errors).sum(axis=1, keepdims=True) / (doubts**2).sum(axis=1, keepdims=True)
    gradient = _PAST_THE_BOUND * (numbers - np.clip(numbers, -MOST_ADDED, MOST_ADDED))
    gradient[used] += weights * (errors - _COMMON_LUCK * doubts * common).ravel()
    return np.asarray(gradient / len(numbers))


def _weigh(
    champion: Champion, game: SelfPlay, deals: Deals, seat: int, random: np.random.Generator
) -> _Weighed:
    hands, scores = game.hands(deals.cards[seat], seat), deals.own_first(seat)
    forecaster = game.forecaster(champion)
    estimate, inputs, _ = first = forecaster.first_look(hands, *scores)
    wins = forecaster.wins_to_throw_by(hands, *scores, first)
    chances = throw_chances(champion, game.rules, hands, *scores, wins)
    return _Weighed(hands, estimate, inputs, chances, throws_to_try(chances, wins, random))


def throws_to_try(chances: np.ndarray, wins: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """[try, deal]: the throw made, then different ones, the better of them the more often."""
    made = draw_from(chances, random.random(len(chances)))
    spread = wins.max(axis=1, keepdims=True) - wins.mean(axis=1, keepdims=True) + 1e-6
    appeal = np.log(softmax(wins / (0.35 * spread)) + 0.015) + random.gumbel(size=wins.shape)
    appeal[np.arange(len(made)), made] = np.inf
    return np.argsort(-appeal, axis=1)[:, :_TRIED].T


def _examples(
    weighed: _Weighed, needs: np.ndarray, weights: np.ndarray, wins: np.ndarray, shows: np.ndarray
) -> Examples:
    """`wins` and `shows` are [try, deal]: my chance after the deal, and my hand's points.

    Each is set against the estimate for the starter that was cut, which takes out its luck.
    `weights` leaves out the deals in which the other hand is no fair one.
    """
    hands, estimate, (situations, options, decision), _, tried = weighed
    deals = np.arange(len(hands.ranks))
    usual = estimate.by_show[deals, tried, shows]
    log_odds = open_log_odds(usual) + estimate.hidden_log_odds[deals, tried]
    about = np.array(
        np.broadcast_arrays(log_odds, shortfall_of(needs, shows), wins, weights)
    ).T.reshape(-1, 4)
    rows = (deals * hands.totals.shape[1] + tried).T.ravel()
    return Examples(Inputs(situations, options.take(rows, axis=0), decision.take(rows)), about)
