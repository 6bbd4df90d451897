"""The figures of the reference tables: how often each score shows, and each throw and keep.

The opening book is here too. It has what each lead is worth from each keep, and each reply to each
lead: the values that `peg` gives when it is told nothing but the keep.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cribstats.analysis.discard import (
    crib_chances,
    hand_scores,
    holdings_of,
    mean_pegging,
    starter_chances,
)
from cribstats.analysis.pegging import Turn
from cribstats.analysis.ranking import losses
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.analysis.their_cards import rest_of_deal, their_cards
from cribstats.cards import RANKS, Hand, Rank, card_of, unseen_by_rank
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, PONE
from cribstats.notation import unsuited_hand
from cribstats.rules import TWO_SEATS, Role, Rules
from cribstats.scoring.combinatorics import FULL_PACK, rank_counts, rank_sets
from cribstats.scoring.tables import SCORES, score_table, show_scores
from cribstats.system.progress import Progress


class AverageCrib(NamedTuple):
    """A row of `table crib`: the mean crib after a throw, if nothing is known but its ranks."""

    role: Role
    low: str
    high: str | None  # None if only one card is thrown
    crib: float  # over every suit that they can have
    crib_suited: float  # NaN unless they are two different ranks
    frequency: float  # how often the opponent makes this throw in this role
    crib_unsuited: float


def score_counts(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Returns how many combinations of cards and a starter make each score: one array for a hand,
    and one for a crib."""
    if rules.kept == 4:
        hands = score_table().ravel()
    else:
        held = np.array(list(combinations(range(52), rules.kept))).repeat(52, axis=0)
        starters = np.arange(len(held)) % 52
        hands = show_scores(held, starters, crib=False)[(held != starters[:, None]).all(axis=1)]
    cribs = score_table(crib=True).ravel()
    return np.bincount(hands, minlength=SCORES)[:SCORES], np.bincount(cribs)[:SCORES]


def average_cribs(opponent: Opponent, role: Role) -> Iterator[AverageCrib]:
    frequency = their_cards(opponent, role, FULL_PACK).throws().tolist()
    for number, ranks in _in_reading_order(opponent.rules.thrown):
        unseen = FULL_PACK - np.bincount(ranks, minlength=13)
        rest = rest_of_deal(opponent, role, unseen).crib
        apart = Hand(tuple(card_of(rank, suit) for suit, rank in enumerate(ranks)))
        crib = unsuited = _mean_crib(apart, unseen, rest)
        suited = np.nan
        if len(set(ranks)) == 2:
            suited = _mean_crib(Hand(tuple(card_of(rank, 0) for rank in ranks)), unseen, rest)
            crib = (3 * unsuited + suited) / 4  # two different ranks share a suit one time in four
        high = RANKS[ranks[1]] if len(ranks) == 2 else None
        yield AverageCrib(role, RANKS[ranks[0]], high, crib, suited, frequency[number], unsuited)


def average_keeps(opponent: Opponent) -> Iterator[dict[str, str | float]]:
    """Yields the rows of `table keeps`: a keep's mean hand and pegging, if nothing is known but its
    ranks, and how often the opponent keeps it."""
    rules = opponent.rules
    frequencies = {role: their_cards(opponent, role, FULL_PACK).keeps() for role in rules.roles}
    for number, ranks in _in_reading_order(rules.kept):
        keep = unsuited_hand(ranks)
        unseen = np.array(unseen_by_rank(keep.cards))
        shows = hand_scores(holdings_of(keep))[0]
        row = {"keep": str(keep), "hand": shows @ starter_chances(keep, unseen)}
        for role in rules.roles:
            theirs = their_cards(opponent, rules.others(role)[0], unseen).keeps()
            row[f"{role}_pegging"] = mean_pegging(opponent, role, [number], theirs)[0]
        yield row | {f"{role}_frequency": kept[number] for role, kept in frequencies.items()}


def _mean_crib(throw: Hand, unseen: np.ndarray, rest: np.ndarray) -> float:
    cribs = crib_chances(holdings_of(throw), throw, unseen, rest).by_starter()[0]
    return float(starter_chances(throw, unseen) @ cribs @ np.arange(SCORES))


def _in_reading_order(size: int) -> list[tuple[int, list[Rank]]]:
    return sorted(enumerate(rank_sets(size).tolist()), key=lambda numbered: numbered[1])


BOOKS = ("leads", "replies")


def book_values(opponent: Opponent, name: str, progress: Progress) -> np.ndarray:
    """Returns an opening book: my net pegging after each first card that I may lay from each keep.
    `name` is "leads" or "replies".

    It is [keep, lead] as pone, or [keep, lead, reply] as the dealer, and NaN where that cannot
    happen. The search takes minutes, so the books against a stranger and an expert are shipped.
    """
    solved = opponent.opening_book()
    return solved[name].astype(float) if solved else search_book(opponent, name, progress)


def search_book(opponent: Opponent, name: str, progress: Progress) -> np.ndarray:
    if name == "leads":
        return _search(opponent, [None], progress)[:, 0]
    return _search(opponent, list(range(13)), progress)


def book_losses(values: np.ndarray) -> np.ndarray:
    """Returns the points by which each lead or reply in an opening book falls short of the best one
    from the same keep. It is NaN where that card cannot be laid."""
    lost = losses(np.nan_to_num(values, nan=-99))
    return np.where(np.isnan(values), np.nan, lost)


def average_losses(opponent: Opponent, values: np.ndarray) -> np.ndarray:
    """Returns the mean points that each lead or reply in an opening book loses against the best
    card, weighting keeps by how often they are held. The book's chart shows these.

    The leads give [lead, another rank in the keep], and the replies [lead, reply].
    """
    copies, lost = rank_counts(opponent.rules.kept), book_losses(values)
    if values.ndim == 2:
        return _average(opponent, PONE, lost[:, :, None], copies[:, None, :] > np.eye(13))
    return _average(opponent, DEALER, lost, 4 - copies[:, :, None])


def _average(opponent: Opponent, seat: int, lost: np.ndarray, ways: np.ndarray) -> np.ndarray:
    held = their_cards(opponent, TWO_SEATS[seat], FULL_PACK).keeps() + 1e-12
    weights = held[:, None, None] * ways * ~np.isnan(lost)
    return np.asarray((weights * np.nan_to_num(lost)).sum(axis=0) / weights.sum(axis=0))


def _search(opponent: Opponent, leads: list[Rank | None], progress: Progress) -> np.ndarray:
    keeps = rank_sets(opponent.rules.kept).tolist()
    values = np.full((len(keeps), len(leads), 13), np.nan)
    for number, ranks in enumerate(keeps):
        keep = unsuited_hand(ranks).cards
        for at, lead in enumerate(leads):
            if lead is None:
                turn = Turn.before_the_play(PONE, keep, (), suited=False)
            elif ranks.count(lead) < 4:
                live = len(keep) - 1, len(keep)
                turn = Turn(DEALER, keep, ((PONE, lead),), (lead,), live, (), None, ())
            else:
                continue
            search = Search(Beliefs(opponent, turn, None))
            values[number, at, turn.playable] = search.for_points.values
        progress(number + 1, len(keeps))
    return values
