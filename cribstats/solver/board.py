"""Tabulates the chances before a deal, backward from the last hole, over sampled whole deals."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.bulk.deals import number_deals, sort_cards
from cribstats.analysis.bulk.tables import DiscardTables
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Outcome
from cribstats.analysis.pegging.lines import play_out
from cribstats.analysis.ranking import best_of
from cribstats.analysis.winning.race import SPAN, Flows, Race, race_result, spread
from cribstats.cards import JACK, rank_of
from cribstats.combinatorics import set_numbers, splits
from cribstats.models.board import WIN, Board, after_the_deal
from cribstats.models.opponents import Opponent
from cribstats.models.play_policy import PlayPolicy
from cribstats.rules import HEELS, Rules
from cribstats.scoring.tables import SCORES, show_scores

_CHUNK = 50_000


class Endgame(NamedTuple):
    forecaster: Forecaster
    dealer_wins: np.ndarray  # [pone's score, dealer's score], as the champion sees it


def solve_board(expert: Opponent, policy: PlayPolicy, deals: int, seed: int) -> Board:
    race, cribs = sample_race(expert, policy, deals, seed)
    return Board(board_chances(race, expert.rules), race.ends, cribs)


def sample_race(
    expert: Opponent, policy: PlayPolicy, deals: int, seed: int
) -> tuple[Race, np.ndarray]:
    """The race of a deal between experts, and the chance of each crib, as `Board.cribs`."""
    rules = expert.rules
    random = np.random.default_rng(seed)
    tables = [DiscardTables(expert, role) for role in rules.seats]
    flows, cribs = Flows(), np.zeros((13, SCORES))
    for start in range(0, deals, _CHUNK):
        size = min(_CHUNK, deals - start)
        packs = random.permuted(np.tile(np.arange(52, dtype=np.uint8), (size, 1)), axis=1)
        (pone_keep, pone_throw), (dealer_keep, dealer_throw) = (
            best_splits(table, packs[:, seat * rules.dealt :][:, : rules.dealt], rules)
            for seat, table in enumerate(tables)
        )
        starter = packs[:, -1]
        crib = show_scores(sort_cards(np.hstack([pone_throw, dealer_throw])), starter, crib=True)
        np.add.at(cribs, (rank_of(starter), crib), 1)

        played = play_out(
            policy, set_numbers(rank_of(pone_keep)), set_numbers(rank_of(dealer_keep))
        )
        heels = rank_of(starter) == JACK
        flows.add_play(played, ~heels / deals, heels / deals)
        deal, chance, pone, dealer = played.ends
        pegged = pone * np.intp(SPAN) + dealer + HEELS * heels[deal]
        pone_shown = pegged + SPAN * show_scores(pone_keep, starter, crib=False)[deal]
        ends = pone_shown + (show_scores(dealer_keep, starter, crib=False) + crib)[deal]
        flows.add_show(*(spread(places, chance / deals) for places in (pegged, pone_shown, ends)))
    return flows.race(), cribs / cribs.sum(axis=1, keepdims=True)


def best_splits(
    tables: DiscardTables, cards: np.ndarray, rules: Rules
) -> tuple[np.ndarray, np.ndarray]:
    """The cards best kept from each deal, and those best thrown."""
    cards = sort_cards(cards)
    best = best_of(tables.standings(number_deals(cards, rules)))
    throws, keeps = splits(rules.dealt, rules.thrown)
    return np.take_along_axis(cards, keeps[best], 1), np.take_along_axis(cards, throws[best], 1)


def board_chances(race: Race, rules: Rules, endgame: Endgame | None = None) -> np.ndarray:
    """Somebody scores in every deal, so each position needs only those with a higher sum.

    For a champion, the wins are blended with its own view of the `endgame`.
    """
    last = rules.target - 1
    chances = np.zeros((rules.target, rules.target, 3))
    for both in range(2 * last, -1, -1):
        onward = after_the_deal(chances)
        pones = np.arange(max(both - last, 0), min(both, last) + 1)
        scores = pones, both - pones
        results = np.array(
            [race_result(race, onward, pone, both - pone, rules) for pone in pones.tolist()]
        )
        if endgame:
            summed, wins = results[:, WIN], endgame.dealer_wins[scores]
            results[:, WIN] = endgame.forecaster.blended(summed, wins, *scores)
        chances[scores] = results
    return chances


def with_skunks(forecaster: Forecaster) -> np.ndarray:
    """The chances of a trainee's board, from its wins.

    A skunk is as likely as between experts, or as far as it is fought for, as a win 30 holes on.
    """
    wins, experts = forecaster.champion.board.chances[..., WIN], forecaster.opponent.board.chances
    dealer, pone = np.indices(wins.shape)[::-1]
    last = len(wins) - 1
    chances = Outcome.of_dealer(experts).contests()
    chances[0] = wins
    shares = forecaster.champion_shares(dealer, pone, "dealer")
    for contest, (own, theirs) in enumerate(forecaster.opponent.rules.head_starts):
        fought = wins[np.minimum(pone + theirs, last), np.minimum(dealer + own, last)]
        chances[contest] += shares[contest] * (fought - chances[contest])
    return np.stack(Outcome.of_contests("dealer", chances)[1:], axis=-1)
