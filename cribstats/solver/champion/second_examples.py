"""What the second look learns from: throws played out once the cards and last deals are settled.

One card thrown changes their hand only a little, so its effect would be lost in the luck of the
results. But each result also shows what the cards that they did hold were worth, and from those
the network learns it far sooner.
"""

import numpy as np

from cribstats.analysis.beliefs.their_cards import their_keeps_from
from cribstats.analysis.champion.deals import leads_at
from cribstats.analysis.champion.estimate import Hands, chance_of, open_log_odds
from cribstats.analysis.champion.second_look import (
    Throws,
    added_by,
    dealt_to_them,
    second_inputs,
    taken_from_them,
)
from cribstats.analysis.champion.throws import Judgement, throw_chances
from cribstats.analysis.pegging.lines import lines_of_keep
from cribstats.combinatorics import FULL_PACK, rank_counts
from cribstats.models.champion import PEGGED, Champion
from cribstats.models.network import draw_from
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import DEALER
from cribstats.position import by_seat, own_first
from cribstats.rules import HEELS, TWO_SEATS
from cribstats.solver.champion.learning import Examples
from cribstats.solver.champion.self_play import SelfPlay
from cribstats.solver.champion.throw_examples import throws_to_try

_RIVALS = 12  # hands that each throw is played against
_WEIGHT_OF_RANKS = 0.03  # in the loss. They are many, and would crowd the keep's one number out
_HIS_HEELS = 1 / 13  # the chance


def second_examples(
    champion: Champion, game: SelfPlay, seat: int, cards: np.ndarray, scores: np.ndarray,
    random: np.random.Generator,
) -> Examples:  # fmt: skip
    """Several throws from each of `cards[deal]`, at `scores[seat, deal]`, on the same deals."""
    rules, hands = game.rules, game.hands(cards, seat)
    own, theirs = scores[seat], scores[1 - seat]
    first, chances = _at_first_look(champion, game, hands, own, theirs)
    tried = throws_to_try(chances, first.wins, random)
    throws = Throws.at(tried.T, hands, rules)
    wins, shows, their_cards = played_out(champion, game, seat, cards, scores, tried, random)

    by_show = throws.of(first.estimate.by_show)
    usual = (by_show * throws.of(hands.shows)).sum(axis=2, keepdims=True)
    luck_of_the_cut = np.take_along_axis(by_show, shows, axis=2) - usual
    their_luck = their_cards - dealt_to_them(throws.kept + throws.thrown, rules)[:, :, None]
    about = (
        open_log_odds(throws.of(first.wins)),
        taken_from_them(throws, rules),
        wins - luck_of_the_cut,
        their_luck,
    )
    rows = np.hstack([part.reshape(tried.size, -1) for part in about], dtype=np.float32)
    return Examples(second_inputs(champion, rules, hands, own, theirs, first, throws), rows)


def second_loss_gradient(examples: Examples, numbers: np.ndarray) -> np.ndarray:
    """Each result is set against the forecast, moved by the luck of what they were dealt.

    That luck is nothing on average, so it takes noise out of the forecast and puts no bias in.
    """
    log_odds, taken, results, luck = np.split(examples.about, np.cumsum([1, 13, _RIVALS]), axis=1)
    luck = luck.reshape(-1, _RIVALS, 13)
    chances = chance_of(log_odds[:, 0] + added_by(numbers, taken))
    moved = (chances * (1 - chances))[:, None] * np.einsum("nhr,nr->nh", luck, numbers[:, 1:])
    errors = chances[:, None] + moved - results
    by_keep = errors.mean(axis=1)
    by_rank = _WEIGHT_OF_RANKS * np.einsum("nhr,nh->nr", luck, errors) / _RIVALS
    return np.asarray(np.column_stack([by_keep, by_rank]) / len(numbers))


def keep_pegging(expert: Opponent) -> np.ndarray:
    """As in `Champion`."""
    copies = rank_counts(expert.rules.kept)
    table = np.zeros((2, len(copies), PEGGED**2), np.float16)
    for seat, role in enumerate(TWO_SEATS):
        for keep, held in enumerate(copies):
            ends = lines_of_keep(expert.play_policy, role, keep).ends
            their_keeps = their_keeps_from(expert, TWO_SEATS[1 - seat], np.array(FULL_PACK) - held)
            chances = np.outer((1 - _HIS_HEELS, _HIS_HEELS), ends.chance * their_keeps[ends.pair])
            pegged = np.array([[ends.pone] * 2, [ends.dealer, ends.dealer + HEELS]], np.intp)
            pone, dealer = np.minimum(pegged, PEGGED - 1)  # each is [whether his heels, line]
            mine, theirs = own_first(pone, dealer, role)
            cells = mine * PEGGED + theirs
            table[seat, keep] = np.bincount(cells.ravel(), chances.ravel(), PEGGED**2)
    return table


def _at_first_look(
    champion: Champion, game: SelfPlay, hands: Hands, own: np.ndarray, theirs: np.ndarray
) -> tuple[Judgement, np.ndarray]:
    """And [deal, throw]: how often the champion would make each throw, going by that."""
    first = game.forecaster(champion).first_look(hands, own, theirs)
    return first, throw_chances(champion, game.rules, hands, own, theirs, first.wins)


def played_out(
    champion: Champion, game: SelfPlay, seat: int, cards: np.ndarray, scores: np.ndarray,
    tried: np.ndarray, random: np.random.Generator, rivals: int = _RIVALS,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:  # fmt: skip
    """Each throw that is `tried[try, deal]`, against so many hands, with the networks pegging.

    For [deal, try, rival] it gives my chance after the deal, my hand's points, and [..., rank]
    the cards that they were dealt.
    """
    deals = game.deal_beside(cards.repeat(rivals, 0), seat, scores.repeat(rivals, 1), random)
    theirs = game.hands(deals.cards[1 - seat], 1 - seat)
    _, chances = _at_first_look(champion, game, theirs, *deals.own_first(1 - seat))
    their_throws = np.tile(draw_from(chances, random.random(len(chances))), len(tried))

    again = deals.pick(np.tile(np.arange(len(chances)), len(tried)))
    places = by_seat(tried.repeat(rivals, axis=1).ravel(), their_throws, TWO_SEATS[seat])
    thrown = game.throw(champion, again, np.array(places))
    results = game.finish(champion, again, thrown, leads_at(game.policy, thrown.known))
    wins, shows = (
        found.reshape(len(tried), -1, rivals).swapaxes(0, 1)
        for found in (results.dealer_wins, thrown.known.shows[seat])
    )
    their_cards = rank_counts(game.rules.dealt)[theirs.ranks].reshape(-1, 1, rivals, 13)
    return wins if seat == DEALER else 1 - wins, shows, their_cards
