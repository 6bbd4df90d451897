"""Makes the examples that the card network and the throw network learn from, and their losses.

For cards, it follows one line of each deal, and at each choice rolls every card out to the end. For
throws, it plays several from each hand against the same cards.

One card thrown changes the opponent's hand only a little, so its effect would be lost in the luck
of the results. But each result also shows what the cards that they did hold were worth, and from
those the throw network learns it far sooner.
"""

import numpy as np

from cribstats.analysis.champion.cards import LEAST_POINT
from cribstats.analysis.champion.throws import ThrowQuestion, ask, dealt_beside
from cribstats.analysis.discard import value_throws
from cribstats.analysis.pegging import hands_on_turn
from cribstats.analysis.winning.count import Count, Scores, count_deal
from cribstats.cards import Hand, rank_of
from cribstats.models.champion import Champion
from cribstats.models.network import Inputs, draw_from, softmax
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, MOST_CHOICES, PONE
from cribstats.position import by_seat
from cribstats.rules import TWO_SEATS
from cribstats.solver.champion.learning import Examples, join_examples
from cribstats.solver.champion.self_play import (
    CutDeals,
    QuickThrows,
    SelfPlay,
    draw_hands,
    late_score,
)
from cribstats.solver.lines import join_lines_in_play, moved

# For the card network.
_SCORES, _DEALS = 16, 100  # in a batch, and at each of its scores
_RICH_SEATS = 0.12  # the share of each seat's hands that are rich in some ranks
# Now and then a player throws or lays anything, so that odd keeps and positions are learnt too.
_ODD_THROWS, _ODD_CARDS = 0.15, 0.06
_AFTER_ODDITY = 0.25  # the weight of the other's choices from then on: it is not to be expected
_LEAST_WEIGHT = 0.15  # of a card that is never laid, so that it goes on being learnt


def card_examples(champion: Champion, expert: Opponent, random: np.random.Generator) -> Examples:
    """Returns one batch of training examples for the network that chooses which card to lay. They
    come from deals that the champion plays against itself at endgame scores."""
    rules = expert.rules
    scores = [late_score(champion, _card_weight, random) for _ in range(_SCORES)]
    draws = random.random(_SCORES * _DEALS)  # at most one seat of a deal is rich
    rich = np.array([draws < _RICH_SEATS, (draws >= _RICH_SEATS) & (draws < 2 * _RICH_SEATS)])
    first = draw_hands(rules, rich[PONE] | rich[DEALER], random)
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
    other_is_odd = (odd | rich)[::-1]
    return _card_rollouts(game, np.where(other_is_odd, _AFTER_ODDITY, 1.0), random)


def _card_rollouts(game: SelfPlay, trust: np.ndarray, random: np.random.Generator) -> Examples:
    """Returns training examples for the card network. It plays each deal once, and at each choice
    also rolls every legal card out to the end of the deal.

    Each such card is one example, whose `about` holds its weight in the loss and its result.
    `trust[seat, deal]` scales the weights down where the opponent has done something unusual.
    """
    policy, strategy, in_play = game.policy, game.strategy, game.leads()
    steps, branches = [], []
    while len(playing := game.still_playing(in_play)):
        in_play = in_play.pick(playing)
        seat, hand = policy.machine.turn.take(in_play.state), hands_on_turn(policy, in_play)
        choices = strategy.choices(in_play)
        chances = strategy.chances_at(choices, len(hand))

        line = choices.lines.take(choices.inputs.decision)
        branches.append(moved(policy, in_play.pick(line), choices.option))
        point = choices.point.take(choices.inputs.decision)
        # Close choices, and those on which the game hangs, are the ones most worth learning.
        weight = (chances[line, choices.option] + _LEAST_WEIGHT) * np.sqrt(point)
        weight *= trust[seat, in_play.lines.pair].take(line)
        in_points = (2 * seat.take(line) - 1) / point  # turns the dealer's payoff into my own
        steps.append(Examples(choices.inputs, np.column_stack([weight, in_points])))

        odd = choices.lines[random.random(len(choices.lines)) < _ODD_CARDS]
        chances[odd] = np.arange(MOST_CHOICES) < policy.choices(in_play.state, hand)[odd, None]
        trust[1 - seat[odd], in_play.lines.pair[odd]] *= _AFTER_ODDITY
        in_play = moved(policy, in_play, draw_from(chances, random.random(len(hand))))

    examples = join_examples(steps)
    results = game.finish(join_lines_in_play(branches))
    # Points count for a little, so that it plays sensibly when the game is decided.
    examples.about[:, 1] *= results.dealer_wins + LEAST_POINT * results.dealer_nets
    return examples


def card_loss_gradient(examples: Examples, outputs: np.ndarray) -> np.ndarray:
    """Returns the gradient of the card network's training loss with respect to its `outputs`.

    The loss is the squared error in the differences between one decision's cards. Only those count,
    since the luck of the deal is common to all the cards.
    """
    (weights, results), decision = examples.about.T, examples.inputs.decision
    errors = outputs - results
    common = np.bincount(decision, weights * errors) / np.bincount(decision, weights)
    return np.asarray(weights * (errors - common.take(decision)) / len(errors))


