"""A game's events, summed up a deal at a time."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cribstats.cards import Card
from cribstats.game.events import Game
from cribstats.rules import Rules


class DealRecord(NamedTuple):
    """Lists are by seat, from the dealer's left."""

    deal: int
    players: list[int]
    scores: list[int]  # before the deal
    pegging: list[int]
    hands: list[int]
    crib: int
    heels: int
    completed: bool  # counted to the end of the crib
    dealt: list[tuple[Card, ...]]
    throws: list[tuple[Card, ...]]
    starter: Card


def deal_records(game: Game, rules: Rules) -> Iterator[DealRecord]:
    for deal, events in groupby(game.events, lambda event: event.deal):
        if not deal:
            continue
        first, *rest = events
        players = [(first.player + 1 + seat) % rules.players for seat in range(rules.players)]
        pegging, hands = [0] * rules.players, [0] * rules.players
        crib = heels = 0
        for event in rest:
            if not event.points:
                continue
            if event.kind in ("lay", "go point"):
                pegging[players.index(event.player)] += event.points
            elif event.kind == "hand":
                hands[players.index(event.player)] = event.points
            elif event.kind == "crib":
                crib = event.points
            elif event.kind == "heels":
                heels = event.points
        scores = [first.scores[player % rules.sides] for player in players]
        deck, size = first.cards, rules.dealt
        dealt = [deck[seat * size : (seat + 1) * size] for seat in range(rules.players)]
        throws = [event.cards for event in rest[: rules.players]]
        points = pegging, hands, crib, heels
        is_completed = rest[-1].kind == "crib"
        yield DealRecord(deal, players, scores, *points, is_completed, dealt, throws, deck[-1])
