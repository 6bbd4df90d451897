"""The show, one combination at a time, as a player counts it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from cribstats.cards import JACK, PIPS, Card, Hand, Rank, card_of, ranks_of, suit_of
from cribstats.errors import CardError, argument
from cribstats.notation import (
    Cards,
    as_hand,
    check_parts_agree,
    dealt_among,
    parts_of,
    read_cards,
    without_its_article,
)
from cribstats.rules import CRIB_SIZE, rules_for


class Combination(NamedTuple):
    kind: str  # fifteen, pair, run, flush or nobs
    cards: str
    points: int


class Score(NamedTuple):
    """A hand or crib, counted. Without suits, flush and nobs are unknown and count nothing."""

    hand: str
    starter: str  # empty before the cut
    crib: bool
    suited: bool
    total: int
    fifteens: int
    pairs: int
    runs: int
    flush: int
    nobs: int
    combinations: tuple[Combination, ...]


def score(
    cards: Cards, starter: str | int | None = None, *, crib: bool = False, variant: str = "standard"
) -> Score:
    """Counts a hand, or a crib. Without `starter`, the last card is the starter, unless there are
    only enough for the hand: that is then counted as it is before the cut."""
    rules, parts = rules_for(variant), parts_of(cards)
    size = CRIB_SIZE if crib else rules.kept
    if starter is not None and "starter" in parts:
        raise CardError("The starter is given twice. Give it once.")
    if starter is not None:
        named = without_its_article(starter) if isinstance(starter, str) else [starter]
        parts["starter"] = read_cards(named)
    held, cut = parts.get("keep") or parts.get("cards", []), parts.get("starter")
    if cut is not None and len(cut) != 1:
        raise CardError(f"The starter is one card, not {len(cut)}.")
    hand = as_hand(held + (cut or []))
    if len(hand.cards) != size + 1 and (cut or len(held) != size):
        five_card = len(held) == 3 and not crib
        hint = f" For a hand of three, use {argument('variant', 'five-card')}." if five_card else ""
        raise CardError(
            f"A {'crib' if crib else 'hand'} is {size} cards and the starter, "
            f"{size + 1} in all, not {len(hand.cards)}.{hint}"
        )
    if not crib:  # a crib does hold the cards thrown
        check_parts_agree(parts, dealt_among(parts, rules.dealt))
    return itemise(hand, crib, is_cut=len(hand.cards) > size)


def itemise(hand: Hand, crib: bool, is_cut: bool = True) -> Score:
    """Counts a hand or crib in the show, and lists each combination that scores.

    The cards must already be validated. The last is the starter if `is_cut`.
    """
    held, starter = (hand.cards[:-1], hand.cards[-1]) if is_cut else (hand.cards, None)
    cards = sorted(hand.cards)
    found = [
        Combination(kind, hand.text(cards[at] for at in places), points)
        for kind, places, points in _by_rank(ranks_of(cards))
    ]
    if hand.suited:
        found += [
            Combination(kind, hand.text(group), len(group))
            for kind, group in _by_suit(held, starter, crib)
        ]
    parts = [
        sum(item.points for item in found if item.kind == kind)
        for kind in ("fifteen", "pair", "run", "flush", "nobs")
    ]
    fifteens, pairs, runs, flush, nobs = parts
    return Score(
        hand.text(held),
        "" if starter is None else hand.name(starter),
        crib,
        hand.suited,
        sum(parts),
        fifteens,
        pairs,
        runs,
        flush,
        nobs,
        tuple(found),
    )


def show_points(held: Sequence[Card], starter: Card, crib: bool) -> int:
    """The points in a hand or crib: a quick total, without listing the combinations."""
    points = _rank_total(tuple(sorted(ranks_of((*held, starter)))))
    if suit_of(held[0]) == suit_of(held[1]) or card_of(JACK, suit_of(starter)) in held:
        points += sum([len(group) for _, group in _by_suit(held, starter, crib)])
    return points


@cache
def _rank_total(ranks: tuple[Rank, ...]) -> int:
    return sum(points for _, _, points in _by_rank(ranks))


def _by_rank(ranks: Sequence[Rank]) -> Iterator[tuple[str, tuple[int, ...], int]]:
    """Yields each fifteen, pair and run in a hand's sorted ranks, as (kind, positions, points)."""
    places = range(len(ranks))
    for size in range(2, len(ranks) + 1):
        for group in combinations(places, size):
            if sum(PIPS[ranks[at]] for at in group) == 15:
                yield "fifteen", group, 2
    for low, high in combinations(places, 2):
        if ranks[low] == ranks[high]:
            yield "pair", (low, high), 2
    for size in range(len(ranks), 2, -1):
        runs = [
            group
            for group in combinations(places, size)
            if all(ranks[at] == ranks[group[0]] + step for step, at in enumerate(group))
        ]
        if runs:
            yield from (("run", group, size) for group in runs)
            return


def _by_suit(
    held: Sequence[Card], starter: Card | None, crib: bool
) -> Iterator[tuple[str, list[Card]]]:
    """Yields any flush and nobs, as the kind and its cards. Each is worth a point a card."""
    suit = suit_of(held[0])
    if suit_of(held[1]) == suit and all(suit_of(card) == suit for card in held[2:]):
        if starter is not None and suit == suit_of(starter):
            yield "flush", [*held, starter]
        elif not crib:
            yield "flush", list(held)
    if starter is not None and (nobs := card_of(JACK, suit_of(starter))) in held:
        yield "nobs", [nobs]
