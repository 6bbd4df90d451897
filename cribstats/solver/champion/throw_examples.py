"""Plays several throws from each hand against the same cards, for the network to learn from.

One card thrown changes their hand only a little, so its effect would be lost in the luck of the
results. But each result also shows what the cards that they did hold were worth, and from those
the network learns it far sooner.
"""

import numpy as np

from cribstats.analysis.champion.throws import ThrowQuestion, ask, dealt_beside
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.winning.count import Count, count_deal
from cribstats.analysis.winning.finishes import Scores
from cribstats.cards import Hand, rank_of
from cribstats.models.champion import Champion
from cribstats.models.network import Inputs, draw_from, softmax
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER
from cribstats.position import by_seat
from cribstats.rules import TWO_SEATS
from cribstats.solver.champion.dealing import QuickThrows, draw_hands, late_score
from cribstats.solver.champion.learning import Examples, join_examples
from cribstats.solver.champion.self_play import CutDeals, SelfPlay

# A batch has so many hands. Each is asked about at a square of so many scores each way, and at each
# of those it meets so many rivals, with each of so many throws.
_HANDS, _SIDE, _RIVALS, _TRIED = 24, 2, 10, 4
_RICH = 0.5  # the share of my hands that are rich in some ranks
# In the loss, beside 1 for the chance of winning. These numbers are many, and would crowd it out.
_WEIGHT_OF_RANKS, _WEIGHT_OF_WAYS = 0.1, 0.1


def throw_examples(champion: Champion, expert: Opponent, random: np.random.Generator) -> Examples:
    """One batch, in either seat."""
    rules, seat = expert.rules, int(random.integers(2))
    corner = late_score(champion, _weight, random) - random.integers(0, _SIDE, 2)
    corner = corner.clip(0, rules.target - _SIDE)
    cards = draw_hands(rules, random.random(_HANDS) < _RICH, random)
    tried = _throws_to_try(QuickThrows(champion, expert, cards, seat).wins(corner), random)

    # The deals are in the order of [score, hand, rival], and each is played with every throw tried.
    squares = corner + np.array(list(np.ndindex(_SIDE, _SIDE)))
    mine = np.tile(cards.repeat(_RIVALS, axis=0), (len(squares), 1))
    theirs = draw_hands(rules, np.zeros(len(mine), bool), random, beside=mine)
    their_chances = [
        QuickThrows(champion, expert, some, 1 - seat).chances(scores)
        for some, scores in zip(np.split(theirs, len(squares)), squares, strict=True)
    ]
    their_places = draw_from(np.concatenate(their_chances), random.random(len(mine)))
    my_places = np.tile(tried.repeat(_RIVALS, axis=0).ravel(), len(squares))
    hands = np.array(by_seat(mine, theirs, TWO_SEATS[seat]))
    deals = CutDeals.cut(hands, squares.repeat(_HANDS * _RIVALS, axis=0).T, random)
    again = np.arange(len(mine)).repeat(_TRIED)
    places = np.array(by_seat(my_places, their_places[again], TWO_SEATS[seat]))
    game = SelfPlay(champion, expert, deals.pick(again), places)
    endings = game.finish(game.leads()).endings.reshape(len(again), -1)

    their_ranks = np.eye(13)[rank_of(theirs)].sum(axis=1)[again]
    results = np.column_stack([game.known.starters, game.known.shows[seat], endings, their_ranks])
    results = results.reshape(len(squares), _HANDS, _RIVALS, _TRIED, -1).transpose(1, 0, 3, 2, 4)
    scores, examples = Scores(*(corner[:, None] + np.arange(_SIDE))), []
    for hand, throws, found in zip(cards.tolist(), tried.tolist(), results, strict=True):
        count = count_deal(value_throws(Hand(tuple(hand)), TWO_SEATS[seat], expert), throws)
        examples.append(_examples(count, ask(champion, count, scores, np.float32), found))
    return join_examples(examples)


def throw_loss_gradient(examples: Examples, numbers: np.ndarray) -> np.ndarray:
    """Of the cross-entropy. Each result is set against the forecast, moved by the luck of what they
    were dealt. That luck is nothing on average, so it takes noise out and puts no bias in."""
    log_odds, counted, taken, endings, luck = np.split(examples.about, [1, 7, 20, 26], axis=1)
    question = ThrowQuestion(examples.inputs, log_odds[:, 0], counted.reshape(-1, 2, 3), taken)
    chances, endings = question.dealer_wins(numbers), endings.reshape(-1, 2, 3)
    by_luck = chances * (1 - chances) * question.worth_of(luck, numbers)
    errors = (chances + by_luck - endings[:, DEALER].sum(axis=1))[:, None]
    by_way = question.ways_to_win(numbers) * endings.sum(axis=2, keepdims=True) - endings
    parts = errors, _WEIGHT_OF_RANKS * errors * luck, _WEIGHT_OF_WAYS * by_way.reshape(-1, 6)
    return np.asarray(np.hstack(parts) / len(numbers))


def _weight(doubt: np.ndarray, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
    """Close games have the largest errors, and small needs the oddest."""
    return np.asarray((doubt + 0.01) / ((pone_need + 3) * (dealer_need + 3)))


def _throws_to_try(wins: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """[hand, try]: different throws, the better ones the more often."""
    spread = wins.max(axis=1, keepdims=True) - wins.mean(axis=1, keepdims=True) + 1e-6
    appeal = np.log(softmax(wins / (0.35 * spread)) + 0.015) + random.gumbel(size=wins.shape)
    return np.argsort(-appeal, axis=1)[:, :_TRIED]


def _examples(count: Count, question: ThrowQuestion, results: np.ndarray) -> Examples:
    """Picks out of one hand's question the row that each deal came to, and sets its result by it.

    `results` is [score, throw, rival, column]. Its columns are the starter's rank, my show, the six
    endings, and how many of each rank they were dealt.
    """
    inputs, log_odds, counted, taken = question
    score, throw, _ = np.indices(results.shape[:3]).reshape(3, -1)
    cuts, endings, their_ranks = np.split(results.reshape(len(score), -1), [2, 8], axis=1)
    rank, show = cuts.T.astype(int)
    cut = 2 * rank + (show > count.shows[throw, 2 * rank])
    case = (count.chances > 0).cumsum().reshape(count.chances.shape)[throw, cut] - 1
    row = score * len(taken) + case
    seen = count.kept[throw] + count.thrown[throw] + np.eye(13)[rank]
    luck = their_ranks - dealt_beside(count, seen)
    about = np.column_stack(
        [log_odds[row], counted.reshape(-1, 6)[row], taken[case], endings, luck]
    )
    inputs = Inputs(inputs.situations, inputs.options[row], inputs.decision[row])
    return Examples(inputs, about.astype(np.float32))