def _card_weight(doubt: np.ndarray, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
    """Returns how often to draw each score for training the card network. It favours close games
    (`doubt` is the variance of the result) and scores near the end, where play varies most."""
    return np.asarray((np.sqrt(doubt) + 0.08) / ((pone_need + 4) * (dealer_need + 1)))


# For the throw network. Each of a batch's _HANDS is played at a square of _SIDE by _SIDE scores.
# At each score it meets _RIVALS hands, with each of _TRIED throws.
_HANDS, _SIDE, _RIVALS, _TRIED = 24, 2, 10, 4
_RICH_HANDS = 0.5  # the share of my hands that are rich in some ranks
# In the loss, beside 1 for the chance of winning. These outputs are many, and would crowd it out.
_WEIGHT_OF_RANKS, _WEIGHT_OF_WAYS = 0.1, 0.1


def throw_examples(champion: Champion, expert: Opponent, random: np.random.Generator) -> Examples:
    """Returns one batch of training examples for the network that values throws in the endgame. One
    seat is drawn at random, and several throws from each of its hands are played out."""
    rules, seat = expert.rules, int(random.integers(2))
    corner = late_score(champion, _throw_weight, random) - random.integers(0, _SIDE, 2)
    corner = corner.clip(0, rules.target - _SIDE)
    cards = draw_hands(rules, random.random(_HANDS) < _RICH_HANDS, random)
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
        examples.append(_examples_of_hand(count, ask(champion, count, scores, np.float32), found))
    return join_examples(examples)


def throw_loss_gradient(examples: Examples, outputs: np.ndarray) -> np.ndarray:
    """Returns the gradient of the throw network's training loss with respect to its `outputs`. The
    loss is the cross-entropy between its forecasts and the results.

    Each forecast is first moved by the luck of what the opponent was dealt. That is a control
    variate: it is zero on average, so it takes noise out and puts no bias in.
    """
    log_odds, counted, taken, endings, luck = np.split(examples.about, [1, 7, 20, 26], axis=1)
    question = ThrowQuestion(examples.inputs, log_odds[:, 0], counted.reshape(-1, 2, 3), taken)
    chances, endings = question.dealers_chance(outputs), endings.reshape(-1, 2, 3)
    by_luck = chances * (1 - chances) * question.worth_of(luck, outputs)
    errors = (chances + by_luck - endings[:, DEALER].sum(axis=1))[:, None]
    by_way = question.ways_to_win(outputs) * endings.sum(axis=2, keepdims=True) - endings
    parts = errors, _WEIGHT_OF_RANKS * errors * luck, _WEIGHT_OF_WAYS * by_way.reshape(-1, 6)
    return np.asarray(np.hstack(parts) / len(outputs))


def _throw_weight(doubt: np.ndarray, pone_need: np.ndarray, dealer_need: np.ndarray) -> np.ndarray:
    """Returns how often to draw each score for training the throw network. It favours close games
    (`doubt` is the variance of the result) and scores near the end, the hardest to learn."""
    return np.asarray((doubt + 0.01) / ((pone_need + 3) * (dealer_need + 3)))


def _throws_to_try(wins: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draws a few different throws from each hand to play out in training, as [hand, try]. A throw
    with a higher chance in `wins[hand, throw]` is likelier to be drawn."""
    spread = wins.max(axis=1, keepdims=True) - wins.mean(axis=1, keepdims=True) + 1e-6
    appeal = np.log(softmax(wins / (0.35 * spread)) + 0.015) + random.gumbel(size=wins.shape)
    return np.argsort(-appeal, axis=1)[:, :_TRIED]


def _examples_of_hand(count: Count, question: ThrowQuestion, results: np.ndarray) -> Examples:
    """Returns the throw network's training examples for one dealt hand. Each pairs a played-out
    deal with the network's inputs for that score, throw and starter.

    `results` is [score, throw, opponent's hand, column]. Its columns are the starter's rank, my
    hand's points, the six endings (either seat pegs out, counts out or wins in a later deal), and
    how many of each rank the opponent was dealt.

    An example's `about` is what the loss needs. First come the estimates in `question`: the
    dealer's log odds (1 column), the endings' chances (6), and how many fewer of each rank the
    opponent gets because of my throw and the starter (13). Then come the real endings (6), and how
    many more of each rank than usual the opponent held (13).
    """
    inputs, log_odds, counted, taken = question
    score, throw, _ = np.indices(results.shape[:3]).reshape(3, -1)
    cuts, endings, their_ranks = np.split(results.reshape(len(score), -1), [2, 8], axis=1)
    rank, show = cuts.T.astype(int)
    cut = 2 * rank + (show > count.shows[throw, 2 * rank])
    # The question has a row for each score and case, and a case for each throw and possible cut.
    case = (count.chances > 0).cumsum().reshape(count.chances.shape)[throw, cut] - 1
    row = score * len(taken) + case
    seen = count.kept[throw] + count.thrown[throw] + np.eye(13)[rank]
    luck = their_ranks - dealt_beside(count, seen)
    about = np.column_stack(
        [log_odds[row], counted.reshape(-1, 6)[row], taken[case], endings, luck]
    )
    inputs = Inputs(inputs.situations, inputs.options[row], inputs.decision[row])
    return Examples(inputs, about.astype(np.float32))
