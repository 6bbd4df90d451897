"""Follows one line of each deal, and at each choice plays every card out to the end."""

import numpy as np

from cribstats.analysis.champion.cards import LEAST_POINT, ChampionPlay
from cribstats.analysis.champion.deals import is_playing, leads_at
from cribstats.analysis.pegging.lines import hands_on_turn, join_fronts, moved
from cribstats.models.champion import Champion
from cribstats.models.network import draw_from
from cribstats.models.play_hands import MOST_CHOICES
from cribstats.solver.champion.learning import Examples, join_examples
from cribstats.solver.champion.self_play import Deals, SelfPlay

# Now and then a player throws or lays anything, so that odd keeps and positions are learnt too.
_ODD_THROWS, _ODD_CARDS = 0.15, 0.06
_AFTER_ODDITY = 0.25  # the weight of the other's choices from then on: it is not to be expected
_LEAST_WEIGHT = 0.15  # of a card that is never laid, so that it goes on being learnt


def card_examples(
    champion: Champion,
    game: SelfPlay,
    deals: Deals,
    throws: np.ndarray,
    random: np.random.Generator,
) -> Examples:
    """`throws[seat, deal, throw]` is how often the champion makes each."""
    odd = random.random(throws.shape[:2]) < _ODD_THROWS
    throws = np.where(odd[..., None], throws**0.05, throws)  # any, but near misses the most
    thrown = game.throw(champion, deals, draw_from(throws, random.random(odd.shape)))
    trust = np.where((odd | deals.rich)[::-1], _AFTER_ODDITY, 1.0)  # [seat, deal]

    known, policy = thrown.known, game.policy
    strategy, front = ChampionPlay(champion, policy, known), leads_at(policy, known)
    steps, branches = [], []
    while len(playing := np.flatnonzero(is_playing(policy, known, front, game.rules.target))):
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
    dealer_wins, dealer_nets = game.finish(champion, deals, thrown, join_fronts(branches))
    # Points count for a little, so that it plays sensibly when the game is decided.
    examples.about[:, 1] *= dealer_wins + LEAST_POINT * dealer_nets
    return examples


def card_loss_gradient(examples: Examples, numbers: np.ndarray) -> np.ndarray:
    """Of the squared error in how the cards of a decision differ, for the deal's luck is common."""
    (weights, results), decision = examples.about.T, examples.inputs.decision
    errors = numbers - results
    common = np.bincount(decision, weights * errors) / np.bincount(decision, weights)
    return np.asarray(weights * (errors - common.take(decision)) / len(errors))
