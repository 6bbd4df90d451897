"""The figures of the reference tables: how often each score shows, and each throw and keep."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal, their_cards
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import hand_scores, holdings_of, starter_chances
from cribstats.analysis.discard.pegging import mean_pegging
from cribstats.cards import Hand, Rank, card_of, unseen_by_rank
from cribstats.combinatorics import FULL_PACK, rank_sets
from cribstats.models.opponents import Opponent
from cribstats.notation import as_hand
from cribstats.rules import Role, Rules
from cribstats.scoring.tables import SCORES, score_table, show_scores


class AverageCrib(NamedTuple):
    """Knowing only the ranks thrown."""

    ranks: list[Rank]
    crib: float  # over every suit that they can have
    suited: float | None  # None unless they are two different ranks
    unsuited: float
    frequency: float  # how often the opponent makes this throw in this role


class AverageKeep(NamedTuple):
    """Knowing only the ranks kept."""

    ranks: list[Rank]
    hand: float
    pegging: dict[Role, float]
    frequency: dict[Role, float]  # how often the opponent keeps them


def score_counts(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """[points]: how many combinations of cards and a starter make it, as a hand and as a crib."""
    if rules.kept == 4:
        hands = score_table().ravel()
    else:
        held = np.array(list(combinations(range(52), rules.kept))).repeat(52, axis=0)
        starters = np.arange(len(held)) % 52
        hands = show_scores(held, starters, crib=False)[(held != starters[:, None]).all(axis=1)]
    cribs = score_table(crib=True).ravel()
    return np.bincount(hands, minlength=SCORES)[:SCORES], np.bincount(cribs)[:SCORES]


def average_cribs(opponent: Opponent, role: Role) -> Iterator[AverageCrib]:
    frequency = their_cards(opponent, role, FULL_PACK).throws()
    for number, ranks in _in_reading_order(opponent.rules.thrown):
        unseen = FULL_PACK - np.bincount(ranks, minlength=13)
        rest = rest_of_deal(opponent, role, unseen).crib
        apart = Hand(tuple(card_of(rank, suit) for suit, rank in enumerate(ranks)))
        crib = unsuited = _mean_crib(apart, unseen, rest)
        suited = None
        if len(set(ranks)) == 2:
            suited = _mean_crib(Hand(tuple(card_of(rank, 0) for rank in ranks)), unseen, rest)
            crib = (3 * unsuited + suited) / 4  # two different ranks share a suit one time in four
        yield AverageCrib(ranks, crib, suited, unsuited, float(frequency[number]))


def average_keeps(opponent: Opponent) -> Iterator[AverageKeep]:
    rules = opponent.rules
    frequencies = {role: their_cards(opponent, role, FULL_PACK).keeps() for role in rules.roles}
    for number, ranks in _in_reading_order(rules.kept):
        keep = as_hand([(rank, None) for rank in ranks])
        unseen = np.array(unseen_by_rank(keep.cards))
        shows = hand_scores(holdings_of([keep.cards], suited=False))[0]
        pegging = {}
        for role in rules.roles:
            theirs = their_cards(opponent, rules.others(role)[0], unseen).keeps()
            pegging[role] = float(mean_pegging(opponent, role, [number], theirs)[0])
        frequency = {role: float(kept[number]) for role, kept in frequencies.items()}
        yield AverageKeep(ranks, float(shows @ starter_chances(keep, unseen)), pegging, frequency)


def _mean_crib(throw: Hand, unseen: np.ndarray, rest: np.ndarray) -> float:
    cribs = crib_chances(holdings_of([throw.cards], True), throw, unseen, rest).by_starter()[0]
    return float(starter_chances(throw, unseen) @ cribs @ np.arange(SCORES))


def _in_reading_order(size: int) -> list[tuple[int, list[Rank]]]:
    return sorted(enumerate(rank_sets(size).tolist()), key=lambda numbered: numbered[1])
