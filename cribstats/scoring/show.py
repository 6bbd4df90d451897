"""The show, one combination at a time, as a player counts it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from cribstats.cards import JACK, PIPS, Card, Hand, Rank, card_of, ranks_of, suit_of
from cribstats.errors import CardError, argument
from cribstats.notation import Cards, as_hand, read_cards
from cribstats.rules import CRIB_SIZE, rules_for


class Combination(NamedTuple):
    kind: str  # fifteen, pair, run, flush or nobs
    cards: str
    points: int


class Score(NamedTuple):
    """A hand or crib, counted. Without suits, flush and nobs are unknown and count nothing."""

    hand: str
    starter: str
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
    """Counts a hand, or a crib. Without `starter`, the last card is the starter."""
    rules = rules_for(variant)
    written = read_cards(cards)
    if starter is not None:
        cut = read_cards(starter if isinstance(starter, str) else [starter])
        if len(cut) != 1:
            raise CardError(f"The starter is one card, not {len(cut)}.")
        written += cut
    hand = as_hand(written)
    size = CRIB_SIZE if crib else rules.kept
    if len(written) != size + 1:
        hint = f" For a hand of three, use {argument('variant', 'five-card')}."
        hint *= len(written) == 4 and not crib
        raise CardError(
            f"A {'crib' if crib else 'hand'} is {size} cards and the starter, "
            f"{size + 1} in all, not {len(written)}.{hint}"
        )
    return itemise(hand, crib)


def itemise(hand: Hand, crib: bool) -> Score:
    """Counts cards that are known to be sound, the last being the starter."""
    *held, starter = hand.cards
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
        hand.name(starter),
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
    """The total alone, quickly."""
    points = _rank_total(tuple(sorted(ranks_of((*held, starter)))))
    if suit_of(held[0]) == suit_of(held[1]) or card_of(JACK, suit_of(starter)) in held:
        points += sum([len(group) for _, group in _by_suit(held, starter, crib)])
    return points


@cache
def _rank_total(ranks: tuple[Rank, ...]) -> int:
    return sum(points for _, _, points in _by_rank(ranks))


def _by_rank(ranks: Sequence[Rank]) -> Iterator[tuple[str, tuple[int, ...], int]]:
    """Fifteens, pairs and runs among sorted ranks: the kind, the positions and the points."""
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


def _by_suit(held: Sequence[Card], starter: Card, crib: bool) -> Iterator[tuple[str, list[Card]]]:
    """Flush and nobs, each worth a point a card."""
    suit = suit_of(held[0])
    if suit_of(held[1]) == suit and all(suit_of(card) == suit for card in held[2:]):
        if suit == suit_of(starter):
            yield "flush", [*held, starter]
        elif not crib:
            yield "flush", list(held)
    nobs = card_of(JACK, suit_of(starter))
    if nobs in held:
        yield "nobs", [nobs]
