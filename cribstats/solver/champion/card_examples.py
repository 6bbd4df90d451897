"""Follows one line of each deal, and at each choice plays every card out to the end."""

import numpy as np

from cribstats.analysis.champion.cards import LEAST_POINT
from cribstats.analysis.pegging.lines import hands_on_turn
from cribstats.models.champion import Champion
from cribstats.models.network import draw_from
from cribstats.models.opponents import Opponent
from cribstats.models.play_hands import MOST_CHOICES
from cribstats.models.play_machine import DEALER, PONE
from cribstats.solver.champion.dealing import QuickThrows, draw_hands, late_score
from cribstats.solver.champion.learning import Examples, join_examples
from cribstats.solver.champion.self_play import CutDeals, SelfPlay
from cribstats.solver.lines import join_fronts, moved

_SCORES, _DEALS = 16, 100  # in a batch, and at each of its scores
_RICH = 0.12  # the share of each seat's hands that are rich in some ranks
# Now and then a player throws or lays anything, so that odd keeps and positions are learnt too.
_ODD_THROWS, _ODD_CARDS = 0.15, 0.06
_AFTER_ODDITY = 0.25  # the weight of the other's choices from then on: it is not to be expected
_LEAST_WEIGHT = 0.15  # of a card that is never laid, so that it goes on being learnt


def card_examples(champion: Champion, expert: Opponent, random: np.random.Generator) -> Examples:
    """One batch."""
    rules, scores = expert.rules, [late_score(champion, _weight, random) for _ in range(_SCORES)]
    rich = random.random(_SCORES * _DEALS) // _RICH == np.array([[PONE], [DEALER]])
    first = draw_hands(rules, rich.any(axis=0), random)
    second = draw_hands(rules, np.zeros(len(first), bool), random, beside=first)
    cards = np.where(rich[DEALER, :, None], [second, first], [first, second])
    throws = np.array(
        [
            QuickThrows(champion, expert, some, seat).chances(at)
            for seat in (PONE, DEALER)
            for some, at in zip(np.split(cards[seat], _SCORES), scores, strict=True)
        ]
    ).reshape(*rich.shape, -1)
    odd = random.random(rich.shape) < _ODD_THROWS
    throws = np.where(odd[..., None], throws**0.05, throws)  # any, but near misses the most
    deals = CutDeals.cut(cards, np.repeat(scores, _DEALS, axis=0).T, random)
    game = SelfPlay(champion, expert, deals, draw_from(throws, random.random(odd.shape)))
    return _played(game, np.where((odd | rich)[::-1], _AFTER_ODDITY, 1.0), random)


def _played(game: SelfPlay, trust: np.ndarray, random: np.random.Generator) -> Examples:
    """`trust[seat, deal]` is the weight of that player's choices."""
    policy, strategy, front = game.policy, game.strategy, game.leads()
    steps, branches = [], []
    while len(playing := game.still_playing(front)):
        front = front.pick(playing)
        seat, hand = policy.machine.turn.take(front.state), hands_on_turn(policy, front)
        choices = strategy.choices(front)
        chances = strategy.chances_at(choices, len(hand))

        line = choices.lines.take(choices.inputs.decision)
        branches.append(moved(policy, front.pick(line), hand.take(line), choices.option).front)
        point = choices.point.take(choices.inputs.decision)
        # Close choices, and those on which the game hangs, are the ones most worth learning.
        weight = (chances[line, choices.option] + _LEAST_WEIGHT) * np.sqrt(point)
        weight *= trust[seat, front.lines.pair].take(line)
        in_points = (2 * seat.take(line) - 1) / point  # turns the dealer's payoff into my own
        steps.append(Examples(choices.inputs, np.column_stack([weight, in_points])))

        odd = choices.lines[random.random(len(choices.lines)) < _ODD_CARDS]
        chances[odd] = np.arange(MOST_CHOICES) < policy.choices(front.state, hand)[odd, None]
        trust[1 - seat[odd], front.lines.pair[odd]] *= _AFTER_ODDITY
        front = moved(policy, front, hand, draw_from(chances, random.random(len(hand)))).front

    examples = join_examples(steps)
    results = game.finish(join_fronts(branches))
    # Points count for a little, so that it plays sensibly when the game is decided.
    examples.about[:, 1] *= results.dealer_wins + LEAST_POINT * results.dealer_nets
    return examples


def card_loss_gradient(examples: Examples, numbers: np.ndarray) -> np.ndarray:
    """Of the squared error in how the cards of a decision differ, for the deal's luck is common."""
    (weights, results), decision = examples.about.T, examples.inputs.decision
    errors = numbers - results
    common = np.bincount(decision, weights * errors) / np.bincount(decision, weights)
    return np.asarray(weights * (errors - common.take(decision)) / len(errors))


def _weight(doubt: np.ndarray, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
    """Close games get more deals, and so do small needs, where each score is a game of its own."""
    return np.asarray((np.sqrt(doubt) + 0.08) / ((pone_need + 4) * (dealer_need + 1)))
